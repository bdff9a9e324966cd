"""Real files, made with the libraries that people make them with."""

from email.message import EmailMessage
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import docx
from openpyxl import Workbook
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

PICTURE = object()  # in place of a line of a PDF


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
