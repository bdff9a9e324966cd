"""Tell a file's format, and put its text together with that of its attachments."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib import import_module
from io import StringIO
from pathlib import PurePath
from typing import BinaryIO

from analyzer_service.documents.content import (
    MAX_UNPACKED_BYTES,
    Attachment,
    Content,
    Passage,
    SizeLimit,
    Unread,
    UnreadableError,
    paragraph,
    within,
)
from analyzer_service.documents.encoding import decode

_HEAD = 65_536  # bytes that tell the format
_MAX_DEPTH = 20  # of attachments inside attachments
# A format is named after the module that reads it. Its signature counts before a file's suffix.
_SIGNATURES = {
    "pdf": re.compile(rb"\s*%PDF-"),
    "office": re.compile(rb"PK\x03\x04"),
    "mail": re.compile(rb"(?:From .*\n)?(?:[!-9;-~]++:.*\n(?:[ \t].*\n)*+)*?(?i:MIME-Version):"),
}
_SUFFIXES = {".pdf": "pdf", ".docx": "office", ".xlsx": "office", ".eml": "mail", ".mbox": "mail"}
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_BINARY = "This is a binary file of an unknown format, or UTF-16 without a byte order mark"


@dataclass
class FileText:
    """All text of a file, where each passage came from, and what could not be read."""

    text: str = ""
    encoding: str | None = None  # of a plain text file; a document has none
    unread: list[Unread] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    places: list[str] = field(default_factory=list)

    def place_at(self, offset: int) -> str | None:
        return self.places[bisect_right(self.starts, offset) - 1] if self.places else None


def read_file(name: str, file: BinaryIO) -> FileText:
    head = file.read(_HEAD)
    try:
        if not _format_of(name, head):
            return FileText(*_plain_text(head + file.read()))
    except UnreadableError as error:
        return FileText(unread=[Unread("", str(error))])

    whole, text = FileText(), StringIO(newline="")
    for content in _contents(Attachment(name, head + file.read(MAX_UNPACKED_BYTES)), SizeLimit()):
        if isinstance(content, Unread):
            whole.unread.append(content)
        elif isinstance(content, Passage) and content.text:
            if content.place:  # the tabs between cells have none
                whole.starts.append(text.tell())
                whole.places.append(content.place)
            text.write(content.text)
    whole.text, whole.unread = text.getvalue(), list(dict.fromkeys(whole.unread))
    return whole


def _format_of(name: str, head: bytes) -> str | None:
    """None for plain text."""
    if head.startswith(_COMPOUND_FILE):
        raise UnreadableError("It is locked with a password, or is an old .doc, .xls or .msg file")
    by_signature = (kind for kind, signature in _SIGNATURES.items() if signature.match(head))
    kind = next(by_signature, _SUFFIXES.get(PurePath(name).suffix.lower()))
    if not kind and b"\0\0\0" in head:  # so a video is refused before it is loaded
        raise UnreadableError(_BINARY)
    return kind


def _plain_text(data: bytes) -> tuple[str, str]:
    text, encoding = decode(data)
    if "\0" in text:  # nothing would be found, and the file would pass as clean
        raise UnreadableError(_BINARY)
    return text, encoding


def _contents(file: Attachment, limit: SizeLimit, depth: int = 0) -> Iterator[Content]:
    """A fault ends this file alone: what was read stays, and the file around it goes on."""
    try:
        if depth > _MAX_DEPTH:
            raise UnreadableError(f"It lies more than {_MAX_DEPTH} attachments deep")
        limit.charge(len(file.data))
        if not (kind := _format_of(file.name, file.data[:_HEAD])):
            yield paragraph("text", _plain_text(file.data)[0])
            return
        for content in import_module(f"{__package__}.{kind}").read(file.data, limit):
            if isinstance(content, Attachment):
                inner = _contents(content, limit, depth + 1)
                yield from (within(content.name, item) for item in inner)
            else:
                yield content
    except UnreadableError as error:
        yield Unread("", str(error))
    except ModuleNotFoundError:
        yield Unread("", "This format needs an extra: pip install 'pii-sidecar[documents]'")
    except Exception as error:  # the parsers raise all sorts, and their messages quote the file
        yield Unread("", f"It is damaged, or not what its name says ({type(error).__name__})")
