"""Whole table columns of people and addresses, where a model has no sentence to go on."""

from collections.abc import Iterator

from recognizers.base import Recognizer
from recognizers.blocks import Block
from recognizers.spans import LOCATION, NAME_TYPES, PERSON, Kind, Reason, Span
from recognizers.tables.headers import Topic, topic_of

_REASON = Reason(0.95, "by its column's header")


class NameColumns(Recognizer):
    NAME = "NameColumnRecognizer"
    COLUMN_SCORE = _REASON.score

    def __init__(self, supported_language: str = "en") -> None:
        super().__init__(list(NAME_TYPES), self.NAME, supported_language)

    def find(self, block: Block) -> Iterator[Span]:
        people = block.cells_masked_as(PERSON)
        person = Span(PERSON, 0, 0, self, _REASON.score, _REASON, kind=Kind.KNOWN_TO_THE_WRITER)
        yield from (person.at(*cell) for cell in people)
        is_of_people = any(cell.masked_as == PERSON for cell in block.cells)
        for start, end in block.cells_masked_as(LOCATION):
            is_address = is_of_people or topic_of(block.header_above(start)) is not Topic.TOWN
            kind = Kind.ADDRESS if is_address else ""
            yield Span(LOCATION, start, end, self, _REASON.score, _REASON, kind=kind)
