"""One exchange with a provider: mask the request, and restore the answer."""

import json
import logging
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from analyzer_service.api.body import dump_json
from analyzer_service.engine.engine import Engine
from analyzer_service.engine.policy import Policy
from analyzer_service.engine.profiles import Profile, ToolPolicy
from analyzer_service.engine.telemetry import Telemetry
from analyzer_service.errors import ApiError
from analyzer_service.masking.content import Content
from analyzer_service.masking.history import History
from analyzer_service.masking.protect import protect_content
from analyzer_service.masking.restore import Restorer
from analyzer_service.masking.schemas import ProtectOptions
from analyzer_service.masking.vault import Vault
from analyzer_service.proxy.apis import error_body, refuse_stored_history
from analyzer_service.proxy.streams import Event, Stream
from analyzer_service.proxy.upstream import Call, Reply, UpstreamError

_DONE = "[DONE]"
# Only a write shows that a client has left. So while the provider is silent, we send a comment.
_SILENCE_SECONDS, _COMMENT = 1, b": waiting\n\n"

logger = logging.getLogger(__name__)


def masked_request(
    body: dict[str, Any], vault: Vault, engine: Engine, policy: Policy, telemetry: Telemetry
) -> bytes:
    """Raises rather than let anything pass that was not read, or that holds a value."""
    refuse_stored_history(body)
    profile = replace(policy.profile, media=policy.profile.media or "refuse")
    policy = replace(policy, profile=profile, on_unscanned="fail")
    content = Content.of_body("request", body)
    # The profile is all that a request can choose, and the secret is the same for one caller.
    history = History(engine.cache, profile.name, vault.secret)
    masked = protect_content(content, vault, ProtectOptions(), engine, policy, telemetry, history)
    if any(cause == "verbatim" for _, cause in masked.unread):
        message = "A grammar or a search filter holds personal data, and a token would break it"
        raise ApiError(422, "verbatim", message)
    return _encoded(masked.value)


def tool_policy(profile: Profile, mandate: bool) -> ToolPolicy:
    """Tools run at the client, which has every value already. So by default they get them."""
    tools = profile.tools
    is_narrowed = mandate or bool(tools.receives_pii)
    return replace(tools, restore=tools.restore or ("allowlisted" if is_narrowed else "all"))


def restored_body(
    reply: Reply, upstream: str, restorer: Restorer | None, telemetry: Telemetry
) -> bytes:
    """The provider's own errors pass as they are."""
    if reply.status == 429 or reply.status >= 500:
        cause = "rate_limited" if reply.status == 429 else "server_error"
        telemetry.upstream_error = upstream, cause
    try:
        answer = json.loads(reply.body or b"")
    except (ValueError, RecursionError):
        answer = None
    if not isinstance(answer, dict | list) or 300 <= reply.status < 400:
        detail = "a redirect" if 300 <= reply.status < 400 else "no JSON"
        error = UpstreamError(upstream, "bad_reply", f": status {reply.status}, with {detail}")
        if reply.status < 400:
            raise error
        telemetry.upstream_error = telemetry.upstream_error or (upstream, error.cause)
        return _encoded(error_body(reply.status, error.code, str(error)))
    if reply.status >= 400 or restorer is None or isinstance(answer, list):
        return reply.body or b""
    return _encoded(Content.of_body("response", answer).rewritten(restorer.restored))


def restored_events(call: Call, stream: Stream, telemetry: Telemetry) -> Iterator[bytes]:
    """A stream that fails ends with an error event, and what was held back is dropped."""
    try:
        yield from _relayed(call, stream, telemetry)
    except Exception as fault:
        if not isinstance(fault, ApiError):
            logger.warning("An upstream's event could not be read", exc_info=fault)
        error = fault if isinstance(fault, ApiError) else UpstreamError(call.upstream, "bad_reply")
        telemetry.error = error.code
        if isinstance(error, UpstreamError):
            telemetry.upstream_error = call.upstream, error.cause
        body = error_body(error.status, error.code, str(error))
        # The Responses API has the details at the top of the event.
        yield _as_sent(body["error"] | body, is_named=True)


def _relayed(call: Call, stream: Stream, telemetry: Telemetry) -> Iterator[bytes]:
    while True:
        try:
            data = call.next_event(_SILENCE_SECONDS)
        except (EOFError, UpstreamError) as end:
            if stream.is_complete:
                return
            raise (
                end if isinstance(end, UpstreamError) else UpstreamError(call.upstream, "broke_off")
            ) from None
        if data is None:
            if telemetry.is_abandoned():
                return
            yield _COMMENT
        elif data.strip() == _DONE:
            stream.is_complete = True
            last = b"".join(_as_sent(event, stream.NAMES_EVENTS) for event in stream.finish())
            yield last + f"data: {_DONE}\n\n".encode()
        elif (event := json.loads(data)).get("error") or event.get("type") == "error":
            telemetry.upstream_error = call.upstream, "server_error"
            yield _as_sent(event, stream.NAMES_EVENTS)
            return
        else:
            yield b"".join(_as_sent(one, stream.NAMES_EVENTS) for one in stream.restored(event))


def _as_sent(event: Event, is_named: bool) -> bytes:
    name = f"event: {event['type']}\n" if is_named and "type" in event else ""
    return b"%sdata: %s\n\n" % (name.encode(), _encoded(event))


def _encoded(value: Any) -> bytes:
    """In ASCII: some clients end a line at U+2028, and half a surrogate pair has no UTF-8."""
    return dump_json(value, separators=(",", ":")).encode()
