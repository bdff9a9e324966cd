"""The text of HTML, in which a name is not cut in two by its markup."""

import re
from base64 import b64decode
from collections.abc import Iterator

from lxml import etree, html

from analyzer_service.documents.content import Attachment, Content, Unread, hidden, paragraph
from analyzer_service.documents.encoding import decode
from analyzer_service.documents.limits import Job

_HEADINGS = {f"h{level}": "#" * level + " " for level in range(1, 7)}
_BLOCKS = (
    *("p", "div", "br", "hr", "li", "dd", "dt", "table", "title", "pre", "blockquote", "address"),
    *("option", "textarea", "caption", "section", "article", "header", "footer", *_HEADINGS),
)
_ATTRIBUTES = etree.XPath("//@*[not(contains(' style class face ', concat(' ', name(), ' ')))]")
_CHARSET = re.compile(rb"<meta[^>]*charset=[\"']?([\w-]+)", re.IGNORECASE)
_DATA_URL = re.compile(r"data:(?!font|application/\S*font)[^,]*;base64,(.*)", re.DOTALL)
_TAG = re.compile(r"<[^<>]*>")
_SPACE = re.compile(r"[ \t\r\n]+")


def read(data: bytes, job: Job) -> Iterator[Content]:
    charset = _CHARSET.search(data, endpos=2048)
    text, encoding = decode(data)
    if charset and not encoding.startswith("utf"):  # a page saved as UTF-8 keeps its old <meta>
        text, _ = decode(data, charset[1].decode())
    yield from html_text("body", text.removeprefix("\ufeff"))


def html_text(place: str, markup: str) -> Iterator[Content]:
    """The text with tabs between cells, and after it the attributes, scripts and comments."""
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
    root = html.document_fromstring(b"<p>" + markup.encode(errors="replace"), parser)
    if any(error.level == etree.ErrorLevels.FATAL for error in parser.error_log):
        yield Unread(place, "Its markup is damaged, or nested too deeply")
    attributes = list(map(str, _ATTRIBUTES(root)))
    # Outlook keeps markup in comments.
    unseen = [_TAG.sub(" ", node.text or "") for node in root.xpath("//comment() | //script")]
    etree.strip_elements(root, "style", "script", etree.Comment, with_tail=False)
    text = "".join(piece for top in (root, *root.itersiblings()) for piece in _pieces(top))
    # Outlook wraps each cell's text in a paragraph.
    text = re.sub(r"[ \0\t\n]+", _collapsed, text)
    yield paragraph(place, *(line.strip(" ") for line in text.split("\n")))
    yield hidden(place, [*(text for text in attributes if not _DATA_URL.match(text)), *unseen])
    for number, url in enumerate(filter(None, map(_DATA_URL.match, attributes)), start=1):
        yield Attachment(f"data URL {number}", b64decode(url[1] + "=="))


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
        if starts and element.tag in _HEADINGS:
            yield _HEADINGS[element.tag]
        elif starts and element.tag == "input" and element.get("type") != "hidden":
            yield f" {element.get('value', '')} "
        text = (element.text if starts else element.tail) or ""
        yield text if preformatted else _SPACE.sub(" ", text)


def _collapsed(gap: re.Match[str]) -> str:
    breaks = re.sub(r"[ \0]", "", gap[0])
    return breaks or ("\n" if "\0" in gap[0] else gap[0])
