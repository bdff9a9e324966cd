"""Restore what comes back from a provider, and remember it."""

import json
import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from analyzer_service.api.numbers import Digits, exact_json
from analyzer_service.engine.policy import Policy
from analyzer_service.engine.profiles import ToolPolicy
from analyzer_service.engine.telemetry import Telemetry
from analyzer_service.errors import ApiError
from analyzer_service.masking.history import Restoration
from analyzer_service.masking.restore import Restorer
from analyzer_service.masking.vault import Vault
from analyzer_service.providers.common.catalog import Route
from analyzer_service.providers.common.data import DataWalk, Opens, is_json
from analyzer_service.providers.common.fields import Field, Node, type_of
from analyzer_service.providers.common.restoring import Moves, Replacement, replaced
from analyzer_service.providers.common.stream import Stream, restored_answer
from analyzer_service.proxy.memory import Memory
from analyzer_service.proxy.note import note_of
from analyzer_service.proxy.upstream import Call, Reply, UpstreamError

# Only a write shows that a client has left. So while the provider is silent, we send something.
_SILENCE_SECONDS = 1

logger = logging.getLogger(__name__)


def tool_policy(policy: Policy) -> ToolPolicy:
    """Tools run at the client, which has every value already. Web tools pass them on, though."""
    tools = policy.profile.tools
    if tools.restore or tools.receives_pii or policy.mandate:
        return replace(tools, restore=tools.restore or "allowlisted")
    return replace(tools, restore="all", spares_web_tools=True)


class RememberingRestorer(Restorer):
    def __init__(self, vault: Vault, policy: Policy, memory: Memory, max_characters: int) -> None:
        super().__init__(vault, tool_policy(policy), max_characters)
        self.observes = policy.profile.observes  # then the answer passes as it is
        self._memory, self._note = memory, note_of(policy.profile)

    def restored(self, one: Field) -> str:
        """An answer may repeat the system prompt, and the client wrote no note."""
        if one.place.role == "system" and self._note and one.text.endswith(self._note):
            one = one._replace(text=one.text.removesuffix(self._note).removesuffix("\n\n"))
        return super().restored(one)

    def note_complete(self, one: Field) -> None:
        """Arguments come back taken apart."""
        if one.place.escapes and is_json(one.text):
            walk = DataWalk(self._noted, lambda _: None, Opens.ARGUMENTS)
            walk.arguments(one.text, one.place._replace(escapes=0))
        elif one.place.role != "system":
            self._noted(one)

    def note_handles(self, handles: Iterable[str]) -> None:
        self._memory.note_handles(handles, self._vault)

    def save(self) -> None:
        self._memory.save()

    def _noted(self, one: Field) -> str:
        changes = list(self.changes(one))
        replacements = [Replacement(found.start, found.end, new) for found, new, _ in changes]
        move, restorations = Moves(one.text, replacements), []
        for found, _, entry in changes:
            kind, value = entry[:2] if entry else ("", "")
            place, token = (move(found.start), move(found.end)), self._vault.tokens.get(value, "")
            restorations.append(Restoration(*place, kind, value, token, found.written))
        self._memory.note_text(replaced(one.text, replacements), restorations)
        return one.text


@dataclass
class Answer:
    """The provider's own errors pass as they are."""

    route: Route
    call: Call
    restorer: RememberingRestorer
    telemetry: Telemetry

    def whole(self, reply: Reply, stream: Stream | None) -> bytes:
        """Of a stream that was asked for, all events may have come at once in a list."""
        upstream, shape = self.call.upstream, self.route.endpoint.response
        if reply.status == 429 or reply.status >= 500:
            cause = "rate_limited" if reply.status == 429 else "server_error"
            self.telemetry.upstream_error = upstream, cause
        try:
            answer = _parsed(reply.body or b"") if shape else json.loads(reply.body or b"")
        except (ValueError, RecursionError):
            answer = None
        if not isinstance(answer, dict | list) or 300 <= reply.status < 400:
            detail = "a redirect" if 300 <= reply.status < 400 else "no JSON"
            error = UpstreamError(upstream, "bad_reply", f": status {reply.status}, with {detail}")
            if reply.status < 400:
                raise error
            self.telemetry.upstream_error = self.telemetry.upstream_error or (upstream, error.cause)
            error.status = reply.status
            return exact_json(self.route.api.error_body(error))
        if reply.status >= 400 or not shape or self.restorer.observes:
            return reply.body or b""
        try:
            if isinstance(answer, list):
                return exact_json([one for event in answer for one in self._event(event, stream)])
            self.restorer.note_handles(self.route.endpoint.handles_given(answer))
            return exact_json(restored_answer(answer, shape, self.restorer))
        except (RecursionError, AttributeError, TypeError, KeyError):
            raise UpstreamError(upstream, "bad_reply") from None
        finally:
            self._save()

    def events(self, stream: Stream) -> Iterator[bytes]:
        """A stream that fails ends with an error event, and what was held back is dropped."""
        try:
            yield from self._relayed(stream)
        except Exception as fault:
            if not isinstance(fault, ApiError):
                logger.warning("An upstream's event could not be read", exc_info=fault)
            upstream = self.call.upstream
            error = fault if isinstance(fault, ApiError) else UpstreamError(upstream, "bad_reply")
            self.telemetry.error = error.code
            if isinstance(error, UpstreamError):
                self.telemetry.upstream_error = upstream, error.cause
            yield _framed(stream.failure(self.route.api.error_body(error)), stream)
        finally:
            stream.drop()  # the client has a part of these texts, and may send that back
            self._save()
        yield stream.ending()

    def _relayed(self, stream: Stream) -> Iterator[bytes]:
        while True:
            try:
                data = self.call.next_event(_SILENCE_SECONDS)
            except (EOFError, UpstreamError) as end:
                if stream.is_complete:
                    return
                broke_off = UpstreamError(self.call.upstream, "broke_off")
                raise (end if isinstance(end, UpstreamError) else broke_off) from None
            if data is None:
                if self.telemetry.is_abandoned():
                    return
                yield stream.KEEP_ALIVE
                continue
            if self.restorer.observes:
                stream.is_complete = True
                name = "" if data.strip() == stream.LAST_DATA else type_of(json.loads(data))
                sent = stream.framed(data.replace("\n", " ").encode(), name)
            elif data.strip() == stream.LAST_DATA:
                stream.is_complete = True
                sent = _framed(stream.finish(), stream) + stream.framed(data.strip().encode())
            else:
                sent = _framed(self._event(_parsed(data), stream), stream)
            self._save()
            yield sent

    def _event(self, event: Node, stream: Stream | None) -> list[Node]:
        if not stream:
            return [event]
        if event.get("error") or event.get("type") == "error":  # more about it may follow
            self.telemetry.upstream_error = self.call.upstream, "server_error"
            stream.drop()
            stream.is_complete = True
            return [event]
        self.restorer.note_handles(self.route.endpoint.handles_given(event))
        return list(stream.restored(event))

    def _save(self) -> None:
        self.restorer.save()
        self.telemetry.unknown_tokens = self.restorer.unknown_tokens


def _parsed(data: str | bytes) -> Any:
    return json.loads(data, parse_float=Digits)


def _framed(events: Iterable[Node], stream: Stream) -> bytes:
    return b"".join(stream.framed(exact_json(event), type_of(event)) for event in events)
