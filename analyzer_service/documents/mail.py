"""E-mail: its headers, every version of its body, and its attachments."""

import email
import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from email.errors import HeaderParseError, InvalidBase64LengthDefect
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from itertools import filterfalse
from typing import cast

from analyzer_service.documents.content import (
    Attachment,
    Content,
    Passage,
    Unread,
    hidden,
    paragraph,
)
from analyzer_service.documents.encoding import decode
from analyzer_service.documents.html import html_text
from analyzer_service.documents.limits import Job

_NEXT_IN_A_MAILBOX = re.compile(rb"\n(?=From \S+ .*\n[!-9;-~]+:)")
_TRANSFER_ENCODINGS = {"7bit", "8bit", "binary", "base64", "quoted-printable"}
_LAYOUT = re.compile(r"MIME-Version|Content-(Type|Transfer-Encoding|Disposition|ID)", re.IGNORECASE)
_SHOWN = re.compile(r"(From|To|Cc|Bcc|Reply-To|Date|Subject):", re.IGNORECASE)


class _Policy(Compat32):
    """Headers as unfolded text. The default policy needs quadratic memory for a long one."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        text, _ = decode(value.encode("ascii", "surrogateescape"))
        return "".join(text.splitlines()).strip()


def read(data: bytes, job: Job) -> Iterator[Content]:
    if data.startswith(b"From ") and len(messages := _NEXT_IN_A_MAILBOX.split(data)) > 1:
        for number, message in enumerate(messages, start=1):
            yield Attachment(f"message {number}.eml", message)
        return
    if data.startswith((BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE)):  # saved again by an editor
        data = decode(data)[0].removeprefix("\ufeff").encode()
    yield from _part(email.message_from_bytes(data.lstrip(), policy=_Policy()))


def _part(part: Message) -> Iterator[Content]:
    name = part.get_filename() or ""
    headers = [f"{key}: {value}" for key, value in part.items() if not _LAYOUT.fullmatch(key)]
    try:
        headers, name = list(map(_decoded, headers)), _decoded(name)
    except HeaderParseError:
        yield Unread("headers", "An encoded word is damaged, so none is decoded")
    yield paragraph("headers", *filter(_SHOWN.match, headers))
    yield hidden("headers", [part.get_unixfrom() or "", *filterfalse(_SHOWN.match, headers), name])
    if not part.is_multipart():
        yield from _body(part, name)
        return
    has_html_version = part.get_content_subtype() == "alternative" and any(
        inner.get_content_type() == "text/html" for inner in part.walk()
    )
    for child in cast(list[Message], part.get_payload()):
        if part.get_content_maintype() == "message" and _transfer_encoding(part) == "base64":
            # Against the standard, but sent. The parser takes it for a message without headers.
            child["Content-Transfer-Encoding"] = "base64"
            yield Attachment(name or "message.eml", cast(bytes, child.get_payload(decode=True)))
        elif has_html_version and child.get_content_type() == "text/plain":
            yield from map(_as_hidden, _part(child))
        else:
            yield from _part(child)
    yield hidden("body", [part.preamble or "", part.epilogue or ""])


def _as_hidden(content: Content) -> Content:
    return content._replace(is_hidden=True) if isinstance(content, Passage) else content


def _body(part: Message, name: str) -> Iterator[Content]:
    kind, encoding = part.get_content_type(), _transfer_encoding(part)
    data = cast(bytes, part.get_payload(decode=True))
    is_undecoded = any(isinstance(defect, InvalidBase64LengthDefect) for defect in part.defects)
    place = name or ("HTML body" if kind == "text/html" else "body")

    if is_undecoded or encoding not in _TRANSFER_ENCODINGS:
        yield Unread(place, "Its transfer encoding is damaged or unknown")
    elif kind.startswith("multipart/") or (part.defects and b"\nContent-T" in data):
        yield paragraph(place, decode(data)[0])  # it may hold parts that are still encoded
        yield Unread(place, "It is damaged: a header or the boundary between its parts is broken")
    elif kind.startswith(("audio/", "video/")):
        yield Unread(name or kind, "Sound and video are not read")
    elif kind == "text/html" or (kind.startswith("text/") and not name):
        text, _ = decode(data, part.get_content_charset())
        if "\0" in text:
            yield Attachment(place, data)
        else:
            yield from html_text(place, text) if kind == "text/html" else [paragraph(place, text)]
    else:
        yield Attachment(name or kind, data)


def _decoded(value: str) -> str:
    """A header with its encoded words, such as =?utf-8?q?J=C3=B6rg?=, decoded."""
    words = decode_header(value)
    return "".join(
        word if isinstance(word, str) else decode(word, charset)[0] for word, charset in words
    )


def _transfer_encoding(part: Message) -> str:
    return (part["Content-Transfer-Encoding"] or "7bit").lower()
