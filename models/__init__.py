"""Named-entity recognition: the bundled model and the spaCy back end."""
