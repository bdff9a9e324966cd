"""The recipe that makes the bundled model. Needs the `train` extra; never imported at run time."""
