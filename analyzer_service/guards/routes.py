"""The routes that answer yes or no."""

import math
from dataclasses import replace
from functools import cache

from flask import Blueprint, Response, current_app, jsonify

from analyzer_service.api.body import json_body
from analyzer_service.api.offsets import Offsets
from analyzer_service.api.options import WithProfile
from analyzer_service.api.views import (
    current_engine,
    current_policy,
    current_profile,
    current_telemetry,
    documented,
)
from analyzer_service.engine.detection import UNSCANNED
from analyzer_service.engine.policy import Selection
from analyzer_service.errors import ApiError
from analyzer_service.guards import signal as signals
from analyzer_service.guards.egress import Egress, message_for
from analyzer_service.guards.schemas import (
    Answer,
    Answers,
    Decision,
    EgressRequest,
    SignalOptions,
    SignalRequest,
    SpanAtPath,
    read_keywords,
    read_outgoing,
    read_rules,
)
from analyzer_service.masking.content import Content
from analyzer_service.providers.common.data import Opens
from analyzer_service.providers.common.fields import Place
from analyzer_service.settings import OffsetUnit

routes = Blueprint("guards", __name__, url_prefix="/v1")


@routes.post("/signal")
@documented(request=SignalRequest, reply=Answers)
def signal() -> Response:
    """Tell a router, rule by rule, whether a prompt holds personal data."""
    body, engine, telemetry = json_body(keep_duplicates=True), current_engine(), current_telemetry()
    settings = engine.settings
    content = Content.read(body, "request", Place(("text",)), settings.max_batch)
    options = SignalOptions.read(body, telemetry.warnings)
    rules = read_rules(body, settings.mandate, telemetry.warnings)
    policy = current_policy(options)
    items = replace(content, opens=Opens.NOTHING).listed()
    verdicts = signals.signal(items, rules, engine, policy, telemetry)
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
        body = json_body(keep_duplicates=True)
        gate: Egress = current_app.extensions["egress"]
        telemetry = current_telemetry()
        profile = current_profile(WithProfile.read(body, telemetry.warnings).profile)
        types = gate.blocking_types(read_outgoing(body), read_keywords(body), profile, telemetry)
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
            "entity_type": selection.as_asked(span).entity_type,
            "start": start,
            "end": end,
            "score": span.score,
        }
        for one, span in verdict.spans
        for start, end in [offsets_in(one.text).to_unit(span.start, span.end)]
    ]
    coverage = math.floor(verdict.coverage * 1e6) / 1e6  # never rounded up to "all"
    return {
        "name": name,
        "match": verdict.match,
        "reason": verdict.reason,
        "coverage": coverage,
        "sensitive": list(verdict.sensitive),
        "spans": spans,
    }
