"""Split lines into cells, with CSV's quoting. A quote that never closes is just a character."""

import re
from array import array
from collections.abc import Iterator
from typing import TypeAlias

DELIMITERS = "\t;|,"  # ties go in this order

# The position before each cell, and the end of the last. Compact, since there may be millions.
Row: TypeAlias = "array[int]"

_EMPHASIS = re.compile(r"(\*{1,3}|`)(.*?)\1")
_REST_OF_JSON = re.compile(r"""[\]}]*, ?\{?["']\w+["']:""")  # after a string that held a table
_HAS_CONTENT = re.compile(r"[^\W_]")


def _cell_pattern(delimiter: str) -> re.Pattern[str]:
    quoted = rf' *+"(?>(?:[^"]++|"")*)" *+(?![^{delimiter}\n])'
    plain = r"(?>(?:[^|\n\\]++|\\\|?)*)" if delimiter == "|" else rf"[^{delimiter}\n]*+"
    return re.compile(f"{quoted}|{plain}")


_CELLS = {delimiter: _cell_pattern(delimiter) for delimiter in DELIMITERS}


def runs_of_rows(text: str, delimiter: str) -> Iterator[list[Row]]:
    """A run ends at a line that has content but not the delimiter."""
    run: list[Row] = []
    end = 0
    while (found := text.find(delimiter, end)) >= 0:
        start = text.rfind("\n", 0, found) + 1
        # The first cell may be a quoted one that began some lines above.
        opening = text.rfind('\n"', max(0, end - 1), start) + 1
        if text.startswith('"', opening) and end <= opening < start:
            start = opening if _cell_end(text, opening, delimiter) >= start else start
        is_no_row = _REST_OF_JSON.match(text, start)
        if run and (is_no_row or has_content(text[end:start])):
            yield run
            run = []
        row = _row(text, start, delimiter)
        end = row[-1]
        run += [] if is_no_row else [row]
    yield run


def _row(text: str, start: int, delimiter: str) -> Row:
    row = array("i", (start - 1, _cell_end(text, start, delimiter)))
    while text.startswith(delimiter, row[-1]):
        row.append(_cell_end(text, row[-1] + 1, delimiter))
    return row


def _cell_end(text: str, start: int, delimiter: str) -> int:
    cell = _CELLS[delimiter].match(text, start)
    return cell.end() if cell else start


def width(row: Row) -> int:
    return len(row) - 1


def line(text: str, row: Row) -> str:
    return text[row[0] + 1 : row[-1]]


def has_content(text: str) -> bool:
    """Placeholders such as "-" and "." have none."""
    return bool(_HAS_CONTENT.search(text))


def cell(text: str, row: Row, column: int) -> tuple[int, str]:
    """Where the cell's value starts, and the value: without padding, quotes or Markdown markup."""
    start = row[column] + 1
    raw = text[start : row[column + 1]]
    value = raw.strip()
    if len(value) > 1 and value[0] == value[-1] == '"':
        value = value[1:-1].strip()
    if emphasis := _EMPHASIS.fullmatch(value) if value[:1] in "*`" else None:
        value = emphasis[2].strip()
    return start + raw.find(value), value


def values(text: str, row: Row) -> list[str]:
    return [cell(text, row, column)[1] for column in range(width(row))]
