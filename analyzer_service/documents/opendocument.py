"""OpenDocument: LibreOffice's texts, spreadsheets and presentations."""

from collections.abc import Iterator, Mapping

from lxml import etree

from analyzer_service.documents.archive import members, other_part
from analyzer_service.documents.content import (
    Content,
    UnreadableError,
    as_cell,
    hidden,
    marker,
    paragraph,
    section,
)
from analyzer_service.documents.limits import Job, check_pages
from analyzer_service.documents.markup import local_name, parse, values_in
from analyzer_service.documents.sheets import sheet_text

_PARAGRAPHS = ("p", "h")
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
# What stands in the flow of the text, and is shown beside it.
_ASIDES = {"note": "footnotes", "annotation": "comments", "notes": "notes", "shapes": "text box"}
_MARGINS = ("{*}header", "{*}footer", "{*}header-first", "{*}footer-first")


def read(data: bytes, job: Job) -> Iterator[Content]:
    files = members(data, job)
    if "content.xml" not in files and "encrypted-package" not in files:
        raise UnreadableError("Archives are not read")
    if b"encryption-data" in files.pop("META-INF/manifest.xml", b""):
        raise UnreadableError("It is locked with a password")
    root = parse(files.pop("content.xml"))
    [body] = root.iterfind("{*}body/*")
    if local_name(body.tag) == "spreadsheet":
        for table in body.iterfind("{*}table"):
            yield from sheet_text(_attribute(table, "name"), _rows(table, job), job)
            yield from _asides(table)
    elif slides := body.findall("{*}page"):
        check_pages(len(slides))
        for number, slide in enumerate(slides, start=1):
            yield marker(f"slide {number}")
            yield paragraph(f"slide {number}", _text(slide))
            yield from _asides(slide)
    else:
        yield paragraph("body", _text(body))
        yield from _asides(body)
        margins = parse(files["styles.xml"]).iter(*_MARGINS) if "styles.xml" in files else ()
        yield section("headers and footers", *map(_text, margins))
    yield section("form", *_form_values(body))

    if job.wants_hidden:
        yield hidden("body", _before_changes(body))
        yield hidden("hidden text", values_in(root, (*_PARAGRAPHS, "span", "a")))
        unseen = ("{*}content-validation", "{*}tracked-changes")
        paragraphs = (p for outer in root.iter(*unseen) for p in outer.iter("{*}p", "{*}h"))
        yield hidden("hidden text", map(_text, paragraphs))
    for path, file in files.items():
        yield from other_part(path, file, job)


def _text(element: etree._Element, deleted: Mapping[str, str] | None = None) -> str:
    """What it shows. `deleted` has the text of tracked deletions, to be put back by their ids."""
    name = local_name(element.tag)
    if (
        name in _ASIDES
        or name in ("tracked-changes", "page-number")
        or not isinstance(element.tag, str)
    ):
        return ""
    if name == "change":
        return (deleted or {}).get(_attribute(element, "change-id"), "")
    if name == "table-row":
        cells = ((as_cell(_text(cell, deleted).strip()), _repeats(cell)) for cell in element)
        return "\t".join(text for text, count in cells for _ in range(min(count, 64))) + "\n"
    text = _CHARACTERS.get(name) or _inner_text(element, deleted)
    if name in _PARAGRAPHS:
        return f"{_prefix(element) if text.strip() else ''}{text}\n"
    if name in ("title", "desc", "creator"):
        return f"{text}\n"
    return f"\n{text}\n" if name in ("table", "text-box") and text else text


def _inner_text(element: etree._Element, deleted: Mapping[str, str] | None = None) -> str:
    inner = (_text(child, deleted) + (child.tail or "") for child in element)
    return (element.text or "") + "".join(inner)


def _prefix(element: etree._Element) -> str:
    if local_name(element.tag) == "h":
        return "#" * min(int(_attribute(element, "outline-level") or 1), 9) + " "
    if any(_attribute(frame, "class") == "title" for frame in element.iterancestors("{*}frame")):
        return "# "
    return "" if next(element.iterancestors("{*}list-item"), None) is None else "- "


def _asides(root: etree._Element) -> Iterator[Content]:
    for name, place in _ASIDES.items():
        paragraphs = (p for aside in root.iter(f"{{*}}{name}") for p in aside.iter("{*}p", "{*}h"))
        yield section(place, "".join(map(_text, paragraphs)))


def _form_values(body: etree._Element) -> Iterator[str]:
    for control in body.iterfind(".//{*}form/*"):
        if value := _attribute(control, "current-value"):
            yield f"{_attribute(control, 'name')}: {value}"


def _rows(table: etree._Element, job: Job) -> dict[int, dict[int, str]]:
    """The cells that hold something, by row and column."""
    rows: dict[int, dict[int, str]] = {}
    number = 1
    for row in table.iter("{*}table-row"):
        cells: dict[int, str] = {}
        column = 1
        for cell in row:
            if text := _text(cell).strip():
                job.charge(100 * _repeats(cell) * _repeats(row))  # about what a cell takes here
                cells |= dict.fromkeys(range(column, column + _repeats(cell)), text)
            column += _repeats(cell)
        if cells:
            rows |= dict.fromkeys(range(number, number + _repeats(row)), cells)
        number += _repeats(row)
    return rows


def _before_changes(body: etree._Element) -> Iterator[str]:
    """Each paragraph with its tracked deletions put back, so that a value has its label."""
    deleted = {
        _attribute(region, "id"): "".join(map(_text, region.iterfind("{*}deletion/{*}p"))).strip()
        for region in body.iter("{*}changed-region")
    }
    for mark in body.iter("{*}change"):
        yield _text([mark, *mark.iterancestors("{*}p", "{*}h")][-1], deleted)


def _repeats(element: etree._Element) -> int:
    counts = (_attribute(element, f"number-{what}-repeated") for what in ("columns", "rows"))
    return int(next(filter(None, counts), 1))


def _attribute(element: etree._Element, name: str) -> str:
    return next((value for key, value in element.items() if local_name(key) == name), "")
