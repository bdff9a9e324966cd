"""Run one of Presidio's own recognizers, such as those it ships switched off."""

from collections.abc import Iterator

from presidio_analyzer import EntityRecognizer

from recognizers.base import CLEARS_FLOOR, Recognizer
from recognizers.block import Block
from recognizers.spans import Reason, Span

_USUAL_FORM = 0.5  # Presidio's score for a pattern that it calls "medium"


class PresidioRecognizer(Recognizer):
    def __init__(self, wrapped: EntityRecognizer, name: str, context: list[str]) -> None:
        super().__init__(wrapped.supported_entities, name)
        self._wrapped = wrapped
        self.add_context(context)

    def find(self, block: Block) -> Iterator[Span]:
        for result in self._wrapped.analyze(block.text, self.supported_entities, None):  # type: ignore[arg-type]
            score = max(result.score, CLEARS_FLOOR if result.score >= _USUAL_FORM else 0)
            reason = Reason(score, "as Presidio does")
            if (why := result.analysis_explanation) and why.pattern_name:
                reason = Reason.of_pattern(why.pattern_name, why.pattern, score, why.regex_flags)
                reason = reason._replace(validated=why.validation_result)
            span = Span(result.entity_type, result.start, result.end, self, score, reason)
            yield self._boosted(span, block)
