"""Word and Excel files. Each is a ZIP archive of parts, most of them XML.

Every part is read, named as unread, or known to hold no content. python-docx opens the package,
but its paragraphs leave out text boxes, footnotes, content controls and tracked changes. So the
text is taken from the XML.
"""

import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import ZipFile

from docx.opc.package import OpcPackage
from docx.opc.part import Part
from docx.oxml.ns import qn
from lxml import etree

from analyzer_service.documents.content import (
    Attachment,
    Content,
    Unread,
    UnreadableError,
    as_cell,
    paragraph,
    within,
)
from analyzer_service.documents.limits import Job
from analyzer_service.documents.sheets import read_sheets

# Parts are told apart by the last word of their content type. These give a finding its place.
_PLACES = {
    "main": "body",
    "header": "header",
    "footer": "footer",
    "footnotes": "footnotes",
    "endnotes": "endnotes",
    "comments": "comments",
    "threadedcomments": "comments",
    "people": "comments",
    "person": "comments",
    "glossary": "building blocks",
    "drawing": "text box",
    "chartshapes": "text box",
    "diagramData": "diagram",
    "chart": "chart",
    "chartex": "chart",
}
# Formatting, indexes, and copies of what is read elsewhere.
_NO_CONTENT = re.compile(
    r"styles|stylesWithEffects|theme|themeOverride|fontTable|obfuscatedFont|numbering|settings"
    r"|webSettings|printerSettings|extended-properties|customXmlProperties|classificationlabels"
    r"|comments(Extended|Ids|Extensible)|intelligence2?|diagram(Layout|Style|Colors|Drawing)"
    r"|chart(style|colorstyle|sheet)|vmlDrawing|sharedStrings|calcChain|table|sheetMetadata"
    r"|pivotTable|controlproperties|featurepropertybag|namedsheetviews"
)
_UNREAD_PARTS = {
    "pivotCacheDefinition": "The data behind a pivot table is not read",
    "pivotCacheRecords": "The data behind a pivot table is not read",
    "externalLink": "Values copied from linked workbooks are not read",
    "vbaProject": "Macros are not read",
}
_NO_PROPERTY = {"created", "modified", "lastPrinted", "revision", "language", "filetime"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_ASIDE_ATTRIBUTES = {"author", "displayName", "userId", "descr", "instr", "string"}
_STRING_IN_A_FORMULA = re.compile(r'"((?:[^"]|"")*+)"')
_HEADER_CODE = re.compile(r'&(?:"[^"]*"|K\w{6}|\d+|[A-Z])')  # font, colour, size, page number
_PARSER = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)


def read(data: bytes, job: Job) -> Iterator[Content]:
    archive = ZipFile(BytesIO(data))
    if "[Content_Types].xml" not in archive.namelist():
        raise UnreadableError("Archives and OpenDocument files are not read")
    # These sizes can be trusted: zipfile hands out no more than a member declares.
    job.charge(sum(member.file_size for member in archive.infolist()))
    package = OpcPackage.open(BytesIO(data))
    main: Part = package.main_document_part
    if not re.search(r"word|spreadsheetml|excel.*xml", main.content_type):
        raise UnreadableError("Of Office's formats, only .docx and .xlsx are read")

    sheet_of: dict[Part, str] = {}
    if "word" in main.content_type:
        yield from _part(main)
    else:
        yield from read_sheets(data, job)
        yield paragraph("defined names", *_strings(_xml(main)))
        sheet_of = dict(_sheet_parts(main))
    for part in package.iter_parts():
        if part is not main and not part.partname.startswith("/docProps/thumbnail"):
            yield from (within(sheet_of.get(part, ""), content) for content in _part(part))


def _sheet_parts(workbook: Part) -> Iterator[tuple[Part, str]]:
    """Each sheet's own part and those of its comments and drawings, with the sheet's name."""
    for sheet in _xml(workbook).iterfind("{*}sheets/*"):
        own = workbook.related_parts[sheet.get(qn("r:id"))]
        yield from ((part, sheet.get("name", "")) for part in (own, *own.related_parts.values()))


def _part(part: Part) -> Iterator[Content]:
    name = PurePosixPath(part.partname).name
    kind = re.split(r"[./]", part.content_type.removesuffix("+xml"))[-1]
    links = (link.target_ref for link in part.rels.values() if link.is_external)

    if part.content_type.startswith("image/"):
        yield Unread("", "Pictures are not read")
    elif part.content_type.endswith("spreadsheetml.comments+xml"):
        root = _xml(part)
        for comment in root.iter("{*}comment"):
            yield paragraph(f"comment on {comment.get('ref')}", _text(comment))
        yield paragraph("comments", *(author.text or "" for author in root.iter("{*}author")))
    elif kind in _PLACES:
        root = _xml(part)
        yield paragraph(_PLACES[kind], _text(root))
        yield paragraph(_PLACES[kind], *dict.fromkeys(_asides(root)))
    elif kind == "worksheet":
        strings = _strings(_xml(part))
        yield paragraph("formulas and page headers", *dict.fromkeys(strings))
    elif kind in ("core-properties", "custom-properties", "xml"):
        elements = _xml(part).iter()
        values = (e.text or "" for e in elements if _name(e.tag) not in _NO_PROPERTY)
        yield paragraph("properties", *dict.fromkeys(map(str.strip, values)))
    elif name.endswith((".docx", ".xlsx")):
        yield Attachment(name, part.blob)
    elif not _NO_CONTENT.fullmatch(kind):
        yield Unread("", _UNREAD_PARTS.get(kind, f"Its part {part.partname} is not read"))
    yield paragraph("links", *links)


def _text(element: etree._Element) -> str:
    """What it shows: a line for each paragraph, and tabs between a table's cells."""
    match name := _name(element.tag):
        case "t":
            return element.text or ""
        case "v" | "text" if not len(element):  # a chart's value, or a comment in a thread
            return f"{element.text or ''}\n"
        case "pPr" | "Fallback":  # tab stops, and a second copy of a text box
            return ""
        case "tr":
            return "\t".join(_cells(element)) + "\n"
    text = _CHARACTERS.get(name) or "".join(map(_text, element))
    return {"p": f"{text}\n", "tbl": f"\n{text}\n", "txbxContent": f"\n{text}"}.get(name, text)


def _cells(row: etree._Element) -> Iterator[str]:
    for child in row:
        if _name(child.tag) != "tc":  # a content control may wrap a cell
            yield from _cells(child)
            continue
        yield as_cell(_text(child).strip())
        for span in child.iterfind("{*}tcPr/{*}gridSpan"):  # merged: later columns keep their place
            yield from [""] * (min(int(span.values()[0]), 64) - 1)


def _asides(root: etree._Element) -> Iterator[str]:
    """What the page does not show: deleted text, field codes, authors and pictures' captions."""
    for element in root.iter():
        yield from (value for key, value in element.items() if _name(key) in _ASIDE_ATTRIBUTES)
        if _name(element.tag) == "del":
            yield "".join(part.text or "" for part in element.iter("{*}delText"))
        elif _name(element.tag) in ("instrText", "delInstrText"):
            yield element.text or ""


def _strings(root: etree._Element) -> Iterator[str]:
    """The strings in a workbook's formulas, and the headers and footers of its printed pages."""
    for formula in root.iter("{*}f", "{*}formula", "{*}formula1", "{*}definedName"):
        yield from _STRING_IN_A_FORMULA.findall(formula.text or "")
    for margin in root.iterfind("{*}headerFooter/*"):
        yield _HEADER_CODE.sub(" ", margin.text or "").strip()


def _xml(part: Part) -> etree._Element:
    return etree.fromstring(part.blob, _PARSER)


def _name(tag: object) -> str:
    return str(tag).rpartition("}")[2]
