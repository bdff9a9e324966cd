"""The app factory."""

from flask import Flask

from analyzer_service.api import access, refusals
from analyzer_service.api.prefix import with_profile_prefix
from analyzer_service.engine.engine import Engine
from analyzer_service.engine.registry import Registry
from analyzer_service.guards import routes as guards
from analyzer_service.guards.egress import Egress
from analyzer_service.masking import routes as masking
from analyzer_service.masking.keys import load_keys, load_token_key
from analyzer_service.masking.sealing import Sealer
from analyzer_service.operations import openapi, playground
from analyzer_service.operations import routes as operations
from analyzer_service.operations.metrics import Metrics
from analyzer_service.presidio import analyze, anonymize
from analyzer_service.presidio.registry import load_registry
from analyzer_service.proxy import routes as proxy
from analyzer_service.proxy.store import open_store
from analyzer_service.proxy.upstream import Upstreams
from analyzer_service.settings import Settings

# Operations comes first, so that its clock starts before a request can be refused.
_ROUTES = operations, access, refusals, openapi, analyze, anonymize, masking, guards, proxy


def create_app(
    settings: Settings, registry: Registry | None = None, keeps_token_key: bool = False
) -> Flask:
    """Raises ConfigurationError."""
    keys = load_keys(settings)
    sealer = Sealer(keys, load_token_key(settings, keys, keeps_token_key), settings)
    metrics = Metrics(settings.upstreams)
    engine = Engine(settings, registry or load_registry(settings), metrics.queue.set)
    engine.policies.announce()
    app = Flask(__name__, static_folder=None)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.extensions.update(engine=engine, sealer=sealer, egress=Egress(engine), metrics=metrics)
    app.extensions["upstreams"] = Upstreams(settings.upstreams, settings.upstream_timeout_seconds)
    if settings.upstreams:
        app.extensions["store"] = open_store(settings)
    for module in (*_ROUTES, *([playground] if settings.playground else [])):
        app.register_blueprint(module.routes)
    app.wsgi_app = with_profile_prefix(app.wsgi_app)  # type: ignore[method-assign, assignment]
    return app
