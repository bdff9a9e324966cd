"""The sheets of a workbook as tab-separated tables, so that columns are judged as in CSV."""

import re
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from io import BytesIO
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape

from analyzer_service.documents.content import (
    Content,
    Passage,
    Unread,
    as_cell,
    marker,
)
from analyzer_service.documents.limits import Job

warnings.filterwarnings("ignore", module="openpyxl")  # of features that it could not save again

# In a number format: quoted and escaped text, a colour, padding, a digit's place, or anything else.
_FORMAT_PART = re.compile(r'"([^"]*)"|\\(.)|\[[^\]]*\]|[_*].|(General|[0#?@])|(.)')


def read_sheets(data: bytes, job: Job) -> Iterator[Content]:
    """Hidden sheets, rows and columns too. A formula gives the value that was saved with it."""
    workbook = load_workbook(BytesIO(data), read_only=True, data_only=True, keep_links=False)
    for sheet in workbook.worksheets:
        with warnings.catch_warnings(record=True, action="always") as notes:
            rows = _rows(sheet, job)
        yield from sheet_text(sheet.title, rows, job)
        if any("outside the limits for dates" in str(note.message) for note in notes):
            yield Unread(sheet.title, "A number that is wrongly formatted as a date is not read")


def _rows(sheet: Any, job: Job) -> dict[int, dict[int, str]]:
    """The cells that hold something, by row and column."""
    sheet.reset_dimensions()  # some programs declare too few rows, and the rest would be skipped
    rows = {}
    for number, row in enumerate(sheet.iter_rows(), start=1):
        job.charge(len(row) + 1)  # empty cells take no room in the file, but they take time
        if cells := {cell.column: _shown(cell) for cell in row if cell.value is not None}:
            rows[number] = cells
    return rows


def sheet_text(title: str, rows: dict[int, dict[int, str]], job: Job) -> Iterator[Passage]:
    """The cells, given by row and column, under a marker with the sheet's name."""
    yield marker(f"sheet {title}")._replace(place="sheet names")
    columns = sorted({column for cells in rows.values() for column in cells})
    # One long string may fill any number of cells.
    job.charge(sum(len(columns) + sum(map(len, cells.values())) for cells in rows.values()))
    position = {column: index for index, column in enumerate(columns)}
    # A lone column has no tabs to show that it is a table, so it is written as in Markdown.
    start, end = ("| ", " |") if len(columns) == 1 else ("", "")
    for number, cells in rows.items():
        tabs = 0
        for column, value in cells.items():
            yield Passage("", start + "\t" * (position[column] - tabs))
            yield Passage(f"{title}!{get_column_letter(column)}{number}", as_cell(value))
            tabs = position[column]
        line_ends = "\n" if number + 1 in rows else "\n\n"
        yield Passage("", "\t" * (len(columns) - 1 - tabs) + end + line_ends)


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, float) and not value.is_integer():
        return f"{value:.15g}"  # Excel's precision
    if type(value) in (int, float):
        return _formatted(str(int(value)), cell.number_format)
    return unescape(str(value))  # a carriage return is saved as _x000D_


def _formatted(digits: str, number_format: str) -> str:
    """A postcode or phone number may get its leading zero or its +49 from the cell's format."""
    parts = _FORMAT_PART.findall(number_format.partition(";")[0])
    is_amount = any(other in (".", ",", "%", "E", "?") for *_, other in parts)
    if is_amount or digits.startswith("-") or not any(place for _, _, place, _ in parts):
        return digits
    first = next(index for index, (_, _, place, _) in enumerate(parts) if place)
    text = ""
    for index, (quoted, escaped, place, other) in reversed(list(enumerate(parts))):
        if place:
            cut = 0 if index == first else -1  # the first place takes all that is left
            text, digits = (digits[cut:] or "0" * (place == "0")) + text, digits[:cut]
        else:
            text = quoted + escaped + other + text
    return text.strip()
