"""Rules for values so plain that only a label right beside them shows what they are."""

import re
from collections.abc import Iterator
from typing import ClassVar

from recognizers.blocks import Block
from recognizers.boundaries import WORD_START
from recognizers.labels import ASSIGNED, IS
from recognizers.rule import Form, Rule
from recognizers.spans import Span

_REMARK = r"(?: \([^()\n]{1,24}\))?"  # "PIN (neu): "
_PUNCTUATION = r"\.?(?:[ \t]{0,8}|>|:\n| [-–|#] ?)"
_LINK = rf"""{_REMARK}(?:\.?{ASSIGNED}|(?i:{IS})|{_PUNCTUATION})["'„“(]?"""


def after_label(label: str, value: str, filler: str = "") -> str:
    """A regex for a value that follows its label in a sentence, a form or code."""
    return f"{WORD_START}{label}{_LINK}{filler}(?P<value>{value})"


class LabelledRule(Rule):
    """The label may also be the header above a value, or come in the request's context."""

    LABEL: ClassVar[str]
    VALUE: ClassVar[Form]

    def __init__(self, supported_language: str = "en") -> None:
        super().__init__(supported_language)
        self._label = re.compile(WORD_START + self.LABEL)

    def find(self, block: Block) -> Iterator[Span]:
        yield from super().find(block)
        headers = set(filter(self._label.search, {cell.header for cell in block.cells}))
        fields = [(max(0, cell.start), cell.end) for cell in block.cells if cell.header in headers]
        if any(map(self._label.search, block.context)):
            fields = [(0, len(block.text))]
        for field in fields:
            yield from (self._in_field(place) for place in self.VALUE.spans(block.text, *field))

    def _in_field(self, place: tuple[int, int]) -> Span:
        return self._span(self.VALUE, place)
