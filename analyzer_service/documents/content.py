"""What the reader of a format yields, and the limit on how much it may unpack."""

from typing import NamedTuple, TypeAlias

MAX_UNPACKED_BYTES = 100_000_000
TOO_LARGE = f"It unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB"


class Passage(NamedTuple):
    """A stretch of text with the break that ends it, and its place, such as "page 2"."""

    place: str
    text: str


class Unread(NamedTuple):
    """Something that may hold personal data and gave no text. The whole file has no place."""

    place: str
    reason: str


class Attachment(NamedTuple):
    """A file inside another one."""

    name: str
    data: bytes


Content: TypeAlias = Passage | Unread | Attachment


class UnreadableError(Exception):
    """The rest of a file cannot be read. The message says why, and quotes nothing from it."""


class SizeLimit:
    """The bytes that one file may still unpack to, with all of its attachments."""

    def __init__(self) -> None:
        self._left = MAX_UNPACKED_BYTES

    def charge(self, size: int) -> None:
        if size > self._left:
            raise UnreadableError(TOO_LARGE)
        self._left -= size


def paragraph(place: str, *lines: str) -> Passage:
    """Lines with an empty one after them, so that no value runs on into the next passage."""
    text = "\n".join(filter(None, lines)).strip("\r\n")
    return Passage(place, f"{text}\n\n" if text.strip() else "")


def within(outer: str, content: Content) -> Content:
    """The same content, with the name of the attachment or sheet that holds it before its place."""
    if isinstance(content, Attachment):
        return content
    return content._replace(place=", ".join(filter(None, (outer, content.place))))


def as_cell(value: str) -> str:
    """A value as it is written between the tabs of a table's row."""
    if "\t" in value or "\n" in value or "\r" in value or value.startswith('"'):
        return '"' + value.replace('"', '""') + '"'
    return value
