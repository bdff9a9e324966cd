"""The model that ships in the package. It reads German and English without being told which."""

from pathlib import Path

from models import WEIGHTS
from models.calibration import load_calibrations, score_of
from models.cascade import Cascade, Mode
from models.entities import LOCATION, ORGANIZATION, PERSON, VALUE_LABELS, Prediction, Reading
from models.labels import TOPICS
from models.spans import entities
from models.words import split_words


class BundledModel:
    name = "BundledNerRecognizer"
    entity_types = frozenset({PERSON, LOCATION, ORGANIZATION, *VALUE_LABELS})

    def __init__(self, mode: Mode = "cascade", folder: Path = WEIGHTS) -> None:
        self._cascade = Cascade(folder, mode)
        self._calibrations = load_calibrations(folder, mode)

    def find(self, text: str) -> Reading:
        words = split_words(text)
        if not len(words):
            return Reading([], frozenset())
        tags = self._cascade.tag(words)
        calibration = self._calibrations[tags.language]
        topics = zip(TOPICS, tags.topics.tolist(), strict=True)
        return Reading(
            list(entities(text, words, tags, calibration)),
            frozenset(topic for topic, chance in topics if chance >= calibration.topics[topic]),
        )

    def score(self, prediction: Prediction, german: bool) -> float:
        thresholds = self._calibrations[prediction.language].types[prediction.entity_type]
        return score_of(prediction.entity_type, prediction.probability or 0, thresholds, german)
