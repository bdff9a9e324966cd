"""How spans lie to each other."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from operator import attrgetter
from typing import Protocol, TypeVar


class _Stretch(Protocol):
    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


Stretch = TypeVar("Stretch", bound=_Stretch)


def overlapping(stretches: Iterable[Stretch]) -> Iterator[tuple[list[Stretch], int]]:
    """In order: each group that hangs together, and where it ends."""
    group: list[Stretch] = []
    end = 0
    for stretch in sorted(stretches, key=attrgetter("start")):
        if group and stretch.start >= end:
            yield group, end
            group = []
        group.append(stretch)
        end = max(end, stretch.end)
    if group:
        yield group, end


class Ranges:
    def __init__(self, ranges: Iterable[tuple[int, int]]) -> None:
        ordered = sorted(ranges)
        self._starts = [start for start, _ in ordered]
        self._reach = [0, *accumulate((end for _, end in ordered), max)]  # of the first n ranges

    def contains(self, start: int, end: int) -> bool:
        return self._reach[bisect_right(self._starts, start)] >= end

    def overlaps(self, start: int, end: int) -> bool:
        return self._reach[bisect_left(self._starts, end)] > start
