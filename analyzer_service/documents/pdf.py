"""PDF: the text of its pages, its form fields, comments, properties and attachments."""

import logging
import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from pypdf import PageObject, PdfReader
from pypdf.errors import LimitReachedError
from pypdf.generic import StreamObject

from analyzer_service.documents.content import (
    Attachment,
    Content,
    Unread,
    UnreadableError,
    paragraph,
)
from analyzer_service.documents.encoding import decode
from analyzer_service.documents.limits import Job

_PROPERTIES = ("/Author", "/Title", "/Subject", "/Keywords")
_PAINT_OPERATORS = {b"f", b"F", b"f*", b"B", b"B*", b"b", b"b*", b"S", b"s", b"sh"}
_GLYPH_NUMBER = re.compile(r"[\0-\x08]")  # what a font without a table of its letters yields


class _Damage(logging.Handler):
    """Notes pypdf's warnings. It skips what it cannot parse, and says so only in its log."""

    is_noted = False

    def emit(self, record: logging.LogRecord) -> None:
        self.is_noted |= not record.name.endswith(("_font", "_cmap"))  # those lose no text


def read(data: bytes, job: Job) -> Iterator[Content]:
    logger, damage = logging.getLogger("pypdf"), _Damage()
    logger.setLevel(logging.WARNING)
    logger.handlers, logger.propagate = [damage], False
    try:
        pdf = PdfReader(BytesIO(data))
        if pdf.is_encrypted and not pdf.decrypt(""):
            raise UnreadableError("It is locked with a password")
        damage.is_noted = False  # many a sound file has a sloppy index, which has been rebuilt
        yield from _document(pdf, job)
    except LimitReachedError:
        raise UnreadableError("A part of it is too large to unpack") from None
    if damage.is_noted:
        yield Unread("", "It is damaged, so some of its text may be missing")


def _document(pdf: PdfReader, job: Job) -> Iterator[Content]:
    forms: dict[int, StreamObject] = {}  # pages may share them
    for page in pdf.pages:  # unpacking is quick and parsing is slow, so the limit comes first
        contents = page.get_contents()
        job.charge(0 if contents is None else len(contents.get_data()))
        forms |= {id(x): x for _, x in _xobjects(page, set()) if x.get("/Subtype") == "/Form"}
    for form in forms.values():
        job.charge(len(form.get_data()))

    for number, page in enumerate(pdf.pages, start=1):
        yield from _page(f"page {number}", page)
        yield from _annotations(f"page {number}", page)
    for name, field in (pdf.get_fields() or {}).items():
        if field.get("/FT") in ("/Tx", "/Ch", None) and (value := _string(field, "/V")):
            yield paragraph("form", f"{name}: {value}")
    if pdf.xfa:
        yield Unread("form", "XFA forms are not read")
    yield paragraph("bookmarks", *_titles(pdf.outline))
    yield paragraph("properties", *(_string(pdf.metadata or {}, key) for key in _PROPERTIES))
    for file in pdf.attachment_list:
        yield paragraph("attachments", file.name)
        yield Attachment(file.name, file.content)


def _page(place: str, page: PageObject) -> Iterator[Content]:
    pictures = {name for name, item in _xobjects(page, set()) if item.get("/Subtype") == "/Image"}
    has_picture = has_drawing = has_unknown_font = False

    def see_operation(operator: bytes, operands: Any, *_: object) -> None:
        nonlocal has_picture, has_drawing
        has_picture |= operator == b"INLINE IMAGE" or (
            operator == b"Do" and operands[0] in pictures
        )
        has_drawing |= operator in _PAINT_OPERATORS

    def see_text(text: str, _: object, __: object, font: Any, ___: object) -> None:
        nonlocal has_unknown_font
        if text.strip() and font and "/ToUnicode" not in font:
            has_unknown_font |= _string(font, "/Encoding").startswith("/Identity")

    text = page.extract_text(visitor_operand_before=see_operation, visitor_text=see_text)
    yield paragraph(place, text)
    if not text.strip() and (has_picture or has_drawing):
        yield Unread(place, "It is a scan or a drawing, without text")
    elif has_picture:
        yield Unread(place, "Pictures are not read")
    if has_unknown_font or _GLYPH_NUMBER.search(text):
        yield Unread(place, "One of its fonts does not say which letters it draws")


def _annotations(place: str, page: PageObject) -> Iterator[Content]:
    for reference in page.annotations or ():
        annotation = reference.get_object() or {}
        texts = (_string(annotation, key) for key in ("/T", "/Contents"))
        match annotation.get("/Subtype"):
            case "/Link":
                yield paragraph(place, _string(_entry(annotation, "/A"), "/URI"))
            case "/Widget":  # a form field, whose value is read with the form
                pass
            case "/FileAttachment":
                file = annotation["/FS"]
                yield paragraph(place, *texts, name := _string(file, "/F"))
                yield Attachment(name or place, file["/EF"]["/F"].get_data())
            case kind:
                yield paragraph(place, *texts)
                if kind in ("/Stamp", "/Ink"):
                    yield Unread(place, "Stamps and handwriting are not read")


def _xobjects(owner: Any, seen: set[int]) -> Iterator[tuple[str, Any]]:
    """The pictures and reusable drawings ("forms") that a page can draw, with their names."""
    for name, reference in _entry(_entry(owner, "/Resources"), "/XObject").items():
        xobject = reference.get_object()
        yield name, xobject
        if id(xobject) not in seen:
            seen.add(id(xobject))
            yield from _xobjects(xobject, seen)


def _titles(outline: Any) -> Iterator[str]:
    for item in outline:
        yield from _titles(item) if isinstance(item, list) else [_string(item, "/Title")]


def _entry(dictionary: Any, key: str) -> Any:
    """Only indexing follows a reference to another object: pypdf's `get` does not."""
    value = dictionary[key] if key in dictionary else None  # noqa: SIM401
    return value if isinstance(value, str | bytes | list | dict) else {}


def _string(dictionary: Any, key: str) -> str:
    value = _entry(dictionary, key)
    if isinstance(value, StreamObject):  # a long value of a form field
        value = value.get_data()
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return decode(value)[0] if isinstance(value, bytes) else str(value or "")
