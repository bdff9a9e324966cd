"""The page at `/`, and the one route that it needs beyond the API."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, jsonify

from analyzer_service.api.body import json_body
from analyzer_service.api.offsets import Offsets
from analyzer_service.api.options import ScanOptions
from analyzer_service.api.views import (
    current_engine,
    current_policy,
    current_telemetry,
)
from analyzer_service.engine.merge import Ranges
from analyzer_service.engine.registry import canonical
from analyzer_service.engine.telemetry import Telemetry
from analyzer_service.presidio.anonymize import read_text
from recognizers.spans import Span

_FILES = Path(__file__).with_name("static")
_NEAR_MISS = 0.3
routes = Blueprint("playground", __name__, static_folder=_FILES, static_url_path="/playground")


@routes.get("/")
def page() -> Response:
    return routes.send_static_file("index.html")


@routes.post("/playground/inspect")
def inspect() -> Response:
    """What /analyze reports, what it nearly reported, and what it made of each column."""
    body, engine, telemetry = json_body(), current_engine(), current_telemetry()
    text = read_text(body)
    policy = current_policy(ScanOptions.read(body, telemetry.warnings))
    lowered = policy.floors.all_at(_NEAR_MISS)
    [analysis] = engine.analyze([text], policy, telemetry)
    candidates = engine.analyze([text], replace(policy, floors=lowered), Telemetry())[0].spans
    taken, offsets = Ranges.of(analysis.spans), Offsets(text, "utf16")

    def row(span: Span, is_reported: bool) -> dict[str, Any]:
        start, end = offsets.to_unit(span.start, span.end)
        floor = policy.floors.of(canonical(span.entity_type), span.source)
        scores = {"score": span.score, "floor": floor, "reported": is_reported}
        return {"type": span.entity_type, "start": start, "end": end, **scores}

    rows = [row(span, True) for span in analysis.spans]
    rows += [row(span, False) for span in candidates if not taken.overlaps(span.start, span.end)]
    tables = [[verdict._asdict() for verdict in table] for table in analysis.tables]
    return jsonify(spans=sorted(rows, key=lambda row: row["start"]), tables=tables)


@routes.after_request
def allow_only_own_files(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = "default-src 'self'; frame-ancestors 'none'"
    return response
