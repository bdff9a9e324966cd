"""What every recognizer is: it takes a block of text and gives spans."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import ClassVar

from presidio_analyzer import AnalysisExplanation, LocalRecognizer, RecognizerResult
from presidio_analyzer.nlp_engine import NlpArtifacts

from recognizers.blocks import Block
from recognizers.document import Document
from recognizers.labels import ContextRules, Labels
from recognizers.spans import Source, Span
from recognizers.user_regex import RegexBudget

# A value that is labelled, or written in its usual form, has to clear the default floor of 0.7.
CLEARS_FLOOR = 0.75


class Recognizer(LocalRecognizer, Source):  # type: ignore[misc]
    """A subclass defines `find`, or `search` if its values may be longer than a block's margin."""

    name: str
    COLUMN_SCORE: ClassVar[float | None] = None  # set if it reports every cell of a masked column
    _labels = Labels.as_words(())

    def find(self, block: Block) -> Iterable[Span]:
        """The spans in `block.text`, margins included."""
        return ()

    def search(self, document: Document, budget: RegexBudget) -> list[Span]:
        """The spans in the whole clean text, in order, before any label has raised their score."""
        return []

    def read(self, document: Document) -> Iterator[Span]:
        """All spans of a text. The service takes these steps itself, to cache and time them."""
        matches = self.search(document, RegexBudget())
        for block in document.blocks():
            yield from block.own([*self.find(block), *self.labelled(matches, block)])

    def labelled(self, matches: Sequence[Span], block: Block) -> Iterator[Span]:
        """Those of `search`'s spans that start in a block, as `find` would give them."""
        first, last = (
            bisect_left(matches, place, key=attrgetter("start"))
            for place in (block.start, block.end)
        )
        return (self._boosted(span.shifted(-block.offset), block) for span in matches[first:last])

    def load(self) -> None:
        """Presidio's hook. Our constructors leave it nothing to do."""

    def analyze(
        self, text: str, entities: list[str], nlp_artifacts: NlpArtifacts | None = None
    ) -> list[RecognizerResult]:
        """The way in for Presidio's `AnalyzerEngine`."""
        document = Document(text)
        metadata = {
            RecognizerResult.RECOGNIZER_NAME_KEY: self.name,
            RecognizerResult.RECOGNIZER_IDENTIFIER_KEY: self.id,
            RecognizerResult.IS_SCORE_ENHANCED_BY_CONTEXT_KEY: True,
        }
        return [
            RecognizerResult(
                span.entity_type,
                *document.original_span(span.start, span.end),
                span.score,
                explanation(span),
                dict(metadata),
            )
            for span in self.read(document)
            if not entities or span.entity_type in entities
        ]

    def _labels_under(self, rules: ContextRules) -> Labels:
        return self._labels

    def _boosted(self, span: Span, block: Block) -> Span:
        """The score rises if a context word stands near the span, or came with the request."""
        if span.score >= 1:
            return span
        rules = block.context_rules
        labels = self._labels_under(rules)
        label = labels.near(block.text, span.start, span.end, rules) or labels.among(
            (*block.context, block.header_above(span.start))
        )
        if not label:
            return span
        score = max(rules.boosted(span.score), 0 if self.user_defined else CLEARS_FLOOR)
        return span._replace(score=score, label=label)


def explanation(span: Span) -> AnalysisExplanation:
    """Why a span was found, in Presidio's form."""
    name, reason = span.source.name, span.reason
    explained = AnalysisExplanation(name, reason.score)
    vars(explained).update(
        textual_explanation=f"Detected by `{name}` {reason.description}",
        pattern_name=reason.pattern_name,
        pattern=reason.pattern,
        regex_flags=reason.regex_flags,
        validation_result=reason.validated,
        supportive_context_word=span.label,
        score_context_improvement=span.score - reason.score if span.label else 0,
        score=span.score,
    )
    return explained
