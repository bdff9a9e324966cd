"""From words to label probabilities, through one stage or both."""

from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from models.entities import LABELS
from models.features import Featurizer
from models.lexicon import Lexicon
from models.reviewer import Reviewer
from models.tagger import Tagger
from models.vocabulary import Vocabulary
from models.words import Words

Mode = Literal["cascade", "fast"]


class Cascade:
    def __init__(self, folder: Path, mode: Mode) -> None:
        self._featurize = Featurizer(Vocabulary.load(folder), Lexicon.load(folder))
        self._tagger = Tagger(folder)
        self._reviewer = Reviewer(folder) if mode == "cascade" else None

    def probabilities(self, words: Words) -> NDArray[np.float32]:
        """One row a word, one column a label."""
        if not len(words):
            return np.empty((0, len(LABELS)), dtype=np.float32)
        features = self._featurize(words)
        labels = self._tagger.probabilities(features)
        return self._reviewer.revised(features, labels) if self._reviewer else labels
