"""Paint over values in a picture, and write their tokens there."""

import math
from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import groupby

from PIL import Image, ImageDraw, ImageFont

from analyzer_service.documents.content import Box, UnreadableError
from analyzer_service.documents.picture import as_shown, opened

_PAINT, _INK = "#ffe680", "black"  # they stand out in light and in dark mode
_MARGIN = 0.15  # of a line's height: OCR places a character only roughly
_SMALLEST_SIZE, _LEGEND_SIZE = 7, 16  # of a token's font, in pixels


def redact(data: bytes, boxes: Sequence[Box], values: Sequence[tuple[int, int, str]]) -> bytes:
    try:
        picture = as_shown(opened(data))
    except (OSError, ValueError, SyntaxError):
        raise UnreadableError("It is damaged, or is not a picture") from None
    labels = []
    for start, end, token in values:
        areas = list(_areas(boxes[start:end]))
        for area in areas:
            picture.paste(_PAINT, area)
        if areas:
            labels.append((max(areas, key=lambda area: area[2] - area[0]), token))
    legend: dict[str, str] = {}
    for (left, top, right, bottom), token in labels:  # last, so that no paint covers them
        if _fitting_size(token, right - left) < _SMALLEST_SIZE:
            token = legend.setdefault(token, f"[{len(legend) + 1}]")
        picture.paste(_label(token, right - left, bottom - top), (left, top))
    if legend:
        picture = _with_legend(picture, [f"{number} = {token}" for token, number in legend.items()])
    picture.info = {}
    png = BytesIO()
    picture.save(png, "PNG", compress_level=3)
    return png.getvalue()


def _areas(boxes: Sequence[Box]) -> Iterator[tuple[int, int, int, int]]:
    """One rectangle for each line or cell that a value stands in."""
    for has_place, run in groupby(boxes, key=bool):
        if has_place:
            lefts, tops, rights, bottoms = zip(*run, strict=True)
            left, top, right, bottom = min(lefts), min(tops), max(rights), max(bottoms)
            margin = round(_MARGIN * min(bottom - top, right - left))
            if right - left >= bottom - top:
                yield left - margin, top, right + margin, bottom
            else:
                yield left - margin, top - margin, right + margin, bottom + margin


def _label(token: str, width: int, height: int) -> Image.Image:
    """A token that is too long is set smaller and narrower, so that it hides nothing else."""
    size = min(0.75 * min(height, width), 1.4 * _fitting_size(token, width))
    font = ImageFont.load_default(4 * max(size, 1))  # smoother when reduced
    label = Image.new("RGB", (max(4 * width, round(font.getlength(token)) + 8), 4 * height), _PAINT)
    ImageDraw.Draw(label).text((4, 2 * height), token, _INK, font, "lm", stroke_width=1)
    return label.resize((width, height), Image.Resampling.LANCZOS)


def _fitting_size(text: str, width: int) -> float:
    return 100 * width / max(ImageFont.load_default(100).getlength(text), 1)


def _with_legend(picture: Image.Image, entries: list[str]) -> Image.Image:
    """Tokens with no room in their place stand below the picture, where they shift nothing."""
    font = ImageFont.load_default(_LEGEND_SIZE)
    width, height = round(max(map(font.getlength, entries))) + _LEGEND_SIZE, _LEGEND_SIZE * 3 // 2
    columns = max(picture.width // width, 1)
    size = max(picture.width, width), picture.height + height * math.ceil(len(entries) / columns)
    whole = Image.new("RGB", size, _PAINT)
    whole.paste(picture)
    for index, entry in enumerate(entries):
        row, column = divmod(index, columns)
        ImageDraw.Draw(whole).text(
            (column * width + 4, picture.height + row * height + 2), entry, _INK, font
        )
    return whole
