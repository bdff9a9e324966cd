"""RTF. striprtf reads the body and skips every other group, unless its control word is removed."""

import re
from collections.abc import Callable, Iterator

from striprtf.striprtf import destinations, rtf_to_text

from analyzer_service.documents.content import Attachment, Content, Unread, hidden, paragraph
from analyzer_service.documents.limits import Job

# An escaped character, the start of a group with its control word, or the end of one.
_BRACE = re.compile(r"\\[\\{}]|\{(?:\s*(\\\*\s*)?\\([a-zA-Z]+)(?:-?\d+)? ?)?|\}")
_SHOWN = re.compile(r"(header|footer)[lrf]?|footnote|annotation|shp|shpinst|shptxt")
_TECHNICAL = re.compile(
    r"fonttbl|colortbl|stylesheet|latentstyles|list\w*table|rsidtbl|themedata|colorschememapping"
    r"|generator|datastore|datafield|xmlnstbl|pict|objdata|sp|panose"
    r"|fchars|lchars|atn(id|ref|date)|atrf\w+"
)
_PICTURE = re.compile(r"\\pict\b((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*+)\}")
_MARKUP = re.compile(r"\{(?:[^{}]|\{[^{}]*\})*\}|\\[a-z]+-?\d*")
_DELETED, _INSERTED = re.compile(r"\\deleted\b"), re.compile(r"\\revised\b")
_CELL = re.compile(r"\\(?:nest)?cell\b ?")


def read(data: bytes, job: Job) -> Iterator[Content]:
    source = _CELL.sub(r"\\tab ", data.decode("latin-1"))
    shown = _text(_DELETED.sub(r"\\*", _opened(source, _SHOWN.fullmatch)))
    yield paragraph("body", shown)
    if job.wants_hidden:
        known = set(shown.split("\n"))
        everything = _opened(source, lambda word: not _TECHNICAL.fullmatch(word))
        lines = (_text(everything) + _text(_INSERTED.sub(r"\\*", everything))).split("\n")
        yield hidden("hidden text", (line for line in lines if line not in known))
    for number, picture in enumerate(_PICTURE.finditer(source), start=1):
        if re.search(r"\\(png|jpeg)blip", picture[1]) and "\\bin" not in picture[1]:
            yield Attachment(f"picture {number}", bytes.fromhex(_MARKUP.sub("", picture[1])))
        elif "\\nonshppict" not in source[max(picture.start() - 20, 0) : picture.start()]:  # a copy
            yield Unread("", "Pictures in EMF or WMF format are not read")
    if "\\objdata" in source:
        yield Unread("", "Macros and embedded objects are not read")


def _text(source: str) -> str:
    text: str = rtf_to_text(source, errors="replace")  # type: ignore[no-untyped-call]
    # A character beyond U+FFFF is written as two halves.
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return f"{whole}\n".replace("\t\n", "\n")  # a row's last cell ends like the others


def _opened(source: str, is_wanted: Callable[[str], object]) -> str:
    """The source with each wanted group as a paragraph of the body."""
    ends: list[str] = []

    def replacement(brace: re.Match[str]) -> str:
        if brace[0] == "}" and ends:
            return ends.pop()
        if not brace[0].startswith("{"):
            return brace[0]
        is_opened = (brace[1] or brace[2] in destinations) and is_wanted(brace[2])
        ends.append(r"\par}" if is_opened else "}")
        return r"{\par " if is_opened else brace[0]

    return _BRACE.sub(replacement, source)
