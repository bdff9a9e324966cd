"""Put the values back, in one pass from left to right."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from analyzer_service.engine.profiles import ToolPolicy
from analyzer_service.engine.registry import canonical
from analyzer_service.errors import too_large
from analyzer_service.masking.grammar import LOOKS_BEHIND, Found, grammar
from analyzer_service.masking.tokens import is_numbered, type_of
from analyzer_service.masking.vault import Entry, Vault
from analyzer_service.providers.common.fields import UNKNOWN_TOOL, Field, Place, escaped, snake_case
from analyzer_service.providers.common.restoring import Moves, Replacement
from analyzer_service.providers.common.stream import READER

_TOOL = "tool:"
# The usual names of tools that search the web or fetch a page, in snake case
_SERVICES = "brave|duckduckgo|ddg|tavily|serp(?:api|er)?|searxng|perplexity|firecrawl|exa|browser"
_WEB = "web|internet|online|google|bing"
_VERB = "fetch|browse|scrape|crawl"
_PAGE = "(?:url|web_?(?:page|site))s?"
_WEB_TOOL = re.compile(
    rf"(?:^|[_.-])(?:{_SERVICES}|(?:{_WEB}|url)[_.-]*(?:search|{_VERB}|query|extract|run)"
    rf"|(?:search|{_VERB})_?(?:the_)?(?:{_WEB})|(?:{_VERB}|open|read|visit|load)_?{_PAGE}|get_web_?page"
    r"|(?:http|requests)_(?:get|post|put|request))(?:$|[_.-])"
    rf"|(?:^|__|\.)(?:{_WEB}|fetch|browse|fetch_page)$"
)


def tool_origin(tool: str) -> str:
    return _TOOL + tool


def may_get(tool: str, entry: Entry, policy: ToolPolicy) -> bool:
    # A tool without a name may be any, and a namespace does not hide one.
    if policy.never and (tool == UNKNOWN_TOOL or {tool, tool.rpartition(".")[2]} & policy.never):
        return False
    if policy.spares_web_tools and _WEB_TOOL.search(snake_case(tool)):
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
        self.documents: Sequence[Moves] = ()
        self.unknown_tokens = self.repaired_tokens = 0
        self.skipped: Counter[Skipped] = Counter()

    def restored(self, one: Field) -> str:
        self.note_complete(one)
        return self.restored_between(one, 0, len(one.text))[0]

    def pieces(self, place: Place, are_kept_apart: bool = False) -> "Pieces":
        return Pieces(self, place, are_kept_apart=are_kept_apart)

    def note_complete(self, one: Field) -> None:
        """Is told each text of the answer, with its tokens, once all of it is there."""

    def replacements(self, text: str) -> list[Replacement]:
        """What a reader gets. Nothing is counted."""
        changes = self.changes(Field(text, READER))
        return [Replacement(found.start, found.end, new) for found, new, _ in changes]

    def changes(self, one: Field) -> Iterator[tuple[Found, str, Entry | None]]:
        for found in self.grammar.find(one.text):
            new, entry = self._outcome(found, one.place)
            if new != found.written:
                yield found, new, entry

    def restored_between(self, one: Field, start: int, end: int) -> tuple[str, int]:
        """A token that starts before `end` is taken whole, so this also returns the real end."""
        pieces: list[str] = []
        for found in self.grammar.find(one.text, start):
            if found.start >= end:
                break
            new, entry = self._outcome(found, one.place)
            self._count(found, new, entry, one.place)
            pieces += one.text[start : found.start], new
            self._characters_left -= len(new)
            if self._characters_left < 0:
                raise too_large("The restored text would be too large")
            start = found.end
        return "".join([*pieces, one.text[start:end]]), max(start, end)

    def _outcome(self, found: Found, place: Place) -> tuple[str, Entry | None]:
        written, tool = found.written, place.recipient
        if place.is_hosted:  # it ran with the tokens
            return written, None
        entry = self._vault.entries.get(written)
        is_typed = (found.core or written) in self._vault.literals and not place.is_name
        if not entry and not is_typed:
            entry = self._vault.entry_like(found.core or written)
        if entry and (tool is None or may_get(tool, entry, self._tool_policy)):
            return _escaped_like(written, entry.value, place), entry
        is_made_up = not (entry or is_typed or found.core or is_numbered(written))
        return f"[{type_of(written)}]" if is_made_up and tool is None else written, entry

    def _count(self, found: Found, new: str, entry: Entry | None, place: Place) -> None:
        if not entry and (place.is_hosted or found.core or found.written in self._vault.literals):
            return
        self.unknown_tokens += not entry
        if entry and (place.recipient is None or new != found.written):
            self.repaired_tokens += found.core is not None
        elif place.recipient is not None:
            kind = entry.entity_type if entry else type_of(found.written)
            self.skipped[Skipped(place.recipient, place.pointer, kind)] += 1


def _escaped_like(token: str, value: str, place: Place) -> str:
    if "&" in token:
        value = html.escape(value)
    elif "%" in token:
        value = quote(value, safe="", errors="surrogatepass")
    # `\\u003c` is JSON inside JSON.
    levels = len(token) - len(token.lstrip("\\")) if "\\u00" in token else 0
    return escaped(value, max(levels, place.escapes))


class Pieces:
    """One text that arrives in pieces, such as an answer or a tool's arguments."""

    def __init__(
        self, restorer: Restorer, place: Place, carry: str = "", are_kept_apart: bool = False
    ) -> None:
        self._restorer = restorer
        self._are_kept_apart = are_kept_apart  # by a client, which sends each back as a text
        self.place = place
        self.carry = carry  # what has been held back
        self._arrived: list[str] = []
        self._sent = ""  # the end of what went before it, with its tokens

    @property
    def written(self) -> str:
        return "".join(self._arrived)

    def push(self, piece: str, keeps_only_carry: bool = False) -> str:
        """A caller that keeps only the carry needs some of what went before in it, too."""
        self._arrived.append(piece)
        text, rules = self._sent + self.carry + piece, self._restorer.grammar
        end = rules.half_token_start(text, len(self._sent))
        return self._send(text, rules.identifier_start(text[:end]) if keeps_only_carry else end)

    def finish(self, piece: str = "") -> str:
        self._arrived.append(piece)
        self._restorer.note_complete(Field(self.written, self.place))
        text = self._sent + self.carry + piece
        return self._send(text, len(text))

    def _send(self, text: str, end: int) -> str:
        field = Field(text, self.place)
        restored, end = self._restorer.restored_between(field, len(self._sent), end)
        if self._are_kept_apart:
            self._restorer.note_complete(Field(text[len(self._sent) : end], self.place))
        self._sent, self.carry = text[:end][-LOOKS_BEHIND:], text[end:]
        return restored
