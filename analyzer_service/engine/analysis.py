"""What the engine makes of one text. Offsets count code points of the text as it was sent."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from analyzer_service.engine.budget import Cause
from recognizers.base import Finding, Rank, Reason, Recognizer, Scan

UNSCANNED = "UNSCANNED"


class Span(NamedTuple):
    entity_type: str  # by the name that was asked for
    start: int
    end: int
    finding: Finding


class Gap(NamedTuple):
    """A stretch that was not read in full."""

    start: int
    end: int
    cause: Cause
    rules_ran: bool


@dataclass(frozen=True)
class Analysis:
    text: str
    spans: list[Span]  # disjoint and in order
    found: list[Span]  # before overlaps were merged
    gaps: list[Gap]


class Withheld(Recognizer):
    """Stands behind the span that covers a gap."""

    rank = Rank.WITHHELD

    def __init__(self) -> None:
        super().__init__([UNSCANNED], "Withheld")

    def find(self, scan: Scan) -> Iterator[Finding]:
        return iter(())

    def over(self, gap: Gap) -> Finding:
        reason = Reason(1.0, f"as unread: {gap.cause}")
        return Finding(UNSCANNED, gap.start, gap.end, 1.0, self, reason)
