"""Run the engine over a body's fields.

The fields of one record are read as one text, each after its key. So a key labels its value, and
a tool result with a thousand values costs one scan.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from analyzer_service.engine.analysis import UNSCANNED
from analyzer_service.engine.engine import Engine
from analyzer_service.engine.policy import Policy
from analyzer_service.engine.telemetry import Telemetry
from analyzer_service.errors import too_large
from analyzer_service.masking.bodies.fields import FROM_OUTSIDE, Field
from analyzer_service.masking.marks import Mark, Why

_PROGRAMMERS_KEY = re.compile(r"[a-z_][A-Za-z_]*\d?")


class _Slot(NamedTuple):
    start: int
    end: int
    number: int  # of the field


@dataclass
class _Sheet:
    """A text to scan, and where each field stands in it."""

    parts: list[str] = field(default_factory=list)
    slots: list[_Slot] = field(default_factory=list)
    length: int = 0

    def add(self, number: int, one: Field) -> None:
        before, after = one.frame
        start = self.length + len(before)
        self.parts += before, one.text, after
        self.slots.append(_Slot(start, start + len(one.text), number))
        self.length = start + len(one.text) + len(after)

    def split(self, start: int, end: int) -> Iterator[_Slot]:
        """The parts of a span that lie in fields, counted from each field's start."""
        first = bisect_right(self.slots, start, key=attrgetter("end"))
        for slot in map(self.slots.__getitem__, range(first, len(self.slots))):
            if slot.start >= end:
                return
            yield _Slot(max(0, start - slot.start), min(end, slot.end) - slot.start, slot.number)


def find_in_fields(
    fields: Sequence[Field], narrowed: bool, engine: Engine, policy: Policy, telemetry: Telemetry
) -> tuple[list[list[Mark]], list[tuple[int, str]]]:
    """Each field's marks, and the number and cause of every field that was not read in full."""
    wanted = [(n, f) for n, f in enumerate(fields) if _is_worth_reading(f, narrowed)]
    sheets = list(_sheets(wanted))
    if len(sheets) > (limit := engine.settings.max_batch):
        raise too_large(f"A request may hold {limit} texts at most")
    analyses = engine.analyze(["".join(sheet.parts) for sheet in sheets], policy, telemetry)

    marks: list[list[Mark]] = [[] for _ in fields]
    unread: list[tuple[int, str]] = []
    for sheet, analysis in zip(sheets, analyses, strict=True):
        for span in analysis.spans:
            why = Why.WITHHELD if span.entity_type == UNSCANNED else Why.FOUND
            for start, end, number in sheet.split(span.start, span.end):
                marks[number].append(Mark(start, end, span.entity_type, why))
        for gap in analysis.gaps:
            unread += [(slot.number, gap.cause) for slot in sheet.split(gap.start, gap.end)]
    return marks, unread


def _is_worth_reading(one: Field, narrowed: bool) -> bool:
    is_plain_key = one.place.is_key and _PROGRAMMERS_KEY.fullmatch(one.text)
    is_skipped = narrowed and one.place.role not in FROM_OUTSIDE
    return bool(one.text.strip()) and not is_plain_key and not is_skipped


def _sheets(fields: Iterable[tuple[int, Field]]) -> Iterator[_Sheet]:
    for _, record in groupby(fields, lambda numbered: numbered[1].place.record or numbered[0]):
        sheet = _Sheet()
        for number, one in record:
            sheet.add(number, one)
        yield sheet
