"""One conversation's values and their tokens."""

import hmac
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count
from typing import Any, NamedTuple, Self

from analyzer_service.errors import ApiError
from analyzer_service.masking.grammar import plain_form
from analyzer_service.masking.linked import NamePart
from analyzer_service.masking.tokens import (
    KEYED_DIGITS,
    digest_token,
    is_numbered,
    numbered_token,
    type_of,
)
from analyzer_service.settings import TokenStyle


class Entry(NamedTuple):
    entity_type: str
    value: str
    origins: list[str]  # where the value was seen: "user", "system" or "tool:NAME"


@dataclass(repr=False)
class Vault:
    salt: str
    secret: str
    prefixes: list[str]  # of all its tokens; new ones get the first
    entries: dict[str, Entry] = field(default_factory=dict)  # by token
    literals: set[str] = field(default_factory=set)  # seen in the input, and only like a token
    token_key: bytes = b""  # for keyed tokens. It is not sealed with the rest.
    is_history: bool = True  # its values count as found before the first turn
    shown: set[str] = field(default_factory=set)  # the tokens that a tool got in place of values
    _last_numbers: Counter[str] = field(default_factory=Counter)

    @classmethod
    def with_table(cls, table: Mapping[str, Any], salt: str = "", secret: str = "") -> Self:
        entries = {token: Entry._make(entry) for token, entry in table["entries"].items()}
        return cls(salt, secret, table["prefixes"], entries, {*table["literals"]})

    def table(self) -> dict[str, Any]:
        """What a sealed vault and the proxy's records both keep, as JSON can hold it."""
        return {
            "prefixes": self.prefixes,
            "entries": self.entries,
            "literals": sorted(self.literals),
        }

    @cached_property
    def tokens(self) -> dict[str, str]:
        """By value. Where branches gave a value two tokens, the first."""
        return {entry.value: token for token, entry in reversed(self.entries.items())}

    @cached_property
    def _by_plain_form(self) -> dict[str, Entry]:
        return {plain_form(token): entry for token, entry in self.entries.items()}

    @cached_property
    def _plain_literals(self) -> set[str]:
        return set(map(plain_form, self.literals))

    def token_for(self, value: str, entity_type: str, style: TokenStyle, name: str = "") -> str:
        """A new numbered token says `name`, or else the type."""
        if value not in self.tokens:
            if style == "digest":
                token = self._mint(value, entity_type)
            elif style == "keyed":
                token = self._keyed(value, name or entity_type)
            else:
                token = self._next(name or entity_type)
            self.entries[token] = entry = Entry(entity_type, value, [])
            self._by_plain_form[plain_form(token)] = entry
            self.tokens[value] = token
        return self.tokens[value]

    def entry_like(self, altered_token: str) -> Entry | None:
        return self._by_plain_form.get(plain_form(altered_token))

    def add_literal(self, text: str) -> None:
        """From now on, no token is made that could be mistaken for it."""
        if text not in self.literals:
            self.literals.add(text)
            self._plain_literals.add(plain_form(text))

    def numbered_types(self) -> frozenset[str]:
        types = frozenset(map(type_of, filter(is_numbered, self.entries)))
        return types if types.isdisjoint(NamePart) else types.union(NamePart)

    def origins_of(self, value: str) -> list[str]:
        return self.entries[self.tokens[value]].origins if value in self.tokens else []

    def add_origins(self, value: str, origins: list[str]) -> None:
        known = self.origins_of(value)
        for origin in origins:
            if origin not in known:
                known.append(origin)

    def merge(self, branch: "Vault") -> None:
        """Before any value is looked up."""
        for token, entry in branch.entries.items():
            own = self.entries.setdefault(token, entry)
            if own.value != entry.value:
                raise ApiError(409, "vault_conflict", "Two vaults give one token different values")
            own.origins.extend([origin for origin in entry.origins if origin not in own.origins])
        self.literals |= branch.literals
        self.prefixes = list(dict.fromkeys([*self.prefixes, *branch.prefixes]))

    def _mint(self, value: str, entity_type: str) -> str:
        digest = value.encode("utf-8", "surrogatepass")
        while True:  # a second round is needed once in 2^48 pairs of values
            digest = hmac.digest(self.secret.encode(), digest, "sha256")
            token = digest_token(self.prefixes[0], entity_type, self.salt, digest.hex())
            if token not in self.entries:
                return token

    def _keyed(self, value: str, entity_type: str) -> str:
        """The digits depend on the key and the value alone, unless they are taken."""
        digest = hmac.digest(self.token_key, value.encode("utf-8", "surrogatepass"), "sha256")
        lowest = 10 ** (KEYED_DIGITS - 1)
        more, digits = divmod(int.from_bytes(digest), 9 * lowest)
        longer = ((lowest + digits) * 1000 + (more + step) % 1000 for step in range(1000))
        for number in chain([lowest + digits], longer):
            form = plain_form(token := numbered_token(entity_type, number))
            if form not in self._by_plain_form and form not in self._plain_literals:
                return token
        raise ApiError(413, "vault_full", "The request holds every token that a value could get")

    def _next(self, entity_type: str) -> str:
        for number in count(self._last_numbers[entity_type] + 1):
            token = numbered_token(entity_type, number)
            if token not in self.entries and plain_form(token) not in self._plain_literals:
                break
        self._last_numbers[entity_type] = number
        return token
