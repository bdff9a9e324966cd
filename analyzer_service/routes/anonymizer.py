"""The routes of Presidio's anonymizer container."""

from flask import Blueprint, Response, jsonify
from presidio_anonymizer.entities import OperatorResult, RecognizerResult

from analyzer_service.anonymizer import ANONYMIZERS, DEANONYMIZERS
from analyzer_service.routes.context import json_body, notes, service
from analyzer_service.routes.openapi import documented
from analyzer_service.wire.anonymize import (
    AnonymizeOptions,
    AnonymizeRequest,
    DeanonymizeRequest,
    RewrittenText,
    read_operators,
    read_spans,
    read_text,
    reply,
)
from analyzer_service.wire.offsets import Offsets

routes = Blueprint("anonymizer", __name__)


@routes.post("/anonymize")
@documented(request=AnonymizeRequest, reply=RewrittenText)
def anonymize() -> Response:
    """Rewrite the spans that /analyze found."""
    body = json_body()
    text, options = read_text(body), AnonymizeOptions.read(body, notes().warnings)
    unit = options.offsets or service().settings.offsets
    operators = read_operators(body.get("anonymizers"))
    spans = read_spans(body.get("analyzer_results"), RecognizerResult, Offsets(text, unit))
    merge = options.merge_entities_with_spaces
    return jsonify(reply(service().anonymizer.anonymize(text, spans, operators, merge), unit))


@routes.post("/deanonymize")
@documented(request=DeanonymizeRequest, reply=RewrittenText)
def deanonymize() -> Response:
    """Undo the `encrypt` operator."""
    body = json_body()
    text, options = read_text(body), AnonymizeOptions.read(body, notes().warnings)
    unit = options.offsets or service().settings.offsets
    operators = read_operators(body.get("deanonymizers"))
    spans = read_spans(body.get("anonymizer_results") or [], OperatorResult, Offsets(text, unit))
    return jsonify(reply(service().anonymizer.deanonymize(text, spans, operators), unit))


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
