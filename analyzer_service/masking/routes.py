"""The routes of reversible masking."""

import logging
from collections.abc import Sequence

from flask import Blueprint, Response, current_app, jsonify

from analyzer_service.api.body import json_body
from analyzer_service.api.views import (
    correlation_id,
    current_engine,
    current_telemetry,
    documented,
)
from analyzer_service.engine.policy import Policy
from analyzer_service.errors import ApiError
from analyzer_service.masking.bodies.fields import Field, Place, Unread
from analyzer_service.masking.content import Content, read_scope, read_source, read_vaults
from analyzer_service.masking.findings import find_in_fields
from analyzer_service.masking.protect import Masker
from analyzer_service.masking.restore import Restorer, ToolPolicy
from analyzer_service.masking.schemas import (
    MappedValue,
    Protected,
    ProtectOptions,
    ProtectRequest,
    Restored,
    RestoreOptions,
    RestoreRequest,
    Unscanned,
    read_carry,
    within_limits,
)
from analyzer_service.masking.sealing import Sealer, invalid_vault
from analyzer_service.masking.vault import Vault

routes = Blueprint("masking", __name__, url_prefix="/v1")
audit_log = logging.getLogger("audit")


@routes.post("/protect")
@documented(request=ProtectRequest, reply=Protected)
def protect() -> Response:
    """Replace personal data with tokens, in a text or in a whole provider request."""
    body, engine, telemetry = json_body(), current_engine(), current_telemetry()
    source, scope = read_source(body, telemetry.warnings), read_scope(body)
    content = Content.read(body, "request", source, engine.settings.max_batch)
    options = ProtectOptions.read(body, telemetry.warnings)
    policy = engine.policy(options, telemetry)
    vault = _sealer().open(read_vaults(body), scope)

    items = content.listed()
    fields = [item for item in items if isinstance(item, Field)]
    unread = _unless_forbidden([item for item in items if isinstance(item, Unread)], policy)
    narrowed = options.skip_system_messages and not policy.mandate
    found, gaps = find_in_fields(fields, narrowed, engine, policy, telemetry)
    masker = _masker(vault, options, policy)
    texts = iter(masker.masked(fields, found))

    masked_places: list[Place] = []  # a path may hold a key, and a key may have been masked

    def replace(one: Field) -> str:
        masked_places.append(one.place)
        return next(texts)

    reply = {
        content.key: content.rewritten(replace),
        "vault": _sealer().seal(vault, scope),
        "detected": masker.detected,
        "foreign_tokens": masker.foreign_tokens,
        "unscanned": _paths([*unread, *(Unread(masked_places[n], cause) for n, cause in gaps)]),
    }
    if options.return_mapping:
        reply["mapping"] = [] if policy.mandate else _mapping(vault)
    if masker.unmasked:
        fields_logged = {"unmasked": masker.unmasked, "correlation_id": correlation_id()}
        audit_log.warning("Values were unmasked on request", extra={"fields": fields_logged})
    return jsonify(reply)


@routes.post("/restore")
@documented(request=RestoreRequest, reply=Restored)
def restore() -> Response:
    """Put the values back, in a text, a piece of a stream or a whole provider response."""
    body, engine, telemetry = json_body(), current_engine(), current_telemetry()
    options = RestoreOptions.read(body, telemetry.warnings)
    telemetry.correlation_id = options.correlation_id
    place = Place(("text",), "assistant", options.tool, is_escaped=options.tool is not None)
    if "carry" in body and "response" not in body:  # the last call may bring no text
        body["text"] = body.get("text") or ""
    content = Content.read(body, "response", place, engine.settings.max_batch)
    carry = read_carry(body)
    if not (sealed := read_vaults(body)):
        raise invalid_vault("No vault provided")
    vault = _sealer().open(sealed, read_scope(body))

    tool_policy = ToolPolicy(options.restore, options.receives_pii)
    restorer = Restorer(vault, tool_policy, 2 * engine.settings.max_body_bytes)
    if isinstance(content.value, str):
        text = carry + content.value
        text, carry = (text, "") if options.final else restorer.split_off_carry(text)
        content = Content("text", text, place)
    reply = {content.key: content.rewritten(restorer.restored), "carry": carry}
    skipped = [where._asdict() | {"count": count} for where, count in restorer.skipped.items()]
    return jsonify(reply | {"unknown_tokens": restorer.unknown_tokens, "restore_skipped": skipped})


def _sealer() -> Sealer:
    sealer: Sealer = current_app.extensions["sealer"]
    return sealer


def _unless_forbidden(unread: list[Unread], policy: Policy) -> list[Unread]:
    if policy.mandate and any(cause != "signed_reasoning" for _, cause in unread):
        message = "Media and token ids cannot be scanned, so a mandate does not let them pass"
        raise ApiError(422, "media_under_mandate", message)
    return unread


def _masker(vault: Vault, options: ProtectOptions, policy: Policy) -> Masker:
    settings, warnings = current_engine().settings, current_telemetry().warnings
    if options.unmask and policy.mandate:
        warnings.add("unmask: denied under the mandate")
    return Masker(
        vault=vault,
        style=options.style or settings.token_style,
        allow_list=policy.allow_list,
        mask=within_limits("mask", options.mask, warnings),
        unmask=[] if policy.mandate else within_limits("unmask", options.unmask, warnings),
        max_redactions=settings.max_redactions,
    )


def _paths(unread: Sequence[Unread]) -> list[Unscanned]:
    distinct = dict.fromkeys((place.pointer, cause) for place, cause in unread)
    return [{"path": path, "cause": cause} for path, cause in distinct]


def _mapping(vault: Vault) -> list[MappedValue]:
    return [
        {"token": token, "type": entry.entity_type, "value": entry.value}
        for token, entry in vault.entries.items()
    ]
