"""Whole table columns of people and addresses, where a model has no sentence to go on."""

from collections.abc import Iterator

from models.entities import LOCATION, PERSON
from recognizers.base import Finding, Reason, Recognizer, Scan
from recognizers.tables.names import is_a_value

_REASON = Reason(0.95, "by its column's header")


class NameColumns(Recognizer):
    NAME = "NameColumnRecognizer"

    def __init__(self, supported_language: str = "en") -> None:
        super().__init__([PERSON, LOCATION], self.NAME, supported_language)

    def find(self, scan: Scan) -> Iterator[Finding]:
        for entity_type in self.supported_entities:
            for start, end in scan.document.cells_masked_as(entity_type):
                if is_a_value(scan.document.text[start:end]):
                    yield Finding(entity_type, start, end, _REASON.score, self, _REASON)
