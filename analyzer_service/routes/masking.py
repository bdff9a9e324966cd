"""The routes of reversible masking."""

import logging
from collections.abc import Sequence

from flask import Blueprint, Response, jsonify

from analyzer_service.bodies.fields import Field, Place, Unread
from analyzer_service.engine.policy import Policy
from analyzer_service.errors import ApiError
from analyzer_service.masking.findings import find_in_fields
from analyzer_service.masking.protect import Masker
from analyzer_service.masking.restore import Restorer
from analyzer_service.masking.tool_policy import ToolPolicy
from analyzer_service.routes.context import correlation_id, json_body, notes, service
from analyzer_service.routes.openapi import documented
from analyzer_service.vault.sealing import invalid_vault
from analyzer_service.vault.vault import Vault
from analyzer_service.wire.protect import (
    MappedValue,
    Protected,
    ProtectOptions,
    ProtectRequest,
    Unscanned,
    within_limits,
)
from analyzer_service.wire.restore import Restored, RestoreOptions, RestoreRequest, read_carry
from analyzer_service.wire.v1 import Content, read_scope, read_source, read_vaults

routes = Blueprint("masking", __name__, url_prefix="/v1")
audit_log = logging.getLogger("audit")


@routes.post("/protect")
@documented(request=ProtectRequest, reply=Protected)
def protect() -> Response:
    """Replace personal data with tokens, in a text or in a whole provider request."""
    body, parts, own = json_body(), service(), notes()
    source, scope = read_source(body, own.warnings), read_scope(body)
    content = Content.read(body, "request", source, parts.settings.max_batch)
    options = ProtectOptions.read(body, own.warnings)
    policy = parts.engine.policy(options, own)
    vault = parts.sealer.open(read_vaults(body), scope)

    items = content.listed()
    fields = [item for item in items if isinstance(item, Field)]
    unread = _unless_forbidden([item for item in items if isinstance(item, Unread)], policy)
    narrowed = options.skip_system_messages and not policy.mandate
    found, gaps = find_in_fields(fields, narrowed, parts.engine, policy, own)
    masker = _masker(vault, options, policy)
    texts = iter(masker.masked(fields, found))

    masked_places: list[Place] = []  # a path may hold a key, and a key may have been masked

    def replace(one: Field) -> str:
        masked_places.append(one.place)
        return next(texts)

    reply = {
        content.key: content.rewritten(replace),
        "vault": parts.sealer.seal(vault, scope),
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
    body, parts, own = json_body(), service(), notes()
    options = RestoreOptions.read(body, own.warnings)
    own.correlation_id = options.correlation_id
    place = Place(("text",), "assistant", options.tool, is_escaped=options.tool is not None)
    if "carry" in body and "response" not in body:  # the last call may bring no text
        body["text"] = body.get("text") or ""
    content = Content.read(body, "response", place, parts.settings.max_batch)
    carry = read_carry(body)
    if not (sealed := read_vaults(body)):
        raise invalid_vault("No vault provided")
    vault = parts.sealer.open(sealed, read_scope(body))

    tool_policy = ToolPolicy(options.restore, options.receives_pii)
    restorer = Restorer(vault, tool_policy, 2 * parts.settings.max_body_bytes)
    if isinstance(content.value, str):
        text = carry + content.value
        text, carry = (text, "") if options.final else restorer.split_off_carry(text)
        content = Content("text", text, place)
    reply = {content.key: content.rewritten(restorer.restored), "carry": carry}
    skipped = [where._asdict() | {"count": count} for where, count in restorer.skipped.items()]
    return jsonify(reply | {"unknown_tokens": restorer.unknown_tokens, "restore_skipped": skipped})


def _unless_forbidden(unread: list[Unread], policy: Policy) -> list[Unread]:
    if policy.mandate and any(cause != "signed_reasoning" for _, cause in unread):
        message = "Media and token ids cannot be scanned, so a mandate does not let them pass"
        raise ApiError(422, "media_under_mandate", message)
    return unread


def _masker(vault: Vault, options: ProtectOptions, policy: Policy) -> Masker:
    settings, warnings = service().settings, notes().warnings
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
