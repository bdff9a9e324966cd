"""The routes of Presidio's analyzer container, with their requests and replies."""

from typing import Annotated, Any

from flask import Blueprint, Response, jsonify
from pydantic import BeforeValidator
from typing_extensions import TypedDict

from analyzer_service.api.body import is_batch, json_body, read_texts
from analyzer_service.api.offsets import Offsets
from analyzer_service.api.options import ScanOptions
from analyzer_service.api.policy import resolve_policy
from analyzer_service.api.views import current_engine, current_telemetry, documented
from analyzer_service.engine.engine import Analysis
from analyzer_service.settings import OffsetUnit
from recognizers.base import explanation

routes = Blueprint("analyzer", __name__)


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


def results(analysis: Analysis, unit: OffsetUnit, explain: bool) -> list[Result]:
    """In Presidio's order: the best score first, then by position."""
    offsets = Offsets(analysis.text, unit)
    return [
        Result(
            analysis_explanation=vars(explanation(span)) if explain else None,
            entity_type=span.entity_type,
            start=start,
            end=end,
            score=span.score,
        )
        for span in sorted(analysis.spans, key=lambda span: -span.score)
        for start, end in [offsets.to_unit(span.start, span.end)]
    ]


@routes.post("/analyze")
@documented(request=AnalyzeRequest, reply=list[Result] | list[list[Result]])
def analyze() -> Response:
    """Find personal data in a text, or in each of a list of texts."""
    body, engine, telemetry = json_body(), current_engine(), current_telemetry()
    texts = read_texts(body, engine.settings.max_batch)
    options = AnalyzeOptions.read(body, telemetry.warnings)
    unit = options.offsets or engine.settings.offsets
    replies = [
        results(analysis, unit, options.return_decision_process)
        for analysis in engine.analyze(texts, resolve_policy(options, engine, telemetry), telemetry)
    ]
    return jsonify(replies if is_batch(body) else replies[0])


@routes.get("/recognizers")
@documented(reply=list[str])
def recognizers() -> Response:
    """The names of the recognizers. All of them run in every language."""
    return jsonify(sorted({r.name for r in current_engine().registry.recognizers}))


@routes.get("/supportedentities")
@documented(reply=list[str])
def supported_entities() -> Response:
    """The types that `entities` may name."""
    return jsonify(sorted(current_engine().registry.types))
