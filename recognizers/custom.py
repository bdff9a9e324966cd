"""A recognizer that a user defined, in a request or in a registry file."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex
from presidio_analyzer import PatternRecognizer

from recognizers.base import Finding, Recognizer, Scan
from recognizers.clean_text import clean
from recognizers.context import Labels
from recognizers.user_regex import compile_regex, matches


class UserPattern(NamedTuple):
    name: str
    regex: str
    score: float

    @classmethod
    def deny_list(cls, terms: Sequence[str], score: float) -> "UserPattern":
        spellings = {spelling for term in terms for spelling in (term, clean(term))}
        longest_first = sorted(spellings, key=lambda term: (-len(term), term))
        return cls("deny_list", rf"(?<!\w)(?:{'|'.join(map(regex.escape, longest_first))})(?!\w)", score)


class CustomRecognizer(Recognizer):
    user_defined = True

    def __init__(
        self,
        name: str,
        entity_type: str,
        patterns: Sequence[UserPattern],
        context: Sequence[str],
        flags: int,
    ) -> None:
        super().__init__([entity_type], name, context=list(context))
        self._patterns = [(p, compile_regex(p.regex, flags)) for p in patterns if p.score > 0]
        self._flags = flags

    def find(self, scan: Scan) -> Iterator[Finding]:
        labels = Labels.as_written(self.context, scan.context_rules)
        # The user may have had either text in mind, so both are read.
        for text in dict.fromkeys((scan.text.original, scan.text.text)):
            for pattern, compiled in self._patterns:
                for span in list(matches(compiled, text, scan.regex_deadline)):
                    why = PatternRecognizer.build_regex_explanation(
                        self.name, *pattern, None, self._flags  # type: ignore[arg-type]
                    )
                    self._credit_label(why, labels, scan, text, span)
                    place = span if text is scan.text.original else scan.text.original_span(*span)
                    yield self._finding(self.supported_entities[0], place, why)
