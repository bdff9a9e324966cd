"""The first stage: a convolutional network that reads every word."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from models.features import Features
from models.session import open_session


class Tagger:
    def __init__(self, folder: Path) -> None:
        self._session = open_session(folder / "tagger.onnx")

    def probabilities(self, features: Features) -> NDArray[np.float32]:
        """One row a word, one column a label."""
        inputs = {"pieces": features.pieces, "traits": features.traits}
        return np.asarray(self._session.run(None, inputs)[0])
