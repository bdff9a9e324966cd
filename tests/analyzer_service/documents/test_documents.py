"""What is read from each format, where it is said to be, and what is named as unread."""

import base64
import csv
import re
from datetime import date
from io import BytesIO, StringIO
from zipfile import ZipFile

import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import rc_context
from matplotlib.figure import Figure
from openpyxl.comments import Comment
from PIL import Image
from pypdf import PdfWriter
from pypdf.annotations import Text
from pypdf.generic import NameObject
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader

from analyzer_service.documents import limits
from tests.analyzer_service.documents.reading import read, shown
from tests.office_files import (
    AMOUNT,
    FILES,
    IBAN,
    PICTURE,
    ROWS,
    SAMPLES,
    SENTENCE,
    TITLE,
    encoded,
    excel,
    mail,
    pdf,
    png,
    repacked,
    saved,
    screenshot,
    word,
)

NAME = "Jörg Müller"
SHEET = "xl/worksheets/sheet1.xml"


def places(data, *values, name="-"):
    """Where each value stands, in a file that is read in full."""
    file = read(data, name)
    assert not file.unread
    assert [file.text.count(value) for value in values] == [1] * len(values), file.text
    return [file.place_at(file.text.index(value)) for value in values]


def unread(data, name="-"):
    return [": ".join(filter(None, item)) for item in read(data, name).unread]


def edited_pdf(data, edit):
    writer = PdfWriter(clone_from=BytesIO(data))
    edit(writer)
    return saved(writer.write)


@pytest.mark.parametrize("text", ["ü", "Weiß", "René", f"{NAME};5 €\r\n", "\x1b[31m„ä“\x01"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("", "cp1252"), *(("\ufeff", f"utf-{n}") for n in ("8", "16-le", "16-be"))],
)
def test_text_is_read_in_the_encoding_that_it_was_saved_in(text, mark, encoding):
    data = (mark + text).encode(encoding)
    file = read(data)
    assert (file.text, file.unread) == (mark + text, [])
    assert file.text.encode(file.encoding) == data


@pytest.mark.parametrize("encoding", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-1", "cp850"])
def test_a_mails_body_and_headers_are_decoded(encoding, charset):
    message = mail(f"Gruß, {NAME}", cte=encoding, charset=charset)
    message["From"] = "Özlem Çelik <oc@example.de>"
    assert places(message, NAME, "Özlem Çelik") == ["body", "headers"]


def test_an_html_body_keeps_its_words_tables_and_links():
    markup = """<style>p {color: red}</style><p>J&ouml;rg
      <b>Mü</b>ller</p><p>Text</p><table><tr> <td><p>Name</p></td> <td><p>Lohn</p></td></tr>
      <tr><td></td><td>70</td></tr></table><a href="mailto:a@example.de">Post</a><!-- Notiz -->"""
    text = read(mail(markup, subtype="html", cte="base64")).text
    assert text == f"{NAME}\nText\nName\tLohn\n\t70\nPost\n\nmailto:a@example.de\n\nNotiz\n\n"


def test_attachments_are_read_at_any_depth():
    inner = mail("innen", {"a.pdf": pdf(["eins"], ["zwei"]), "b.csv": NAME.encode("cp1252")})
    outer = mail(attachments={"Fw.eml": bytes(inner)})
    outer.add_attachment(mail("weitergeleitet", cte="base64"))
    assert places(outer, "innen", "zwei", NAME, "weitergeleitet") == [
        *("Fw.eml, body", "Fw.eml, a.pdf, page 2", "Fw.eml, b.csv, text"),
        "body",
    ]


def test_mails_that_bend_the_standard():
    inner = base64.encodebytes(bytes(mail(NAME, cte="base64")))
    outer = b"Content-Type: message/rfc822\nContent-Transfer-Encoding: BASE64 \n\n" + inner
    assert places(outer, NAME, name="a.eml") == ["message.eml, body"]
    assert places(b"\xef\xbb\xbf" + base64.decodebytes(inner), NAME, name="a.eml") == ["body"]
    for encoding in ("utf-8", "cp1252"):
        assert places(f"To: {NAME}\n\nx".encode(encoding), NAME, name="a.eml") == ["headers"]
    named = b'Content-Type: text/csv; name="=?utf-8?q?J=C3=B6rg?=\n =?utf-8?q?.csv?="\n\nInhalt'
    assert places(named, "Inhalt", name="a.eml") == ["Jörg.csv, text"]
    assert places(mail(f"<p>x<!-- <a {NAME}", subtype="html"), NAME) == ["HTML body"]


def test_each_message_of_a_mailbox_is_read():
    box = b"\n".join(b"From a Mon\n" + bytes(mail(body, cte="base64")) for body in ("eins", NAME))
    assert places(box, "eins", NAME) == ["message 1.eml, body", "message 2.eml, body"]


def test_an_unread_attachment_is_named_and_the_next_is_read():
    message = mail(attachments={"a.pdf": b"%PDF-1.4 cut", "b.bin": bytes(9), "c.txt": b"lesbar"})
    message.add_attachment(b"ID3", "audio", "mpeg", filename="d.mp3")
    assert [place for place, _ in read(message).unread] == ["a.pdf", "b.bin", "d.mp3"]
    assert "lesbar" in read(message).text


def test_a_pdfs_fields_comments_links_and_attachments_are_read():
    def draw(canvas):
        canvas.acroForm.textfield(name="Feld", value=NAME)
        canvas.linkURL("mailto:a@example.de", (0, 0, 9, 9))
        canvas.setAuthor("Autorin")

    def annotate(writer):
        writer.add_annotation(1, Text(rect=(0, 0, 9, 9), text="Notiz"))
        writer.add_attachment("a.txt", b"Beilage")
        writer.add_outline_item(title="Lesezeichen", page_number=0)

    data = edited_pdf(pdf(["eins"], ["zwei"], [], edit=draw), annotate)
    values = ("zwei", f"Feld: {NAME}", "a@example.de", "Notiz", "Autorin", "Beilage", "Lesezeichen")
    assert places(data, *values) == [
        *("page 2", "form", "page 1", "page 2", "properties", "a.txt, text", "bookmarks")
    ]


def test_a_pdf_that_only_forbids_copying_is_read():
    assert places(pdf([NAME], encrypt=StandardEncryption("", "owner", canCopy=0)), NAME)


def test_a_picture_without_text_leaves_a_document_readable():
    assert places(pdf([NAME], [PICTURE], [PICTURE, "Eingang"]), NAME, "Eingang")
    assert places(word(NAME, lambda it: it.add_picture(BytesIO(png()))), NAME)


def test_the_text_in_a_documents_pictures_is_read():
    picture = encoded(screenshot([[NAME]]))
    url = f"data:image/png;base64,{base64.b64encode(picture).decode()}"

    def draw(canvas):
        canvas.drawImage(ImageReader(BytesIO(picture)), 0, 0, 400, 32)

    for data in (
        word("Text", lambda it: it.add_picture(BytesIO(picture))),
        pdf(["Text"], edit=draw),
        bytes(mail(f'<img src="{url}">', subtype="html")),
        rb"{\rtf1 Text{\pict\pngblip " + picture.hex().encode() + b"}}",
    ):
        assert NAME in shown(data)


def test_a_font_that_does_not_name_its_letters_is_read_by_ocr():
    def drop_letters(writer):
        for font in writer.pages[0]["/Resources"]["/Font"].values():
            del font.get_object()["/ToUnicode"]

    figure = Figure()
    figure.text(0.1, 0.5, NAME)
    with rc_context({"pdf.fonttype": 42}):
        data = saved(lambda file: figure.savefig(file, format="pdf"))
    assert places(data, NAME) == ["page 1"]
    assert places(edited_pdf(data, drop_letters), NAME) == ["page 1"]


def test_all_parts_of_a_word_file_are_read():
    def edit(document):
        section, first = document.sections[0], document.paragraphs[0]
        section.header.paragraphs[0].text, section.footer.paragraphs[0].text = "Kopf", "Fuß"
        document.add_comment(first.runs, "Notiz", author="Autorin")
        for row, values in zip(document.add_table(2, 2).rows, ("AB", "CD"), strict=True):
            row.cells[0].text, row.cells[1].text = values
        for markup in (
            "<w:r {}><w:pict><w:txbxContent><w:p><w:r><w:t>Kasten</w:t></w:r></w:p>"
            "</w:txbxContent></w:pict></w:r>",
            "<w:ins {}><w:r><w:t>Jörg Mü</w:t></w:r><w:r><w:t>ller</w:t></w:r></w:ins>",
        ):
            first._p.append(parse_xml(markup.format(nsdecls("w"))))
        notes = f"<w:footnotes {nsdecls('w')}><w:p><w:r><w:t>Quelle</w:t></w:r></w:p></w:footnotes>"
        kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.footnotes+xml"
        document.part.relate_to(Part(PackURI("/word/notes.xml"), kind, notes.encode()), "notes")

    expected = {
        **dict.fromkeys(("Absatz\n", "A\tB\nC\tD\n", "Kasten", NAME), "body"),
        **{"Kopf": "header", "Fuß": "footer", "Quelle": "footnotes"},
        **{"Notiz": "comments", "Autorin": "comments"},
    }
    assert places(word("Absatz", edit), *expected) == [*expected.values()]


def test_all_parts_of_a_workbook_are_read():
    def edit(workbook):
        hidden = workbook.create_sheet("Geheim")
        hidden.sheet_state = "veryHidden"
        hidden["XFD9000"], hidden["A1"] = "fern", '=HYPERLINK("mailto:a@example.de")'
        hidden["B2"].comment = Comment("Notiz", "Autorin")
        hidden.oddFooter.left.text = "Fuß"
        workbook.active["B1"].number_format = "00000"

    expected = {
        **{"1980-02-03\t": "Liste!A1", "01067": "Liste!B1", "0.3\n": "Liste!C1"},
        **{"fern": "Geheim!XFD9000", "Notiz": "Geheim, comment on B2", "Geheim": "sheet names"},
        **dict.fromkeys(("a@example.de", "Fuß"), "Geheim, formulas and page headers"),
    }
    data = excel([[date(1980, 2, 3), 1067, 0.1 + 0.2]], edit)
    assert places(data, *expected) == [*expected.values()]


def test_rows_beyond_a_sheets_declared_size_are_read():
    data = repacked(excel([["a"], ["b", NAME]]), {SHEET: lambda xml: xml.replace(b"A1:B2", b"A1")})
    assert places(data, NAME) == ["Liste!B2"]


SPOTS = st.tuples(st.integers(1, 9), st.integers(1, 40))


@given(st.dictionaries(SPOTS, st.text('aö ;|"\t\n', max_size=6)))
def test_each_cell_keeps_its_value_its_column_and_its_address(texts):
    texts |= {(10, 1): "", (10, 2): ""}  # so that there are tabs
    values = {spot: f"{text}{spot}" for spot, text in texts.items()}
    addresses = []

    def fill(workbook):
        cells = (workbook.active.cell(*spot, value) for spot, value in values.items())
        addresses.extend(f"Liste!{cell.coordinate}" for cell in cells)

    data = excel([], fill)
    assert places(data, *map(str, values)) == addresses
    rows, columns = (sorted(set(numbers)) for numbers in zip(*values, strict=True))
    table = [row for row in csv.reader(StringIO(read(data).text), "excel-tab") if len(row) > 1]
    assert table == [[values.get((row, column), "") for column in columns] for row in rows]


def with_macros(document):
    document.part.relate_to(Part(PackURI("/word/vbaProject.bin"), "a/vbaProject", b"x"), "macros")


def with_a_broken_page(writer):
    stream = writer.pages[0]["/Contents"]
    stream[NameObject("/Filter")], stream._data = NameObject("/FlateDecode"), b"no deflate" * 9


def with_a_date_format(workbook):
    workbook.active["A1"].number_format = "DD.MM.YYYY"


UNREADABLE = [
    ("a.png", lambda: encoded(screenshot())[:900], "damaged"),
    ("a.txt", lambda: NAME.encode("utf-16-le"), "byte order mark"),
    ("a.txt", lambda: b"x" * 99_999 + b"\0", "binary"),
    ("a.xlsx", lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "locked"),
    ("a.zip", lambda: repacked(b"PK\5\6" + bytes(18), {"a.txt": bytes}), "Archives"),
    ("a.pdf", lambda: pdf([NAME], encrypt="secret"), "locked"),
    ("a.pdf", lambda: pdf([NAME])[:900], "damaged"),
    ("a.pdf", lambda: edited_pdf(pdf([NAME]), with_a_broken_page), "damaged"),
    ("a.pdf", bytes, "damaged"),
    ("a.docx", lambda: word(NAME)[:900], "damaged"),
    ("a.docx", lambda: repacked(word(NAME), {"word/media/a.emf": lambda _: b"x"}), "EMF"),
    ("a.docx", lambda: word(NAME, with_macros), "Macros"),
    ("a.xlsx", lambda: repacked(excel([[NAME]]), {SHEET: lambda xml: xml[:-99]}), "damaged"),
    ("a.xlsx", lambda: excel([[86095742719]], with_a_date_format), "formatted as a date"),
    ("a.eml", lambda: b"Content-Transfer-Encoding: base64\n\nSmFuY", "transfer encoding"),
    ("a.eml", lambda: b"Content-Transfer-Encoding: x-rot13\n\nWnan", "transfer encoding"),
    ("a.eml", lambda: b"To: =?utf-8?b?SmFuY?=\n\nx", "encoded word"),
    ("a.eml", lambda: b"To: a,\nb\n" + bytes(mail(NAME, cte="base64")), "header"),
    ("a.eml", lambda: b"Content-Type: multipart/mixed; boundary=b\n\nSmFuYQ==", "boundary"),
    ("a.vcf", lambda: b"BEGIN:VCARD\nFN;ENCODING=b:SmFuY\n", "damaged"),
    ("a.pdf", lambda: pdf(*[[]] * (limits.MAX_PAGES + 1)), "2000 pages"),
    ("a.png", lambda: encoded(Image.new("1", (8001, 8000))), "64 megapixels"),
    ("a.pdf", lambda: bytes(limits.MAX_FILE_BYTES + 1), "100 MB"),
]


@pytest.mark.parametrize(("name", "make", "cause"), UNREADABLE)
def test_what_cannot_be_read_is_named_with_its_cause(name, make, cause):
    [reason] = unread(make(), name)
    assert cause in reason


def test_a_small_file_that_unpacks_past_the_limit_is_refused():
    spaces = b" " * limits.MAX_UNPACKED_BYTES
    archive = repacked(word(NAME), {"word/document.xml": lambda xml: xml + spaces})
    assert unread(archive) == [limits.UNPACKS_TOO_LARGE]


def test_attachments_share_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100_000)
    book = repacked(excel([[NAME]]), {SHEET: lambda xml: xml + b" " * 40_000})
    assert unread(mail(attachments={"a": book, "b": book})) == [f"b: {limits.UNPACKS_TOO_LARGE}"]


def test_attachments_may_not_nest_without_end():
    message = mail(NAME)
    for _ in range(21):
        message = mail(attachments={"a": bytes(message)})
    assert unread(message)[0].endswith("more than 20 attachments deep")


@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_is_told_by_its_content_and_keeps_its_table(name):
    text = shown(SAMPLES[name]()[1])
    if name.endswith((".eml", ".txt", ".csv")):
        assert all(value in text for value in ("Jana Roth", IBAN, AMOUNT))
    else:  # OCR may lose a space between digits
        assert "\n".join(map("\t".join, ROWS)).replace(" ", "") in text.replace(" ", "")


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("letter.pdf", f"[Page 1]\n\n# {TITLE}\n{SENTENCE}\n"),
        ("letter.docx", f"# {TITLE}\n{SENTENCE}\n"),
        ("letter.odt", f"# {TITLE}\n{SENTENCE}\n"),
        ("page.html", f"# {TITLE}\n{SENTENCE}\n"),
        ("salaries.xlsx", "[Sheet Liste]\n\nName"),
        ("salaries.ods", "[Sheet Liste]\n\nName"),
        ("slides.pptx", f"[Slide 1]\n\n# {TITLE}\n"),
        ("slides.odp", f"[Slide 1]\n\n# {TITLE}\n"),
    ],
)
def test_a_model_gets_pages_and_headings(name, start):
    assert shown(SAMPLES[name]()[1]).startswith(start)


@pytest.mark.parametrize("name", ["slides.pptx", "slides.odp"])
def test_a_slides_notes_are_read(name):
    assert shown((FILES / name).read_bytes()).endswith(f"[Notes]\n\n{SENTENCE}\n\n")


def test_a_model_gets_one_version_of_a_mail_without_its_route():
    message = mail("schlicht")
    message.add_alternative("<p>bunt</p>", subtype="html")
    message["Subject"], message["Received"] = "Termin", "by relay"
    assert shown(bytes(message)) == "Subject: Termin\n\nbunt\n\n"
    assert places(message, "schlicht", "relay") == ["body", "headers"]


@pytest.mark.parametrize("make", [word, lambda text: excel([[text]])])
def test_the_strict_format_is_read(make):
    def strict(xml):
        usual = rb"http://schemas.openxmlformats.org/(officeDocument|\w+ml)/2006/"
        return re.sub(usual, rb"http://purl.oclc.org/ooxml/\1/", xml)

    data = make(NAME)
    assert places(repacked(data, dict.fromkeys(ZipFile(BytesIO(data)).namelist(), strict)), NAME)


@pytest.mark.parametrize(
    ("number_format", "text"),
    [
        ('"+49 "0', "+49 1712345678"),
        ("\\+\\4\\9\\ ###\\ #######", "+49 171 2345678"),
        ("+49 General", "+49 1712345678"),
        ("00000000000", "01712345678"),
        ('#,##0.00 "€"', "1712345678"),
    ],
)
def test_a_number_is_read_with_what_its_format_adds(number_format, text):
    def edit(workbook):
        workbook.active["A1"].number_format = number_format

    assert f"| {text} |" in shown(excel([[1712345678]], edit))


@pytest.mark.parametrize(
    "data",
    [
        b"BEGIN:VCARD\r\nFN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:J=C3=B6rg M=\r\n=C3=BCller\r\n",
        b"version: 1\n\ndn: uid=7\ncn:: SsO2cmcgTcO8\n bGxlcg==\n",
        rb"{\rtf1\ansi J\'f6rg {\b M\u252?}ller}",
        rb"{\rtf1\ansi Text{\footer J\'f6rg M\'fcller}}",
        rb"{\rtf1\ansi Text{\*\footnote J\'f6rg M\'fcller}}",
    ],
)
def test_encoded_text_is_decoded(data):
    assert NAME in shown(data)
