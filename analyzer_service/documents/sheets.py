"""The sheets of an Excel workbook as tab-separated tables, so that columns are judged as in CSV."""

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
    paragraph,
)
from analyzer_service.documents.limits import Job

warnings.filterwarnings("ignore", module="openpyxl")  # of features that it could not save again


def read_sheets(data: bytes, job: Job) -> Iterator[Content]:
    """Hidden sheets, rows and columns too. A formula gives the value that was saved with it."""
    workbook = load_workbook(BytesIO(data), read_only=True, data_only=True, keep_links=False)
    for sheet in workbook.worksheets:
        yield paragraph("sheet names", sheet.title)
        with warnings.catch_warnings(record=True, action="always") as notes:
            rows = _rows(sheet, job)
        yield from _table(sheet.title, rows, job)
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


def _table(title: str, rows: dict[int, dict[int, str]], job: Job) -> Iterator[Passage]:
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
        # A postcode or phone number may get its leading zero from a format such as 00000.
        is_padded = not cell.number_format.strip("0 -/\\")
        return str(int(value)).zfill(cell.number_format.count("0") if is_padded else 0)
    return unescape(str(value))  # a carriage return is saved as _x000D_
