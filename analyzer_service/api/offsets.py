"""Offsets as the caller's language counts them: code points, UTF-8 bytes or UTF-16 units."""

import numpy as np

from analyzer_service.settings import OffsetUnit


class Offsets:
    def __init__(self, text: str, unit: OffsetUnit) -> None:
        self._ends = None
        self.length = len(text)
        if unit != "codepoints" and not text.isascii():
            points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")
            widths = np.ones(len(points) + 1, dtype=np.int32)
            widths[0] = 0
            for limit in (0x7F, 0x7FF, 0xFFFF) if unit == "utf8" else (0xFFFF,):
                widths[1:] += points > limit
            widths[1:][(points >= 0xDC80) & (points <= 0xDCFF)] = 1  # a byte that was no UTF-8
            self._ends = widths.cumsum(dtype=np.int32)
            self.length = int(self._ends[-1])

    def to_unit(self, start: int, end: int) -> tuple[int, int]:
        if self._ends is None:
            return start, end
        return int(self._ends[start]), int(self._ends[end])

    def from_unit(self, start: int, end: int) -> tuple[int, int]:
        """A span that ends inside a character takes all of it."""
        if self._ends is None:
            return start, end
        first = self._ends.searchsorted(np.int32(start), "right") - 1
        return int(first), int(self._ends.searchsorted(np.int32(end)))
