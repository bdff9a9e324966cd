"""The text of Word's, Excel's and PowerPoint's XML, which share the names of their elements."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from lxml import etree

from analyzer_service.documents.content import as_cell
from analyzer_service.documents.markup import local_name

TEXT_ELEMENTS = ("t", "delText", "v", "text")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_BLOCKS = {"tbl": "\n{}\n", "txbxContent": "\n{}"}


@dataclass(frozen=True)
class View:
    """A line for each paragraph, # before a heading, and tabs between a table's cells."""

    heading_levels: Mapping[str, int] = field(default_factory=dict)  # by the id of a style
    is_before_changes: bool = False

    def text(self, element: etree._Element) -> str:
        match name := local_name(element.tag):
            case "t" | "delText":
                return element.text or ""
            case "v" | "text" if not len(element):  # a chart's value, or a comment in a thread
                return f"{element.text or ''}\n"
            case "pPr" | "Fallback":  # tab stops, and a second copy of a text box
                return ""
            case "fld" if element.get("type", "").startswith(("slidenum", "datetime")):
                return ""
            case "ins" | "moveTo" if self.is_before_changes:
                return ""
            case "del" | "moveFrom" if not self.is_before_changes:
                return ""
            case "tr":
                return "\t".join(self._cells(element)) + "\n"
        text = _CHARACTERS.get(name) or "".join(map(self.text, element))
        if name == "p":
            return f"{self._prefix(element) if text.strip() else ''}{text}\n"
        return _BLOCKS.get(name, "{}").format(text)

    def _prefix(self, paragraph: etree._Element) -> str:
        if next(paragraph.iterancestors("{*}tc"), None) is not None:
            return ""
        for style in paragraph.iterfind("{*}pPr/{*}pStyle"):
            if level := self.heading_levels.get(style.values()[0]):
                return "#" * level + " "
        for shape in paragraph.iterancestors("{*}sp"):
            if any(ph.get("type") in ("title", "ctrTitle") for ph in shape.iter("{*}ph")):
                return "# "
        return "" if paragraph.find("{*}pPr/{*}numPr") is None else "- "

    def _cells(self, row: etree._Element) -> Iterator[str]:
        for child in row:
            if local_name(child.tag) != "tc":  # a content control may wrap a cell
                yield from self._cells(child)
                continue
            yield as_cell(self.text(child).strip())
            for span in child.iterfind("{*}tcPr/{*}gridSpan"):  # later columns keep their place
                yield from [""] * (min(int(span.values()[0]), 64) - 1)


def heading_levels(styles: etree._Element) -> dict[str, int]:
    """Word translates the id of a heading's style, but not its name."""
    names = {"title": 1} | {f"heading {level}": level for level in range(1, 10)}
    return {
        value: level
        for style in styles.iterfind("{*}style")
        for name in style.iterfind("{*}name")
        if (level := names.get(name.values()[0].lower()))
        for key, value in style.items()
        if local_name(key) == "styleId"
    }


def before_changes(root: etree._Element) -> Iterator[str]:
    """Each paragraph or table with tracked deletions as it was, so a value has its label."""
    blocks = (
        [deleted, *deleted.iterancestors("{*}p", "{*}tbl")][-1]
        for deleted in root.iter("{*}delText", "{*}moveFrom")
    )
    return map(View(is_before_changes=True).text, dict.fromkeys(blocks))
