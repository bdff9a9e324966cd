"""Word, Excel and PowerPoint files. Each is a ZIP archive of parts, most of them XML.

python-docx opens the package, but its paragraphs leave out text boxes, footnotes, content controls
and tracked changes. So the text is taken from the XML, and whatever else a part holds is hidden
text.
"""

import re
from collections.abc import Iterator
from io import BytesIO
from zipfile import ZipFile

from docx.opc.package import OpcPackage
from docx.opc.part import Part
from docx.oxml.ns import qn
from lxml import etree

from analyzer_service.documents.archive import is_xml, members, other_part
from analyzer_service.documents.content import (
    Content,
    Passage,
    Unread,
    UnreadableError,
    as_cell,
    hidden,
    marker,
    paragraph,
    section,
    within,
)
from analyzer_service.documents.limits import Job, check_pages
from analyzer_service.documents.markup import parse, values_in
from analyzer_service.documents.office_text import (
    TEXT_ELEMENTS,
    View,
    before_changes,
    heading_levels,
)
from analyzer_service.documents.sheets import read_sheets

# The parts that a reader sees, by the last word of their content type, and their places.
_SHOWN = {
    **{kind: kind for kind in ("header", "footer", "footnotes", "endnotes", "comments", "chart")},
    "threadedcomments": "comments",
    "drawing": "text box",
    "chartshapes": "text box",
    "diagramData": "diagram",
    "chartex": "chart",
    "notesSlide": "notes",
}
_TEMPLATES = {
    "glossary": "building blocks",
    **dict.fromkeys(("slideMaster", "slideLayout", "notesMaster", "handoutMaster"), "master"),
}
# Their values are read, but apart from the headers that tell what a bare number is.
_COPIED_CELLS = {
    "pivotCacheRecords": "The data behind a pivot table is not read as a table",
    "externalLink": "Values copied from linked workbooks are not read as a table",
}
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_STRING_IN_A_FORMULA = re.compile(r'"((?:[^"]|"")*+)"')
_HEADER_CODE = re.compile(r'&(?:"[^"]*"|K\w{6}|\d+|[A-Z])')  # font, colour, size, page number


def read(data: bytes, job: Job) -> Iterator[Content]:
    if "[Content_Types].xml" not in ZipFile(BytesIO(data)).namelist():
        raise UnreadableError("Archives are not read")
    files = members(data, job)
    if _STRICT.search(files["_rels/.rels"]):
        data = _transitional(files)
    package = OpcPackage.open(BytesIO(data))
    main: Part = package.main_document_part
    owners: dict[Part, str] = {}  # the sheet that a part belongs to
    done = {main}

    if "word" in main.content_type:
        styles = [part for part in main.related_parts.values() if _kind(part) == "styles"]
        view = View(heading_levels(parse(styles[0].blob)) if styles else {})
        yield from _text("body", parse(main.blob), job, view)
    elif re.search("presentation|powerpoint", main.content_type):
        yield from _slides(main, done, job)
    elif re.search("spreadsheetml|excel.*xml", main.content_type):
        cells = list(read_sheets(data, job))
        yield from cells
        yield from _unused_strings(main, cells, job)
        yield from _formulas("defined names", main, job)
        owners = dict(_sheet_parts(main))
    else:
        raise UnreadableError("Of Office's formats, only .docx, .xlsx and .pptx are read")

    for part in package.iter_parts():
        files.pop(part.partname.lstrip("/"), None)
        if part not in done:
            yield from (within(owners.get(part, ""), content) for content in _part(part, job))
        yield hidden("links", (link.target_ref for link in part.rels.values() if link.is_external))
    for path, file in files.items():  # nothing refers to these
        if not path.endswith((".rels", "[Content_Types].xml")):
            yield from other_part(path, file, job)


def _transitional(files: dict[str, bytes]) -> bytes:
    """The Strict format differs in its namespaces, which the libraries do not know."""
    with ZipFile(data := BytesIO(), "w") as archive:
        for path, file in files.items():
            usual = rb"http://schemas.openxmlformats.org/\1/2006/"
            archive.writestr(path, _STRICT.sub(usual, file) if is_xml(file) else file)
    return data.getvalue()


def _slides(deck: Part, done: set[Part], job: Job) -> Iterator[Content]:
    root = parse(deck.blob)
    entries = root.findall("{*}sldIdLst/*")
    check_pages(len(entries))
    for number, entry in enumerate(entries, start=1):
        slide, place = deck.related_parts[entry.get(qn("r:id"))], f"slide {number}"
        done.add(slide)
        yield marker(place)
        yield from _text(place, parse(slide.blob), job, View())
        for part in slide.related_parts.values():
            if part not in done:
                done.add(part)
                yield from (within(place, content) for content in _part(part, job))
    yield hidden("properties", values_in(root))


def _sheet_parts(workbook: Part) -> Iterator[tuple[Part, str]]:
    """Each sheet's own part and those of its comments and drawings, with the sheet's name."""
    for sheet in parse(workbook.blob).iterfind("{*}sheets/*"):
        own = workbook.related_parts[sheet.get(qn("r:id"))]
        yield from ((part, sheet.get("name", "")) for part in (own, *own.related_parts.values()))


def _part(part: Part, job: Job) -> Iterator[Content]:
    kind = _kind(part)
    if part.content_type.endswith("spreadsheetml.comments+xml"):
        root = parse(part.blob)
        for comment in root.iter("{*}comment"):
            yield section(f"comment on {comment.get('ref')}", View().text(comment))
        yield hidden("comments", values_in(root, TEXT_ELEMENTS))
    elif kind in _SHOWN:
        root = parse(part.blob)
        yield section(_SHOWN[kind], View().text(root))
        yield from _unseen(_SHOWN[kind], root, job)
    elif kind in _TEMPLATES:
        root = parse(part.blob)
        yield hidden(_TEMPLATES[kind], View().text(root).split("\n"))
        etree.strip_attributes(root, "name", "type")  # of layouts and placeholders: "Blank"
        yield from _unseen(_TEMPLATES[kind], root, job)
    elif kind == "worksheet":
        yield from _formulas("formulas and page headers", part, job)
    elif kind != "sharedStrings":
        yield from other_part(part.partname.lstrip("/"), part.blob, job)
    if kind in _COPIED_CELLS and job.wants_hidden:
        yield Unread("", _COPIED_CELLS[kind])


def _text(place: str, root: etree._Element, job: Job, view: View) -> Iterator[Content]:
    yield paragraph(place, view.text(root))
    yield from _unseen(place, root, job)


def _unseen(place: str, root: etree._Element, job: Job) -> Iterator[Content]:
    if job.wants_hidden:
        yield hidden(place, [*before_changes(root), *values_in(root, TEXT_ELEMENTS)])


def _formulas(place: str, part: Part, job: Job) -> Iterator[Content]:
    """All of a sheet or workbook but the values of its cells."""
    if not job.wants_hidden:
        return
    root = parse(part.blob)
    formulas = (formula.text or "" for formula in root.iter("{*}f"))
    strings = [text for formula in formulas for text in _STRING_IN_A_FORMULA.findall(formula)]
    for margin in root.iterfind("{*}headerFooter/*"):
        margin.text = _HEADER_CODE.sub(" ", margin.text or "")
    etree.strip_elements(root, "{*}sheetData", "{*}sheets")
    yield hidden(place, [*strings, *values_in(root)])


def _unused_strings(workbook: Part, cells: list[Content], job: Job) -> Iterator[Content]:
    """Some programs keep the string of a cell that was cleared."""
    for part in workbook.related_parts.values():
        if job.wants_hidden and _kind(part) == "sharedStrings":
            used = {cell.text for cell in cells if isinstance(cell, Passage)}
            strings = map(View().text, parse(part.blob))
            yield hidden("cleared cells", (text for text in strings if as_cell(text) not in used))


def _kind(part: Part) -> str:
    return re.split(r"[./]", part.content_type.removesuffix("+xml"))[-1]
