"""Pictures: their text by OCR, and their metadata."""

from collections.abc import Callable, Iterator
from io import BytesIO

from PIL import ExifTags, Image, ImageOps, ImageSequence, ImageStat

from analyzer_service.documents.content import (
    Content,
    Passage,
    Unread,
    UnreadableError,
    hidden,
    marker,
)
from analyzer_service.documents.encoding import decode
from analyzer_service.documents.limits import Job, check_pages, check_pixels
from analyzer_service.documents.markup import parse, values_in

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "TIFF", "BMP")
_SMALLEST_PRINT = 6  # pixels
_NO_OCR = "Pictures are read only with an extra: pip install 'pii-sidecar[ocr]'"

Image.MAX_IMAGE_PIXELS = None  # check_pixels is stricter, and names its limit


def read(data: bytes, job: Job) -> Iterator[Content]:
    if not job.is_new_picture(data):
        return
    picture = opened(data)
    frames = getattr(picture, "n_frames", 1)
    if picture.format == "TIFF" and frames > 1:
        check_pages(frames)
        for number, page in enumerate(ImageSequence.Iterator(picture), start=1):
            yield marker(f"page {number}")
            contents = text_in(f"page {number}", page.copy, job, page.size)
            # Only the first page is ever redacted.
            yield from contents if number == 1 else map(_without_boxes, contents)
    else:
        yield from text_in("picture", lambda: picture, job, picture.size)
        if frames > 1 and picture.format != "MPO":  # a camera's preview
            yield Unread("", "Of an animation, only the first frame is read")
    if job.wants_hidden:
        yield hidden("properties", _metadata(picture))


def text_in(
    place: str, load: Callable[[], Image.Image], job: Job, size: tuple[int, int]
) -> Iterator[Content]:
    """OCR of a picture, which is loaded only if it is within the limits."""
    if min(size) < _SMALLEST_PRINT:
        return
    try:
        check_pixels(*size)
        job.check_time_for_ocr()
        from analyzer_service.documents.ocr import read_text
    except UnreadableError as error:
        yield Unread(place, str(error))
    except ModuleNotFoundError:
        yield Unread(place, _NO_OCR)
    else:
        yield from read_text(place, as_shown(load()))


def opened(data: bytes) -> Image.Image:
    picture = Image.open(BytesIO(data), formats=_FORMATS)
    check_pixels(*picture.size)
    return picture


def as_shown(picture: Image.Image) -> Image.Image:
    """Upright and in RGB. What is transparent gets the background that its ink shows on."""
    ImageOps.exif_transpose(picture, in_place=True)
    if picture.mode.startswith("I;16"):  # Pillow would clip it to white
        picture = picture.convert("I").point(lambda value: value / 256)
    if not picture.has_transparency_data:
        return picture if picture.mode == "RGB" else picture.convert("RGB")
    picture = picture.convert("RGBA")
    opacity = picture.getchannel("A")
    ink = ImageStat.Stat(picture.convert("L"), opacity)
    is_light = ink.sum[0] > 160 * ink.count[0] and ImageStat.Stat(opacity).mean[0] < 128
    shown = Image.new("RGB", picture.size, "black" if is_light else "white")
    shown.paste(picture, mask=opacity)
    return shown


def _without_boxes(content: Content) -> Content:
    return content._replace(boxes=()) if isinstance(content, Passage) else content


def _metadata(picture: Image.Image) -> Iterator[str]:
    exif = picture.getexif()
    for tag, value in {**exif, **exif.get_ifd(ExifTags.IFD.Exif)}.items():
        name = ExifTags.TAGS.get(tag, "")
        if isinstance(value, bytes) and name.startswith("XP"):  # written by Windows
            yield value.decode("utf-16-le", "replace").strip("\0")
        elif isinstance(value, bytes) and name == "UserComment":  # it starts with its encoding
            yield decode(value[8:].replace(b"\0", b""))[0]
        elif isinstance(value, str):
            yield value.strip("\0")
    gps = exif.get_ifd(ExifTags.IFD.GPSInfo)
    if position := [gps[tag] for tag in (2, 4) if tag in gps]:
        degrees = (float(whole + minutes / 60 + rest / 3600) for whole, minutes, rest in position)
        yield "GPS: " + ", ".join(f"{value:.6f}" for value in degrees)
    for key, value in picture.info.items():
        if key == "xmp":
            yield from values_in(parse(value.rstrip(b"\0")))
        elif key == "comment" and isinstance(value, bytes):
            yield decode(value)[0]
        elif isinstance(value, str) and key not in ("XML:com.adobe.xmp", "Software"):
            yield value
