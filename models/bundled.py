"""The model that ships in the package. It reads German and English without being told which."""

from pathlib import Path

from models import WEIGHTS
from models.calibration import load_calibration, score_of
from models.cascade import Cascade, Mode
from models.entities import LABELS, Prediction
from models.spans import entities
from models.words import split_words


class BundledModel:
    name = "BundledNerRecognizer"
    entity_types = frozenset(LABELS[1:])

    def __init__(self, mode: Mode = "cascade", folder: Path = WEIGHTS) -> None:
        self._cascade = Cascade(folder, mode)
        self._calibration = load_calibration(folder, mode)

    def find(self, text: str) -> list[Prediction]:
        words = split_words(text)
        return list(entities(text, words, self._cascade.tag(words), self._calibration))

    def score(self, prediction: Prediction, german: bool) -> float:
        entity_type, _, _, probability = prediction
        return score_of(entity_type, probability or 0, self._calibration[entity_type], german)
