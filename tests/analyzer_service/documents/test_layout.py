"""A PDF's rows and cells, which it does not store."""

from io import BytesIO

import pytest
from pypdf import PdfWriter
from reportlab.platypus import Paragraph, Table

from tests.analyzer_service.documents.reading import shown
from tests.office_files import IBAN, pdf, pdf_of, saved

ROWS = [["Name", "Konto", "Betrag"], ["Jana Roth", IBAN, "7"], ["Ute Kranz", "", "12.000"]]
TEXT = "[Page 1]\n\n" + "".join("\t".join(row) + "\n" for row in ROWS) + "\n"


def test_empty_and_right_aligned_cells_keep_their_column():
    assert shown(pdf_of(Table(ROWS, style=[("ALIGN", (2, 1), (2, -1), "RIGHT")]))) == TEXT


def test_a_wrapped_cell_stays_whole():
    cells = [[Paragraph(cell) for cell in row] for row in ROWS]
    assert (
        shown(pdf_of(Table(cells, [90, 90, 90], style=[("VALIGN", (0, 0), (-1, -1), "TOP")])))
        == TEXT
    )


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_table_that_is_drawn_by_columns_is_read_by_rows(degrees):
    def draw(canvas):
        canvas.translate(300, 400)
        canvas.rotate(degrees)
        for left, column in zip((-200, -100, 150), zip(*ROWS, strict=True), strict=True):
            for number, cell in enumerate(column):
                canvas.drawString(left, -20 * number, cell)

    writer = PdfWriter(clone_from=BytesIO(pdf([], edit=draw)))
    assert shown(saved(writer.write)) == TEXT
    writer.pages[0].rotate(degrees)
    assert shown(saved(writer.write)) == TEXT


def test_prose_in_two_columns_is_read_one_after_the_other():
    lines = [f"Dies ist die Zeile {number} von einem Text" for number in range(8)]

    def draw(canvas):
        for number, line in enumerate(lines):
            canvas.drawString(50 + 260 * (number // 4), 700 - 14 * (number % 4), line)

    assert "\n".join(lines) in shown(pdf([], edit=draw))
