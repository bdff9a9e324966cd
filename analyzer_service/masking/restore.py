"""Put the values back, in one pass from left to right."""

import json
import re
from collections import Counter
from typing import NamedTuple

from analyzer_service.bodies.fields import Field, Place
from analyzer_service.errors import too_large
from analyzer_service.masking.tool_policy import ToolPolicy
from analyzer_service.vault.tokens import grammar, is_numbered, type_of
from analyzer_service.vault.vault import Vault


class Skipped(NamedTuple):
    tool: str
    path: str
    type: str


class Restorer:
    """Serves one request."""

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

        return self._grammar.token.sub(replace, one.text)

    def _value(self, token: str, place: Place) -> str:
        entry = self._vault.entries.get(token)
        if not entry and token in self._vault.literals:
            return token
        self.unknown_tokens += not entry
        tool = None if place.role == "tool" else place.tool
        if tool is None:
            return entry.value if entry else token if is_numbered(token) else f"[{type_of(token)}]"
        if entry and self._tool_policy.allows(tool, entry):
            return entry.value
        kind = entry.entity_type if entry else type_of(token)
        self.skipped[Skipped(tool, place.pointer, kind)] += 1
        return token
