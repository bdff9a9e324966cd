"""A text as the recognizers read it: cleaned, with its tables found, and cut into blocks."""

import io
import re
from collections import deque
from collections.abc import Callable, Iterator, Set
from itertools import takewhile

from recognizers.blocks import Block, cut, with_margins
from recognizers.clean_text import CleanText, carry_on
from recognizers.labels import ContextRules
from recognizers.spans import LOCATION, NAME_TYPES, PERSON
from recognizers.tables.cells import Cell
from recognizers.tables.columns import Verdict
from recognizers.tables.reader import read_tables

_QUOTE = re.compile('"')
# Cells in which nothing of another type can hide: a name or a street, and an ID.
_PLAIN_NAME = re.compile(r"[^\d@:=/_]*+(?:\d{1,5}+[^\d@:=/_]*+)?")
_PLAIN_ID = re.compile(r"[A-Z\d /-]{1,20}")


class Document(CleanText):
    """Tables are found only as far as the blocks have come, so a reader can stop at any time."""

    def __init__(
        self,
        original: str,
        strict_tables: bool = False,
        checkpoint: Callable[[], object] = carry_on,
    ) -> None:
        super().__init__(original, checkpoint)
        self.tables: list[list[Verdict]] = []
        self._sections = read_tables(self.text, strict_tables, checkpoint)
        self._tables_end = 0
        self._cells: deque[Cell] = deque()
        self._prose: io.StringIO | None = None

    def skip_tables(self) -> None:
        """For a text that is known to have none."""
        self._tables_end = len(self.text)

    def prose(self, start: int, end: int) -> str:
        """The text, with barriers for the tables' delimiters, labels and preserved numbers."""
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
            cells = self._cells_between(left, right)
            text = _blanked(self.prose(left, right), cells, decided)
            yield Block(start, end, left, text, self.text[left:right], cells, context, rules)

    def _cells_between(self, left: int, right: int) -> tuple[Cell, ...]:
        while self._tables_end < right:
            self._read_section()
        while self._cells and self._cells[0].end <= left:
            self._cells.popleft()
        cells = takewhile(lambda cell: cell.start < right, self._cells)
        return tuple(Cell(start - left, end - left, *rest) for start, end, *rest in cells)  # type: ignore[arg-type]

    def _read_section(self) -> None:
        section = next(self._sections)
        if section.prose is not None:
            self._prose = self._prose or io.StringIO(self.text, newline="")
            self._prose.seek(self._tables_end)
            self._prose.write(section.prose)
        is_escaped = self.text is not self.original
        self._cells += map(self._inside_json_string, section.cells) if is_escaped else section.cells
        self.tables += section.new_tables
        self._tables_end = section.end

    def _inside_json_string(self, cell: Cell) -> Cell:
        """Where the table is a JSON string, the rest of the JSON follows its last cell."""

        def is_escaped(position: int) -> bool:
            return self.original[self.original_span(position, position + 1)[0]] == "\\"

        start, end, header, masked_as = cell
        quotes = [quote.start() for quote in _QUOTE.finditer(self.text, start, end)]
        if not masked_as or not quotes or not is_escaped(max(0, self.text.rfind("\n", 0, start))):
            return cell
        end = next((quote for quote in quotes if not is_escaped(quote)), end)
        is_quoted = quotes[0] == start and end - 1 in quotes[1:]
        start, end = start + is_quoted, end - is_quoted
        return Cell(start, end, header, masked_as if start < end else None)


def _blanked(text: str, cells: tuple[Cell, ...], decided: Set[str]) -> str:
    pieces, position = [], 0
    if not any(cell.masked_as == PERSON for cell in cells):
        decided = decided - {LOCATION}  # a profile may leave the towns of such a table readable
    for start, end, _, masked_as in cells:
        if masked_as in decided and start >= position and end <= len(text):
            plain = _PLAIN_NAME if masked_as in NAME_TYPES else _PLAIN_ID
            if plain.fullmatch(text, start, end):
                pieces += [text[position:start], " " * (end - start)]
                position = end
    return "".join([*pieces, text[position:]])
