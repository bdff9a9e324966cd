"""Names, places and organisations, from a back end in `models`."""

import re
from collections.abc import Iterable, Iterator

from models.entities import Backend, Prediction
from recognizers.base import Recognizer
from recognizers.blocks import Block
from recognizers.boundaries import BARRIER
from recognizers.document import Document
from recognizers.fields.reader import is_a_key
from recognizers.spans import Kind, Rank, Reason, Span
from recognizers.tables.headers import NAMES_THINGS

MARGIN = 160  # the model needs less context than the rules, and costs more
_BARRIERS = re.compile(f"{BARRIER}+")
_AFTER_THE_TOWN = re.compile(r"\d,? \d{5} [^\d\s,]+(?P<rest> \d+)$")
_LETTER = re.compile(r"[^\W\d_]")


class NerRecognizer(Recognizer):
    """Reading takes three steps, so that the engine can cache the second and run it elsewhere."""

    rank = Rank.NER

    def __init__(self, backend: Backend, supported_language: str = "en") -> None:
        super().__init__(sorted(backend.entity_types), backend.name, supported_language)
        self.backend = backend

    def read(self, document: Document) -> Iterator[Span]:
        for block in document.blocks():
            predictions = self.predict(self.input_of(block))
            yield from self.spans(block, predictions, self.supported_language == "de")

    def input_of(self, block: Block) -> str:
        text = block.text[_input_start(block) - block.offset : block.end + MARGIN - block.offset]
        return _BARRIERS.sub(lambda run: "|".ljust(len(run[0])), text)

    def predict(self, text: str) -> list[Prediction]:
        predictions = self.backend.find(text) if _LETTER.search(text) else []
        return [_trimmed(text, p) for p in predictions if not is_a_key(text, p.start, p.end)]

    def spans(
        self, block: Block, predictions: Iterable[Prediction], german: bool
    ) -> Iterator[Span]:
        """Those that touch the block, counted from the start of the whole text."""
        offset = _input_start(block)
        for prediction in predictions:
            entity_type, start, end, probability = prediction
            if start + offset < block.end and block.start < end + offset:
                score = self.backend.score(prediction, german)
                reason = Reason(score, "as a named entity")
                if probability is not None:
                    shown = round(probability, 4)
                    reason = Reason(shown, f"with probability {shown}")
                header = block.column_header_at(start + offset - block.offset)
                kind = Kind.PRODUCT if NAMES_THINGS.fullmatch(header) else ""
                yield Span(entity_type, start + offset, end + offset, self, score, reason, "", kind)


def _trimmed(text: str, prediction: Prediction) -> Prediction:
    """An address ends with its town, whatever number follows."""
    town = _AFTER_THE_TOWN.search(text, prediction.start, prediction.end)
    return prediction._replace(end=town.start("rest")) if town else prediction


def _input_start(block: Block) -> int:
    return max(block.offset, block.start - MARGIN)
