"""A built-in rule is data: the forms in which a value is written, and the words that label it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import ClassVar

from recognizers.base import Recognizer
from recognizers.blocks import Block
from recognizers.clues import Index, Stems, around
from recognizers.document import Document
from recognizers.labels import Labels
from recognizers.spans import Reason, Span
from recognizers.user_regex import RegexBudget

# Scores. With a label, each of them clears the floor.
PROVEN, USUAL, PLAUSIBLE, BARE = 1.0, 0.85, 0.4, 0.05

_LAST_GROUP = re.compile(r"[\W_]+[^\W_]+\W*$")


def digits(value: str) -> str:
    return "".join(filter(str.isdigit, value))


@dataclass(eq=False)
class Form:
    """One way to write a value. If the regex has a group `value`, only that is reported."""

    name: str
    regex: str
    score: float
    check: Callable[[str], object] | None = None
    may_overshoot: bool = False  # the regex can take in what follows, so try with fewer groups
    clue: str = ""  # a quicker regex that matches wherever this one does
    kind: str = ""  # if all its values are of one

    def __post_init__(self) -> None:
        # Not on first use, or a request in each worker would wait up to 20 ms for it.
        self.compiled, self._compiled_clue = re.compile(self.regex), re.compile(self.clue)
        self._group: str | int = "value" if "value" in self.compiled.groupindex else 0
        reason = Reason.of_pattern(self.name, self.regex, self.score, self.compiled.flags)
        self.reason = reason._replace(validated=True) if self.check else reason

    def spans(self, text: str, position: int, limit: int) -> Iterator[tuple[int, int]]:
        if self.clue and not self._compiled_clue.search(text, position, limit):
            return
        while match := self.compiled.search(text, position, limit):
            start, value = match.start(self._group), self._accepted(match[self._group])
            if value:
                yield start, start + len(value)
            position = start + max(1, len(value))

    def _accepted(self, value: str) -> str:
        while self.check and not self.check(value):
            last_group = _LAST_GROUP.search(value) if self.may_overshoot else None
            if not last_group or not last_group.start():
                return ""
            value = value[: last_group.start()]
        return value


class Rule(Recognizer):
    NAME: ClassVar[str]  # where it stands in for one of Presidio's, that one's name
    ENTITY: ClassVar[str]
    KIND: ClassVar[str] = ""  # if all its values are of one
    CLUE: ClassVar[str]  # a quick regex that matches in or beside every value
    STEMS: ClassVar[Stems] = ()  # if given, the clue is tried only where one of them starts
    REACH: ClassVar[int] = 48  # how far a value and its label extend from there, whole words aside
    ANY_LENGTH: ClassVar[bool] = False  # its values may outgrow a block, so it reads whole texts
    FORMS: ClassVar[Sequence[Form]]  # best first
    CONTEXT: ClassVar[Sequence[str]] = ()
    IN_A_COLUMN: ClassVar[Form | None] = None  # what counts under a header that names the type

    def __init__(self, supported_language: str = "en") -> None:
        super().__init__([self.ENTITY], self.NAME, supported_language)
        self._clue = re.compile(self.CLUE, re.ASCII)
        self._labels = Labels.as_words(self.CONTEXT)

    def add_context(self, words: Sequence[str]) -> None:
        self._labels = Labels.as_words(dict.fromkeys([*self.CONTEXT, *words]))

    def find(self, block: Block) -> Iterator[Span]:
        if not self.ANY_LENGTH:
            yield from (self._boosted(span, block) for span in self._matches(block.index))
        if form := self.IN_A_COLUMN:
            for cell in block.cells_masked_as(self.ENTITY):
                if next(form.spans(block.full_text, *cell), None) == cell:
                    yield self._span(form, cell)

    def search(self, document: Document, budget: RegexBudget) -> list[Span]:
        if not self.ANY_LENGTH:
            return []
        return sorted(self._matches(Index(document.text)), key=attrgetter("start"))

    def _matches(self, index: Index) -> Iterator[Span]:
        for stretch in self._stretches(index):
            seen = set()
            for form in self.FORMS:
                for place in form.spans(index.text, *stretch):
                    if place not in seen:
                        seen.add(place)
                        yield self._span(form, place)

    def _span(self, form: Form, place: tuple[int, int]) -> Span:
        entity_type, kind = self.supported_entities[0], form.kind or self.KIND
        return Span(entity_type, *place, self, form.score, form.reason, "", kind)

    def _stretches(self, index: Index) -> Iterator[tuple[int, int]]:
        if not self.CLUE:
            return iter([(0, len(index.text))])
        return around(self._clue, index, self.REACH, self.STEMS)
