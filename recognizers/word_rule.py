"""Rules for values that a word gives away, such as a label right before them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from recognizers.blocks import Block
from recognizers.clues import Index, Stems
from recognizers.labels import ANSWER, ASSIGNED, IS
from recognizers.rule import Form, Rule
from recognizers.spans import Span

_REMARK = r"(?: \([^()\n]{1,24}\))?"  # "PIN (neu): "
_PUNCTUATION = r"\.?(?:[ \t]{0,8}|>|:\n| [-–|#] ?)"
_LINK = rf"""{_REMARK}(?:\.?{ASSIGNED}|(?i:{IS})|{ANSWER}|{_PUNCTUATION})["'„“(]?"""


def after_label(label: str, value: str, filler: str = "") -> str:
    """A regex for a value that follows its label in a sentence, a form or code."""
    return f"{label}{_LINK}{filler}(?P<value>{value})"


@dataclass(eq=False)
class WordForm(Form):
    """A form that is tried only where one of its stems stands, and its clue matches."""

    stems: Stems = ()
    lead: int = 0  # how far before the stem a match may start

    def spans_at_stems(self, index: Index) -> Iterator[tuple[int, int]]:
        position = 0
        for clue in index.matches(self._compiled_clue, self.stems):
            position = max(position, clue.start() - self.lead)
            while position <= clue.start():
                match = self.compiled.match(index.text, position)
                position += 1
                if match and (value := self._accepted(match[self._group])):
                    position = match.start(self._group) + len(value)
                    yield match.start(self._group), position


class WordRule(Rule):
    """`CLUE` and `REACH` are for its `FORMS` alone, and it need not have any."""

    CLUE = ""
    FORMS: ClassVar[Sequence[Form]] = ()
    WORD_FORMS: ClassVar[Sequence[WordForm]]

    def find(self, block: Block) -> Iterator[Span]:
        yield from super().find(block)
        for form in self.WORD_FORMS:
            for place in form.spans_at_stems(block.index):
                yield self._boosted(self._span(form, place), block)


class LabelledRule(WordRule):
    """The label may also be the header above a value, or come in the request's context."""

    LABEL: ClassVar[str]
    VALUE: ClassVar[Form]

    def __init__(self, supported_language: str = "en") -> None:
        super().__init__(supported_language)
        self._label = re.compile(self.LABEL)

    def find(self, block: Block) -> Iterator[Span]:
        yield from super().find(block)
        headers = set(filter(self._label.search, {cell.header for cell in block.cells}))
        fields = [(max(0, cell.start), cell.end) for cell in block.cells if cell.header in headers]
        if any(map(self._label.search, block.context)):
            fields = [(0, len(block.text))]
        for field in fields:
            places = self.VALUE.spans(block.text, *field)
            yield from (self._span(self.VALUE, place) for place in places)
