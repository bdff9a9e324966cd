"""What every view needs: the engine, the request's telemetry, and a way to state its schemas."""

from collections.abc import Callable
from typing import Any, TypeVar

from flask import current_app, g, request

from analyzer_service.engine.engine import Engine
from analyzer_service.engine.telemetry import Telemetry

View = TypeVar("View", bound=Callable[..., object])
SCHEMAS: dict[Callable[..., object], dict[str, Any]] = {}  # by view, for the OpenAPI document
_LONGEST_ID = 128


def current_engine() -> Engine:
    engine: Engine = current_app.extensions["engine"]
    return engine


def current_telemetry() -> Telemetry:
    if "telemetry" not in g:
        g.telemetry = Telemetry(is_abandoned=request.environ.get("pii.client_is_gone", bool))
    telemetry: Telemetry = g.telemetry
    return telemetry


def correlation_id() -> str:
    given = current_telemetry().correlation_id or request.headers.get("X-Correlation-ID", "")
    return given[:_LONGEST_ID]


def documented(**schemas: Any) -> Callable[[View], View]:
    """Takes the type of a view's `reply` (str for plain text), and of its `request` if any."""

    def register(view: View) -> View:
        SCHEMAS[view] = schemas
        return view

    return register
