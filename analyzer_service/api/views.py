"""What every view needs: the engine, the request's telemetry, and a way to state its schemas."""

from collections.abc import Callable
from typing import Any, TypeVar

from flask import current_app, g, request

from analyzer_service.api.options import ScanOptions
from analyzer_service.api.policy import choose_profile, resolve_policy
from analyzer_service.api.prefix import PROFILE_KEY
from analyzer_service.engine.engine import Engine
from analyzer_service.engine.policy import Policy
from analyzer_service.engine.profiles import Profile
from analyzer_service.engine.telemetry import Telemetry

View = TypeVar("View", bound=Callable[..., object])
SCHEMAS: dict[Callable[..., object], dict[str, Any]] = {}  # by view, for the OpenAPI document
_LONGEST_ID = 128


def current_engine() -> Engine:
    engine: Engine = current_app.extensions["engine"]
    return engine


def current_telemetry() -> Telemetry:
    if "telemetry" not in g:
        g.telemetry = Telemetry(
            is_abandoned=request.environ.get("pii.client_is_gone", bool),
            seconds_in_backlog=request.environ.get("pii.seconds_in_backlog", 0),
        )
    telemetry: Telemetry = g.telemetry
    return telemetry


def prefixed_profile() -> str | None:
    """The name that the URL gives."""
    name: str | None = request.environ.get(PROFILE_KEY)
    return name


def current_profile(name: str | None = None) -> Profile:
    """For a route that scans nothing by the request's options."""
    return choose_profile(name or prefixed_profile(), current_engine(), current_telemetry())


def current_policy(options: ScanOptions) -> Policy:
    return resolve_policy(
        options, current_engine(), current_telemetry(), current_profile(options.profile)
    )


def correlation_id() -> str:
    given = current_telemetry().correlation_id or request.headers.get("X-Correlation-ID", "")
    return given[:_LONGEST_ID]


def documented(**schemas: Any) -> Callable[[View], View]:
    """Takes the type of a view's `reply` (str for plain text), and of its `request` if any."""

    def register(view: View) -> View:
        SCHEMAS[view] = schemas
        return view

    return register
