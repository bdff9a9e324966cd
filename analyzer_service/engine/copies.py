"""A value that was found once is reported wherever else it stands."""

from collections.abc import Iterator, Sequence

from analyzer_service.engine.merge import precedence
from analyzer_service.engine.ranges import Ranges
from analyzer_service.engine.whole_words import WholeWords
from recognizers.base import Finding

SHORTEST, LONGEST = 2, 256


def copies(text: str, findings: Sequence[Finding]) -> Iterator[Finding]:
    originals = {
        text[finding.start : finding.end]: finding
        for finding in sorted(findings, key=precedence)
        if SHORTEST <= finding.end - finding.start <= LONGEST
    }
    found = Ranges((finding.start, finding.end) for finding in findings)
    for start, end in WholeWords(originals).spans(text):
        if not found.contains(start, end):
            yield originals[text[start:end]]._replace(start=start, end=end)
