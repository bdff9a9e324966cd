"""Real files, made with the libraries that people make them with."""

from email.message import EmailMessage
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import matplotlib
import pptx
from openpyxl import Workbook
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import SimpleDocTemplate, Table

PICTURE = object()  # in place of a line of a PDF
FILES = Path(__file__).with_name("files")  # made by LibreOffice
FONT = Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf")

NAME, IBAN, AMOUNT = "Jana Roth", "DE89 3704 0044 0532 0130 00", "58.400"
TITLE, SENTENCE = "Gehälter", "Bitte prüfen Sie die Beträge."
ROWS = [["Name", "IBAN", "Betrag"], [NAME, IBAN, f"{AMOUNT} EUR"]]


def saved(save):
    file = BytesIO()
    save(file)
    return file.getvalue()


def png():
    return saved(lambda file: Image.new("RGB", (40, 40), "grey").save(file, "PNG"))


def pdf(*pages, edit=lambda canvas: None, **options):
    """Each page is a list of lines."""
    canvas = Canvas(BytesIO(), **options)
    edit(canvas)
    for page in pages:
        for number, line in enumerate(page):
            if line is PICTURE:
                canvas.drawImage(ImageReader(BytesIO(png())), 0, 0, 500, 600)
            else:
                canvas.drawString(70, 750 - 20 * number, line)
        canvas.showPage()
    return canvas.getpdfdata()


def word(text, edit=lambda document: None):
    document = docx.Document()
    document.add_paragraph(text)
    edit(document)
    return saved(document.save)


def excel(rows, edit=lambda workbook: None):
    workbook = Workbook()
    workbook.active.title = "Liste"
    for row in rows:
        workbook.active.append(row)
    edit(workbook)
    return saved(workbook.save)


def mail(body="Siehe Anhang", attachments=None, **options):
    message = EmailMessage()
    message.set_content(body, **options)
    for name, data in (attachments or {}).items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message


def repacked(data, changes):
    """An Office file in which each named part has gone through a function. It may be new."""
    old, file = ZipFile(BytesIO(data)), BytesIO()
    parts = {name: old.read(name) for name in old.namelist()}
    parts |= {name: change(parts.get(name, b"")) for name, change in changes.items()}
    with ZipFile(file, "w", ZIP_DEFLATED) as new:
        for name, part in parts.items():
            new.writestr(name, part)
    return file.getvalue()


def screenshot(rows=([SENTENCE], [], *ROWS), size=16, ink="black", paper="white", mode="RGB"):
    """A picture with a line for each row, and its cells in columns."""
    picture = Image.new(mode, (50 * size, 2 * size * (len(rows) + 1)), paper)
    draw, font = ImageDraw.Draw(picture), ImageFont.truetype(FONT, size)
    for number, row in enumerate(rows):
        for left, cell in zip((1, 13, 34), row, strict=False):
            draw.text((left * size, (2 * number + 1) * size), cell, ink, font)
    return picture


def encoded(picture, kind="PNG", **options):
    return saved(lambda file: picture.save(file, kind, **options))


def pdf_of(*flowables):
    return saved(lambda file: SimpleDocTemplate(file, invariant=True).build(list(flowables)))


def scanned(picture):
    return encoded(picture, "PDF", resolution=100)


def letter():
    document = docx.Document()
    document.add_heading(TITLE)
    document.add_paragraph(SENTENCE)
    table = document.add_table(len(ROWS), 3, "Table Grid")
    for row, values in zip(table.rows, ROWS, strict=True):
        for cell, value in zip(row.cells, values, strict=True):
            cell.text = value
    return saved(document.save)


def workbook():
    return excel(ROWS)


def slides():
    deck = pptx.Presentation()
    deck.core_properties.last_modified_by = ""
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = TITLE
    table = slide.shapes.add_table(len(ROWS), 3, 0, 2_000_000, 9_000_000, 900_000).table
    for row, values in zip(table.rows, ROWS, strict=True):
        for cell, value in zip(row.cells, values, strict=True):
            cell.text = value
    slide.notes_slide.notes_text_frame.text = SENTENCE
    return saved(deck.save)


def web_page():
    rows = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in ROWS)
    return f"<!DOCTYPE html><h1>{TITLE}</h1><p>{SENTENCE}</p><table>{rows}</table>".encode()


def _sample(media_type, make):
    return lambda: (media_type, make())


_OFFICE = "application/vnd.openxmlformats-officedocument."
_OPEN = "application/vnd.oasis.opendocument."
_DOCX, _XLSX = f"{_OFFICE}wordprocessingml.document", f"{_OFFICE}spreadsheetml.sheet"
_PPTX = f"{_OFFICE}presentationml.presentation"
_NOTE = f"Bitte überweisen Sie {AMOUNT} EUR an Frau {NAME}, IBAN {IBAN}.\n"
# By file name, a function that gives a media type and bytes. Each holds NAME, IBAN and AMOUNT.
SAMPLES = {
    "table.pdf": _sample("application/pdf", lambda: pdf_of(Table(ROWS))),
    "scan.pdf": _sample("application/pdf", lambda: scanned(screenshot())),
    "library.docx": _sample(_DOCX, letter),
    "library.xlsx": _sample(_XLSX, workbook),
    "library.pptx": _sample(_PPTX, slides),
    "mail.eml": _sample("message/rfc822", lambda: bytes(mail(_NOTE, cte="base64"))),
    "page.html": _sample("text/html", web_page),
    "table.csv": _sample("text/csv", lambda: "".join(f"{';'.join(r)}\n" for r in ROWS).encode()),
    "note.txt": _sample("text/plain", _NOTE.encode),
    "screenshot.png": _sample("image/png", lambda: encoded(screenshot())),
} | {
    name: _sample(media_type, (FILES / name).read_bytes)
    for name, media_type in {
        "letter.pdf": "application/pdf",
        "letter.docx": _DOCX,
        "letter.odt": f"{_OPEN}text",
        "letter.rtf": "application/rtf",
        "salaries.xlsx": _XLSX,
        "salaries.ods": f"{_OPEN}spreadsheet",
        "slides.pptx": _PPTX,
        "slides.odp": f"{_OPEN}presentation",
    }.items()
}
