"""Names, places and the values that only their context gives away, from a back end in `models`."""

import re
from collections.abc import Iterable, Iterator

from models.entities import Backend, Prediction, Privacy, Reading
from recognizers.base import Recognizer
from recognizers.blocks import Block
from recognizers.boundaries import BARRIER
from recognizers.document import Document
from recognizers.fields.reader import is_a_key, is_an_amount
from recognizers.spans import LOCATION, NAME_TYPES, PERSON, Kind, Rank, Reason, Span
from recognizers.tables.headers import NAMES_THINGS

MARGIN = 160  # the model needs less context than the rules, and costs more
_BARRIERS = re.compile(f"{BARRIER}+")
_AFTER_THE_TOWN = re.compile(r"\d,? \d{5} [^\d\s,]+(?P<rest> \d+)$")
_ROW = r"(?=[^\n]*?(?:[;|\t]|,\S))(?>(?:[^\w\n]|\d)+)"
_TWO_ROWS_OF_NUMBERS = re.compile(rf"{_ROW}\n{_ROW}(?:\n|\Z)")
_SVG_PATH = re.compile(r'(?<= d=")[Mm][-\d\s.,MLHVCSQTAZEmlhvcsqtaze]++(?:"|\Z)')
_LETTER = re.compile(r"[^\W\d_]")
# By type, the kind of an entity that is public, doubtful or private.
_KINDS = {
    PERSON: (Kind.PUBLIC_FIGURE, Kind.PERHAPS_PRIVATE_PERSON, Kind.PRIVATE_PERSON),
    LOCATION: (Kind.PLACE, Kind.PERHAPS_HOME, Kind.HOME),
    "DATE_TIME": (Kind.PERHAPS_BIRTH_DATE, Kind.PERHAPS_BIRTH_DATE, Kind.BIRTH_DATE),
    "PERSONAL_ID": (
        Kind.PERHAPS_PERSONAL_NUMBER,
        Kind.PERHAPS_PERSONAL_NUMBER,
        Kind.PERSONAL_VALUE,
    ),
}


class NerRecognizer(Recognizer):
    """Reading takes three steps, so that the engine can cache the second and run it elsewhere."""

    rank = Rank.NER

    def __init__(self, backend: Backend, supported_language: str = "en") -> None:
        super().__init__(sorted(backend.entity_types), backend.name, supported_language)
        self.backend = backend

    def read(self, document: Document) -> Iterator[Span]:
        for block in document.blocks():
            reading = self.predict(self.input_of(block))
            yield from self.spans(block, reading.entities, self.supported_language == "de")

    def input_of(self, block: Block) -> str:
        text = block.text[_input_start(block) - block.offset : block.end + MARGIN - block.offset]
        return _BARRIERS.sub(lambda run: "|".ljust(len(run[0])), text)

    def predict(self, text: str) -> Reading:
        found, topics = self.backend.find(text) if _LETTER.search(text) else ([], frozenset[str]())
        return Reading([_trimmed(text, p) for p in found if not _is_syntax(text, *p[1:3])], topics)

    def spans(
        self, block: Block, predictions: Iterable[Prediction], german: bool
    ) -> Iterator[Span]:
        """Those that touch the block, counted from the start of the whole text."""
        offset = _input_start(block)
        for prediction in predictions:
            entity_type, start, end, probability, *_ = prediction
            if start + offset < block.end and block.start < end + offset:
                score = self.backend.score(prediction, german)
                reason = Reason(score, "as a named entity")
                if probability is not None:
                    shown = round(probability, 4)
                    reason = Reason(shown, f"with probability {shown}")
                kind, shift = _kind(prediction), offset - block.offset
                if entity_type in NAME_TYPES and _is_a_thing(block, start + shift, end + shift):
                    kind = Kind.PRODUCT
                yield Span(entity_type, start + offset, end + offset, self, score, reason, "", kind)


def _is_syntax(text: str, start: int, end: int) -> bool:
    """A key, an amount under its key, or part of a table of numbers or of a drawing."""
    return (
        is_a_key(text, start, end)
        or is_an_amount(text, start, end)
        or _is_in_a_table_of_numbers(text, start)
        or bool(_SVG_PATH.match(text, text.rfind('"', 0, start) + 1))
    )


def _is_in_a_table_of_numbers(text: str, position: int) -> bool:
    line = text.rfind("\n", 0, position) + 1
    line_before = text.rfind("\n", 0, max(0, line - 1)) + 1
    return any(_TWO_ROWS_OF_NUMBERS.match(text, first) for first in (line, line_before))


def _is_a_thing(block: Block, start: int, end: int) -> bool:
    """Whether this is a whole cell in a column of things, such as products."""
    cell = block.cell_at(start)
    is_whole = cell and (start, end) == (cell.start, cell.end)
    return bool(is_whole and NAMES_THINGS.fullmatch(block.column_header_at(start)))


def _kind(prediction: Prediction) -> str:
    if prediction.privacy is None:
        return Kind.UNJUDGED
    kinds = _KINDS.get(prediction.entity_type)
    return kinds[prediction.privacy - Privacy.PUBLIC] if kinds else ""


def _trimmed(text: str, prediction: Prediction) -> Prediction:
    """An address ends with its town, whatever number follows."""
    town = _AFTER_THE_TOWN.search(text, prediction.start, prediction.end)
    return prediction._replace(end=town.start("rest")) if town else prediction


def _input_start(block: Block) -> int:
    return max(block.offset, block.start - MARGIN)
