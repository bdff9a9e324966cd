"""Read the tables of a text section by section, so that no step takes long.

A table that goes on past a section's end hands its first rows and its verdicts to the next one.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from recognizers.boundaries import BARRIER
from recognizers.formats.cards import is_card_number
from recognizers.german_ids.tax_id import TAX_ID
from recognizers.spans import NAME_TYPES
from recognizers.tables.cells import Cell, is_plain_number
from recognizers.tables.columns import MOST_HEADER_ROWS, Column, JudgedTable, Verdict, judge
from recognizers.tables.headers import is_a_known_header, is_id_label, topic_of
from recognizers.tables.layout import LONGEST_PREAMBLE, Table, candidate_tables
from recognizers.tables.names import is_a_value
from recognizers.tables.notations import as_delimited
from recognizers.tables.rows import DELIMITERS, Row, cell, has_content, line, width

SECTION = 16_000
LONGEST_ROW = 20_000  # a section may end inside a longer one
_AHEAD, _ROWS_AHEAD = 2000, 2  # read beyond a section, to see a table that starts at its end


class Section(NamedTuple):
    """Offsets count from the start of the whole text."""

    end: int
    prose: str | None  # its text, with barriers for what its tables hide; None without a table
    cells: list[Cell]  # those that have a header or are masked, in order
    new_tables: list[list[Verdict]]


def read_tables(original: str, strict: bool, checkpoint: Callable[[], object]) -> Iterator[Section]:
    start, text = 0, as_delimited(original, checkpoint)
    head, verdicts = "", list[Verdict]()
    while start < len(text):
        end = _row_end(text, start, start + SECTION)
        limit = _row_end(text, end, end + _AHEAD)
        for _ in range(_ROWS_AHEAD - text.count("\n", end, limit)):
            limit = _row_end(text, limit, limit)
        end = limit if limit == len(text) else end

        window, shift = head + text[start:limit], start - len(head)
        tables = [t for t in _find_tables(window, verdicts) if t.layout.span[0] + shift < end]
        own, head, verdicts = len(head), "", []
        if tables and end < len(text) and _goes_on(last := tables[-1].layout, end - shift):
            rows = [row for row in last.rows if row[0] + 1 + shift < end]
            end = rows[-1][-1] + 1 + shift if rows[-1][-1] >= own else end
            head, verdicts = _head(last, rows), tables[-1].verdicts

        prose, cells = list(" " * own + original[start:limit]) if tables else None, list[Cell]()
        for table in tables:
            cells += _read(table, range(own, end - shift), prose or [], shift, strict)
        new_tables = [table.visible_verdicts for table in tables if table.layout.span[0] >= own]
        yield Section(end, "".join(prose[own : end - shift]) if prose else None, cells, new_tables)
        start = end


def _row_end(text: str, start: int, position: int) -> int:
    """The start of the first line after a position; if possible, of one outside quotes."""
    limit = min(len(text), position + LONGEST_ROW)
    first = end = text.find("\n", position, limit) + 1
    quotes = text.count('"', start, end)
    while end and quotes % 2:
        closing = text.find('"', end, limit)
        start, end = end, closing >= 0 and text.find("\n", closing, limit) + 1
        quotes += text.count('"', start, end)
    return end or first or limit


def _find_tables(text: str, carried: Sequence[Verdict]) -> list[JudgedTable]:
    """Disjoint and in order. Where delimiters compete, the one that yields most cells wins."""
    if "\n" not in text:
        return []
    candidates = [table for mark in DELIMITERS for table in candidate_tables(text, mark)]
    tables: list[JudgedTable] = []
    for table in sorted(candidates, key=lambda table: -table.size):
        start, end = table.span
        place = bisect_left(tables, end, key=lambda other: other.layout.span[0])
        if place and tables[place - 1].layout.span[1] > start:
            continue
        judged = judge(table, carried if not start and table.width == len(carried) else ())
        if not table.is_spaced or _proves_a_table(judged.verdicts):
            tables.insert(place, judged)
    return tables


def _proves_a_table(verdicts: list[Verdict]) -> bool:
    """Lines of prose, addresses and dates also have a comma and a space at like places."""
    decided = [verdict for verdict in verdicts if verdict.masked_as or verdict.preserved]
    named = [v for v in verdicts if len(v.header.split()) <= 2 and topic_of(v.header)]
    return len(named) > 1 or 2 * len(decided) > len(verdicts) or any(v in named for v in decided)


def _goes_on(table: Table, end: int) -> bool:
    return table.span[1] >= end or not has_content(table.text[table.span[1] :])


def _head(table: Table, rows: list[Row]) -> str:
    """The header, and enough rows to show that the data has begun."""
    count = min(table.header_count, MOST_HEADER_ROWS) + LONGEST_PREAMBLE + 1
    more = takewhile(lambda row: row[-1] - table.span[0] < SECTION, rows[1:count])
    return "".join(line(table.text, row) + "\n" for row in (rows[0], *more))


def _read(
    table: JudgedTable, own: range, prose: list[str], shift: int, strict: bool
) -> Iterator[Cell]:
    """The cells of the rows that start in `own`. What is hidden becomes barriers in `prose`."""
    layout = table.layout
    for number, row in enumerate(layout.rows):
        if row[0] + 1 not in own:
            continue
        for delimiter in row[1:-1]:
            prose[delimiter] = BARRIER
        for index in range(width(row)):
            start, value = cell(layout.text, row, index)
            if not has_content(value):
                continue
            header, masked_as, preserved = _verdict_at(table.column_at(row, index), row)
            is_header = number < layout.header_count and is_a_known_header(value)
            is_hidden = is_header or (preserved and _is_kept(value, layout, row, strict))
            if is_hidden:
                prose[start : start + len(value)] = BARRIER * len(value)
            if is_header or (masked_as in (*NAME_TYPES, "USERNAME") and not is_a_value(value)):
                masked_as = None
            if masked_as or (header and not is_hidden):
                yield Cell(start + shift, start + shift + len(value), header, masked_as)


def _verdict_at(column: Column | None, row: Row) -> Verdict:
    """Above a column's data, only its header counts."""
    if column is None:
        return Verdict()
    is_data = column.rows and row[0] >= column.rows[0][0]
    return column.verdict if is_data else Verdict(column.verdict.header)


def _is_kept(value: str, table: Table, row: Row, strict: bool) -> bool:
    """In a ragged row a cell may be another column's. A label may head a row, too."""
    if not is_plain_number(value):
        return False
    if len(value) < 11 or not (TAX_ID.fills(value) or (strict and is_card_number(value))):
        return True
    header = table.rows[max(0, table.header_count - 1)]
    is_ragged = not width(row) == table.width == width(header)
    return not (strict or is_ragged or is_id_label(cell(table.text, row, 0)[1]))
