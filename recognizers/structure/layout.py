"""Find the lines that make up a table, and tell its header rows from its data."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, islice, pairwise

from recognizers.structure.cells import could_be_an_id, is_data
from recognizers.structure.rows import Row, has_content, line, runs_of_rows, values, width

# How surely a cell is a header: 1 if it holds a label, 2 if it is only that, 3 if it is never data.
Weigh = Callable[[str], int]

_YEAR = re.compile(r"\D*(?:19|20)\d\d(?:[/-]\d\d)?\D*")
_DIGIT = re.compile(r"\d")
_LITERAL = re.compile(r"\s*[\[{(].*[\]})][,;]?\s*")  # a line of JSON, SQL or code
_COMMA_IN_A_NUMBER = re.compile(r"[^,]*\d,\d{1,3}(?!\d)[^,]*")
_AS_IN_PROSE = re.compile(r".(?:\s|\Z)|(?<=\d),\d\d?(?: ?[€%]| \w|\.(?!\d))")  # or in an amount
_SHORT_HEADER = re.compile(r"(?:[\w\"./-]++ ?){0,4}")
_SEGMENT = re.compile(r"\s*[A-Z]{2}[A-Z\d]\|.*\^")  # of an HL7 message
_SENTENCE_ENDS = (".", "!", "?", ":")
LONGEST_PREAMBLE = 5  # rows
_SAMPLE = 200  # rows that show what kind of lines these are


@dataclass(frozen=True)
class Layout:
    text: str
    delimiter: str
    rows: list[Row]  # those with content, header first
    weigh: Weigh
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
            if _is_data_row(values(self.text, row), self.weigh):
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
        if most(map(_SEGMENT.match, self._sample)):
            return False
        if most(
            text.partition(self.delimiter)[0].endswith(":") for text in self._sample
        ):  # a form, label by label
            return False
        filled = (sum(map(has_content, values(self.text, row))) for row in self.rows[:_SAMPLE])
        return any(count > 1 for count in filled) or self._sample[0].lstrip().startswith("|")


def candidate_tables(text: str, delimiter: str, weigh: Weigh) -> Iterator[Layout]:
    for run in runs_of_rows(text, delimiter):
        unspaced = (row for row in run if not _is_spaced(text, row))
        if len(list(islice(unspaced, 2))) < 2:
            tables = (
                Layout(text, delimiter, s, weigh, True) for s in _regular_stretches(text, run)
            )
        else:
            stretches = _split_at_new_headers(text, run, weigh)
            tables = (_without_surroundings(Layout(text, delimiter, s, weigh)) for s in stretches)
        yield from filter(Layout.is_plausible, tables)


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


def _split_at_new_headers(text: str, run: list[Row], weigh: Weigh) -> Iterator[list[Row]]:
    rows: list[Row] = []
    below_data = False
    for row in run:
        if not has_content(line(text, row)):
            continue
        if not below_data:
            below_data = _is_data_row(values(text, row), weigh)
        elif _is_new_header(text, row, rows, weigh):
            yield rows
            rows, below_data = [], False
        rows.append(row)
    yield rows


def _is_new_header(text: str, row: Row, above: list[Row], weigh: Weigh) -> bool:
    previous = above[-1]
    follows_blank_line = row[0] > previous[-1]
    if (
        not follows_blank_line
        and len(above) > LONGEST_PREAMBLE
        and _DIGIT.search(text, row[0] + 1, row[-1])
    ):
        return False
    cells = values(text, row)
    if _is_data_row(cells, weigh):
        return False
    weights = list(filter(None, map(weigh, cells)))
    if follows_blank_line:  # or just an empty row, and then one whose numbers are missing
        return bool(weights) or width(row) != width(previous) or _is_full(cells)
    return _is_full(cells) and (len(weights) > 1 or weights == [3])


def _is_full(cells: list[str]) -> bool:
    """Markdown's outer bars leave an empty cell on either side, as does a header's corner."""
    return sum(map(has_content, cells)) > 1 and all(map(has_content, cells[1:-1]))


def _is_data_row(cells: list[str], weigh: Weigh) -> bool:
    data = [cell for cell in cells if is_data(cell)]
    if data and all(map(_YEAR.fullmatch, data)):  # years can head columns
        return not any(map(weigh, cells))
    # So can days and numbers, beside a sure header.
    return bool(data) and (any(map(could_be_an_id, data)) or max(map(weigh, cells)) < 3)


def _without_surroundings(table: Layout) -> Layout:
    """Prose above or below, or a preamble of numbers, may hold the delimiter too."""
    text, rows = table.text, table.rows

    def is_prose(row: Row) -> bool:
        return _is_sentence(text, row) or (width(row) != table.width and _is_spaced(text, row))

    rows = list(dropwhile(is_prose, rows))
    while rows and is_prose(rows[-1]):
        rows.pop()
    if rows and width(rows[0]) != table.width and _is_data_row(values(text, rows[0]), table.weigh):
        del rows[0]
    return Layout(text, table.delimiter, rows, table.weigh)


def _is_sentence(text: str, row: Row) -> bool:
    return line(text, row).rstrip().endswith(_SENTENCE_ENDS) and _is_spaced(text, row)


def _is_spaced(text: str, row: Row) -> bool:
    """Whether most of its commas or semicolons stand as they do in prose."""
    delimiters = row[1:-1]
    if not delimiters or text[delimiters[0]] not in ",;":
        return False
    spaces = sum(bool(_AS_IN_PROSE.match(text, place)) for place in delimiters)
    return 2 * spaces > len(delimiters)
