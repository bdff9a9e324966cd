"""Rows and cells from the positions of text on a page or in a picture."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple, TypeAlias

from analyzer_service.documents.content import Box

# Distances are in heights of a line.
_CELL_GAP = 0.6
_WRAP_GAP = 0.35
_PARAGRAPH_GAP = 0.9
_TABLE_GAP = 2.5
_PROSE_WORDS = 6  # in a line of a page that is set in columns


class Fragment(NamedTuple):
    """Words that stand together on one line. `top` is less than `bottom`."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    boxes: tuple[Box, ...] = ()

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


_Line: TypeAlias = list[Fragment]
Row: TypeAlias = Sequence[Fragment | None]


def rows_of(fragments: Iterable[Fragment], cell_gap: float = _CELL_GAP) -> Iterator[Row]:
    """In reading order. An empty cell is None, and an empty row ends a paragraph or a table."""
    lines = [_cells(line, cell_gap) for line in _lines(fragments)]
    for block in _blocks(lines):
        if len(block[0]) == 1:
            yield from block
        else:
            yield from _table(block)
        yield []


def _lines(fragments: Iterable[Fragment]) -> list[_Line]:
    lines: list[_Line] = []
    for fragment in sorted(fragments, key=lambda fragment: fragment.middle):
        first = lines[-1][0] if lines else None
        if first and fragment.middle - first.middle < min(first.height, fragment.height) / 2:
            lines[-1].append(fragment)
        else:
            lines.append([fragment])
    return lines


def _cells(line: _Line, cell_gap: float) -> _Line:
    cells: _Line = []
    for fragment in sorted(line, key=lambda fragment: fragment.left):
        if cells and fragment.left - cells[-1].right < cell_gap * fragment.height:
            cells[-1] = _joined(cells[-1], fragment)
        else:
            cells.append(fragment)
    return cells


def _joined(first: Fragment | None, second: Fragment) -> Fragment:
    if first is None:
        return second
    return first._replace(
        text=f"{first.text} {second.text}",
        right=max(first.right, second.right),
        boxes=(*first.boxes, [], *second.boxes) if first.boxes else (),
    )


def _gap(upper: _Line, lower: _Line) -> float:
    return (lower[0].top - upper[0].bottom) / max(min(upper[0].height, lower[0].height), 1e-3)


def _blocks(lines: list[_Line]) -> list[list[_Line]]:
    """Paragraphs, and tables. A table starts with a line of several cells."""
    blocks: list[list[_Line]] = []
    for line in lines:
        if blocks and _continues(blocks[-1], line):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return blocks


def _continues(block: list[_Line], line: _Line) -> bool:
    header, gap = block[0], _gap(block[-1], line)
    if len(header) == 1:
        return len(line) == 1 and gap < _PARAGRAPH_GAP
    if len(line) > 1:
        return gap < _TABLE_GAP
    overlapped = [cell for cell in header if _overlap(cell.left, cell.right, line[0]) > 0]
    return len(overlapped) < 2 and gap < (_WRAP_GAP if header[0] in overlapped else _PARAGRAPH_GAP)


def _overlap(left: float, right: float, cell: Fragment) -> float:
    """Negative for a cell that lies beside the stretch."""
    return min(right, cell.right) - max(left, cell.left)


def _table(lines: list[_Line]) -> Iterator[Row]:
    width = max(map(len, lines))
    columns = list(zip(*(line for line in lines if len(line) == width), strict=True))
    if len(lines) > 2 and all(map(_is_prose, columns)):
        for column in zip(*(_placed(line, columns) for line in lines), strict=True):
            yield from ([cell] for cell in column if cell)
        return
    height = median(cell.height for line in lines for cell in line) or 1
    middles = (median(cell.middle for cell in line) for line in lines)
    gaps = [(lower - upper) / height - 1 for upper, lower in pairwise(middles)]
    row_gap = max(gaps, default=0)
    ends = [min(cell.left for cell in column) for column in columns[1:]]
    ends.append(max(cell.right for cell in columns[-1]))
    row = _placed(lines[0], columns)
    for line, gap in zip(lines[1:], gaps, strict=True):
        cells = _placed(line, columns)
        # The lines of one cell stand closer together than the rows, unless these have no padding.
        is_wrapped = gap < row_gap - 0.15 or all(map(_runs_on, row, cells, ends))
        if len(line) < width and gap < _WRAP_GAP and is_wrapped:
            row = [_joined(old, new) if new else old for old, new in zip(row, cells, strict=True)]
        else:
            yield row
            row = cells
    yield row


def _runs_on(upper: Fragment | None, lower: Fragment | None, column_end: float) -> bool:
    """Whether the lower text may be the short rest of the upper, for which there was no room."""
    if not (upper and lower):
        return not lower
    first_word = (lower.right - lower.left) * len(lower.text.split()[0]) / len(lower.text)
    is_full = upper.right + first_word + upper.height > column_end
    return is_full and " " in upper.text and len(lower.text) < 0.8 * len(upper.text)


def _is_prose(column: tuple[Fragment, ...]) -> bool:
    return median(len(cell.text.split()) for cell in column) >= _PROSE_WORDS


def _placed(line: _Line, columns: list[tuple[Fragment, ...]]) -> Row:
    """Each cell in the column that it stands in."""
    if len(line) == len(columns):
        return line
    edges = [(median(c.left for c in cells), median(c.right for c in cells)) for cells in columns]
    row: list[Fragment | None] = [None] * len(columns)
    for cell in line:
        overlaps = [_overlap(left, right, cell) for left, right in edges]
        index = overlaps.index(max(overlaps))
        row[index] = _joined(row[index], cell)
    return row
