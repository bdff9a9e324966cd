"""Make spans safe to replace: none overlaps another, or takes a line or cell break with it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from operator import attrgetter

from recognizers.boundaries import BARRIER
from recognizers.spans import Span

_MAY_SPAN_LINES = {"PRIVATE_KEY"}
_BREAK = re.compile(rf"[\n\t{BARRIER}]")
_UNBROKEN = re.compile(rf"\S(?:[^\n\t{BARRIER}]*\S)?")


class Ranges:
    """Stretches of a text, which may overlap. Each question takes logarithmic time."""

    def __init__(self, ranges: Iterable[tuple[int, int]]) -> None:
        ordered = sorted(ranges)
        self._starts = [start for start, _ in ordered]
        self._reach = [0, *accumulate((end for _, end in ordered), max)]  # of the first n ranges

    @classmethod
    def of(cls, spans: Iterable[Span]) -> "Ranges":
        return cls(span[1:3] for span in spans)

    def contains(self, start: int, end: int) -> bool:
        return self._reach[bisect_right(self._starts, start)] >= end

    def overlaps(self, start: int, end: int) -> bool:
        return self._reach[bisect_left(self._starts, end)] > start


def precedence(span: Span) -> tuple[int, float, int]:
    return span.source.rank, span.score, span.end - span.start


def overlapping(spans: Iterable[Span]) -> Iterator[list[Span]]:
    """Each group of spans that hang together, in order."""
    group: list[Span] = []
    end = 0
    for span in sorted(spans, key=attrgetter("start")):
        if group and span.start >= end:
            yield group
            group = []
        group.append(span)
        end = max(end, span.end)
    if group:
        yield group


def union(group: list[Span]) -> Span:
    """It has the best score of the group, and the type of the span that takes precedence."""
    if len(group) == 1:
        return group[0]
    end, score = max(span.end for span in group), max(span.score for span in group)
    return max(group, key=precedence)._replace(start=group[0].start, end=end, score=score)


def merged(spans: Iterable[Span]) -> Iterator[Span]:
    return map(union, overlapping(spans))


def split_at_breaks(text: str, prose: str, spans: Iterable[Span]) -> Iterator[Span]:
    for span in spans:
        read = text if span.source.reads_numbers else prose
        if span.entity_type in _MAY_SPAN_LINES or not _BREAK.search(read, span.start, span.end):
            yield span
        else:
            parts = _UNBROKEN.finditer(read, span.start, span.end)
            yield from (span.at(*part.span()) for part in parts)
