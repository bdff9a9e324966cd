"""Names, places and organisations, from a back end in `models`."""

from collections.abc import Iterator

from presidio_analyzer import AnalysisExplanation

from models.entities import Backend
from recognizers.base import Finding, Rank, Recognizer, Scan


class NerRecognizer(Recognizer):
    rank = Rank.NER

    def __init__(self, backend: Backend) -> None:
        super().__init__(sorted(backend.entity_types), backend.name)
        self._backend = backend

    def find(self, scan: Scan) -> Iterator[Finding]:
        for entity in self._backend.find(scan.text.text, scan.german):
            why = AnalysisExplanation(self.name, entity.score)
            why.textual_explanation = f"Identified as {entity.entity_type} by the NER model"
            if entity.probability is not None:
                why.original_score = round(entity.probability, 4)
                why.textual_explanation += f", with probability {why.original_score}"
            span = scan.text.original_span(entity.start, entity.end)
            yield self._finding(entity.entity_type, span, why)
