"""A block is all that a recognizer may look at. Equal blocks give equal spans anywhere."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from operator import attrgetter
from typing import Any, TypeVar

from recognizers.fields import Labelled, Naming, read_fields
from recognizers.labels import LABELS, NOTHING, ContextRules, Label, Meaning
from recognizers.spans import Span
from recognizers.structure.passages import Piece, read_passages
from recognizers.structure.source import Source
from recognizers.text.clues import Index

T = TypeVar("T")


@dataclass(frozen=True)
class Block:
    """Fields, labels and the spans that are found count from the start of `text`."""

    start: int
    end: int
    offset: int  # where `text` starts
    text: str  # with margins, and with barriers for what is hidden
    source: Source  # the same stretch, with nothing hidden
    cells: tuple[Labelled, ...] = ()
    context: tuple[str, ...] = ()
    context_rules: ContextRules = field(default_factory=ContextRules)
    naming: Naming = LABELS.named_by

    @property
    def size(self) -> int:
        return self.end - self.start

    @property
    def own_part(self) -> range:
        """The text without its margins."""
        return range(self.start - self.offset, self.end - self.offset)

    @property
    def content(self) -> tuple[Any, ...]:
        """What makes two blocks equal. The text comes first."""
        views = "".join(view if view != self.text else "\0" for view in self.source)
        cells = [(*cell[:3], cell.masked_as, hash(cell[3:])) for cell in self.cells]
        return self.text + views, self.own_part, cells, self.context

    def placed(self, span: Span) -> Iterable[Span]:
        """The span, counted from the start of the whole text."""
        return (span.shifted(self.offset),)

    def own(self, spans: Iterable[Span]) -> Iterator[Span]:
        """Those that start in the block itself, each in its place."""
        own_part = self.own_part
        return (piece for span in spans if span.start in own_part for piece in self.placed(span))

    def passage(self) -> "Passage | None":
        """What was cut into pieces here, put together again."""
        pieces = tuple(read_passages(self.source, (cell[:3] for cell in self.cells)))
        text = "".join(self.source.text[start:end] + joint for start, end, joint in pieces)
        rest = (), self.context, self.context_rules, self.naming, pieces
        return (
            Passage(self.start, self.end, self.offset, text, Source(text, text, text), *rest)
            if text
            else None
        )

    def once(self, key: object, compute: Callable[[], T]) -> T:
        """For work that is needed again in this block."""
        if key not in self._done:
            self._done[key] = compute()
        result: T = self._done[key]
        return result

    @cached_property
    def _done(self) -> dict[object, Any]:
        return {}

    @cached_property
    def index(self) -> Index:
        return Index(self.text)

    @cached_property
    def labels(self) -> list[Label]:
        return list(LABELS.find(self.text))

    def labels_about(self, topic: str) -> list[Label]:
        """The labels and hints in the text that mention this topic or type."""
        return [label for label in self.labels if topic in label.meaning.mentions]

    @cached_property
    def topics(self) -> frozenset[str]:
        """All that its labels, its fields and the request's context mention."""
        of_labels = {label.meaning.mentions for label in self.labels}
        return self.meaning_of_context.mentions.union(self._by_topic, *of_labels)

    @cached_property
    def meaning_of_context(self) -> Meaning:
        return LABELS.mentioned_in(" ; ".join(self.context)) if self.context else NOTHING

    @cached_property
    def _records(self) -> list[Labelled]:
        return read_fields(self.source, self.naming)

    @cached_property
    def _by_topic(self) -> dict[str, list[Labelled]]:
        by_topic: dict[str, list[Labelled]] = defaultdict(list)
        for one in (*self.cells, *self._records):
            for topic in one.meaning.mentions | {one.masked_as or ""}:
                by_topic[topic] += [one] if one.start >= 0 else []
        return by_topic

    def fields_about(self, topic: str) -> list[Labelled]:
        """The fields and cells whose key mentions this topic or type, or that are masked as it."""
        return self._by_topic.get(topic, [])

    def field_at(self, position: int) -> Labelled | None:
        """The field, or else the table's cell, in which the position lies."""
        for fields in (self._records, self.cells):
            index = bisect_right(fields, position, key=attrgetter("start")) - 1
            if index >= 0 and position < fields[index].end:
                return fields[index]
        return None


@dataclass(frozen=True)
class Passage(Block):
    """A second reading of a block. A span in it becomes one for each piece that it touches."""

    pieces: tuple[Piece, ...] = ()

    @property
    def size(self) -> int:
        return 0

    @property
    def own_part(self) -> range:
        return range(len(self.text))

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(end - start + len(joint) for start, end, joint in self.pieces)]

    def placed(self, span: Span) -> Iterator[Span]:
        first = bisect_right(self._starts, span.start) - 1
        for start, piece in zip(self._starts[first:], self.pieces[first:], strict=False):
            if start >= span.end:
                return
            left, right = max(start, span.start), min(start + piece.end - piece.start, span.end)
            if value := self.text[left:right].strip():
                left = self.text.index(value, left) - start + piece.start + self.offset
                if self.start <= left < self.end:
                    yield span.at(left, left + len(value))
