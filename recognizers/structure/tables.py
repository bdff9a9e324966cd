"""One model for every table, and the readers that fill it.

Rows are read section by section, so that no step takes long. A table that goes on past a section's
end hands its first rows to the next one.
"""

import heapq
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence, Set
from itertools import takewhile
from operator import attrgetter
from typing import NamedTuple

from recognizers.structure.layout import LONGEST_PREAMBLE, Layout, Weigh, candidate_tables
from recognizers.structure.notations import as_delimited
from recognizers.structure.rows import DELIMITERS, Row, cell, has_content, line, width
from recognizers.structure.source import QUOTES, Checkpoint, Source
from recognizers.structure.values import QUOTED

SECTION = 16_000
LONGEST_ROW = 100_000  # a section may end inside a longer one
MOST_HEADER_ROWS = 20
_HEADERS_PER_SECTION = 8  # a wide table has longer sections, since each reads the header again
_AHEAD, _ROWS_AHEAD = 2000, 2  # read beyond a section, to see a table that starts at its end

# A key with a list or with numbered members, as pandas writes a column.
_INDEX = rf"[{QUOTES}]?\d+[{QUOTES}]?:"
_LIST = re.compile(rf"[\[{{](?:(?<=\[)|(?=\s*{_INDEX}))(?:(?<=[:=].)|(?<=[:=] .))")
_KEY_OF_A_LIST = re.compile(rf"([\w.-]+(?: [\w.-]+){{0,3}})[{QUOTES}]? ?[:=] ?\Z")
_MEMBER = re.compile(
    rf"\s*+(?:{_INDEX}\s*)?(?:{QUOTED}|(?P<bare>[\w.+-]++))\s*(?P<end>,|(?=[\]}}]))"
)
_BETWEEN_LISTS = re.compile(rf"\s*[\]}}],\s*[{QUOTES}]?")


class Cell(NamedTuple):
    row: int
    start: int
    value: str


class Table(NamedTuple):
    """Or a section of one. Then its first rows are repeated, with places before its `start`."""

    start: int
    columns: Sequence[list[Cell]] = ()  # the cells that have content
    header_rows: int = 1
    delimiters: Sequence[int] = ()
    ragged: Set[int] = frozenset()  # rows whose cells may be another column's
    is_continued: bool = False
    is_doubtful: bool = False  # its commas or semicolons stand as they do in a sentence


def read_tables(source: Source, weigh: Weigh, checkpoint: Checkpoint) -> Iterator[Table]:
    """In order. One without columns only says how far the reading has come."""
    text = as_delimited(source, weigh, checkpoint)
    return heapq.merge(_of_rows(text, weigh), _of_lists(source, text), key=attrgetter("start"))


def _of_lists(source: Source, delimited: str) -> Iterator[Table]:
    """Lists of one length, one after the other, are the columns of a table."""
    columns: list[list[Cell]] = []
    position = 0
    while opening := _LIST.search(source.exact, position):
        key = _KEY_OF_A_LIST.search(
            source.exact, max(position, opening.start() - 80), opening.start()
        )
        is_next = key and _BETWEEN_LISTS.fullmatch(source.exact, position, key.start())
        column, position = [Cell(0, key.start(), key[1])] if key else [], opening.end()
        while (
            key
            and delimited[opening.start()] != "\n"
            and (m := _MEMBER.match(source.exact, position))
        ):
            start, end = m.span("quoted" if m["quote"] else "bare")
            column.append(Cell(len(column), start, source.text[start:end]))
            position = m.end()
        if columns and not (is_next and len(column) == len(columns[0]) > 2):
            yield Table(columns[0][0].start, columns)
            columns = []
        if len(column) > 1:
            columns.append(column)
        elif key:
            yield Table(key.start())
    if columns:
        yield Table(columns[0][0].start, columns)


def _of_rows(text: str, weigh: Weigh) -> Iterator[Table]:
    start, head = 0, ""
    while start < len(text):
        yield Table(start)
        end = _row_end(text, start, start + max(SECTION, _HEADERS_PER_SECTION * head.find("\n")))
        limit = _row_end(text, end, end + _AHEAD)
        for _ in range(_ROWS_AHEAD - text.count("\n", end, limit)):
            limit = _row_end(text, limit, limit)
        end = limit if limit == len(text) else end

        shift, own = start - len(head), len(head)
        found = _layouts(head + text[start:limit], weigh)
        layouts, head = [layout for layout in found if layout.span[0] + shift < end], ""
        if layouts and end < len(text) and _goes_on(last := layouts[-1], end - shift):
            rows = [row for row in last.rows if row[0] + 1 + shift < end]
            end = rows[-1][-1] + 1 + shift if rows[-1][-1] >= own else end
            head = _head(last, rows)
        yield from (_table(layout, range(own, end - shift), shift) for layout in layouts)
        start = end


def _row_end(text: str, start: int, position: int) -> int:
    """The start of the first line after a position; if possible, of one outside quotes."""
    limit = min(len(text), position + LONGEST_ROW)
    first = end = text.find("\n", position, limit) + 1
    quotes = text.count('"', start, end)
    while end and quotes % 2:
        closing = text.find('"', end, position + SECTION)
        start, end = end, closing >= 0 and text.find("\n", closing, limit) + 1
        quotes += text.count('"', start, end)
    return end or first or limit


def _layouts(text: str, weigh: Weigh) -> list[Layout]:
    """Disjoint and in order. Where delimiters compete, the one that yields most cells wins."""

    def claim(layout: Layout) -> tuple[bool, float]:
        return layout.is_spaced, -layout.size / (1 + (layout.delimiter == ","))  # or decimal commas

    marks = DELIMITERS if "\n" in text else ""
    layouts: list[Layout] = []
    for layout in sorted(
        (t for mark in marks for t in candidate_tables(text, mark, weigh)), key=claim
    ):
        start, end = layout.span
        place = bisect_left(layouts, end, key=lambda other: other.span[0])
        if not place or layouts[place - 1].span[1] <= start:
            layouts.insert(place, layout)
    return layouts


def _goes_on(layout: Layout, end: int) -> bool:
    return layout.span[1] >= end or not has_content(layout.text[layout.span[1] :])


def _head(layout: Layout, rows: list[Row]) -> str:
    """The header, and enough rows to show that the data has begun."""
    count = min(layout.header_count, MOST_HEADER_ROWS) + LONGEST_PREAMBLE + 1
    more = takewhile(lambda row: row[-1] - layout.span[0] < SECTION, rows[1:count])
    return "".join(line(layout.text, row) + "\n" for row in (rows[0], *more))


def _table(layout: Layout, own: range, shift: int) -> Table:
    rows = [row for row in layout.rows if row[0] + 1 < own.stop]
    columns: list[list[Cell]] = [[] for _ in range(layout.width)]
    for number, row in enumerate(rows):
        for index, column in zip(range(width(row)), columns, strict=False):
            start, value = cell(layout.text, row, index)
            if has_content(value):
                column.append(Cell(number, start + shift, value))
    is_header_ragged = width(layout.rows[max(0, layout.header_count - 1)]) != layout.width
    return Table(
        max(layout.span[0], own.start) + shift,
        columns,
        layout.header_count,
        [place + shift for row in rows if row[0] + 1 in own for place in row[1:-1]],
        {n for n, row in enumerate(rows) if is_header_ragged or width(row) != layout.width},
        layout.span[0] < own.start,
        layout.is_spaced,
    )
