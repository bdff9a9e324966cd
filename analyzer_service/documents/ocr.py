"""The text in a picture, with the place of each character. It needs the extra `ocr`.

RapidOCR finds the lines in a reduced picture. Its recognition model then reads each of them at
full size. The model is called directly, since its output says where each character stands.
"""

import cmath
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray
from PIL import Image
from rapidocr import RapidOCR

from analyzer_service.documents.content import Box, Content, Passage, Unread
from analyzer_service.documents.layout import Fragment, rows_of

_Pixels: TypeAlias = NDArray[Any]
_Corners: TypeAlias = NDArray[np.float32]  # clockwise, from the top left of the text

_MODELS = files("rapidocr") / "models"
# Lines are sought at this size at most, and a long picture in strips. That bounds the memory.
_SHORT_SIDE, _WIDTH, _STRIP_PIXELS, _STRIP_OVERLAP = 1600, 3840, 2_000_000, 128
_LINE_HEIGHT = 48  # as the model was trained
_SURE, _LEGIBLE = 0.9, 0.6  # probabilities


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


def _find_lines(pixels: _Pixels) -> Iterator[_Corners]:
    height, width = pixels.shape[:2]
    scale = min(1, _SHORT_SIDE / min(height, width), _WIDTH / width)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    reduced = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    step = _STRIP_PIXELS // size[0] - 2 * _STRIP_OVERLAP
    for start in range(0, size[1], step):
        top = max(0, start - _STRIP_OVERLAP)
        strip = reduced[top : start + step + _STRIP_OVERLAP]
        # The model takes multiples of 32, and stretching would blur small print.
        margins = ((0, -strip.shape[0] % 32), (0, -strip.shape[1] % 32), (0, 0))
        found = getattr(_detector()(np.pad(strip, margins, "edge")), "boxes", None)
        for corners in () if found is None else found + np.array([0, top]):
            if start <= corners[:, 1].mean() < start + step:
                yield (corners / scale).astype(np.float32)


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
    session, alphabet = _recognizer()
    batch = cut.transpose(2, 0, 1)[None].astype(np.float32) / 127.5 - 1
    [[scores]] = session.run(None, {"x": batch})

    # CTC: each step names a character or a blank, and a repeated character counts once.
    best = scores.argmax(axis=1)
    steps = np.flatnonzero((best != 0) & (best != np.append(0, best[:-1])))
    if not len(steps):
        return _Line("", 0, corners, [])
    centres = (steps + 0.5) / len(best)
    edges = [0.0, *map(float, (centres[:-1] + centres[1:]) / 2), 1.0]
    text = "".join(alphabet[index] for index in best[steps])
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    confidence = float(scores[steps].max(axis=1).mean())
    return _Line(text[start:end], confidence, corners, edges[start : end + 1])


def _aspect(corners: _Corners) -> float:
    length, height = np.linalg.norm(corners[[1, 3]] - corners[0], axis=1)
    return float(length / max(height, 1))


def _elongation(corners: _Corners) -> float:
    return max(_aspect(corners), _aspect(np.roll(corners, 1, axis=0)))


@cache
def _detector() -> Any:
    cv2.setNumThreads(1)
    return RapidOCR(
        params={
            "Global.use_cls": False,
            "Global.use_rec": False,
            "Global.use_preprocess_img": False,
            "Global.use_vertical_padding": False,
            "Global.log_level": "critical",
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
            # With a path, it never tries to download a model.
            "Det.model_path": str(_MODELS / "PP-OCRv6_det_small.onnx"),
            "Det.limit_type": "max",
            "Det.limit_side_len": _STRIP_PIXELS,
            "Det.max_candidates": 100_000,
        }
    )


@cache
def _recognizer() -> tuple[Any, list[str]]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = False
    model = str(_MODELS / "PP-OCRv6_rec_small.onnx")
    session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
    characters = session.get_modelmeta().custom_metadata_map["character"].splitlines()
    return session, ["", *(character[:1] or " " for character in characters), " "]
