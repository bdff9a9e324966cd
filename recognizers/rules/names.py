"""Names and addresses under a key or a header, where the model has no sentence to go on.

Specimen: "last_name": "Price"
"""

from collections.abc import Iterator

from recognizers.base import Recognizer
from recognizers.blocks import Block
from recognizers.spans import LOCATION, NAME_TYPES, PERSON, Kind, Reason, Span
from recognizers.tables.headers import Topic, topic_of

_SCORE = 0.95  # the floor for names can be 0.9
_LABELLED = Reason(_SCORE, "by its column's header")


class Names(Recognizer):
    NAME = "NameColumnRecognizer"
    COLUMN_SCORE = _SCORE

    def __init__(self, supported_language: str = "en") -> None:
        super().__init__(list(NAME_TYPES), self.NAME, supported_language)

    def find(self, block: Block) -> Iterator[Span]:
        for start, end in block.cells_masked_as(PERSON):
            yield Span(PERSON, start, end, self, _SCORE, _LABELLED, kind=Kind.PRIVATE_PERSON)
        is_of_people = any(cell.masked_as == PERSON for cell in block.cells)
        for start, end in block.cells_masked_as(LOCATION):
            is_address = is_of_people or topic_of(block.header_above(start)) is not Topic.TOWN
            kind = Kind.ADDRESS if is_address else Kind.PERHAPS_HOME
            yield Span(LOCATION, start, end, self, _SCORE, _LABELLED, kind=kind)
