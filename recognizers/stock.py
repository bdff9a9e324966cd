"""Run one of Presidio's own recognizers, such as those it ships switched off."""

from collections.abc import Iterator

from presidio_analyzer import AnalysisExplanation, EntityRecognizer

from recognizers.base import CLEARS_FLOOR, Finding, Recognizer, Scan
from recognizers.context import Labels

_USUAL_FORM = 0.5  # stock's score for a pattern that it calls "medium"


class StockRecognizer(Recognizer):
    def __init__(self, wrapped: EntityRecognizer, context: list[str]) -> None:
        super().__init__(wrapped.supported_entities, wrapped.name)
        self._wrapped = wrapped
        self._labels = Labels.as_words(context)

    def find(self, scan: Scan) -> Iterator[Finding]:
        text = scan.text.text
        for result in self._wrapped.analyze(text, self.supported_entities, None):  # type: ignore[arg-type]
            span = result.start, result.end
            why = result.analysis_explanation or AnalysisExplanation(self.name, result.score)
            why.score = max(result.score, CLEARS_FLOOR if result.score >= _USUAL_FORM else 0)
            self._credit_label(why, self._labels, scan, text, span)
            yield self._finding(result.entity_type, scan.text.original_span(*span), why)
