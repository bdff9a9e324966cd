"""Put the values back, in one pass from left to right."""

import html
import re
from collections import Counter
from typing import NamedTuple
from urllib.parse import quote

from analyzer_service.engine.profiles import ToolPolicy
from analyzer_service.engine.registry import canonical
from analyzer_service.errors import too_large
from analyzer_service.masking.bodies.fields import UNKNOWN_TOOL, Field, Place, escaped
from analyzer_service.masking.grammar import LOOKS_BEHIND, Found, grammar
from analyzer_service.masking.tokens import is_numbered, type_of
from analyzer_service.masking.vault import Entry, Vault

_TOOL = "tool:"
_VALID_IN_JSON = re.compile(r'(?:[^"\\\x00-\x1f]|\\["\\/nrt]|\\u[0-9a-fA-F]{4})*')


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
        self.grammar = grammar(frozenset(vault.prefixes), vault.numbered_types())
        self.unknown_tokens = self.repaired_tokens = 0
        self.skipped: Counter[Skipped] = Counter()

    def restored(self, one: Field) -> str:
        return self.restored_between(one, 0, len(one.text))[0]

    def restored_between(self, one: Field, start: int, end: int) -> tuple[str, int]:
        """A token that starts before `end` is taken whole, so this also returns the real end."""
        pieces: list[str] = []
        for found in self.grammar.find(one.text, start):
            if found.start >= end:
                break
            pieces += one.text[start : found.start], self._replacement(found, one.place)
            self._characters_left -= len(pieces[-1])
            if self._characters_left < 0:
                raise too_large("The restored text would be too large")
            start = found.end
        return "".join([*pieces, one.text[start:end]]), max(start, end)

    def _replacement(self, found: Found, place: Place) -> str:
        written, tool = found.written, place.recipient
        if found.core is None:
            entry = self._vault.entries.get(written)
            if not entry and written in self._vault.literals:
                return written
        else:
            is_typed = found.core in self._vault.literals and not place.is_name
            entry = None if is_typed else self._vault.entry_like(found.core)
            if not entry:
                return written
        self.unknown_tokens += not entry
        if entry and (tool is None or may_get(tool, entry, self._tool_policy)):
            self.repaired_tokens += found.core is not None
            return _escaped_like(written, entry.value, place)
        if tool is None:
            return written if is_numbered(written) else f"[{type_of(written)}]"
        kind = entry.entity_type if entry else type_of(written)
        self.skipped[Skipped(tool, place.pointer, kind)] += 1
        return written


def _escaped_like(token: str, value: str, place: Place) -> str:
    if "&" in token:
        value = html.escape(value)
    elif "%" in token:
        value = quote(value, safe="", errors="surrogatepass")
    # `\\u003c` is JSON inside JSON.
    levels = len(token) - len(token.lstrip("\\")) if "\\u00" in token else 0
    # A value from a JSON file that was read as plain text has that file's escapes already.
    has_inner_escapes = place.escapes > 1 and bool(_VALID_IN_JSON.fullmatch(value))
    return escaped(value, max(levels, place.escapes - has_inner_escapes))


class Pieces:
    """One text that arrives in pieces, such as an answer or a tool's arguments."""

    def __init__(self, restorer: Restorer, place: Place, carry: str = "") -> None:
        self._restorer = restorer
        self.place = place
        self.carry = carry  # what has been held back
        self._sent = ""  # the end of what went before it, with its tokens

    def push(self, piece: str, keeps_only_carry: bool = False) -> str:
        """A caller that keeps only the carry needs some of what went before in it, too."""
        text, rules = self._sent + self.carry + piece, self._restorer.grammar
        end = rules.half_token_start(text, len(self._sent))
        return self._send(text, rules.identifier_start(text[:end]) if keeps_only_carry else end)

    def finish(self, piece: str = "") -> str:
        text = self._sent + self.carry + piece
        return self._send(text, len(text))

    def _send(self, text: str, end: int) -> str:
        field = Field(text, self.place)
        restored, end = self._restorer.restored_between(field, len(self._sent), end)
        self._sent, self.carry = text[:end][-LOOKS_BEHIND:], text[end:]
        return restored
