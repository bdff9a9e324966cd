"""The routes of Presidio's anonymizer container, which refuse in its words where it has any."""

import math
from collections.abc import Mapping
from typing import Any, NotRequired, TypeVar

from flask import Blueprint, Response, jsonify
from presidio_anonymizer.entities import (
    InvalidParamError,
    OperatorConfig,
    OperatorResult,
    RecognizerResult,
)
from typing_extensions import TypedDict

from analyzer_service.api.body import json_body
from analyzer_service.api.lenient import Lenient
from analyzer_service.api.offsets import Offsets
from analyzer_service.api.views import (
    current_engine,
    current_telemetry,
    documented,
)
from analyzer_service.errors import bad_request
from analyzer_service.presidio import operators
from analyzer_service.presidio.operators import ANONYMIZERS, DEANONYMIZERS, Rewritten
from analyzer_service.settings import OffsetUnit

routes = Blueprint("anonymizer", __name__)

Entity = TypeVar("Entity", RecognizerResult, OperatorResult)
_SPAN_FIELDS = {"start": (int,), "end": (int,), "entity_type": (str,), "score": (int, float)}
_LONGEST_TYPE = 200


class AnonymizeOptions(Lenient):
    merge_entities_with_spaces: bool = True
    """Neighbours of one type with only spaces between them get one placeholder."""
    offsets: OffsetUnit | None = None
    """What `start` and `end` count, in the request and in the reply."""


class SpanToRewrite(TypedDict):
    start: int
    end: int
    entity_type: str
    score: NotRequired[float]


class AnonymizeRequest(AnonymizeOptions):
    text: str
    analyzer_results: list[SpanToRewrite]
    anonymizers: dict[str, dict[str, Any]] = {}
    """By entity type or `DEFAULT`: an operator's `type` and its parameters."""


class DeanonymizeRequest(AnonymizeOptions):
    text: str
    anonymizer_results: list[SpanToRewrite]
    deanonymizers: dict[str, dict[str, Any]]


class Item(TypedDict):
    start: int
    end: int
    entity_type: str
    text: str
    operator: str
    score: float | None


class RewrittenText(TypedDict):
    text: str
    items: list[Item]


def reply(rewritten: Rewritten, unit: OffsetUnit) -> RewrittenText:
    offsets = Offsets(rewritten.text, unit)
    items = [
        Item(
            start=start,
            end=end,
            entity_type=item.entity_type,
            text=item.text,
            operator=item.operator,
            score=item.score,
        )
        for item in rewritten.items
        for start, end in [offsets.to_unit(item.start, item.end)]
    ]
    return RewrittenText(text=rewritten.text, items=items)


def read_text(body: Mapping[str, Any]) -> str:
    if not body:
        raise bad_request("Invalid request json")
    text = body.get("text", "")
    if not isinstance(text, str):
        raise InvalidParamError("Invalid input, text must be a string")
    return text


def read_spans(spans: Any, kind: type[Entity], offsets: Offsets) -> list[Entity]:
    if spans is None:
        raise InvalidParamError("Invalid input, request must contain analyzer results")
    if spans != {} and not (isinstance(spans, list) and all(type(s) is dict for s in spans)):
        raise InvalidParamError("Invalid input, the results must be a list of objects")
    return [_read_span(span, kind, offsets) for span in spans]


def _read_span(fields: dict[str, Any], kind: type[Entity], offsets: Offsets) -> Entity:
    for name, types in _SPAN_FIELDS.items():
        value = fields.get(name)
        if value is not None and (type(value) not in types or not _is_in_range(value)):
            raise InvalidParamError(f"Invalid parameter value for '{name}'.")
    span: Entity = kind.from_json(fields)
    if span.end > offsets.length:
        raise InvalidParamError(
            f"Invalid analyzer result, start: {span.start} and end: {span.end}, "
            f"while text length is only {offsets.length}."
        )
    span.start, span.end = offsets.from_unit(span.start, span.end)
    return span


def _is_in_range(value: str | float) -> bool:
    return len(value) <= _LONGEST_TYPE if isinstance(value, str) else abs(value) < math.exp(99)


def read_operators(given: Any) -> dict[str, OperatorConfig]:
    if given in (None, []):
        return {}
    if not isinstance(given, dict) or not all(type(o) is dict for o in given.values()):
        raise InvalidParamError("Invalid input, the operators must be a map of objects")
    configs = {name: OperatorConfig.from_json(fields) for name, fields in given.items()}
    if any(config.operator_name == "custom" for config in configs.values()):
        raise bad_request("Custom type anonymizer is not supported")
    return configs


@routes.post("/anonymize")
@documented(request=AnonymizeRequest, reply=RewrittenText)
def anonymize() -> Response:
    """Rewrite the spans that /analyze found."""
    body = json_body()
    text, options = read_text(body), AnonymizeOptions.read(body, current_telemetry().warnings)
    unit = options.offsets or current_engine().settings.offsets
    configs = read_operators(body.get("anonymizers"))
    spans = read_spans(body.get("analyzer_results"), RecognizerResult, Offsets(text, unit))
    merge = options.merge_entities_with_spaces
    return jsonify(reply(operators.anonymize(text, spans, configs, merge), unit))


@routes.post("/deanonymize")
@documented(request=DeanonymizeRequest, reply=RewrittenText)
def deanonymize() -> Response:
    """Undo the `encrypt` operator."""
    body = json_body()
    text, options = read_text(body), AnonymizeOptions.read(body, current_telemetry().warnings)
    unit = options.offsets or current_engine().settings.offsets
    configs = read_operators(body.get("deanonymizers"))
    spans = read_spans(body.get("anonymizer_results") or [], OperatorResult, Offsets(text, unit))
    return jsonify(reply(operators.deanonymize(text, spans, configs), unit))


@routes.get("/anonymizers")
@documented(reply=list[str])
def anonymizers() -> Response:
    """The operators of /anonymize."""
    return jsonify(ANONYMIZERS)


@routes.get("/deanonymizers")
@documented(reply=list[str])
def deanonymizers() -> Response:
    """The operators of /deanonymize."""
    return jsonify(DEANONYMIZERS)
