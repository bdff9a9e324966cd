"""The route that stands in for a provider: `/proxy/UPSTREAM/v1/…`."""

from flask import Blueprint, Response, current_app, jsonify, request

from analyzer_service.api.body import json_body
from analyzer_service.api.options import ScanOptions
from analyzer_service.api.policy import find_profile
from analyzer_service.api.views import (
    current_engine,
    current_policy,
    current_telemetry,
    prefixed_profile,
)
from analyzer_service.engine.profiles import PERSONAL
from analyzer_service.errors import ApiError
from analyzer_service.masking.restore import Restorer
from analyzer_service.masking.routes import current_sealer
from analyzer_service.proxy import exchange
from analyzer_service.proxy.apis import api_at, error_body
from analyzer_service.proxy.upstream import Call, Request, UpstreamError, Upstreams

routes = Blueprint("proxy", __name__, url_prefix="/proxy")
_METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]  # most only to be refused in the right shape
_CREDENTIALS = ("Authorization", "X-Api-Key", "Api-Key")


@routes.route("/<upstream>/", defaults={"path": ""}, methods=_METHODS, strict_slashes=False)
@routes.route("/<upstream>/<path:path>", methods=_METHODS)
def proxy(upstream: str, path: str) -> Response:
    upstreams: Upstreams = current_app.extensions["upstreams"]
    if upstream not in upstreams.urls:
        raise ApiError(404, "unknown_upstream", "PII_UPSTREAMS names no such upstream")
    api, telemetry = api_at(request.method, path), current_telemetry()
    outgoing = Request(upstream, path, list(request.args.items(multi=True)), list(request.headers))
    outgoing.on_sent = request.environ.get("pii.release_bytes", bool)  # see server/allowance.py
    restorer = _add_masked_body(outgoing) if api.method == "POST" else None

    call = Call(upstreams, outgoing)
    try:
        reply = call.reply(telemetry.is_abandoned)
        if reply.body is None and api.stream and restorer:
            events = exchange.restored_events(call, api.stream(restorer), telemetry)
            response = Response(events, reply.status, reply.headers, "text/event-stream")
            response.headers["X-Accel-Buffering"] = "no"  # for nginx
            response.call_on_close(call.close)
            return response
        body = exchange.restored_body(reply, upstream, restorer if api.stream else None, telemetry)
    except UpstreamError as error:
        call.close()
        telemetry.upstream_error = upstream, error.cause
        raise
    return Response(body, reply.status, reply.headers, "application/json")


@routes.after_request
def in_the_providers_shape(response: Response) -> Response:
    """Our own errors, so that the providers' clients show them."""
    if current_telemetry().error and (own := response.json):
        body = error_body(response.status_code, own["code"], own["error"])
        response.data = jsonify(body).data
    return response


def _add_masked_body(outgoing: Request) -> Restorer:
    engine, body = current_engine(), json_body()
    policy = current_policy(ScanOptions(profile=_profile_name(body.pop("profile", None))))
    # The same caller gets the same digest tokens, so that the provider's prompt cache works.
    scope = "\n".join(["proxy", *(request.headers.get(name, "") for name in _CREDENTIALS)])
    vault = current_sealer().open([], scope)
    outgoing.body = exchange.masked_request(body, vault, engine, policy, current_telemetry())
    tools = exchange.tool_policy(policy.profile, policy.mandate)
    return Restorer(vault, tools, 2 * engine.settings.max_body_bytes)


def _profile_name(in_the_body: object) -> str:
    engine, chosen = current_engine(), in_the_body or prefixed_profile()
    if not chosen:
        is_operators = "profile" in engine.settings.model_fields_set or engine.settings.mandate
        return engine.settings.profile if is_operators else PERSONAL.name
    if not isinstance(chosen, str) or not find_profile(chosen, engine):
        message = "The profile is unknown, or not allowed under the mandate"
        raise ApiError(404, "unknown_profile", message)
    return chosen
