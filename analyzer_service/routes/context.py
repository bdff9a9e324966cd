"""What every view needs: the service's parts, the request's body and its notes."""

from dataclasses import dataclass
from typing import Any

from flask import current_app, g, request
from gunicorn.http.errors import ParseException
from werkzeug.exceptions import ClientDisconnected

from analyzer_service.anonymizer import Anonymizer
from analyzer_service.engine.engine import Engine
from analyzer_service.engine.notes import Notes
from analyzer_service.errors import too_large
from analyzer_service.guards.egress import Egress
from analyzer_service.metrics import Metrics
from analyzer_service.settings import Settings
from analyzer_service.vault.sealing import Sealer
from analyzer_service.wire.body import parse_body

_LONGEST_ID = 128


@dataclass(frozen=True)
class Service:
    settings: Settings
    engine: Engine
    anonymizer: Anonymizer
    sealer: Sealer
    egress: Egress
    metrics: Metrics


def service() -> Service:
    parts: Service = current_app.extensions["service"]
    return parts


def notes() -> Notes:
    own: Notes = g.setdefault("notes", Notes())
    return own


def correlation_id() -> str:
    return (notes().correlation_id or request.headers.get("X-Correlation-ID", ""))[:_LONGEST_ID]


def json_body() -> dict[str, Any]:
    settings = service().settings
    return parse_body(_read(settings.max_body_bytes), settings.max_depth)


def _read(limit: int) -> bytes:
    """Werkzeug's own limit would cut a chunked body short, where this refuses it."""
    announced = request.content_length or 0
    try:
        data = b"" if announced > limit else request.stream.read(limit + 1)
    except (OSError, ParseException):
        raise ClientDisconnected from None
    if max(announced, len(data)) > limit:
        raise too_large(f"The body may be {limit} bytes at most")
    if len(data) < announced:
        raise ClientDisconnected
    return data
