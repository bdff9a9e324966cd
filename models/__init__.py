"""Named-entity recognition: the bundled model and the spaCy back end."""

from pathlib import Path

WEIGHTS = Path(__file__).with_name("weights")
