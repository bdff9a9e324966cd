"""The request and the reply of /analyze."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator
from typing_extensions import TypedDict

from analyzer_service.engine.analysis import Analysis
from analyzer_service.engine.options import ScanOptions
from analyzer_service.errors import bad_request, too_large
from analyzer_service.settings import OffsetUnit
from analyzer_service.wire.offsets import Offsets


class AnalyzeOptions(ScanOptions):
    return_decision_process: Annotated[bool, BeforeValidator(bool)] = False
    """Fills `analysis_explanation`."""
    offsets: OffsetUnit | None = None
    """What `start` and `end` count."""


class AnalyzeRequest(AnalyzeOptions):
    text: str | list[str]
    """A list is answered with a list of lists."""


class Result(TypedDict):
    analysis_explanation: dict[str, Any] | None
    entity_type: str
    start: int
    end: int
    score: float


def read_texts(body: Mapping[str, Any], max_batch: int) -> list[str]:
    """`text` is one text or a batch. As in stock, a number counts as its digits."""
    text = body.get("text")
    if text is None:
        raise bad_request("No text provided")
    items = text if is_batch(body) else [text]
    if len(items) > max_batch:
        raise too_large(f"A batch may hold {max_batch} texts at most")
    if any(isinstance(item, dict | list) for item in items):
        raise bad_request("text must be a string or a list of strings")
    return ["" if item is None else str(item) for item in items]


def is_batch(body: Mapping[str, Any]) -> bool:
    return isinstance(body["text"], list) or body["text"] == {}


def results(analysis: Analysis, unit: OffsetUnit, explain: bool) -> list[Result]:
    """In stock's order: the best score first, then by position."""
    offsets = Offsets(analysis.text, unit)
    return [
        Result(
            analysis_explanation=vars(span.finding.explanation()) if explain else None,
            entity_type=span.entity_type,
            start=start,
            end=end,
            score=span.finding.score,
        )
        for span in sorted(analysis.spans, key=lambda span: -span.finding.score)
        for start, end in [offsets.to_wire(span.start, span.end)]
    ]
