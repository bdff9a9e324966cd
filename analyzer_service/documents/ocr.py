"""The text in a picture, with the place of each character. It needs the extra `ocr`.

RapidOCR brings two models: one finds the lines, and one reads each of them. They are called
directly, since its pipeline misses sparse text in a large picture, and needs more memory.
"""

import cmath
import math
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import pairwise, product
from typing import Any, NamedTuple, TypeAlias

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray
from PIL import Image
from rapidocr.ch_ppocr_det.utils import DBPostProcess

from analyzer_service.documents.content import Box, Content, Passage, Unread
from analyzer_service.documents.layout import Fragment, rows_of

_Pixels: TypeAlias = NDArray[Any]
_Corners: TypeAlias = NDArray[np.float32]  # clockwise, from the top left of the text

_MODELS = files("rapidocr") / "models"
_FINDER, _RECOGNIZER = "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"
_SHORT_SIDE = 1600  # lines are sought at this size at most, and read at full size
_TILE, _TILE_MARGIN = 832, 32  # in larger tiles, the model overlooks text that stands alone
_MEAN, _DEVIATION = np.array([(124, 116, 104), (58, 57, 57)], np.float32)  # ImageNet's
_FLAT = 8  # shades between the darkest and the lightest pixel of an empty tile
_OUTLINES = DBPostProcess(box_thresh=0.5, unclip_ratio=1.6, use_dilation=True, max_candidates=10**5)
_LINE_HEIGHT = 48  # as the model was trained
_SURE, _LEGIBLE = 0.9, 0.6  # probabilities

cv2.setNumThreads(1)


class _Line(NamedTuple):
    """A line as it was read. `edges` bound its characters, as shares of its length."""

    text: str
    confidence: float
    corners: _Corners
    edges: list[float]

    @property
    def direction(self) -> complex:
        return complex(*(self.corners[1] - self.corners[0]))


def read_text(place: str, picture: Image.Image) -> Iterator[Content]:
    pixels = cv2.cvtColor(np.asarray(picture), cv2.COLOR_RGB2BGR)
    lines: list[_Line] = []
    # The longest line shows best which way is up, and the others most likely follow it.
    for corners in sorted(_find_lines(pixels), key=_elongation, reverse=True):
        lines.append(_read_any_way_up(pixels, corners, lines[0].direction if lines else None))
    legible = [line for line in lines if line.confidence >= _LEGIBLE and line.text.strip()]
    if legible:
        yield _passage(place, legible)
    # A short one is an icon.
    if any(line.confidence < _LEGIBLE and _elongation(line.corners) > 4 for line in lines):
        yield Unread(place, "Some of the text in a picture is not legible")


def _passage(place: str, lines: list[_Line]) -> Passage:
    # A scan may lie askew or on its side. Long lines show that best.
    direction = sum(line.direction * abs(line.direction) ** 2 for line in lines) or 1
    fragments = (_fragment(line, direction / abs(direction)) for line in lines)
    text = ""
    boxes: list[Box] = []
    for row in rows_of(fragments, cell_gap=0.25):  # a line's box has a margin
        text += "\t".join(cell.text if cell else "" for cell in row) + "\n"
        for cell in row or [None]:
            boxes += [*(cell.boxes if cell else ()), []]
    return Passage(place, text, boxes=boxes)


def _fragment(line: _Line, direction: complex) -> Fragment:
    start, end, lower_end, lower_start = line.corners
    boxes = []
    for shares in pairwise(line.edges):
        upper = [start + share * (end - start) for share in shares]
        lower = [lower_start + share * (lower_end - lower_start) for share in shares]
        points = np.array(upper + lower)
        boxes.append([*map(int, np.floor(points.min(0))), *map(int, np.ceil(points.max(0)))])
    upright = [complex(*corner) / direction for corner in line.corners]
    xs, ys = sorted(point.real for point in upright), sorted(point.imag for point in upright)
    top, bottom = (ys[0] + ys[1]) / 2, (ys[2] + ys[3]) / 2
    return Fragment(line.text, xs[0], top, xs[3], bottom, tuple(boxes))


def _find_lines(pixels: _Pixels) -> list[_Corners]:
    height, width = pixels.shape[:2]
    scale = min(1, _SHORT_SIDE / min(height, width))
    reduced = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    is_text = np.zeros(reduced.shape[:2], np.float32)
    for (top, bottom), (left, right) in product(*map(_tile_edges, is_text.shape)):
        y, x = max(0, top - _TILE_MARGIN), max(0, left - _TILE_MARGIN)
        tile = reduced[y : bottom + _TILE_MARGIN, x : right + _TILE_MARGIN]
        if np.ptp(tile, axis=(0, 1)).max() > _FLAT:
            found = _text_probability(tile)
            is_text[top:bottom, left:right] = found[top - y : bottom - y, left - x : right - x]
    outlines, _ = _OUTLINES(is_text[None, None], (height, width))
    return [corners.astype(np.float32) for corners in outlines]


def _tile_edges(length: int) -> Iterator[tuple[int, int]]:
    count = math.ceil(length / _TILE)
    return pairwise(length * index // count for index in range(count + 1))


def _text_probability(tile: _Pixels) -> _Pixels:
    # The model takes multiples of 32, and stretching would blur small print.
    padded = np.pad(tile, ((0, -tile.shape[0] % 32), (0, -tile.shape[1] % 32), (0, 0)), "edge")
    batch = ((padded - _MEAN) / _DEVIATION).transpose(2, 0, 1)[None]
    [[[probabilities]]] = _model(_FINDER).run(None, {"x": batch})
    return np.asarray(probabilities)


def _read_any_way_up(pixels: _Pixels, corners: _Corners, likely: complex | None) -> _Line:
    ways = [np.roll(corners, turns, axis=0) for turns in range(4)]
    ways = [way for way in ways if _aspect(way) > 0.4]
    ways.sort(key=lambda way: abs(cmath.phase(complex(*(way[1] - way[0])) / (likely or 1))))
    best = _read_line(pixels, ways[0])
    if likely is None or best.confidence < _SURE:
        others = (_read_line(pixels, way) for way in ways[1:])
        other = max(others, key=lambda line: line.confidence)
        if other.confidence > best.confidence + (0.1 if likely else 0.02):
            return other
    return best


def _read_line(pixels: _Pixels, corners: _Corners) -> _Line:
    width = max(16, round(_LINE_HEIGHT * _aspect(corners)))
    height = max(_LINE_HEIGHT, round(float(np.linalg.norm(corners[3] - corners[0]))))
    size = width * height // _LINE_HEIGHT, height
    frame = np.array([(0, 0), (size[0], 0), size, (0, height)], np.float32)
    transform = cv2.getPerspectiveTransform(corners, frame)
    cut = cv2.warpPerspective(
        pixels, transform, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    cut = cv2.resize(cut, (width, _LINE_HEIGHT), interpolation=cv2.INTER_AREA)
    batch = cut.transpose(2, 0, 1)[None].astype(np.float32) / 127.5 - 1
    [[scores]] = _model(_RECOGNIZER).run(None, {"x": batch})

    # CTC: each step names a character or a blank, and a repeated character counts once.
    best = scores.argmax(axis=1)
    steps = np.flatnonzero((best != 0) & (best != np.append(0, best[:-1])))
    if not len(steps):
        return _Line("", 0, corners, [])
    centres = (steps + 0.5) / len(best)
    edges = [0.0, *map(float, (centres[:-1] + centres[1:]) / 2), 1.0]
    text = "".join(_alphabet()[index] for index in best[steps])
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    confidence = float(scores[steps].max(axis=1).mean())
    return _Line(text[start:end], confidence, corners, edges[start : end + 1])


def _aspect(corners: _Corners) -> float:
    length, height = np.linalg.norm(corners[[1, 3]] - corners[0], axis=1)
    return float(length / max(height, 1))


def _elongation(corners: _Corners) -> float:
    return max(_aspect(corners), _aspect(np.roll(corners, 1, axis=0)))


@cache
def _model(name: str) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = False
    return onnxruntime.InferenceSession(str(_MODELS / name), options, ["CPUExecutionProvider"])


@cache
def _alphabet() -> list[str]:
    characters = _model(_RECOGNIZER).get_modelmeta().custom_metadata_map["character"].splitlines()
    return ["", *(character[:1] or " " for character in characters), " "]
