"""vCard and LDIF files whose values are encoded as quoted-printable or base64."""

import re
from base64 import b64decode
from collections.abc import Iterator
from quopri import decodestring

from analyzer_service.documents.content import Attachment, Content, Passage, Unread
from analyzer_service.documents.encoding import decode
from analyzer_service.documents.limits import Job

# A line, with those that continue it: after a soft break in quoted-printable, or indented.
_ENTRY = re.compile(r"(?i:[^:\n]*QUOTED-PRINTABLE[^:\n]*:(?:.*=\n)*)?.*(?:\n[ \t].*)*\n?")
_BASE64 = re.compile(r";(ENCODING=)?(B|BASE64)(;|$)", re.IGNORECASE)
_CHARSET = re.compile(r";CHARSET=([\w-]+)", re.IGNORECASE)


def read(data: bytes, job: Job) -> Iterator[Content]:
    for entry in _ENTRY.findall(decode(data)[0].replace("\r\n", "\n")):
        head, _, value = entry.partition(":")
        try:
            if "QUOTED-PRINTABLE" in head.upper():
                yield from _decoded(head, decodestring(value.rstrip("\n").encode()))
            elif value.startswith(":") or _BASE64.search(head):
                yield from _decoded(head, b64decode(value))
            else:
                yield Passage("text", re.sub(r"\n[ \t]", "", entry))
        except ValueError:
            yield Unread("", "An encoded value is damaged")


def _decoded(head: str, value: bytes) -> Iterator[Content]:
    name, charset = head.partition(";")[0], _CHARSET.search(head)
    if b"\0" in value:  # a photo, as a rule
        yield Attachment(name, value)
    else:
        yield Passage("text", f"{name}:{decode(value, charset[1] if charset else None)[0]}\n")
