"""The text of an HTML e-mail, in which a name is not cut in two by its markup."""

import re
from collections.abc import Iterator

from lxml import etree, html

from analyzer_service.documents.content import Content, Unread, paragraph
from analyzer_service.documents.encoding import decode
from analyzer_service.documents.limits import Job

_BLOCKS = (
    *("p", "div", "br", "hr", "li", "dd", "dt", "h1", "h2", "h3", "h4", "h5", "h6"),
    *("table", "title", "pre", "blockquote", "address", "option"),
)
_ASIDES = "//@href | //@src | //@alt | //@title | //@value"
_TAG = re.compile(r"<[^<>]*>")
_SPACE = re.compile(r"[ \t\r\n]+")


def html_text(place: str, markup: str) -> Iterator[Content]:
    """The text with tabs between cells, and after it the links and comments."""
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
    root = html.document_fromstring(b"<p>" + markup.encode(errors="replace"), parser)
    if any(error.level == etree.ErrorLevels.FATAL for error in parser.error_log):
        yield Unread(place, "Its markup is damaged, or nested too deeply")
    comments = [_TAG.sub(" ", comment.text or "").strip() for comment in root.xpath("//comment()")]
    asides = [*map(str, root.xpath(_ASIDES)), *comments]  # Outlook keeps markup in comments
    etree.strip_elements(root, "style", etree.Comment, with_tail=False)
    text = "".join(piece for top in (root, *root.itersiblings()) for piece in _pieces(top))
    # Outlook wraps each cell's text in a paragraph.
    text = re.sub(r"[ \0\t\n]+", _collapsed, text)
    yield paragraph(place, *(line.strip(" ") for line in text.split("\n")))
    yield paragraph(place, *(aside for aside in asides if not aside.startswith("data:")))
    if any(aside.startswith("data:") for aside in asides):
        yield Unread(place, "Pictures are not read")


def _pieces(root: html.HtmlElement) -> Iterator[str]:
    """A row starts a line, a cell has a tab before it, and a NUL marks other blocks."""
    preformatted = 0
    for event, element in etree.iterwalk(root, events=("start", "end")):
        starts = event == "start"
        preformatted += (element.tag == "pre") * (1 if starts else -1)
        if element.tag in ("td", "th"):
            yield "\t" * (starts and element.getprevious() is not None)
        else:
            yield "\n" if element.tag == "tr" else "\0" * (element.tag in _BLOCKS)
        text = (element.text if starts else element.tail) or ""
        yield text if preformatted else _SPACE.sub(" ", text)


def _collapsed(gap: re.Match[str]) -> str:
    breaks = re.sub(r"[ \0]", "", gap[0])
    return breaks or ("\n" if "\0" in gap[0] else gap[0])


def read(data: bytes, job: Job) -> Iterator[Content]:
    yield from html_text("body", decode(data)[0])
