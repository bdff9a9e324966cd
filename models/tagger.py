"""Run the int8 network: label probabilities for every word."""

from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from models.entities import LABELS
from models.features import Featurizer
from models.lexicon import Lexicon
from models.vocabulary import Vocabulary
from models.words import Words

WINDOW = 1024  # words a run; bounds memory on long text


class Tagger:
    def __init__(self, folder: Path) -> None:
        self._featurize = Featurizer(Vocabulary.load(folder), Lexicon.load(folder))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the cores go to concurrent requests
        self._session = onnxruntime.InferenceSession(
            folder / "tagger.onnx", options, providers=["CPUExecutionProvider"]
        )
        self._reach = int(self._session.get_modelmeta().custom_metadata_map["reach"])

    def probabilities(self, words: Words) -> NDArray[np.float32]:
        """One row a word, one column a label.

        A word's row depends only on the words within the network's reach, so windows that
        overlap by that much give what a single run would.
        """
        result = np.empty((len(words), len(LABELS)), dtype=np.float32)
        for start in range(0, len(words), WINDOW):
            lead = min(start, self._reach + 1)  # one more, to see what the first is glued to
            features = self._featurize(words[start - lead : start + WINDOW + self._reach])
            inputs = {"pieces": features.pieces, "traits": features.traits}
            result[start : start + WINDOW] = self._session.run(None, inputs)[0][lead:][:WINDOW]
        return result
