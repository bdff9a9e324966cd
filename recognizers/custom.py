"""A recognizer that a user defined, in a request or in a registry file."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from operator import attrgetter
from typing import NamedTuple

import regex

from recognizers.base import Recognizer
from recognizers.block import Block
from recognizers.document import Document
from recognizers.spans import Reason, Span
from recognizers.text.cleaning import clean
from recognizers.text.terms import Terms
from recognizers.text.whole_words import WholeWords, folded
from recognizers.user_regex import RegexBudget, compile_regex

_WORD_CHARACTER = re.compile(r"\w")
_INSIDE_A_WORD = re.compile(r"(?<=\w)\w")


class UserPattern(NamedTuple):
    name: str
    regex: str
    score: float


class DenyList:
    """Terms that are found as whole words, as in Presidio. Any number costs one pass."""

    def __init__(self, terms: Iterable[str], score: float, flags: int) -> None:
        self.reason = Reason(score, "using pattern `deny_list`", "deny_list", regex_flags=flags)
        self._terms = terms
        self._fold = folded if flags & regex.IGNORECASE else str

    @cached_property
    def _words(self) -> WholeWords:
        spellings = (spelling for term in self._terms for spelling in {term, clean(term)})
        return WholeWords((self._fold(term).strip() for term in spellings), _INSIDE_A_WORD)

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        for start, end in self._words.spans(self._fold(text)):
            if not _WORD_CHARACTER.search(text[max(0, start - 1) : start] + text[end : end + 1]):
                yield start, end


class TermRecognizer(Recognizer):
    """A deny list of the policy file. It also finds the terms' other spellings and compounds."""

    user_defined = reads_numbers = True
    _REASON = Reason(1.0, "in the profile's deny list")

    def __init__(self, entity_type: str, terms: Iterable[str]) -> None:
        super().__init__([entity_type], "PolicyDenyList")
        self._terms = Terms[None](in_compounds=True)
        for term in terms:
            self._terms.add(clean(term), None)

    def find(self, block: Block) -> Iterator[Span]:
        span = Span(self.supported_entities[0], 0, 0, self, reason=self._REASON)
        return (span.at(start, end) for start, end, _ in self._terms.find(block.source.text))


class CustomRecognizer(Recognizer):
    """It reads the whole text, since a user's regex may match at any length."""

    user_defined = True

    def __init__(
        self,
        name: str,
        entity_type: str,
        patterns: Sequence[UserPattern],
        deny_list: DenyList | None = None,
        context: Sequence[str] = (),
        flags: int = 0,
    ) -> None:
        super().__init__([entity_type], name, context=list(context))
        self._deny_list = deny_list if deny_list and deny_list.reason.score > 0 else None
        self._patterns = [
            (Reason.of_pattern(*pattern, flags), compile_regex(pattern.regex, flags))
            for pattern in patterns
            if pattern.score > 0
        ]

    def search(self, document: Document, budget: RegexBudget) -> list[Span]:
        spans: list[Span] = []
        for reason, compiled in self._patterns:
            spans += self._matches(document, partial(budget.spans, compiled), reason)
        if self._deny_list:
            spans += self._matches(document, self._deny_list.spans, self._deny_list.reason)
        return sorted(spans, key=attrgetter("start"))

    def _matches(
        self, document: Document, find: Callable[[str], Iterable[tuple[int, int]]], reason: Reason
    ) -> Iterator[Span]:
        places = set(find(document.text))
        if document.text != document.original:  # the user may have had either in mind
            places.update(document.clean_span(*place) for place in find(document.original))
        span = Span(self.supported_entities[0], 0, 0, self, reason.score, reason)
        return (span.at(*place) for place in places)

    def _labels_in(self, text: str, block: Block) -> list[tuple[int, int]]:
        return block.context_rules.places_of(self.context, text)
