"""The app factory."""

from flask import Flask
from flask.json.provider import DefaultJSONProvider

from analyzer_service.anonymizer import Anonymizer
from analyzer_service.engine.engine import Engine
from analyzer_service.engine.registry import Registry
from analyzer_service.guards.egress import Egress
from analyzer_service.metrics import Metrics
from analyzer_service.routes import (
    access,
    analyzer,
    anonymizer,
    error_handlers,
    guards,
    masking,
    openapi,
    operations,
    playground,
    reporting,
)
from analyzer_service.routes.context import Service
from analyzer_service.settings import Settings
from analyzer_service.stock.registry import load_registry
from analyzer_service.vault.keys import load_keys
from analyzer_service.vault.sealing import Sealer

_AROUND_EVERY_ROUTE = reporting, access, error_handlers
_ROUTES = operations, openapi, analyzer, anonymizer, masking, guards


class _JsonInOrder(DefaultJSONProvider):
    sort_keys = False  # a model reads a schema's properties in the order given


def create_app(settings: Settings, registry: Registry | None = None) -> Flask:
    """Raises ConfigurationError."""
    sealer = Sealer(load_keys(settings), settings)
    metrics = Metrics()
    engine = Engine(settings, registry or load_registry(settings), metrics.queue.set)
    app = Flask(__name__, static_folder=None)
    app.json = _JsonInOrder(app)
    app.extensions["service"] = Service(
        settings, engine, Anonymizer(), sealer, Egress(engine), metrics
    )
    for module in (*_AROUND_EVERY_ROUTE, *_ROUTES, *([playground] if settings.playground else [])):
        app.register_blueprint(module.routes)
    return app
