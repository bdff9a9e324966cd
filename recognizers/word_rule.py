"""Rules for values that a word gives away, such as a label right before them.

A regex that looks for words is tried at nearly every letter. Finding their stems is much quicker.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from recognizers.blocks import Block
from recognizers.labels import ANSWER, ASSIGNED, IS
from recognizers.rule import Form, Rule
from recognizers.spans import Span

_ALSO_I_K_AND_S = {"ı": "i", "İ": "i", "\N{KELVIN SIGN}": "k", "ſ": "s"}  # if case is ignored
_LOWER_CASE = bytes(ord(chr(code).lower()) for code in range(256))
_REMARK = r"(?: \([^()\n]{1,24}\))?"  # "PIN (neu): "
_PUNCTUATION = r"\.?(?:[ \t]{0,8}|>|:\n| [-–|#] ?)"
_LINK = rf"""{_REMARK}(?:\.?{ASSIGNED}|(?i:{IS})|{ANSWER}|{_PUNCTUATION})["'„“(]?"""


def after_label(label: str, value: str, filler: str = "") -> str:
    """A regex for a value that follows its label in a sentence, a form or code."""
    return f"{label}{_LINK}{filler}(?P<value>{value})"


def folded(text: str) -> bytes:
    """In lower case, with one byte for each character."""
    for variant, letter in _ALSO_I_K_AND_S.items():
        text = text.replace(variant, letter)
    return text.encode("latin-1", "replace").translate(_LOWER_CASE)


def _folded_text(block: Block) -> bytes:
    return folded(block.text)


@dataclass(frozen=True)
class WordForm(Form):
    """A form that is tried only where one of its stems stands, and its clue matches."""

    stems: Sequence[str] = ()
    lead: int = 0  # how far before the stem a match may start

    @cached_property
    def _stems(self) -> list[bytes]:
        return [folded(stem) for stem in self.stems]

    def spans_at_stems(self, text: str, folded_text: bytes) -> Iterator[tuple[int, int]]:
        group = "value" if "value" in self.compiled.groupindex else 0
        position = 0
        for place in sorted(self._places_of_stems(folded_text)):
            if not self._compiled_clue.match(text, place):
                continue
            position = max(position, place - self.lead)
            while position <= place:
                match = self.compiled.match(text, position)
                position += 1
                if match and (value := self._accepted(match[group])):
                    position = match.start(group) + len(value)
                    yield match.start(group), position

    def _places_of_stems(self, folded_text: bytes) -> Iterator[int]:
        for stem in self._stems:
            place = -1
            while (place := folded_text.find(stem, place + 1)) >= 0:
                yield place


class WordRule(Rule):
    """`CLUE` and `REACH` are for its `FORMS` alone, and it need not have any."""

    CLUE = ""
    FORMS: ClassVar[Sequence[Form]] = ()
    WORD_FORMS: ClassVar[Sequence[WordForm]]

    def find(self, block: Block) -> Iterator[Span]:
        yield from super().find(block)
        for form in self.WORD_FORMS:
            for place in form.spans_at_stems(block.text, block.once(_folded_text)):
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
