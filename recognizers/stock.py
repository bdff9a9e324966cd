"""Run one of Presidio's own recognizers, such as those it ships switched off."""

from collections.abc import Iterator

from presidio_analyzer import EntityRecognizer

from recognizers.base import CLEARS_FLOOR, Finding, Reason, Recognizer, Scan
from recognizers.labels import Labels

_USUAL_FORM = 0.5  # stock's score for a pattern that it calls "medium"


class StockRecognizer(Recognizer):
    def __init__(self, wrapped: EntityRecognizer, name: str, context: list[str]) -> None:
        super().__init__(wrapped.supported_entities, name)
        self._wrapped = wrapped
        self._labels = Labels.as_words(context)

    def find(self, scan: Scan) -> Iterator[Finding]:
        text = scan.document.prose
        for result in self._wrapped.analyze(text, self.supported_entities, None):  # type: ignore[arg-type]
            score = max(result.score, CLEARS_FLOOR if result.score >= _USUAL_FORM else 0)
            reason = Reason(score, "as stock does")
            if (why := result.analysis_explanation) and why.pattern_name:
                reason = Reason.of_pattern(why.pattern_name, why.pattern, score, why.regex_flags)
                reason = reason._replace(validated=why.validation_result)
            span = result.start, result.end
            yield self._scored(result.entity_type, span, reason, self._labels, scan)
