"""Find the tables in a text, and tell their header rows from their data."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, islice, pairwise

from recognizers.tables.cells import could_be_an_id, is_data
from recognizers.tables.headers import Topic, id_label_in, is_id_label, topic_of
from recognizers.tables.rows import Row, has_content, line, runs_of_rows, values, width

_YEAR = re.compile(r"\D*(?:19|20)\d\d(?:[/-]\d\d)?\D*")
_DIGIT = re.compile(r"\d")
_LITERAL = re.compile(r"\s*[\[{(].*[\]})][,;]?\s*")  # a line of JSON, SQL or code
_COMMA_IN_A_NUMBER = re.compile(r"[^,]*\d,\d{1,3}(?!\d)[^,]*")
_AS_IN_PROSE = re.compile(r".(?:\s|\Z)|(?<=\d),\d\d?(?: ?[€%]| \w|\.(?!\d))")  # or in an amount
_SHORT_HEADER = re.compile(r"(?:[\w\"./-]++ ?){0,4}")
_SENTENCE_ENDS = (".", "!", "?", ":")
LONGEST_PREAMBLE = 5  # rows
_SAMPLE = 200  # rows that show what kind of lines these are


@dataclass(frozen=True)
class Table:
    text: str
    delimiter: str
    rows: list[Row]  # those with content, header first
    is_spaced: bool = False  # its commas or semicolons stand as they do in a sentence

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
    def _sample(self) -> list[str]:
        return [line(self.text, row) for row in self.rows[:_SAMPLE]]

    def is_plausible(self) -> bool:
        def most(matches: Iterator[object]) -> bool:
            return 2 * sum(map(bool, matches)) >= len(self._sample)

        if self.width < 2 or self.size < 2 * self.width:
            return False
        if most(_is_sentence(self.text, row) for row in self.rows[:_SAMPLE]):
            return False
        if self.delimiter == "," and (
            most(map(_LITERAL.fullmatch, self._sample))
            or all(map(_COMMA_IN_A_NUMBER.fullmatch, self._sample))
        ):
            return False
        if most(f":{self.delimiter}" in text for text in self._sample):  # a form, label by label
            return False
        filled = (sum(map(has_content, values(self.text, row))) for row in self.rows[:_SAMPLE])
        return any(count > 1 for count in filled) or self._sample[0].lstrip().startswith("|")


def candidate_tables(text: str, delimiter: str) -> Iterator[Table]:
    for run in runs_of_rows(text, delimiter):
        unspaced = (row for row in run if not _is_spaced(text, row))
        if len(list(islice(unspaced, 2))) < 2:
            tables = (Table(text, delimiter, rows, True) for rows in _regular_stretches(text, run))
        else:
            stretches = _split_at_new_headers(text, run)
            tables = (_without_surroundings(Table(text, delimiter, rows)) for rows in stretches)
        yield from filter(Table.is_plausible, tables)


def _regular_stretches(text: str, run: list[Row]) -> Iterator[list[Row]]:
    """Prose and code have a space after each comma too. So these rows must look the part."""
    starts = [
        index
        for index, (above, row) in enumerate(pairwise(run), start=1)
        if width(row) != width(above) or row[0] > above[-1]
    ]
    for start, end in pairwise([0, *starts, len(run)]):
        first = values(text, run[start]) if end - start > 1 else []
        if first and all(_SHORT_HEADER.fullmatch(cell) or is_data(cell) for cell in first):
            yield run[start:end]


def _split_at_new_headers(text: str, run: list[Row]) -> Iterator[list[Row]]:
    rows: list[Row] = []
    below_data = False
    for row in run:
        if not has_content(line(text, row)):
            continue
        if not below_data:
            below_data = _is_data_row(values(text, row))
        elif _is_new_header(text, row, rows):
            yield rows
            rows, below_data = [], False
        rows.append(row)
    yield rows


def _is_new_header(text: str, row: Row, above: list[Row]) -> bool:
    previous = above[-1]
    follows_blank_line = row[0] > previous[-1]
    if (
        not follows_blank_line
        and len(above) > LONGEST_PREAMBLE
        and _DIGIT.search(text, row[0] + 1, row[-1])
    ):
        return False
    cells = values(text, row)
    if _is_data_row(cells):
        return False
    topics = set(map(topic_of, cells)) - {None}
    if follows_blank_line:  # or just an empty row, and then one whose numbers are missing
        return bool(topics) or width(row) != width(previous) or _is_full(cells)
    has_digits = _DIGIT.search(text, row[0] + 1, row[-1])
    names_its_columns = Topic.ID in topics or len(topics) > 1
    return _is_full(cells) and (names_its_columns or (Topic.BUSINESS in topics and not has_digits))


def _is_full(cells: list[str]) -> bool:
    """Markdown's outer bars leave an empty cell on either side, as does a header's corner."""
    return sum(map(has_content, cells)) > 1 and all(map(has_content, cells[1:-1]))


def _is_data_row(cells: list[str]) -> bool:
    data = [cell for cell in cells if is_data(cell)]
    if data and all(map(_YEAR.fullmatch, data)):  # years can head columns
        return not any(id_label_in(cell) or topic_of(cell) for cell in cells)
    # So can days and numbers, beside an ID's label.
    return bool(data) and (any(map(could_be_an_id, data)) or not any(map(is_id_label, cells)))


def _without_surroundings(table: Table) -> Table:
    """Prose above or below, or a preamble of numbers, may hold the delimiter too."""
    text, rows = table.text, table.rows

    def is_prose(row: Row) -> bool:
        return _is_sentence(text, row) or (width(row) != table.width and _is_spaced(text, row))

    rows = list(dropwhile(is_prose, rows))
    while rows and is_prose(rows[-1]):
        rows.pop()
    if rows and width(rows[0]) != table.width and _is_data_row(values(text, rows[0])):
        del rows[0]
    return Table(text, table.delimiter, rows)


def _is_sentence(text: str, row: Row) -> bool:
    return line(text, row).rstrip().endswith(_SENTENCE_ENDS) and _is_spaced(text, row)


def _is_spaced(text: str, row: Row) -> bool:
    """Whether most of its commas or semicolons stand as they do in prose."""
    delimiters = row[1:-1]
    if not delimiters or text[delimiters[0]] not in ",;":
        return False
    spaces = sum(bool(_AS_IN_PROSE.match(text, place)) for place in delimiters)
    return 2 * spaces > len(delimiters)
