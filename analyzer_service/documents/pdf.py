"""PDF: its pages, and what lies beside them, such as form fields, comments and attachments."""

import logging
import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from pypdf import PageObject, PdfReader
from pypdf.errors import LimitReachedError
from pypdf.generic import (
    DictionaryObject,
    IndirectObject,
    NameObject,
    StreamObject,
    TextStringObject,
)

from analyzer_service.documents.content import (
    Attachment,
    Content,
    Unread,
    UnreadableError,
    hidden,
    paragraph,
    section,
)
from analyzer_service.documents.encoding import decode
from analyzer_service.documents.limits import Job
from analyzer_service.documents.markup import parse, values_in
from analyzer_service.documents.pdf_pages import read_pages

# Fonts, colours, dates and signatures: strings that a program wrote for itself.
_TECHNICAL = re.compile(r"/(Font|ColorSpace|Encrypt|ID|NM|DA|DS|M|\w+Date|CheckSum|Cert)")
_PLACES = {"/Info": "properties", "/Metadata": "properties", "/Outlines": "bookmarks"}


class _Damage(logging.Handler):
    """Notes pypdf's warnings. It skips what it cannot parse, and says so only in its log."""

    is_noted = False

    def emit(self, record: logging.LogRecord) -> None:
        self.is_noted |= not record.name.endswith(("_font", "_cmap"))  # those lose no text


def read(data: bytes, job: Job) -> Iterator[Content]:
    yield from read_pages(data, job)
    logger, damage = logging.getLogger("pypdf"), _Damage()
    logger.setLevel(logging.WARNING)
    logger.handlers, logger.propagate = [damage], False
    try:
        pdf = PdfReader(BytesIO(data))
        damage.is_noted = False  # many a sound file has a sloppy index, which has been rebuilt
        yield from _beside_the_pages(pdf, job)
    except LimitReachedError:
        raise UnreadableError("A part of it is too large to unpack") from None
    if damage.is_noted:
        yield Unread("", "It is damaged, so some of its text may be missing")


def _beside_the_pages(pdf: PdfReader, job: Job) -> Iterator[Content]:
    shown: set[str] = set()
    for number, page in enumerate(pdf.pages, start=1):
        contents = page.get_contents()  # PDFium passes over a damaged page in silence
        job.charge(0 if contents is None else len(contents.get_data()))
        yield from _annotations(f"page {number}", page, shown)
    fields = {
        name: value
        for name, field in (pdf.get_fields() or {}).items()
        if field.get("/FT") != "/Sig" and (value := _string(field, "/V")) not in ("", "/Off")
    }
    shown.update(fields.values())
    yield section("form", *(f"{name}: {value}" for name, value in fields.items()))
    if pdf.xfa:
        yield Unread("form", "XFA forms are not read")
    yield from (Attachment(file.name, file.content) for file in pdf.attachment_list)
    if job.wants_hidden:
        seen: set[int] = set()
        for key, part in (*pdf.trailer.items(), *pdf.root_object.items()):
            if key != "/Root":
                strings = (
                    text
                    for text in _strings(DictionaryObject({NameObject(key): part}), seen)
                    if text not in shown
                )
                yield hidden(_PLACES.get(key, "hidden text"), strings)


def _annotations(place: str, page: PageObject, shown: set[str]) -> Iterator[Content]:
    for reference in page.annotations or ():
        annotation = reference.get_object() or {}
        kind = annotation.get("/Subtype")
        if kind == "/Link":
            shown.add(target := _string(_entry(annotation, "/A"), "/URI"))
            yield hidden(place, [target])
        elif kind != "/Widget":  # a form field, whose value is read with the form
            shown.update(texts := [_string(annotation, key) for key in ("/T", "/Contents")])
            yield paragraph(place, *([f"[Comment on {place}]", *texts] if any(texts) else []))
        if kind == "/FileAttachment":
            file = annotation["/FS"]
            yield Attachment(_string(file, "/F") or place, file["/EF"]["/F"].get_data())
        elif kind in ("/Stamp", "/Ink"):
            yield Unread(place, "Stamps and handwriting are not read")


def _strings(start: Any, seen: set[int]) -> Iterator[str]:
    """Every string that can be reached from an object, whatever it is for."""
    waiting = [start]
    while waiting:
        match item := waiting.pop():
            case IndirectObject() if item.idnum not in seen:
                seen.add(item.idnum)
                waiting.append(item.get_object())
            case TextStringObject():
                yield str(item)
            case bytes() if (text := decode(item)[0]).isprintable():
                yield text
            case list():
                waiting += reversed(item)
            case dict():
                if xmp := _string(item, "/Metadata").strip("\0 \r\n"):
                    yield from values_in(parse(xmp.encode()))
                yield _string(item, "/JS")  # it may be a stream
                waiting += (value for key, value in item.items() if not _TECHNICAL.fullmatch(key))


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
