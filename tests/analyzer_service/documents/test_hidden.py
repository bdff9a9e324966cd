"""What a file holds and does not show: `scan` gets it, and a model does not."""

import re
from io import BytesIO

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.hyperlink import Hyperlink
from PIL import ExifTags, Image
from pypdf import PdfWriter

from tests.analyzer_service.documents.reading import read, shown
from tests.office_files import FILES, encoded, excel, pdf, repacked, saved, word

NAME = "Ute Kranz"


def in_word(markup):
    def edit(document):
        document.paragraphs[0]._p.extend(parse_xml(f"<w:p {nsdecls('w')}>{markup}</w:p>"))

    return word("Steuer-ID: ", edit)


def replaced(data, part, old, new):
    return repacked(data, {part: lambda xml: xml.replace(old.encode(), new.encode(), 1)})


def added(data, part, text):
    return repacked(data, {part: lambda _: text.encode()})


def in_sheet(edit):
    return excel([["Text"]], lambda workbook: edit(workbook.active))


def with_xmp():
    writer = PdfWriter(clone_from=BytesIO(pdf(["Text"])))
    writer.xmp_metadata = f"<xmpmeta><creator><li>{NAME}</li></creator></xmpmeta>".encode()
    return saved(writer.write)


def with_exif(tag, value):
    exif = Image.Exif()
    exif[tag] = value
    return encoded(Image.new("RGB", (40, 40)), "JPEG", exif=exif)


HIDING_PLACES = {
    "dropdown entry": lambda: in_word(
        f'<w:sdt><w:sdtPr><w:dropDownList><w:listItem w:value="{NAME}"/></w:dropDownList>'
        "</w:sdtPr></w:sdt>"
    ),
    "document variable": lambda: replaced(
        word("Text"),
        "word/settings.xml",
        "</w:settings>",
        f'<w:docVars><w:docVar w:name="a" w:val="{NAME}"/></w:docVars></w:settings>',
    ),
    "manager": lambda: replaced(
        word("Text"), "docProps/app.xml", "<Manager/>", f"<Manager>{NAME}</Manager>"
    ),
    "part of no known kind": lambda: added(word("Text"), "a/b.xml", f'<a b="{NAME}"/>'),
    "XML comment": lambda: added(word("Text"), "a/b.xml", f"<a><!--{NAME}--></a>"),
    "validation message": lambda: in_sheet(
        lambda sheet: sheet.add_data_validation(DataValidation(sqref="A1", prompt=NAME))
    ),
    "tooltip": lambda: in_sheet(
        lambda sheet: setattr(sheet["A1"], "hyperlink", Hyperlink("A1", "A2", tooltip=NAME))
    ),
    "filter value": lambda: in_sheet(
        lambda sheet: (
            setattr(sheet.auto_filter, "ref", "A1"),
            sheet.auto_filter.add_filter_column(0, [NAME]),
        )
    ),
    "button caption": lambda: added(
        excel([]), "xl/drawings/a.vml", f'<xml><div><font face="Arial">{NAME}</font></div></xml>'
    ),
    "cleared cell": lambda: replaced(
        (FILES / "salaries.xlsx").read_bytes(),
        "xl/sharedStrings.xml",
        "</sst>",
        f"<si><t>{NAME}</t></si></sst>",
    ),
    "user field": lambda: replaced(
        (FILES / "letter.odt").read_bytes(),
        "content.xml",
        "</office:text>",
        f'<text:user-field-decl office:string-value="{NAME}"/></office:text>',
    ),
    "XMP author": with_xmp,
    "creator": lambda: pdf(["Text"], edit=lambda canvas: canvas.setCreator(NAME)),
    "RTF property": lambda: rb"{\rtf1{\info{\*\manager %b}}Text}" % NAME.encode(),
    "RTF deletion": lambda: rb"{\rtf1 Text {\deleted %b}}" % NAME.encode(),
    "photographer": lambda: with_exif(ExifTags.Base.Artist, NAME),
}


@pytest.mark.parametrize("place", HIDING_PLACES)
def test_only_scan_gets_a_hidden_value(place):
    data = HIDING_PLACES[place]()
    file = read(data)
    assert re.search(rf"\b{NAME}\b", file.text)
    assert not file.unread
    assert NAME not in shown(data)


def test_a_tracked_deletion_keeps_its_label():
    docx = in_word("<w:del><w:r><w:delText>4703689281</w:delText></w:r></w:del>")
    odt = replaced(
        (FILES / "letter.odt").read_bytes(),
        "content.xml",
        "</office:text>",
        '<text:tracked-changes><text:changed-region text:id="a"><text:deletion><text:p>4703689281'
        "</text:p></text:deletion></text:changed-region></text:tracked-changes>"
        '<text:p>Steuer-ID: <text:change text:change-id="a"/></text:p></office:text>',
    )
    for data in (docx, odt):
        assert "Steuer-ID: 4703689281" in read(data).text
        assert "4703689281" not in shown(data)


def test_a_photos_position_is_read():
    photo = with_exif(ExifTags.IFD.GPSInfo, {2: (52, 31, 12), 4: (13, 24, 18)})
    assert "GPS: 52.520000, 13.405000" in read(photo).text
