"""Replace the values in a request's fields with tokens."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from analyzer_service.engine.allow_list import AllowList
from analyzer_service.engine.copies import SHORTEST
from analyzer_service.errors import ApiError
from analyzer_service.masking.bodies.fields import Field, Place
from analyzer_service.masking.known_values import KnownValues
from analyzer_service.masking.marks import Mark, Why, clipped, unions
from analyzer_service.masking.own_tokens import Tokens, sort_tokens
from analyzer_service.masking.restore import tool_origin
from analyzer_service.masking.vault import Vault
from analyzer_service.settings import TokenStyle
from recognizers.clean_text import CleanText

MANUAL = "MANUAL"
WITHHELD_TEXT = "[content withheld: PII scan unavailable]"


@dataclass
class Masker:
    """Serves one request, and adds to its vault."""

    vault: Vault
    style: TokenStyle
    allow_list: AllowList
    mask: Sequence[str]
    unmask: Sequence[str]
    max_redactions: int
    detected: Counter[str] = field(default_factory=Counter)
    unmasked: Counter[str] = field(default_factory=Counter)
    foreign_tokens: int = 0

    def masked(self, fields: Sequence[Field], found: Sequence[list[Mark]]) -> list[str]:
        tokens = sort_tokens(fields, self.vault)
        self.foreign_tokens = sum(of_field.foreign for of_field in tokens)
        found = [
            list(clipped(marks, one.text, of_field.own))
            for one, marks, of_field in zip(fields, found, tokens, strict=True)
        ]
        searches = (
            KnownValues(self._values_to_copy(fields, found), Why.COPY, self.allow_list),
            KnownValues(dict.fromkeys(self.mask, MANUAL), Why.MANUAL, AllowList()),
        )
        return [
            self._rewritten(one, [*marks, *_copies(one.text, of_field, searches)])
            for one, marks, of_field in zip(fields, found, tokens, strict=True)
        ]

    def _values_to_copy(
        self, fields: Sequence[Field], found: Sequence[list[Mark]]
    ) -> dict[str, str]:
        types = {
            one.text[mark.start : mark.end]: mark.entity_type
            for one, marks in zip(fields, found, strict=True)
            for mark in marks
            if mark.why is Why.FOUND
        }
        types |= {entry.value: entry.entity_type for entry in self.vault.entries.values()}
        return {v: kind for v, kind in types.items() if len(v) >= SHORTEST or kind == MANUAL}

    def _rewritten(self, one: Field, marks: list[Mark]) -> str:
        pieces: list[str] = []
        position = 0
        for union, parts in unions(marks):
            value = one.text[union.start : union.end]
            pieces += one.text[position : union.start], self._stand_in(value, union, parts, one)
            position = union.end
        if marks and self.detected.total() > self.max_redactions:
            message = f"One call may mask {self.max_redactions} values at most"
            raise ApiError(413, "too_many_redactions", message)
        return "".join([*pieces, one.text[position:]])

    def _stand_in(self, value: str, union: Mark, parts: list[Mark], one: Field) -> str:
        if union.why is Why.WITHHELD:
            return WITHHELD_TEXT
        if value in self.unmask and all(part.why is not Why.MANUAL for part in parts):
            self.unmasked[union.entity_type] += 1
            return value
        token = self.vault.token_for(value, union.entity_type, self.style)
        self.detected[self.vault.entries[token].entity_type] += 1
        self._note_origins(value, [part.copy_of for part in parts if part.copy_of], one.place)
        return token

    def _note_origins(self, value: str, values_inside: list[str], place: Place) -> None:
        if place.role == "assistant":  # it only repeats, so a longer value is no fresh start
            inherited = [origin for one in values_inside for origin in self.vault.origins_of(one)]
            self.vault.add_origins(value, inherited)
            return
        origin = tool_origin(place.tool or "") if place.role == "tool" else place.role
        for seen in (value, *values_inside):
            self.vault.add_origins(seen, [origin])


def _copies(text: str, tokens: Tokens, searches: Iterable[KnownValues]) -> list[Mark]:
    clean_text = CleanText(text)
    copies = (mark for search in searches for mark in search.marks(clean_text))
    return [*clipped(copies, text, tokens.own), *tokens.guessed]
