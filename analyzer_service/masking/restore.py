"""Put the values back, in one pass from left to right."""

import json
import re
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from analyzer_service.engine.profiles import ToolPolicy
from analyzer_service.engine.registry import canonical
from analyzer_service.errors import too_large
from analyzer_service.masking.bodies.fields import UNKNOWN_TOOL, Field, Place
from analyzer_service.masking.tokens import as_name, grammar, is_numbered, type_of
from analyzer_service.masking.vault import Entry, Vault

_TOOL = "tool:"


def tool_origin(tool: str) -> str:
    return _TOOL + tool


def may_get(tool: str, entry: Entry, policy: ToolPolicy) -> bool:
    # A tool without a name may be any, and a namespace does not hide one.
    if policy.never and (tool == UNKNOWN_TOOL or {tool, tool.rpartition(".")[2]} & policy.never):
        return False
    if policy.restore in ("all", "none"):
        return policy.restore == "all"
    types = policy.receives_pii.get(tool, False)
    is_listed = canonical(entry.entity_type) in map(
        canonical, types if isinstance(types, list) else ()
    )
    return (types is True or is_listed) and not _is_other_tools(entry, tool)


def _is_other_tools(entry: Entry, tool: str) -> bool:
    """Text that one tool fetched must not be able to send that tool's data on to another."""
    only_tools = bool(entry.origins) and all(origin.startswith(_TOOL) for origin in entry.origins)
    return only_tools and tool_origin(tool) not in entry.origins


class Skipped(NamedTuple):
    tool: str
    path: str
    type: str


class Restorer:
    """Replaces the tokens of one request with their values, and counts those that it leaves."""

    def __init__(self, vault: Vault, tool_policy: ToolPolicy, max_characters: int) -> None:
        self._vault = vault
        self._tool_policy = tool_policy
        self._characters_left = max_characters
        # A conversation without numbered tokens need not wait at every "<".
        self._grammar = grammar(frozenset(vault.prefixes), any(map(is_numbered, vault.entries)))
        self.unknown_tokens = 0
        self.skipped: Counter[Skipped] = Counter()

    def split_off_carry(self, text: str) -> tuple[str, str]:
        cut = self._grammar.half_token_start(text)
        return text[:cut], text[cut:]

    def restored(self, one: Field) -> str:
        def replace(match: re.Match[str]) -> str:
            value = self._value(match[0], one.place)
            self._characters_left -= len(value)
            if self._characters_left < 0:
                raise too_large("The restored text would be too large")
            return json.dumps(value, ensure_ascii=False)[1:-1] if one.place.is_escaped else value

        text = self._tokens_by_name.get(one.text, one.text) if one.place.is_name else one.text
        return self._grammar.token.sub(replace, text)

    @cached_property
    def _tokens_by_name(self) -> dict[str, str]:
        return {as_name(token): token for token in self._vault.entries}

    def _value(self, token: str, place: Place) -> str:
        entry = self._vault.entries.get(token)
        if not entry and token in self._vault.literals:
            return token
        self.unknown_tokens += not entry
        tool = place.recipient
        if tool is None:
            return entry.value if entry else token if is_numbered(token) else f"[{type_of(token)}]"
        if entry and may_get(tool, entry, self._tool_policy):
            return entry.value
        kind = entry.entity_type if entry else type_of(token)
        self.skipped[Skipped(tool, place.pointer, kind)] += 1
        return token
