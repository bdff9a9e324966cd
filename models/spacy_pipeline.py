"""A spaCy pipeline of the operator's choice, in place of the bundled model."""

import threading
from collections.abc import Iterator, Mapping

import spacy

from models.entities import NamedEntity

SCORE = 0.9  # spaCy gives no probabilities; this clears every floor for names
CHUNK = 20_000  # characters a run; spaCy needs about 1 GB for 100,000
OVERLAP = 400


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

    def find(self, text: str, german: bool) -> list[NamedEntity]:
        return [entity for start in range(0, len(text), CHUNK) for entity in self._read(text, start)]

    def _read(self, text: str, start: int) -> Iterator[NamedEntity]:
        """The entities that begin in one chunk, read with some text on either side."""
        offset = max(0, start - OVERLAP)
        # Without a memory zone, spaCy keeps every word that it has seen. Zones cannot overlap.
        with self._lock, self._nlp.memory_zone():
            document = self._nlp(text[offset : start + CHUNK + OVERLAP])
            found = [(e.label_, offset + e.start_char, offset + e.end_char) for e in document.ents]
        for label, begin, end in found:
            if label in self._type_of_label and start <= begin < start + CHUNK:
                entity_type = self._type_of_label[label]
                yield NamedEntity(entity_type, begin, end, SCORE * self._factors.get(entity_type, 1))
