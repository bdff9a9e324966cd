"""The recognizer for each of `recognizers.german_ids`, in prose and in table columns."""

from collections.abc import Iterator

from recognizers.base import Recognizer
from recognizers.blocks import Block
from recognizers.german_ids.german_id import GermanId
from recognizers.german_ids.prose import IdMatch, find_ids
from recognizers.rule import PROVEN, USUAL
from recognizers.rules.iban import Iban
from recognizers.spans import Rank, Reason, Span

_IN_COLUMN = Reason(PROVEN, "by its column")
_VALID = Reason(PROVEN, "by its check digit", validated=True)
_LABELLED = Reason(USUAL, "by its label")
_LONGEST_IBAN = Iban.REACH


class GermanIdRecognizer(Recognizer):
    COLUMN_SCORE = PROVEN
    rank = Rank.CHECKSUM

    def __init__(self, kind: GermanId, supported_language: str = "en") -> None:
        super().__init__([kind.entity_type], kind.recognizer_name, supported_language)
        self._kind = kind

    def find(self, block: Block) -> Iterator[Span]:
        entity_type = self._kind.entity_type
        for start, end in block.cells_masked_as(entity_type):
            yield Span(entity_type, start, end, self, PROVEN, _IN_COLUMN)
        for kind, start, end, label in block.once(_ids_in_prose):
            if kind is self._kind:
                reason = _VALID if not label or kind.fills(block.text[start:end]) else _LABELLED
                yield Span(entity_type, start, end, self, reason.score, reason, label)


def _ids_in_prose(block: Block) -> list[IdMatch]:
    matches = find_ids(block.index, block.context)
    return [match for match in matches if not _is_in_an_iban(block, match)]


def _is_in_an_iban(block: Block, match: IdMatch) -> bool:
    window = max(0, match.start - _LONGEST_IBAN), match.end + _LONGEST_IBAN
    ibans = Iban.FORMS[0].spans(block.text, *window)
    return any(start <= match.start and match.end <= end for start, end in ibans)
