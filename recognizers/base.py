"""What every recognizer is: it takes a block of text and gives spans."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import ClassVar

from presidio_analyzer import AnalysisExplanation, LocalRecognizer, RecognizerResult
from presidio_analyzer.nlp_engine import NlpArtifacts

from recognizers.block import Block
from recognizers.document import Document
from recognizers.labels import LABELS, ContextRules, Label, Matcher
from recognizers.spans import Source, Span
from recognizers.user_regex import RegexBudget

# A value that is labelled, or written in its usual form, has to clear the default floor of 0.7.
CLEARS_FLOOR = 0.75
_SHORT_WORD = 4  # too short to be told from the end of another word


class Recognizer(LocalRecognizer, Source):  # type: ignore[misc]
    """A subclass defines `find`, or `search` if its values may be longer than a block's margin."""

    name: str
    COLUMN_SCORE: ClassVar[float | None] = None  # set if it reports every cell of a masked column
    _topic = ""  # its labels in the vocabulary
    _own_words: Matcher | None = None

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
            for place in (block.start, block.start + block.size)
        )
        return (self._boosted(span.shifted(-block.offset), block) for span in matches[first:last])

    def add_context(self, words: Sequence[str]) -> None:
        """Words that raise a score. Each may end a compound or take "-nummer", as a label does."""
        self.context = [*self.context, *words]
        hints = [f"-{word}" if len(word) > _SHORT_WORD else word for word in self.context]
        self._own_words = Matcher({}, {"": hints}) if hints else None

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

    def _labels_in(self, text: str, block: Block) -> list[tuple[int, int]]:
        """Where its labels stand: in the block's text, in a key, or in the request's context."""
        known = block.labels if text is block.text else LABELS.find(text)
        own = self._own_words.find(text) if self._own_words else ()
        return sorted(label[:2] for label in (*own, *filter(self._is_own, known)))

    def _is_own(self, label: Label) -> bool:
        return self._topic in label.meaning.mentions

    def _label_of(self, span: Span, block: Block, rules: ContextRules) -> str:
        def places(text: str) -> list[tuple[int, int]]:
            return block.once((self.id, text), lambda: self._labels_in(text, block))

        if label := rules.label_near(block.text, places(block.text), span.start, span.end):
            return label
        field = block.field_at(span.start)
        texts = (*block.context, field.key) if field else block.context
        return next((text[slice(*place)].lower() for text in texts for place in places(text)), "")

    def _boosted(self, span: Span, block: Block, rules: ContextRules | None = None) -> Span:
        """The score rises if a label stands near the span, is its key, or came with the request."""
        rules = rules or block.context_rules
        if span.score >= 1 or not (label := self._label_of(span, block, rules)):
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
