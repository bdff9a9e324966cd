"""A recognizer that a user defined, in a request or in a registry file."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from recognizers.base import Finding, Reason, Recognizer, Scan
from recognizers.clean_text import clean
from recognizers.labels import Labels
from recognizers.user_regex import compile_regex


class UserPattern(NamedTuple):
    name: str
    regex: str
    score: float

    @classmethod
    def deny_list(cls, terms: Sequence[str], score: float) -> "UserPattern":
        spellings = {spelling for term in terms for spelling in (term, clean(term))}
        longest_first = sorted(spellings, key=lambda term: (-len(term), term))
        return cls(
            "deny_list", rf"(?<!\w)(?:{'|'.join(map(regex.escape, longest_first))})(?!\w)", score
        )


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
        self._patterns = [
            (Reason.of_pattern(*pattern, flags), compile_regex(pattern.regex, flags))
            for pattern in patterns
            if pattern.score > 0
        ]

    def find(self, scan: Scan) -> Iterator[Finding]:
        labels = Labels.as_written(self.context, scan.context_rules)
        document, budget = scan.document, scan.regex_budget
        for reason, compiled in self._patterns:
            spans = budget.spans(compiled, document.text)
            if document.text != document.original:  # the user may have had either in mind
                as_typed = budget.spans(compiled, document.original)
                spans = sorted({*spans, *(document.clean_span(*span) for span in as_typed)})
            for span in spans:
                yield self._scored(self.supported_entities[0], span, reason, labels, scan)
