"""Who may call what: the API key, the teams' keys, and the operations port."""

import hmac

from flask import Blueprint, abort, request

from analyzer_service.api.views import current_engine, current_telemetry
from analyzer_service.errors import ApiError
from analyzer_service.settings import key_hash

routes = Blueprint("access", __name__)


@routes.before_app_request
def keep_the_ports_apart() -> None:
    """The operations port is open to the cluster while a sidecar's API is not."""
    port = current_engine().settings.ops_port
    if port and request.endpoint != "operations.health":
        is_on_operations_port = request.environ["SERVER_PORT"] == str(port)  # the socket's own
        if is_on_operations_port != (request.blueprint == "operations"):
            abort(404)


@routes.before_app_request
def require_a_key() -> None:
    """Text only ever comes by POST. On the proxy, `Authorization` is for the provider."""
    engine, is_proxied = current_engine(), request.blueprint == "proxy"
    key, policies = engine.settings.api_key, engine.policies.current
    if not (key or policies.profiles_by_team) or not (request.method == "POST" or is_proxied):
        return
    offered = request.headers.get("X-PII-Key", "")
    if not offered and not is_proxied and (given := request.authorization):
        offered = given.token or given.password or given.username or ""
    if team := offered and policies.teams.get(key_hash(offered)):
        current_telemetry().team = team
    elif not (key and hmac.compare_digest(offered.encode(), key.get_secret_value().encode())):
        where = " in the header X-PII-Key" if is_proxied else ""
        raise ApiError(401, "unauthorized", f"The API key{where} is missing or wrong")
