"""The route that stands in for a provider: `/proxy/UPSTREAM/…`."""

import json

from flask import Blueprint, Response, current_app, request

from analyzer_service.api.body import json_body
from analyzer_service.api.numbers import exact_json
from analyzer_service.api.options import ScanOptions
from analyzer_service.api.policy import find_profile, profile_for_people
from analyzer_service.api.views import (
    current_engine,
    current_policy,
    current_telemetry,
    prefixed_profile,
)
from analyzer_service.errors import ApiError
from analyzer_service.masking.routes import current_sealer
from analyzer_service.providers.common.api import error_body
from analyzer_service.providers.common.catalog import Route, route_of
from analyzer_service.providers.common.fields import Place
from analyzer_service.providers.common.restoring import moves_in
from analyzer_service.providers.common.shapes import TEXT
from analyzer_service.providers.common.stream import Stream
from analyzer_service.proxy import headers
from analyzer_service.proxy.answer import Answer, RememberingRestorer
from analyzer_service.proxy.memory import Memory
from analyzer_service.proxy.question import Question, masked_question
from analyzer_service.proxy.records import Records
from analyzer_service.proxy.upstream import Call, Request, UpstreamError, Upstreams

routes = Blueprint("proxy", __name__, url_prefix="/proxy")
_METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]  # most only to be refused in the right shape
_UNSUPPORTED = (
    "The proxy does not serve this path, since it could not mask it. It serves chat, completions, "
    "responses, messages, generateContent, embeddings, token counts and models. Check the base URL"
)


@routes.route("/<upstream>/", defaults={"path": ""}, methods=_METHODS, strict_slashes=False)
@routes.route("/<upstream>/<path:path>", methods=_METHODS)
def proxy(upstream: str, path: str) -> Response:
    upstreams: Upstreams = current_app.extensions["upstreams"]
    if upstream not in upstreams.urls:
        raise ApiError(404, "unknown_upstream", "PII_UPSTREAMS names no such upstream")
    if not (route := route_of(request.method, path)):
        raise ApiError(404, "unsupported_path", _UNSUPPORTED)
    parameters = headers.sent_parameters(request.args.items(multi=True))
    outgoing = Request(upstream, path, [*parameters, *route.endpoint.stream_parameters])
    outgoing.on_sent = request.environ.get("pii.release_bytes", bool)  # see server/allowance.py
    restorer, telemetry = _fill(outgoing, route), current_telemetry()
    stream = _stream(route, restorer)

    call = Call(upstreams, outgoing)
    answer = Answer(route, call, restorer, telemetry)
    try:
        reply = call.reply(telemetry.is_abandoned)
        if reply.body is None and stream:
            response = Response(
                answer.events(stream), reply.status, reply.headers, stream.MEDIA_TYPE
            )
            response.headers["X-Accel-Buffering"] = "no"  # for nginx
            response.call_on_close(call.close)
            return response
        body = answer.whole(reply, stream)
    except UpstreamError as error:
        call.close()
        telemetry.upstream_error = upstream, error.cause
        raise
    return Response(body, reply.status, reply.headers, "application/json")


@routes.route("/<upstream>/<path:path>", websocket=True)
def refuse_a_websocket(upstream: str, path: str) -> Response:
    """On this status Codex changes to HTTP at once."""
    raise ApiError(426, "websocket", "The proxy serves no WebSocket. Use HTTP")


@routes.after_request
def in_the_providers_shape(response: Response) -> Response:
    """Our own errors, so that the providers' clients show them."""
    if current_telemetry().error and (own := response.json):
        route = route_of(request.method, (request.view_args or {}).get("path", ""))
        error = ApiError(response.status_code, own["code"], own["error"])
        response.data = exact_json((route.api.error_body if route else error_body)(error))
    return response


def _fill(outgoing: Request, route: Route) -> RememberingRestorer:
    """Adds the masked body and the headers. Returns what restores the answer."""
    engine, telemetry, endpoint = current_engine(), current_telemetry(), route.endpoint
    body = json_body(keep_digits=True) if endpoint.request else {}
    policy = current_policy(ScanOptions(profile=_profile_name(body.pop("profile", None))))
    # Not the provider's credential, which expires.
    scope = json.dumps(["proxy", telemetry.team, request.headers.get("X-PII-Scope", "")])
    vault = current_sealer().open([], scope)
    secret = current_sealer().token_key.derive(b"records", scope.encode())
    records = Records(current_app.extensions["store"], secret, telemetry)
    memory = Memory(records, outgoing.upstream, policy.profile.name)

    own = headers.to_be_masked(request.headers.items())
    question = Question(
        "request",
        body,
        Place(()),
        endpoint.request or TEXT,
        route.model,
        endpoint.is_for_search,
        headers=own,
    )
    masked, own = masked_question(question, endpoint, vault, memory, engine, policy, telemetry)
    outgoing.headers = headers.credentials_in(request.headers.items()) | headers.encoded(own)
    outgoing.wants_a_stream = bool(body.get("stream") or endpoint.stream_parameters)
    restorer = RememberingRestorer(vault, policy, memory, 2 * engine.settings.max_body_bytes)
    restorer.documents = [moves_in(text, restorer) for text in endpoint.documents(masked)]
    if endpoint.moved_back and not policy.profile.observes:
        endpoint.moved_back(masked, restorer)
    outgoing.body = exact_json(masked) if endpoint.request else None
    return restorer


def _stream(route: Route, restorer: RememberingRestorer) -> Stream | None:
    is_plain = any(
        request.args.get(key) != value for key, value in route.endpoint.stream_parameters
    )
    kind = route.endpoint.plain_stream if is_plain else route.endpoint.stream
    return kind(restorer) if kind else None


def _profile_name(in_the_body: object) -> str | None:
    engine, chosen = current_engine(), prefixed_profile() or in_the_body
    if current_telemetry().team:
        return chosen if isinstance(chosen, str) else None
    if not chosen:
        return profile_for_people(engine.settings)
    if not isinstance(chosen, str) or not find_profile(chosen, engine):
        message = "The profile is unknown, or not allowed under the mandate"
        raise ApiError(404, "unknown_profile", message)
    return chosen
