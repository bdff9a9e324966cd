"""The routes for probes and monitoring, and what every request leaves behind for them."""

import logging
import secrets
import time
from typing import Any

from flask import Blueprint, Response, current_app, g, request
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from analyzer_service.api.views import (
    correlation_id,
    current_engine,
    current_telemetry,
    documented,
)
from analyzer_service.engine.telemetry import Receipt, Telemetry
from analyzer_service.operations.metrics import Metrics

routes = Blueprint("operations", __name__)
logger = logging.getLogger(__name__)


@routes.get("/health")
@documented(reply=str)
def health() -> Response:
    """Answers once the model is loaded, and also while scans take every core."""
    return Response("Presidio Analyzer service is up", mimetype="text/plain")


@routes.get("/metrics")
def metrics() -> Response:
    return Response(_metrics().exposition(), content_type=CONTENT_TYPE_PLAIN_0_0_4)


@routes.before_app_request
def begin() -> None:
    g.began = time.monotonic()
    current_engine().policies.pin(_metrics().broken_policy.set)


@routes.after_app_request
def report(response: Response) -> Response:
    telemetry = current_telemetry()
    has_receipt = request.blueprint == "proxy" or telemetry.receipt is not None
    request_id = secrets.token_hex(12) if has_receipt else ""
    response.headers.update(_headers(telemetry, request_id))
    if request.blueprint != "operations":
        route = request.url_rule.rule if request.url_rule else "unknown"
        metrics, began, correlation = _metrics(), g.began, correlation_id()
        status = response.status_code  # a hook that held the response would keep its body alive

        def outcome() -> tuple[str, int, float, Telemetry]:
            return route, status, time.monotonic() - began, telemetry

        if request.blueprint == "proxy" and response.is_streamed:  # it may yet fail
            response.call_on_close(lambda: metrics.count(*outcome()))
        else:
            metrics.count(*outcome())
        response.call_on_close(lambda: _log(*outcome(), correlation, request_id))  # once it is sent
    return response


def _metrics() -> Metrics:
    metrics: Metrics = current_app.extensions["metrics"]
    return metrics


def _receipt_fields(receipt: Receipt | None) -> dict[str, Any]:
    """What was masked is there even if it is nothing."""
    if receipt is None:
        return {}
    more = {
        "sensitive": receipt.sensitive,
        "unread": receipt.unread,
        "would_block": receipt.would_block,
    }
    types = {"found" if receipt.is_observed else "masked": receipt.types}
    return types | {name: value for name, value in more.items() if value}


def _headers(telemetry: Telemetry, request_id: str) -> dict[str, str]:
    headers = {"X-PII-Request-Id": request_id} if request_id else {}
    for name, own in _receipt_fields(telemetry.receipt).items():
        items = (f"{key}={own[key]}" if isinstance(own, dict) else key for key in sorted(own))
        headers[f"X-PII-{name.title().replace('_', '-')}"] = ", ".join(items)
    if telemetry.warnings:
        headers["X-PII-Warning"] = "; ".join(sorted(telemetry.warnings))
    if telemetry.floor_forced_by_mandate:
        headers["X-PII-Floor-Forced-By-Mandate"] = "true"
    if telemetry.floor_off_by_language is not None:
        headers["X-PII-Floor-Off-By-Language"] = str(telemetry.floor_off_by_language)
    return headers


def _log(
    route: str, status: int, seconds: float, telemetry: Telemetry, correlation: str, request_id: str
) -> None:
    details = {
        "request_id": request_id,
        "team": telemetry.team,
        "correlation_id": correlation,
        "profile": telemetry.profile,
        "blocked": telemetry.blocked,
        "error": telemetry.error,
        "upstream_error": telemetry.upstream_error,
        "store_failed": telemetry.store_failed,
        "unknown_tokens": telemetry.unknown_tokens,
        "characters": telemetry.characters,
        "spans": dict(telemetry.spans),
        "warnings": sorted(telemetry.warnings),
    }
    fields: dict[str, Any] = {"route": route, "status": status, "ms": round(seconds * 1000, 1)}
    fields |= {name: value for name, value in details.items() if value}
    fields |= _receipt_fields(telemetry.receipt)
    logger.info("Request", extra={"fields": fields})
