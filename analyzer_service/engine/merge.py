"""Make spans safe to replace: none overlaps another, or takes a line or cell break with it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from operator import attrgetter

from models.entities import VALUE_LABELS
from recognizers.boundaries import BARRIER
from recognizers.entity_types import LOCATION
from recognizers.spans import Rank, Span

_BOUNDED = {*VALUE_LABELS, LOCATION}
_BREAK = re.compile(rf"[\n\t{BARRIER}]")
_ATTACHED = re.compile(r"[-_/]?\w")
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


def precedence(span: Span) -> tuple[int, bool, float, int]:
    """A number may pass another ID's check by chance, so its label counts for more."""
    is_labelled_id = span.source.rank is Rank.CHECKSUM and bool(span.label)
    return span.source.rank, is_labelled_id, span.score, span.end - span.start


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


def bounded_by_rules(text: str, spans: list[Span]) -> Iterator[Span]:
    """A rule knows better than the model where a value ends and its label begins.

    So to a value that both found, the model adds only further digits, letters that are attached to
    it, the rest of a password, or what may be the town of an address.
    """
    ruled = list(merged(span for span in spans if span.source.rank > Rank.NER))
    starts, ends = [span.start for span in ruled], [span.end for span in ruled]
    for span in spans:
        first, last = bisect_right(ends, span.start), bisect_left(starts, span.end)
        is_a_value = span.source.rank is Rank.NER and span.entity_type in _BOUNDED
        if not is_a_value or first >= last:
            yield span
            continue
        between = zip([span.start, *ends[first:last]], [*starts[first:last], span.end], strict=True)
        before, *inner, after = [text[start:end] for start, end in between]
        rest = "".join([before, *inner, after])
        is_cased = not text[span.start : span.end].islower()
        may_be_a_town = span.entity_type == LOCATION and not (is_cased and rest.islower())
        if may_be_a_town or any(map(str.isdigit, rest)):
            yield span
            continue
        if span.entity_type == ruled[last - 1].entity_type == "PASSWORD":
            starts_earlier, goes_on = False, any(map(str.isalnum, after))
        else:
            starts_earlier, goes_on = (
                bool(_ATTACHED.match(before[::-1])),
                bool(_ATTACHED.match(after)),
            )
        for index in range(first, last):
            start = span.start if index == first and starts_earlier else starts[index]
            end = span.end if index == last - 1 and goes_on else ends[index]
            yield span.at(max(span.start, start), min(span.end, end))


def split_at_breaks(text: str, prose: str, spans: Iterable[Span]) -> Iterator[Span]:
    for span in spans:
        read = text if span.source.reads_numbers else prose
        if span.source.rank is Rank.SECRET or not _BREAK.search(read, span.start, span.end):
            yield span
        else:
            parts = _UNBROKEN.finditer(read, span.start, span.end)
            yield from (span.at(*part.span()) for part in parts)
