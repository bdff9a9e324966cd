"""The app factory."""

from flask import Flask

from analyzer_service.anonymizer import Anonymizer
from analyzer_service.engine.engine import Engine
from analyzer_service.engine.registry import Registry
from analyzer_service.routes import analyzer, anonymizer, error_handlers, operations, reporting
from analyzer_service.routes.context import Service
from analyzer_service.settings import Settings
from analyzer_service.stock.registry import load_registry


def create_app(settings: Settings, registry: Registry | None = None) -> Flask:
    """Raises ConfigurationError."""
    engine = Engine(settings, registry or load_registry(settings))
    app = Flask(__name__, static_folder=None)
    app.extensions["service"] = Service(settings, engine, Anonymizer())
    for module in (reporting, error_handlers, operations, analyzer, anonymizer):
        app.register_blueprint(module.routes)
    return app
