"""Tell a file's format: by its first bytes, then by its media type, then by its suffix."""

import re
from pathlib import PurePath

from analyzer_service.documents.content import UnreadableError
from analyzer_service.documents.encoding import decode

HEAD = 65_536  # bytes that tell the format
# A format is named after the module that reads it.
_SIGNATURES = {
    "pdf": rb"\s*%PDF-",
    "opendocument": rb"(?s)PK\x03\x04.{26}mimetype",
    "office": rb"PK\x03\x04",
    "picture": rb"(?s)\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|II\*\0|MM\0\*|BM.{4}\0{4}",
    "rtf": rb"\s*\{\\rtf",
    "mail": rb"(?:From .*\n)?(?:[!-9;-~]++:.*\n(?:[ \t].*\n)*+)*?(?i:MIME-Version):",
    "html": rb"(?i)(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)",
}
_MEDIA_TYPES = {"application/pdf": "pdf", "message/rfc822": "mail", "text/html": "html"}
_SUFFIXES = {
    ".pdf": "pdf",
    **dict.fromkeys((".docx", ".xlsx", ".pptx"), "office"),
    **dict.fromkeys((".eml", ".mbox"), "mail"),
    **dict.fromkeys((".html", ".htm"), "html"),
}
# The start of a vCard or an LDIF file, and the mark of an encoded value in it.
_ENCODED_CONTACTS = (
    (rb"(?i)(?:\xef\xbb\xbf)?\s*BEGIN:VCARD", rb"(?i);(?:ENCODING=|QUOTED-PRINTABLE|BASE64)"),
    (rb"(?:(?:[# ].*|version: *1\r?|\r?)\n)*+dn:", rb"(?m)^[\w;-]+::"),
)
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_BINARY = "This is a binary file of an unknown format, or UTF-16 without a byte order mark"


def format_of(name: str, media_type: str, data: bytes) -> str | None:
    """None for plain text."""
    head = data[:HEAD]
    if head.startswith(_COMPOUND_FILE):
        raise UnreadableError("It is locked with a password, or is an old .doc, .xls or .msg file")
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, head):
            return kind
    if any(re.match(start, head) and re.search(mark, data) for start, mark in _ENCODED_CONTACTS):
        return "contacts"
    by_type = _MEDIA_TYPES.get(media_type.partition(";")[0].strip().lower())
    named = by_type or _SUFFIXES.get(PurePath(name).suffix.lower())
    if not named and b"\0\0\0" in head:  # so a video is refused before it is loaded
        raise UnreadableError(_BINARY)
    return named


def plain_text(data: bytes) -> tuple[str, str]:
    """The text and its encoding."""
    text, encoding = decode(data)
    if "\0" in text:  # nothing would be found, and the file would pass as clean
        raise UnreadableError(_BINARY)
    return text, encoding
