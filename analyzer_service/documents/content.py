"""What the reader of a format yields, and the text that is put together from it."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

Box: TypeAlias = Sequence[int]  # left, top, right, bottom; empty for a tab or a line break


class Passage(NamedTuple):
    """A stretch of text with the break that ends it, and its place, such as "page 2"."""

    place: str
    text: str
    is_hidden: bool = False  # the document does not show it: a property, or deleted text
    boxes: Sequence[Box] = ()  # in a picture, one for each character


class Unread(NamedTuple):
    """Something that may hold personal data and gave no text. The whole file has no place."""

    place: str
    reason: str

    def __str__(self) -> str:
        return ": ".join(filter(None, self))


class Attachment(NamedTuple):
    """A file inside another one."""

    name: str
    data: bytes


Content: TypeAlias = Passage | Unread | Attachment


class UnreadableError(Exception):
    """The rest of a file cannot be read. The message says why, and quotes nothing from it."""


@dataclass
class FileText:
    """The text of a file, where each passage came from, and what could not be read."""

    text: str = ""
    encoding: str | None = None  # of a plain text file; a document has none
    unread: list[Unread] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    is_picture: bool = False
    boxes: list[Box] = field(default_factory=list)

    def place_at(self, offset: int) -> str | None:
        return self.places[bisect_right(self.starts, offset) - 1] if self.places else None


def paragraph(place: str, *lines: str) -> Passage:
    """Lines with an empty one after them, so that no value runs on into the next passage."""
    text = "\n".join(filter(None, lines)).strip("\r\n")
    return Passage(place, f"{text}\n\n" if text.strip() else "")


def hidden(place: str, values: Iterable[str]) -> Passage:
    """Values that the document does not show, each once and as a paragraph of its own."""
    distinct = filter(None, dict.fromkeys(map(str.strip, values)))
    return Passage(place, "".join(f"{value}\n\n" for value in distinct), is_hidden=True)


def section(place: str, *lines: str) -> Passage:
    """A paragraph under a marker that names its place, such as [Footnotes]."""
    passage = paragraph(place, *lines)
    return passage._replace(text=passage.text and marker(place).text + passage.text)


def marker(place: str) -> Passage:
    """The line that starts a page, a slide or a sheet."""
    return Passage(place, f"[{place[:1].upper()}{place[1:]}]\n\n")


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
