"""The routes of reversible masking."""

import logging
from collections.abc import Iterator, Sequence
from typing import Any

from flask import Blueprint, Response, current_app

from analyzer_service.api.body import json_body
from analyzer_service.api.numbers import exact_json
from analyzer_service.api.views import (
    correlation_id,
    current_engine,
    current_policy,
    current_profile,
    current_telemetry,
    documented,
)
from analyzer_service.engine.merge import merged
from analyzer_service.engine.policy import Policy
from analyzer_service.engine.profiles import decision
from analyzer_service.masking.content import Content, read_scope, read_source, read_vaults
from analyzer_service.masking.protect import Masked, Protection
from analyzer_service.masking.restore import Pieces, Restorer
from analyzer_service.masking.schemas import (
    MappedValue,
    Protected,
    ProtectOptions,
    ProtectRequest,
    Restored,
    RestoreOptions,
    RestoreRequest,
    Unscanned,
    ValueDecision,
    read_carry,
)
from analyzer_service.masking.sealing import Sealer, invalid_vault
from analyzer_service.masking.vault import Vault
from analyzer_service.providers.common.fields import Place, Unread

routes = Blueprint("masking", __name__, url_prefix="/v1")
audit_log = logging.getLogger("audit")


@routes.post("/protect")
@documented(request=ProtectRequest, reply=Protected)
def protect() -> Response:
    """Replace personal data with tokens, in a text or in a whole provider request."""
    body = json_body(keep_digits=True)
    options = ProtectOptions.read(body, current_telemetry().warnings)
    return protected(body, options, current_policy(options))


def protected(body: dict[str, Any], options: ProtectOptions, policy: Policy) -> Response:
    engine, telemetry = current_engine(), current_telemetry()
    source, scope = read_source(body, telemetry.warnings), read_scope(body)
    content = Content.read(body, "request", source, engine.settings.max_batch)
    vault = current_sealer().open(read_vaults(body), scope, telemetry.team)

    masked = Protection(vault, options, engine, policy, telemetry).masked(content)
    reply = {
        content.key: content.value if policy.profile.observes else masked.value,
        "vault": current_sealer().seal(vault, scope),
        "detected": masked.detected,
        "sensitive": masked.sensitive,
        "foreign_tokens": masked.foreign_tokens,
        "unscanned": _paths(masked.unread),
    }
    if options.return_mapping:
        reply["mapping"] = [] if policy.mandate else _mapping(vault)
    if options.return_decision_process:
        reply["decisions"] = list(_decisions(masked))
    if masked.unmasked:
        fields_logged = {"unmasked": masked.unmasked, "correlation_id": correlation_id()}
        audit_log.warning("Values were unmasked on request", extra={"fields": fields_logged})
    return _exactly(reply)


@routes.post("/restore")
@documented(request=RestoreRequest, reply=Restored)
def restore() -> Response:
    """Put the values back, in a text, a piece of a stream or a whole provider response."""
    body, engine, telemetry = json_body(keep_digits=True), current_engine(), current_telemetry()
    options = RestoreOptions.read(body, telemetry.warnings)
    telemetry.correlation_id = options.correlation_id
    place = Place(("text",), "assistant", options.tool, escapes=int(options.tool is not None))
    if "carry" in body and "response" not in body:  # the last call may bring no text
        body["text"] = body.get("text") or ""
    content = Content.read(body, "response", place, engine.settings.max_batch)
    carry = read_carry(body)
    if not (sealed := read_vaults(body)):
        raise invalid_vault("No vault provided")
    vault = current_sealer().open(sealed, read_scope(body))

    tool_policy = options.tool_policy(
        current_profile(options.profile).tools, engine.settings.mandate
    )
    restorer = Restorer(vault, tool_policy, 2 * engine.settings.max_body_bytes)
    if isinstance(content.value, str) and (carry or not options.final):
        pieces = Pieces(restorer, place, carry)
        text = content.value
        restored = (
            pieces.finish(text) if options.final else pieces.push(text, keeps_only_carry=True)
        )
        carry = pieces.carry
    else:
        restored = content.rewritten(restorer.restored, restorer=restorer)
    skipped = [where._asdict() | {"count": count} for where, count in restorer.skipped.items()]
    reply = {
        content.key: restored,
        "carry": carry,
        "unknown_tokens": restorer.unknown_tokens,
        "repaired_tokens": restorer.repaired_tokens,
        "restore_skipped": skipped,
    }
    return _exactly(reply)


def current_sealer() -> Sealer:
    sealer: Sealer = current_app.extensions["sealer"]
    return sealer


def _exactly(reply: object) -> Response:
    return Response(exact_json(reply) + b"\n", mimetype="application/json")


def _paths(unread: Sequence[Unread]) -> list[Unscanned]:
    distinct = dict.fromkeys((place.pointer, cause) for place, cause in unread)
    return [{"path": path, "cause": cause} for path, cause in distinct]


def _decisions(masked: Masked) -> Iterator[ValueDecision]:
    for place, analysis in masked.analyses:
        outcomes = [(span, True) for span in merged(analysis.spans)]
        outcomes += [(span, False) for span in analysis.left_readable()]
        for span, is_masked in sorted(outcomes, key=lambda outcome: outcome[0].start):
            yield {
                "path": place.pointer,
                "entity_type": span.entity_type,
                "start": span.start,
                "end": span.end,
                "masked": is_masked,
                "reason": decision(span, is_masked),
            }


def _mapping(vault: Vault) -> list[MappedValue]:
    return [
        {"token": token, "type": entry.entity_type, "value": entry.value}
        for token, entry in vault.entries.items()
    ]
