"""A text as the recognizers read it: cleaned, with its tables judged, and cut into blocks."""

import io
import re
from collections import deque
from collections.abc import Iterable, Iterator, Set
from functools import lru_cache
from itertools import takewhile

from recognizers.block import Block
from recognizers.boundaries import BARRIER
from recognizers.columns import JudgedTable, Verdict, weight_of
from recognizers.entity_types import LOCATION, NAME_TYPES, PERSON
from recognizers.fields import Labelled
from recognizers.labels import LABELS, ContextRules
from recognizers.structure.figures import read_figures
from recognizers.structure.source import Checkpoint, Source
from recognizers.structure.tables import Table, read_tables
from recognizers.text.blocks import MARGIN, cut, with_margins
from recognizers.text.cleaning import CleanText, carry_on

# Cells in which nothing of another type can hide: a name or a street, and an ID.
_PLAIN_NAME = re.compile(r"[^\d@:=/_]*+(?:\d{1,5}+[^\d@:=/_]*+)?")
_PLAIN_ID = re.compile(r"[A-Z\d /-]{1,20}")


class Document(CleanText):
    """Tables are read only as far as the blocks have come, so a reader can stop at any time."""

    def __init__(
        self,
        original: str,
        strict_tables: bool = False,
        checkpoint: Checkpoint = carry_on,
        may_have_layout: bool = True,
    ) -> None:
        """`may_have_layout` is false for a text that is known to have no table and no drawing."""
        super().__init__(original, checkpoint)
        self.tables: list[list[Verdict]] = []
        self.has_layout = False
        self._is_strict = strict_tables
        self._naming = lru_cache(20_000)(LABELS.named_by)
        self._source = Source.of(self, checkpoint)
        self._cells: deque[Labelled] = deque()
        self._prose: io.StringIO | None = None
        self._verdicts: list[Verdict] = []
        self._unread: Iterator[Table] = iter(())
        if may_have_layout:
            self._hide(read_figures(self.text))
            self._unread = read_tables(self._source, self._weigh, checkpoint)
        self._next: Table | None = Table(0)

    def prose(self, start: int, end: int) -> str:
        """The text, with barriers for drawings and for tables' delimiters, labels and amounts."""
        if self._prose is None:
            return self.text[start:end]
        self._prose.seek(start)
        return self._prose.read(end - start)

    def blocks(
        self,
        context: tuple[str, ...] = (),
        context_rules: ContextRules | None = None,
        decided: Set[str] = frozenset(),
    ) -> Iterator[Block]:
        """Plain cells of the `decided` types are reported whole anyway, and so are left blank."""
        rules = context_rules or ContextRules()
        for start, end in cut(self.text):
            left, right = with_margins(self.text, start, end, rules.extra_reach)
            self._read_tables(right)
            # A row without spaces is no long word.
            margin_end = min(right, end + MARGIN + rules.extra_reach)
            right = margin_end + len(self.prose(margin_end, right).partition(BARRIER)[0])
            cells = self._cells_between(left, right)
            text = _blanked(self.prose(left, right), cells, decided)
            source = self._source.between(left, right)
            block = Block(start, end, left, text, source, cells, context, rules, self._naming)
            yield from filter(None, (block.passage(), block))

    def _weigh(self, cell: str) -> int:
        return weight_of(self._naming(cell), cell)

    def _read_tables(self, until: int) -> None:
        while self._next and self._next.start < until:
            if self._next.columns:
                self._add(self._next)
            self._next = next(self._unread, None)

    def _cells_between(self, left: int, right: int) -> tuple[Labelled, ...]:
        while self._cells and self._cells[0].end <= left:
            self._cells.popleft()
        cells = takewhile(lambda cell: cell.start < right, self._cells)
        return tuple(cell.shifted(-left) for cell in cells)

    def _add(self, table: Table) -> None:
        judged = JudgedTable(table, self._naming, self._verdicts, self._is_strict)
        if not judged.is_proven():
            return
        verdicts, cells = judged.verdicts, judged.fields
        if cells and self._cells and self._cells[-1].start > cells[0].start:  # a list in a cell
            cells = sorted([*self._cells, *cells], key=lambda cell: cell.start)
            self._cells.clear()
        self._cells += cells
        self._hide(judged.hidden)
        self.has_layout = True
        if len(verdicts) > 1:
            self._verdicts = verdicts if table.delimiters else self._verdicts
            # Markdown's outer bars and a final delimiter leave empty columns.
            inner = range(1, len(verdicts) - 1)
            shown = [v for n, v in enumerate(verdicts) if n in inner or table.columns[n]]
            self.tables += [] if table.is_continued else [shown]

    def _hide(self, places: Iterable[tuple[int, int]]) -> None:
        for start, end in places:
            self._prose = self._prose or io.StringIO(self.text, newline="")
            self._prose.seek(start)
            self._prose.write(BARRIER * (end - start))
            self.has_layout = True


def _blanked(text: str, cells: tuple[Labelled, ...], decided: Set[str]) -> str:
    pieces, position = [], 0
    if not any(cell.masked_as == PERSON for cell in cells):
        decided = decided - {LOCATION}  # a profile may leave the towns of such a table readable
    for start, end, _, _, masked_as, *_ in cells:
        if masked_as in decided and start >= position and end <= len(text):
            plain = _PLAIN_NAME if masked_as in NAME_TYPES else _PLAIN_ID
            if plain.fullmatch(text, start, end):
                pieces += [text[position:start], " " * (end - start)]
                position = end
    return "".join([*pieces, text[position:]])
