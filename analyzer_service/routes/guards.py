"""The routes that answer yes or no."""

import math
from functools import cache

from flask import Blueprint, Response, jsonify

from analyzer_service.bodies.fields import Place
from analyzer_service.engine.analysis import UNSCANNED
from analyzer_service.engine.selection import Selection
from analyzer_service.errors import ApiError
from analyzer_service.guards import signal as signals
from analyzer_service.guards.egress import message_for
from analyzer_service.routes.context import json_body, notes, service
from analyzer_service.routes.openapi import documented
from analyzer_service.settings import OffsetUnit
from analyzer_service.wire.egress import Decision, EgressRequest, read_keywords, read_outgoing
from analyzer_service.wire.offsets import Offsets
from analyzer_service.wire.signal import (
    Answer,
    Answers,
    SignalOptions,
    SignalRequest,
    SpanAtPath,
    read_rules,
)
from analyzer_service.wire.v1 import Content

routes = Blueprint("guards", __name__, url_prefix="/v1")


@routes.post("/signal")
@documented(request=SignalRequest, reply=Answers)
def signal() -> Response:
    """Tell a router, rule by rule, whether a prompt holds personal data."""
    body, engine, own = json_body(), service().engine, notes()
    settings = engine.settings
    content = Content.read(body, "request", Place(("text",)), settings.max_batch)
    options = SignalOptions.read(body, own.warnings)
    rules = read_rules(body, settings.mandate, own.warnings)
    policy = engine.policy(options, own)
    verdicts = signals.signal(content.listed(opens_json=False), rules, engine, policy, own)
    unit = options.offsets or settings.offsets
    return jsonify(
        rules=[
            _answer(rule.name, verdict, policy.selection, unit)
            for rule, verdict in zip(rules, verdicts, strict=True)
        ]
    )


@routes.post("/egress")
@documented(request=EgressRequest, reply=Decision)
def egress() -> Response:
    """Say whether a URL, or a tool's arguments, may go to a third party."""
    try:
        body = json_body()
        types = service().egress.blocking_types(read_outgoing(body), read_keywords(body), notes())
    except ApiError as error:
        if error.status != 413:
            raise
        types = {UNSCANNED}
    return jsonify(allowed=not types, types=sorted(types), message=message_for(types))


def _answer(name: str, verdict: signals.Verdict, selection: Selection, unit: OffsetUnit) -> Answer:
    offsets_in = cache(lambda text: Offsets(text, unit))
    spans: list[SpanAtPath] = [
        {
            "path": one.place.pointer,
            "entity_type": selection.name_of(finding),
            "start": start,
            "end": end,
            "score": finding.score,
        }
        for one, finding in verdict.findings
        for start, end in [offsets_in(one.text).to_wire(finding.start, finding.end)]
    ]
    coverage = math.floor(verdict.coverage * 1e6) / 1e6  # never rounded up to "all"
    return {
        "name": name,
        "match": verdict.match,
        "reason": verdict.reason,
        "coverage": coverage,
        "spans": spans,
    }
