"""Find the tables in a text, and tell their header rows from their data."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from recognizers.tables.cells import is_data
from recognizers.tables.headers import Topic, id_label_in, topic_of
from recognizers.tables.rows import Row, has_content, line, runs_of_rows, values, width

_YEAR = re.compile(r"\D*(?:19|20)\d\d(?:[/-]\d\d)?\D*")
_DIGIT = re.compile(r"\d")
_LITERAL = re.compile(r"\s*[\[{(].*[\]})][,;]?\s*")  # a line of JSON, SQL or code
_DECIMAL_COMMA = re.compile(r"[^,]*\d,\d\d?(?!\d)[^,]*")
_SENTENCE_ENDS = (".", "!", "?", ":")
_SAMPLE = 200  # rows that show what kind of lines these are


@dataclass(frozen=True)
class Table:
    text: str
    delimiter: str
    rows: list[Row]  # those with content, header first

    @cached_property
    def _commonest_width(self) -> tuple[int, int]:
        counts = Counter(map(width, self.rows))
        return max(counts.items(), key=lambda item: item[::-1], default=(0, 0))

    @property
    def width(self) -> int:
        return self._commonest_width[0]

    @property
    def size(self) -> int:
        """The cells in rows of full width."""
        return self.width * self._commonest_width[1]

    @property
    def span(self) -> tuple[int, int]:
        return self.rows[0][0] + 1, self.rows[-1][-1]

    @cached_property
    def header_count(self) -> int:
        """All rows above the first with data. A table of words alone has one header row."""
        for index, row in enumerate(self.rows):
            if _is_data_row(values(self.text, row)):
                return index
        full_rows = (i for i, row in enumerate(self.rows) if all(values(self.text, row)[1:-1]))
        return next((i for i in full_rows if width(self.rows[i]) == self.width), 0) + 1

    @cached_property
    def is_spaced(self) -> bool:
        """Whether commas or semicolons stand as they do in a sentence."""
        return _is_spaced("\n".join(self._sample), self.delimiter)

    @cached_property
    def _sample(self) -> list[str]:
        return [line(self.text, row) for row in self.rows[:_SAMPLE]]

    def is_plausible(self) -> bool:
        def most(matches: Iterator[object]) -> bool:
            return 2 * sum(map(bool, matches)) >= len(self._sample)

        if self.width < 2 or self.size < 2 * self.width:
            return False
        if most(_is_sentence(text, self.delimiter) for text in self._sample):
            return False
        if self.delimiter == "," and (
            most(map(_LITERAL.fullmatch, self._sample))
            or all(map(_DECIMAL_COMMA.fullmatch, self._sample))
        ):
            return False
        if most(f":{self.delimiter}" in text for text in self._sample):  # a form, label by label
            return False
        filled = (sum(map(has_content, values(self.text, row))) for row in self.rows[:_SAMPLE])
        return any(count > 1 for count in filled) or self._sample[0].lstrip().startswith("|")


def candidate_tables(text: str, delimiter: str) -> Iterator[Table]:
    for run in runs_of_rows(text, delimiter):
        if len(run) < 2 or all(_is_sentence(line(text, row), delimiter) for row in run):
            continue
        for rows in _split_at_new_headers(text, run):
            table = Table(text, delimiter, rows)
            if table.is_plausible() and (table := _without_surroundings(table)).is_plausible():
                yield table


def _split_at_new_headers(text: str, run: list[Row]) -> Iterator[list[Row]]:
    rows: list[Row] = []
    below_data = False
    for row in run:
        if not has_content(line(text, row)):
            continue
        if not below_data:
            below_data = _is_data_row(values(text, row))
        elif _is_new_header(text, row, rows[-1]):
            yield rows
            rows, below_data = [], False
        rows.append(row)
    yield rows


def _is_new_header(text: str, row: Row, previous: Row) -> bool:
    follows_blank_line = row[0] > previous[-1]
    if not follows_blank_line and _DIGIT.search(text, row[0] + 1, row[-1]):
        return False
    cells = values(text, row)
    if _is_data_row(cells):
        return False
    topics = set(map(topic_of, cells)) - {None}
    if follows_blank_line:  # or just an empty row, and then one whose numbers are missing
        return bool(topics) or width(row) != width(previous) or _is_full(cells)
    return _is_full(cells) and not topics.isdisjoint((Topic.ID, Topic.BUSINESS))


def _is_full(cells: list[str]) -> bool:
    """Markdown's outer bars leave an empty cell on either side, as does a header's corner."""
    return sum(map(has_content, cells)) > 1 and all(map(has_content, cells[1:-1]))


def _is_data_row(cells: list[str]) -> bool:
    data = [cell for cell in cells if is_data(cell)]
    if data and all(map(_YEAR.fullmatch, data)):  # years can head columns
        return not any(id_label_in(cell) or topic_of(cell) for cell in cells)
    return bool(data)


def _without_surroundings(table: Table) -> Table:
    """A sentence above or below, or a preamble of numbers, may hold the delimiter too."""
    text, rows = table.text, table.rows
    kept = [not _is_sentence(line(text, row), table.delimiter) for row in rows]
    first, last = kept.index(True), len(kept) - kept[::-1].index(True)
    if width(rows[first]) != table.width and _is_data_row(values(text, rows[first])):
        first += 1
    return Table(text, table.delimiter, rows[first:last])


def _is_sentence(text: str, delimiter: str) -> bool:
    return text.rstrip().endswith(_SENTENCE_ENDS) and _is_spaced(text, delimiter)


def _is_spaced(text: str, delimiter: str) -> bool:
    return delimiter in ",;" and 2 * text.count(f"{delimiter} ") > text.count(delimiter)
