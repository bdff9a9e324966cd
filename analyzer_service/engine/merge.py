"""Make spans safe to replace: none overlaps another, or takes a line or cell break with it."""

import re
from collections.abc import Iterable, Iterator

from analyzer_service.engine.ranges import overlapping
from recognizers.base import Finding
from recognizers.boundaries import BARRIER
from recognizers.document import Document

_MAY_SPAN_LINES = {"PRIVATE_KEY"}
_BREAK = re.compile(rf"[\n\t{BARRIER}]")
_UNBROKEN = re.compile(rf"\S(?:[^\n\t{BARRIER}]*\S)?")


def precedence(finding: Finding) -> tuple[int, float, int]:
    return finding.recognizer.rank, finding.score, finding.end - finding.start


def merged(findings: Iterable[Finding]) -> Iterator[Finding]:
    """Overlapping findings become their union, with the best score and the best one's type."""
    return (_union(group, end) for group, end in overlapping(findings))


def _union(group: list[Finding], end: int) -> Finding:
    if len(group) == 1:
        return group[0]
    score = max(finding.score for finding in group)
    return max(group, key=precedence)._replace(start=group[0].start, end=end, score=score)


def split_at_breaks(document: Document, findings: Iterable[Finding]) -> Iterator[Finding]:
    for finding in findings:
        text, start, end = document.prose, finding.start, finding.end
        if finding.entity_type in _MAY_SPAN_LINES or not _BREAK.search(text, start, end):
            yield finding
        else:
            for part in _UNBROKEN.finditer(text, start, end):
                yield finding._replace(start=part.start(), end=part.end())
