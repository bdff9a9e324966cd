"""Names, places and the values that only their context gives away, from a back end in `models`."""

import re
from collections.abc import Iterable, Iterator

from models.entities import Backend, Prediction, Privacy, Reading
from recognizers.base import Recognizer
from recognizers.block import Block
from recognizers.boundaries import BARRIER
from recognizers.document import Document
from recognizers.entity_types import LOCATION, NAME_TYPES, PERSON
from recognizers.labels import AMOUNT, CONSTANT, LABELS, THING, VERSION
from recognizers.spans import Kind, Rank, Reason, Span
from recognizers.vocabulary import any_of, word_set

MARGIN = 160  # the model needs less context than the rules, and costs more
_BARRIERS = re.compile(f"{BARRIER}{BARRIER}*")  # `re` skips ahead only to a plain character
_AFTER_THE_TOWN = re.compile(r"\d,? \d{5} [^\d\s,]+(?P<rest> \d+)$")
_ROW = r"(?=(?:[^\w\n]|\d)++(?!.))(?=.*?(?:[;|\t]|,\S)).++"
_TWO_ROWS_OF_NUMBERS = re.compile(rf"{_ROW}\n{_ROW}(?:\n|\Z)")
_REST_OF_A_KEY = re.compile(r"""(\w{0,40})["'*]{0,2} ?[:=>]""")
_PLAIN_KEY = re.compile(r'"[a-z_][A-Za-z_]*\d?" ?:')  # as programmers write it
_MARKER = re.compile(rf"\[{any_of('numbered parts')} \d{{1,4}}\]")
_NAMES_IN_CODE = word_set("names in code")
_FIGURE = re.compile(r"[\d.,]+")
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
        text = block.text[_input_start(block) : block.own_part.stop + MARGIN]
        return _BARRIERS.sub(lambda run: "|".ljust(len(run[0])), text)

    def predict(self, text: str) -> Reading:
        found, topics = self.backend.find(text) if _LETTER.search(text) else ([], frozenset[str]())
        return Reading([_trimmed(text, p) for p in found if not _is_syntax(text, p)], topics)

    def spans(
        self, block: Block, predictions: Iterable[Prediction], german: bool
    ) -> Iterator[Span]:
        """Those that touch the block, counted from the start of the whole text."""
        shift, own = _input_start(block), block.own_part
        for prediction in predictions:
            entity_type = prediction.entity_type
            start, end = prediction.start + shift, prediction.end + shift
            field = block.field_at(start)
            topics = field.meaning.topics if field and field.start == start else frozenset()
            last_word = block.naming(field.key.split()[-1]).topics if field and topics else topics
            is_a_figure = last_word & {AMOUNT, VERSION} and _FIGURE.fullmatch(
                block.text, start, end
            )
            if start < own.stop and own.start < end and not is_a_figure:
                score, kind = self.backend.score(prediction, german), _kind(prediction)
                reason = Reason(score, "as a named entity")
                if prediction.probability is not None:
                    shown = round(prediction.probability, 4)
                    reason = Reason(shown, f"with probability {shown}")
                if (
                    entity_type in NAME_TYPES
                    and field
                    and field.end == end
                    and topics in ({THING}, {CONSTANT})
                ):
                    kind = Kind.PRODUCT
                yield from block.placed(
                    Span(entity_type, start, end, self, score, reason, "", kind)
                )


def _is_syntax(text: str, prediction: Prediction) -> bool:
    """A key such as `street` or `"max_price"`, a page's marker, or part of a table of numbers."""
    entity_type, start, end, *_ = prediction
    if (marker := _MARKER.match(text, max(0, start - 1))) and end <= marker.end():
        return True
    if (key := _PLAIN_KEY.match(text, max(0, text.rfind('"', 0, start)))) and end < key.end():
        is_a_name = entity_type in (PERSON, "USERNAME", "PERSONAL_ID")
        if not is_a_name or _NAMES_IN_CODE.issuperset(text[start:end].split("_")):
            return True
    rest = _REST_OF_A_KEY.match(text, end)
    is_a_key = rest and LABELS.is_just_a_label(text[start : rest.end(1)])
    return bool(is_a_key) or _is_in_a_table_of_numbers(text, start)


def _is_in_a_table_of_numbers(text: str, position: int) -> bool:
    line = text.rfind("\n", 0, position) + 1
    line_before = text.rfind("\n", 0, max(0, line - 1)) + 1
    return any(map(_TWO_ROWS_OF_NUMBERS.match, (text, text), (line, line_before)))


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
    return max(0, block.own_part.start - MARGIN)
