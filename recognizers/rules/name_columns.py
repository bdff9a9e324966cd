"""Whole table columns of people and addresses, where a model has no sentence to go on."""

from collections.abc import Iterator

from recognizers.base import Recognizer
from recognizers.blocks import Block
from recognizers.spans import NAME_TYPES, Reason, Span

_REASON = Reason(0.95, "by its column's header")


class NameColumns(Recognizer):
    NAME = "NameColumnRecognizer"
    COLUMN_SCORE = _REASON.score

    def __init__(self, supported_language: str = "en") -> None:
        super().__init__(list(NAME_TYPES), self.NAME, supported_language)

    def find(self, block: Block) -> Iterator[Span]:
        for entity_type in self.supported_entities:
            for start, end in block.cells_masked_as(entity_type):
                yield Span(entity_type, start, end, self, _REASON.score, _REASON)
