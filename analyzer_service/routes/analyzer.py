"""The routes of Presidio's analyzer container."""

from flask import Blueprint, Response, jsonify

from analyzer_service.routes.context import json_body, notes, service
from analyzer_service.routes.openapi import documented
from analyzer_service.wire.analyze import (
    AnalyzeOptions,
    AnalyzeRequest,
    Result,
    is_batch,
    read_texts,
    results,
)

routes = Blueprint("analyzer", __name__)


@routes.post("/analyze")
@documented(request=AnalyzeRequest, reply=list[Result] | list[list[Result]])
def analyze() -> Response:
    """Find personal data in a text, or in each of a list of texts."""
    body, engine, own = json_body(), service().engine, notes()
    texts = read_texts(body, engine.settings.max_batch)
    options = AnalyzeOptions.read(body, own.warnings)
    unit = options.offsets or engine.settings.offsets
    replies = [
        results(analysis, unit, options.return_decision_process)
        for analysis in engine.analyze(texts, engine.policy(options, own), own)
    ]
    return jsonify(replies if is_batch(body) else replies[0])


@routes.get("/recognizers")
@documented(reply=list[str])
def recognizers() -> Response:
    """The names of the recognizers. All of them run in every language."""
    return jsonify(sorted({r.name for r in service().engine.registry.recognizers}))


@routes.get("/supportedentities")
@documented(reply=list[str])
def supported_entities() -> Response:
    """The types that `entities` may name."""
    return jsonify(sorted(service().engine.registry.types))
