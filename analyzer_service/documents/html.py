"""The text of an HTML e-mail, in which a name is not cut in two by its markup."""

import re
from collections.abc import Iterator
from html import unescape
from html.parser import HTMLParser

from analyzer_service.documents.content import Content, Unread, paragraph

_BLOCKS = re.compile(r"p|div|br|hr|li|d[dt]|h[1-6]|table|title|pre|blockquote|address|option")
_SHOWN_ATTRIBUTES = {"href", "src", "alt", "title", "value"}
_TAG = re.compile(r"<[^<>]*>")
_SPACE = re.compile(r"[ \t\r\n]+")


def html_text(place: str, markup: str) -> Iterator[Content]:
    parser = _TextParser()
    parser.feed(markup)
    # What is left is text or an unclosed tag. `close` would take quadratic time on many of those.
    parser.handle_data(unescape(parser.rawdata))
    lines = "".join(parser.pieces).split("\n")
    yield paragraph(place, *(line.strip(" ") for line in lines))
    yield paragraph(place, *(aside for aside in parser.asides if not aside.startswith("data:")))
    if any(aside.startswith("data:") for aside in parser.asides):
        yield Unread(place, "Pictures are not read")


class _TextParser(HTMLParser):
    """Collects the text, with tabs between cells. Links and comments are set aside."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.asides: list[str] = []
        self._tag = ""
        self._is_preformatted = self._starts_a_row = False
        self._break = ""  # held back, because Outlook wraps each cell's text in a paragraph

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._tag = tag
        self._is_preformatted |= tag == "pre"
        self.asides += (value for key, value in attrs if value and key in _SHOWN_ATTRIBUTES)
        if tag == "tr":
            self.pieces.append("\n")
            self._starts_a_row = True
        elif tag in ("td", "th"):
            self.pieces.append("\n" if self._starts_a_row else "\t")
            self._starts_a_row, self._break = False, ""
        elif _BLOCKS.fullmatch(tag):
            self._break = "\n"

    def handle_endtag(self, tag: str) -> None:
        self._tag = ""
        self._is_preformatted &= tag != "pre"
        if tag == "table":
            self.pieces.append("\n")
        elif _BLOCKS.fullmatch(tag):
            self._break = "\n"

    def handle_data(self, data: str) -> None:
        if self._tag == "style":
            return
        text = data if self._is_preformatted else _SPACE.sub(" ", data)
        starts_a_cell = not self.pieces or self.pieces[-1] in ("\t", "\n")
        if text != " " or not (starts_a_cell or self._break):
            self.pieces.append(text if starts_a_cell else self._break + text)
            self._break = ""

    def handle_comment(self, data: str) -> None:
        self.asides.append(_TAG.sub(" ", data).strip())  # Outlook keeps markup in them
