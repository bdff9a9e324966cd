"""OCR, and painting over what it found."""

import re
import sys
from io import BytesIO

import pytest
from PIL import ExifTags, Image

from analyzer_service.documents.content import UnreadableError
from tests.analyzer_service.documents.reading import READER, shown
from tests.office_files import AMOUNT, NAME, ROWS, SENTENCE, encoded, pdf, screenshot

GREETING = "Grüße an Jörg Weiß, Österreich"


def turned_by_exif(picture):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, NAME
    return encoded(picture.rotate(90, expand=True), "JPEG", exif=exif, quality=90)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "GIF", "TIFF", "BMP"])
def test_each_format_is_read_with_its_umlauts(kind):
    assert shown(encoded(screenshot([[GREETING]]), kind)).strip() == GREETING


@pytest.mark.parametrize("ink", ["black", "white"])
def test_text_on_a_transparent_ground_is_read(ink):
    picture = screenshot([[GREETING]], ink=ink, paper=(0, 0, 0, 0), mode="RGBA")
    assert shown(encoded(picture)).strip() == GREETING


@pytest.mark.parametrize("degrees", [0, 3, 90, 180, 270])
def test_rows_and_empty_cells_stay_whichever_way_the_page_lies(degrees):
    rows = [
        [SENTENCE],
        [],
        ["Name", "Stadt", "Betrag"],
        [NAME, "Bremen", "700"],
        ["Ute Kranz", "", "12"],
    ]
    picture = screenshot(rows).rotate(degrees, Image.BICUBIC, expand=True, fillcolor="white")
    assert shown(encoded(picture)).strip() == "\n".join(map("\t".join, rows))


@pytest.mark.parametrize(("ink", "paper"), [("black", "white"), ("#999", "#222")])
def test_a_few_words_in_a_large_picture_are_read_also_where_tiles_meet(ink, paper):
    picture, lines = Image.new("RGB", (1920, 1080), paper), ["erste Zeile", "zweite Zeile", "Roth"]
    picture.paste(screenshot([[line] for line in lines], 12, ink, paper), (600, 497))
    assert list(filter(None, shown(encoded(picture)).splitlines())) == lines


def test_further_pages_are_read_and_further_frames_are_named():
    first, more = screenshot([[SENTENCE]]), {"append_images": [screenshot([[NAME]])]}
    assert NAME in shown(encoded(first, "TIFF", save_all=True, **more))
    [unread] = READER.read("", "", encoded(first, "GIF", save_all=True, **more), 60).unread
    assert "first frame" in unread.reason


@pytest.mark.parametrize(
    "make",
    [
        lambda: encoded(screenshot()),
        lambda: encoded(screenshot(ink="#ccc", paper="#1e1e1e")),
        lambda: encoded(screenshot(size=10)),
        lambda: turned_by_exif(screenshot()),
    ],
    ids=["light", "dark", "small", "turned"],
)
def test_a_redacted_picture_shows_tokens_and_no_value(make):
    reading = READER.read("", "", data := make(), 60)
    assert reading.is_picture
    name, iban = (re.search(value, reading.text).span() for value in (NAME, r"DE89[\d ]+"))
    png = READER.redact(data, reading.boxes, [(*name, "<NAME>"), (*iban, "<IBAN_482193>")], 60)
    text = shown(png)
    assert not re.search("Jana|Roth|DE89|3704|0130", text)
    for kept in (SENTENCE, AMOUNT, *ROWS[0], "482193"):
        assert kept.replace(" ", "") in text.replace(" ", "")
    assert not Image.open(BytesIO(png)).info


def test_a_token_with_no_room_stays_legible_in_a_legend():
    reading = READER.read("", "", data := encoded(screenshot(size=12)), 60)
    value = (*re.search("Jana", reading.text).span(), "<FIRST_NAME_482193>")
    text = shown(READER.redact(data, reading.boxes, [value], 60)).replace(" ", "")
    assert "[1]=<FIRST_NAME_482193>" in text
    assert "Roth" in text


def test_only_a_picture_can_be_redacted():
    with pytest.raises(UnreadableError):
        READER.redact(pdf([NAME]), [], [], 60)


def test_without_the_extra_a_picture_says_how_to_install_it(monkeypatch):
    monkeypatch.delitem(sys.modules, "analyzer_service.documents.ocr", raising=False)
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    reading = READER.read("", "", encoded(screenshot()), 60)
    assert (reading.text, reading.is_picture) == ("", True)
    assert "pip install 'pii-sidecar[ocr]'" in reading.unread[0].reason
