"""Blocks: the pieces in which a text is read, cached and scheduled.

Where a cut falls depends on the text around it, not on its position. So after an edit the cuts
soon fall where they did before, and those blocks are still in the cache.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Any, TypeVar
from zlib import crc32

from recognizers.clues import Index
from recognizers.fields.reader import read_fields
from recognizers.labels import ContextRules
from recognizers.spans import Span
from recognizers.tables.cells import Cell

SHORTEST, LONGEST = 2000, 4000
MARGIN = 450  # read on either side, so that no value or label is lost at a cut
LONGEST_WORD = 16_000  # a word that starts in a block, such as a URL, is read up to this length

_CUTS = [re.compile(cut) for cut in (r"\n *\n", r"\n", r"[.!?] ", r"\s")]  # best first
_MOST_CANDIDATES = 400
_WORD_END = re.compile(r'[\s"<>]')

T = TypeVar("T")


@dataclass(frozen=True)
class Block:
    """All that a recognizer may look at. Equal blocks give equal spans, wherever they stand."""

    start: int
    end: int
    offset: int  # where `text` starts
    text: str  # with margins, and with barriers for what a table hides
    full_text: str  # the same stretch, with nothing hidden
    cells: tuple[Cell, ...] = ()  # counted, like spans, from the start of `text`
    context: tuple[str, ...] = ()
    context_rules: ContextRules = field(default_factory=ContextRules)
    _shared: dict[object, Any] = field(default_factory=dict, init=False)

    @property
    def size(self) -> int:
        return self.end - self.start

    @property
    def content(self) -> tuple[Any, ...]:
        """What makes two blocks equal. The text comes first."""
        hidden = "" if self.full_text == self.text else self.full_text
        return self.text + hidden, self.start - self.offset, self.size, self.cells, self.context

    def own(self, spans: Iterable[Span]) -> Iterator[Span]:
        """Those that start in the block itself, counted from the start of the whole text."""
        first, last = self.start - self.offset, self.end - self.offset
        return (span.shifted(self.offset) for span in spans if first <= span.start < last)

    def once(self, compute: Callable[["Block"], T]) -> T:
        """For work that several recognizers share."""
        if compute not in self._shared:
            self._shared[compute] = compute(self)
        result: T = self._shared[compute]
        return result

    @cached_property
    def index(self) -> Index:
        return Index(self.text)

    @cached_property
    def _fields(self) -> list[Cell]:
        return read_fields(self.text)

    def cells_masked_as(self, entity_type: str) -> list[tuple[int, int]]:
        """The values that a header or a key gives as being of this type."""
        cells = (*self.cells, *self._fields)
        return [cell[:2] for cell in cells if cell.masked_as == entity_type and cell.start >= 0]

    def cell_at(self, position: int) -> Cell | None:
        """The labelled field, or else the table's cell, in which the position lies."""
        return _cell_at(self._fields, position) or _cell_at(self.cells, position)

    def column_header_at(self, position: int) -> str:
        return cell.header if (cell := _cell_at(self.cells, position)) else ""

    def header_above(self, position: int) -> str:
        """The key or the column's header that labels the position, if there is one."""
        return cell.header if (cell := self.cell_at(position)) else ""


def _cell_at(cells: Sequence[Cell], position: int) -> Cell | None:
    index = bisect_right(cells, position, key=attrgetter("start")) - 1
    return cells[index] if index >= 0 and position < cells[index].end else None


def cut(text: str) -> Iterator[tuple[int, int]]:
    """Where each block starts and ends."""
    start = 0
    while start < len(text):
        end = len(text) if len(text) - start <= LONGEST else _best_cut(text, start)
        yield start, end
        start = end


def with_margins(text: str, start: int, end: int, wider_by: int = 0) -> tuple[int, int]:
    """The stretch that is read for a block. It takes in the rest of its last word."""
    left, right = max(0, start - MARGIN - wider_by), end + MARGIN + wider_by
    # A word that began before the margin was an earlier block's to finish.
    is_own_word = not left or _WORD_END.search(text, left, right)
    limit = right + (LONGEST_WORD if is_own_word else 0)
    word_end = _WORD_END.search(text, right, limit)
    return left, min(len(text), word_end.end() if word_end else limit)


def _best_cut(text: str, start: int) -> int:
    for pattern in _CUTS:
        if places := [m.end() for m in pattern.finditer(text, start + SHORTEST, start + LONGEST)]:
            return min(
                places[:_MOST_CANDIDATES],
                key=lambda place: crc32(ascii(text[place - 24 : place]).encode()),
            )
    return start + LONGEST
