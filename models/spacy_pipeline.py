"""A spaCy pipeline of the operator's choice, in place of the bundled model."""

import threading
from collections.abc import Mapping

import spacy

from models.entities import Prediction, Reading

SCORE = 0.9  # spaCy gives no probabilities; this clears every floor for names


class SpacyPipeline:
    name = "SpacyRecognizer"

    def __init__(
        self, model_name: str, type_of_label: Mapping[str, str], factors: Mapping[str, float]
    ) -> None:
        """Load an installed package or a folder. `factors` lower the score of some types."""
        self._nlp = spacy.load(model_name)
        self._lock = threading.Lock()
        self._type_of_label = type_of_label
        self._factors = factors
        labels = {label for labels in self._nlp.pipe_labels.values() for label in labels}
        self.entity_types = frozenset(type_of_label[label] for label in labels & {*type_of_label})

    def find(self, text: str) -> Reading:
        # Without a memory zone, spaCy keeps every word that it has seen. Zones cannot overlap.
        with self._lock, self._nlp.memory_zone():
            entities = [
                Prediction(kind, span.start_char, span.end_char)
                for span in self._nlp(text).ents
                if (kind := self._type_of_label.get(span.label_))
            ]
        return Reading(entities)

    def score(self, prediction: Prediction, german: bool) -> float:
        return SCORE * self._factors.get(prediction.entity_type, 1)
