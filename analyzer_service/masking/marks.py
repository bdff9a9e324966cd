"""The stretches of a text that are to be replaced."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum, auto
from operator import itemgetter
from typing import NamedTuple

from analyzer_service.engine.ranges import overlapping

_WORDS = re.compile(r"[^\W_](?:.*[^\W_])?", re.DOTALL)


class Why(IntEnum):
    """Where marks overlap, the highest names the union."""

    MANUAL = auto()
    COPY = auto()
    FOUND = auto()
    WITHHELD = auto()


class Mark(NamedTuple):
    start: int
    end: int
    entity_type: str
    why: Why
    copy_of: str = ""  # the value as it was first written


def clipped(marks: Iterable[Mark], text: str, tokens: Sequence[tuple[int, int]]) -> Iterator[Mark]:
    """What is left of each mark around the tokens. Bare spaces and punctuation are no value."""
    for mark in marks:
        index = bisect_right(tokens, mark.start, key=itemgetter(1))
        start, parts = mark.start, []
        while index < len(tokens) and tokens[index][0] < mark.end:
            parts.append((start, tokens[index][0]))
            start, index = tokens[index][1], index + 1
        if not parts:
            yield mark
            continue
        for part in (*parts, (start, mark.end)):
            if words := _WORDS.search(text, *part):
                is_withheld = mark.why is Why.WITHHELD
                start, end = part if is_withheld else words.span()
                yield mark._replace(start=start, end=end)


def unions(marks: Iterable[Mark]) -> Iterator[tuple[Mark, list[Mark]]]:
    """Each union of marks, in order, with its parts."""
    for group, end in overlapping(marks):
        best = max(group, key=lambda mark: (mark.why, mark.end - mark.start))
        yield best._replace(start=group[0].start, end=end), group
