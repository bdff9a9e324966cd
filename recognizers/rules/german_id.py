"""The recognizer for each of `recognizers.german_ids`, in prose and in table columns."""

from collections.abc import Iterator

from recognizers.base import Finding, Rank, Reason, Recognizer, Scan
from recognizers.document import Document
from recognizers.german_ids.german_id import GermanId
from recognizers.german_ids.prose import IdMatch, find_ids
from recognizers.rule import PROVEN, USUAL
from recognizers.rules.iban import Iban

_IN_COLUMN = Reason(PROVEN, "by its column")
_VALID = Reason(PROVEN, "by its check digit", validated=True)
_LABELLED = Reason(USUAL, "by its label")
_LONGEST_IBAN = Iban.REACH


class GermanIdRecognizer(Recognizer):
    rank = Rank.CHECKSUM

    def __init__(self, kind: GermanId, supported_language: str = "en") -> None:
        super().__init__([kind.entity_type], kind.recognizer_name, supported_language)
        self._kind = kind

    def find(self, scan: Scan) -> Iterator[Finding]:
        document, entity_type = scan.document, self._kind.entity_type
        for start, end in document.cells_masked_as(entity_type):
            yield Finding(entity_type, start, end, PROVEN, self, _IN_COLUMN)
        for kind, start, end, label in document.once(_ids_in_prose):
            if kind is self._kind:
                reason = _VALID if not label or kind.fills(document.text[start:end]) else _LABELLED
                yield Finding(entity_type, start, end, reason.score, self, reason, label)


def _ids_in_prose(document: Document) -> list[IdMatch]:
    return [match for match in find_ids(document.prose) if not _is_in_an_iban(document, match)]


def _is_in_an_iban(document: Document, match: IdMatch) -> bool:
    window = max(0, match.start - _LONGEST_IBAN), match.end + _LONGEST_IBAN
    ibans = Iban.FORMS[0].spans(document.prose, *window)
    return any(start <= match.start and match.end <= end for start, end in ibans)
