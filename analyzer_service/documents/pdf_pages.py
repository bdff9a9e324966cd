"""The pages of a PDF as PDFium sees them: text in rows and cells, and pictures."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from statistics import median

import pypdfium2 as pdfium
from PIL.Image import Image
from pypdfium2 import raw

from analyzer_service.documents.content import Content, Unread, UnreadableError, marker, paragraph
from analyzer_service.documents.layout import Fragment, Row, rows_of
from analyzer_service.documents.limits import MAX_DEPTH, Job, check_pages
from analyzer_service.documents.picture import text_in

_DOTS_PER_POINT = 150 / 72
_LONGEST_SIDE = 4000  # pixels, of a page that is drawn for OCR
_HEADING = 1.2  # times the usual height of a line
_HEADING_LENGTH = 70
_SEARCHABLE = 200  # characters: a picture under as many is a scan that carries its own text
_WORD = re.compile(r"[^\s\x02]*\x02|[^\s\x02]+")  # \x02 is a hyphen at the end of a line


def read_pages(data: bytes, job: Job) -> Iterator[Content]:
    try:
        pdf = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableError("It is locked with a password") from None
        raise
    with pdf:
        check_pages(len(pdf))
        for number, page in enumerate(pdf, start=1):
            yield marker(f"page {number}")
            yield from _page(f"page {number}", page, job)
            page.close()


def _page(place: str, page: pdfium.PdfPage, job: Job) -> Iterator[Content]:
    textpage = page.get_textpage()
    handle, count = textpage.raw, textpage.count_chars()
    text = "".join(_character(raw.FPDFText_GetUnicode(handle, index)) for index in range(count))
    starts = [word.start() for word in _WORD.finditer(text)]
    # A formula's symbols often lack letters too, so a few such words do not count.
    unknown = sum(raw.FPDFText_HasUnicodeMapError(handle, start) == 1 for start in starts)
    if not starts or unknown > len(starts) / 4:
        if next(page.get_objects(), None):
            yield from _drawn(place, page, job)
        return
    for fragments in _fragments(textpage, text).values():
        usual = median(fragment.height for fragment in fragments for _ in fragment.text.split())
        lines = "".join(f"{_line(row, usual)}\n" for row in rows_of(fragments))
        yield paragraph(place, re.sub(r"\x02\n(?=[a-zäöüß])", "", lines).replace("\x02", "-"))
    if unknown and job.wants_hidden:
        yield from _drawn(place, page, job)
    else:
        yield from _pictures(place, page, textpage, job)


def _character(code: int) -> str:
    is_valid = code == 2 or 9 <= code < 0xD800 or 0xE000 <= code <= 0x10FFFF
    return chr(code) if is_valid else "\ufffd"


def _fragments(textpage: pdfium.PdfTextPage, text: str) -> dict[int, list[Fragment]]:
    """Runs of words, set upright, by the number of quarter turns that they are printed with."""
    by_turns: dict[int, list[Fragment]] = defaultdict(list)
    handle, first, last, previous_end = textpage.raw, raw.FS_RECTF(), raw.FS_RECTF(), -1
    for word in _WORD.finditer(text):
        start, end = word.span()
        raw.FPDFText_GetLooseCharBox(handle, start, first)
        raw.FPDFText_GetLooseCharBox(handle, end - 1, last)
        turns = round(raw.FPDFText_GetCharAngle(handle, start) / (math.pi / 2)) % 4
        one = complex(min(first.left, last.left), -max(first.top, last.top)) / 1j**turns
        other = complex(max(first.right, last.right), -min(first.bottom, last.bottom)) / 1j**turns
        (left, right), (top, bottom) = (
            sorted((one.real, other.real)),
            sorted((one.imag, other.imag)),
        )
        fragment, fragments = Fragment(word[0], left, top, right, bottom), by_turns[turns]
        is_typed = start == previous_end + 1 and not raw.FPDFText_IsGenerated(handle, start - 1)
        # A space is as wide as a letter in a monospaced font, and wider in a justified line.
        space = max(1.25 * (right - left) / (end - start), is_typed * fragment.height)
        if fragments and _follows(fragments[-1], fragment, space):
            fragments[-1] = fragments[-1]._replace(
                text=f"{fragments[-1].text} {word[0]}", right=right
            )
        else:
            fragments.append(fragment)
        previous_end = end
    return by_turns


def _follows(before: Fragment, word: Fragment, space: float) -> bool:
    is_on_the_line = abs(word.middle - before.middle) < word.height / 2
    return is_on_the_line and 0 <= word.left - before.right < space


def _line(row: Row, usual_height: float) -> str:
    text = "\t".join(cell.text if cell else "" for cell in row)
    is_large = len(row) == 1 and row[0] and row[0].height > _HEADING * usual_height
    return f"# {text}" if is_large and len(text) < _HEADING_LENGTH else text


def _drawn(place: str, page: pdfium.PdfPage, job: Job) -> Iterator[Content]:
    """OCR of the whole page: a scan, outlines, or a font that does not name its letters."""
    width, height = page.get_size()
    scale = min(_DOTS_PER_POINT, _LONGEST_SIDE / max(width, height))
    size = round(width * scale), round(height * scale)
    yield from text_in(place, lambda: page.render(scale).to_pil(), job, size)


def _pictures(
    place: str, page: pdfium.PdfPage, textpage: pdfium.PdfTextPage, job: Job
) -> Iterator[Content]:
    for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], max_depth=MAX_DEPTH):
        is_searchable = len(textpage.get_text_bounded(*image.get_bounds())) > _SEARCHABLE
        if (job.wants_hidden or not is_searchable) and job.is_new_picture(bytes(image.get_data())):
            try:
                yield from text_in(place, partial(_bitmap, image), job, image.get_px_size())
            except pdfium.PdfiumError:
                yield Unread(place, "One of its pictures is damaged")


def _bitmap(image: pdfium.PdfImage) -> Image:
    picture: Image = image.get_bitmap(render=True).to_pil()
    return picture
