"""Values that are never reported."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import regex

from analyzer_service.engine.ranges import Ranges, Stretch
from analyzer_service.engine.whole_words import WholeWords
from recognizers.user_regex import RegexBudget


@dataclass(frozen=True)
class AllowList:
    values: frozenset[str] = frozenset()
    patterns: Sequence[regex.Pattern[str]] = ()

    @cached_property
    def _whole_words(self) -> WholeWords:
        return WholeWords(self.values)

    def filter(self, text: str, findings: Iterable[Stretch], budget: RegexBudget) -> list[Stretch]:
        """An allowed value also covers what lies inside it, such as the town in a firm's name."""
        if not self.values and not self.patterns:
            return list(findings)
        allowed = Ranges(self._whole_words.spans(text))
        return [
            finding
            for finding in findings
            if not allowed.contains(finding.start, finding.end)
            and not self._allows(text[finding.start : finding.end], budget)
        ]

    def _allows(self, value: str, budget: RegexBudget) -> bool:
        with suppress(TimeoutError):  # then it allows nothing
            return value in self.values or any(budget.spans(p, value) for p in self.patterns)
        return False
