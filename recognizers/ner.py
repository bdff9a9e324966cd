"""Names, places and organisations, from a back end in `models`."""

import re
from collections.abc import Iterable, Iterator

from models.entities import Backend, Prediction
from recognizers.base import Finding, Rank, Reason, Recognizer, Scan
from recognizers.blocks import Block, split_blocks
from recognizers.boundaries import BARRIER
from recognizers.document import Document

_BARRIERS = re.compile(f"{BARRIER}+")


class NerRecognizer(Recognizer):
    """The engine reads the blocks one by one, so that it can cache them and stop between them."""

    rank = Rank.NER

    def __init__(self, backend: Backend, supported_language: str = "en") -> None:
        super().__init__(sorted(backend.entity_types), backend.name, supported_language)
        self.backend = backend

    def find(self, scan: Scan) -> Iterator[Finding]:
        for block in self.blocks(scan.document):
            entities = self.backend.find(block.text)
            yield from self.findings(block, entities, self.supported_language == "de")

    def blocks(self, document: Document) -> Iterator[Block]:
        return split_blocks(_BARRIERS.sub(lambda run: "|".ljust(len(run[0])), document.prose))

    def findings(
        self, block: Block, entities: Iterable[Prediction], german: bool
    ) -> Iterator[Finding]:
        for entity in entities:
            entity_type, start, end, probability = entity
            score = self.backend.score(entity, german)
            start, end = start + block.offset, end + block.offset
            if start < block.end and block.start < end:
                reason = Reason(score, "as a named entity")
                if probability is not None:
                    probability = round(probability, 4)
                    reason = Reason(probability, f"with probability {probability}")
                yield Finding(entity_type, start, end, score, self, reason)
