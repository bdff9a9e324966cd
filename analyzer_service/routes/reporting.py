"""After every request: its notes become headers, metrics and a log line."""

import logging
import time
from functools import partial

from flask import Blueprint, Response, g, request

from analyzer_service.engine.notes import Notes
from analyzer_service.routes.context import correlation_id, notes, service

routes = Blueprint("reporting", __name__)
logger = logging.getLogger(__name__)


@routes.before_app_request
def start_clock() -> None:
    g.began = time.monotonic()


@routes.after_app_request
def report(response: Response) -> Response:
    own = notes()
    response.headers.update(_headers(own))
    if request.blueprint != "operations":
        route = request.url_rule.rule if request.url_rule else "unknown"
        outcome = route, response.status_code, time.monotonic() - g.began, own
        service().metrics.count(*outcome)
        response.call_on_close(partial(_log, *outcome, correlation_id()))  # once it is sent
    return response


def _headers(own: Notes) -> dict[str, str]:
    headers = {}
    if own.warnings:
        headers["X-PII-Warning"] = "; ".join(sorted(own.warnings))
    if own.floor_forced_by_mandate:
        headers["X-PII-Floor-Forced-By-Mandate"] = "true"
    if own.floor_off_by_language is not None:
        headers["X-PII-Floor-Off-By-Language"] = str(own.floor_off_by_language)
    return headers


def _log(route: str, status: int, seconds: float, own: Notes, correlation: str) -> None:
    details = {
        "correlation_id": correlation,
        "error": own.error,
        "characters": own.characters,
        "spans": dict(own.spans),
        "warnings": sorted(own.warnings),
    }
    fields = {"route": route, "status": status, "ms": round(seconds * 1000, 1)}
    fields |= {name: value for name, value in details.items() if value}
    logger.info("Request", extra={"fields": fields})
