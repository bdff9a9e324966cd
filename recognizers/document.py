"""A text as the recognizers read it: cleaned, and with its tables found."""

import io
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, TypeVar

from recognizers.boundaries import BARRIER
from recognizers.clean_text import CleanText
from recognizers.german_ids.tax_id import TAX_ID
from recognizers.tables.cells import is_plain_number
from recognizers.tables.columns import JudgedTable
from recognizers.tables.find import find_tables
from recognizers.tables.headers import is_a_known_header, is_id_label
from recognizers.tables.rows import Row, cell, width

T = TypeVar("T")
_QUOTE = re.compile('"')


class Document(CleanText):
    def __init__(self, original: str, strict_tables: bool = False) -> None:
        super().__init__(original)
        self.strict_tables = strict_tables
        self._results: dict[object, Any] = {}

    def once(self, compute: Callable[["Document"], T]) -> T:
        """For work that several recognizers share."""
        if compute not in self._results:
            self._results[compute] = compute(self)
        result: T = self._results[compute]
        return result

    @cached_property
    def tables(self) -> list[JudgedTable]:
        return find_tables(self.text)

    @cached_property
    def prose(self) -> str:
        """The text, with barriers for the tables' delimiters, labels and preserved numbers."""
        if not self.tables:
            return self.text
        prose = io.StringIO(self.text, newline="")
        for table in self.tables:
            for start, length in self._hidden(table):
                prose.seek(start)
                prose.write(BARRIER * length)
        return prose.getvalue()

    def cells_masked_as(self, entity_type: str) -> Iterator[tuple[int, int]]:
        columns = (column for table in self.tables for column in table.all_columns)
        for column in columns:
            if column.verdict.masked_as == entity_type:
                for _, start, value in column.cells():
                    start, end = self._inside_json_string(start, start + len(value))
                    if start < end:
                        yield start, end

    def header_above(self, position: int) -> str:
        """The header of the column in which the position lies, if there is one."""
        place = bisect_right(self.tables, position, key=lambda table: table.layout.span[0])
        return self.tables[place - 1].header_above(position) if place else ""

    def _hidden(self, table: JudgedTable) -> Iterator[tuple[int, int]]:
        for row in table.layout.rows:
            yield from ((delimiter, 1) for delimiter in row[1:-1])
        for row in table.layout.rows[: table.layout.header_count]:
            cells = (cell(self.text, row, index) for index in range(width(row)))
            yield from ((start, len(value)) for start, value in cells if is_a_known_header(value))
        for column in table.columns:
            for row, start, value in column.cells() if column.verdict.preserved else ():
                is_id = len(value) >= 11 and self._is_strict(table, row) and TAX_ID.fills(value)
                if is_plain_number(value) and not is_id:
                    yield start, len(value)

    def _is_strict(self, table: JudgedTable, row: Row) -> bool:
        """In a ragged row a cell may be another column's. A label may head a row, too."""
        layout = table.layout
        header = layout.rows[max(0, layout.header_count - 1)]
        is_ragged = not width(row) == layout.width == width(header)
        return self.strict_tables or is_ragged or is_id_label(cell(self.text, row, 0)[1])

    def _inside_json_string(self, start: int, end: int) -> tuple[int, int]:
        """Where the table is a JSON string, the rest of the JSON follows its last cell."""

        def is_escaped(position: int) -> bool:
            return self.original[self.original_span(position, position + 1)[0]] == "\\"

        quotes = [quote.start() for quote in _QUOTE.finditer(self.text, start, end)]
        if not quotes or not is_escaped(max(0, self.text.rfind("\n", 0, start))):
            return start, end
        end = next((quote for quote in quotes if not is_escaped(quote)), end)
        is_quoted = quotes[0] == start and end - 1 in quotes[1:]
        return start + is_quoted, end - is_quoted
