"""Put tokens in place of spans, and keep count."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from analyzer_service.engine.detection import WITHHELD
from analyzer_service.engine.merge import overlapping, union
from analyzer_service.engine.profiles import Reveal
from analyzer_service.engine.surroundings import Surroundings
from analyzer_service.errors import ApiError
from analyzer_service.masking.cuts import covered_parts
from analyzer_service.masking.history import Restoration
from analyzer_service.masking.linked import parts_of_name
from analyzer_service.masking.own_tokens import BY_HAND
from analyzer_service.masking.restore import tool_origin
from analyzer_service.masking.vault import Vault
from analyzer_service.providers.common.fields import Field, Place
from analyzer_service.providers.common.restoring import Replacement
from analyzer_service.settings import TokenStyle
from recognizers.entity_types import NAME_TYPES, PERSON
from recognizers.spans import Span

WITHHELD_TEXT = "[content withheld: PII scan unavailable]"


@dataclass
class Masker:
    vault: Vault
    style: TokenStyle
    unmask: Sequence[str]
    max_redactions: int
    shows_quoting: bool
    reveal: Collection[Reveal]
    detected: Counter[str] = field(default_factory=Counter)
    unmasked: Counter[str] = field(default_factory=Counter)

    def stand_ins(self, item: Field, spans: list[Span]) -> list[Replacement]:
        """What takes the place of each value."""
        found = []
        for parts in overlapping(spans):
            whole = union(parts)
            if item.place.is_name:  # a token without brackets would run into what follows
                rest = takewhile(str.isdigit, item.text[whole.end :])
                whole = whole.at(whole.start, whole.end + len([*rest]))
            value = item.text[whole.start : whole.end]
            found.append(Replacement(*whole[1:3], self._stand_in(value, whole, parts, item)))
        if spans and self.detected.total() > self.max_redactions:
            message = f"One call may mask {self.max_redactions} values at most"
            raise ApiError(413, "too_many_redactions", message)
        return found

    def as_written(self, restorations: Sequence[Restoration]) -> list[Replacement]:
        """The tokens as the provider wrote them, wherever they still mean the same."""
        found = []
        for one in restorations:
            token = one.value and self.vault.token_for(one.value, one.entity_type, self.style)
            found.append(Replacement(*one[:2], one.written if token == one.token else token))
        self.detected.update(one.entity_type for one in restorations if one.value)
        return found

    def _stand_in(self, value: str, whole: Span, parts: list[Span], item: Field) -> str:
        if whole.source is WITHHELD:
            return WITHHELD_TEXT
        if value in self.unmask and all(part.source is not BY_HAND for part in parts):
            self.unmasked[whole.entity_type] += 1
            return value
        values_inside = [part.copy_of for part in parts if part.copy_of]
        pieces, position, counted_as = list[str](), 0, whole.entity_type
        for start, end, name in self._covered(value, whole, parts, item):
            token = self.vault.token_for(value[start:end], whole.entity_type, self.style, name)
            self._note_origins(value[start:end], values_inside, item.place)
            pieces += value[position:start], token
            position = end
            if not name and end - start == len(value):
                counted_as = self.vault.entries[token].entity_type
        if len(pieces) > 2 and whole.entity_type != PERSON:  # so that a later turn knows it whole
            self.vault.token_for(value, whole.entity_type, self.style)
        self.detected[counted_as] += 1
        return "".join([*pieces, value[position:]])

    def _covered(
        self, value: str, whole: Span, parts: list[Span], item: Field
    ) -> Iterator[tuple[int, int, str]]:
        """Each part that gets a token, and what the token says if not the type."""
        words: list[tuple[int, int, str]] = [(0, len(value), "")]
        if self._is_linked(value, whole, parts):
            place = Surroundings(item.text, whole.start, whole.end)
            words = [*parts_of_name(place, self.vault.tokens)]
        for start, end, name in words:
            cuts = covered_parts(
                value[start:end], whole.entity_type, self.shows_quoting, self.reveal
            )
            yield from ((start + left, start + right, name) for left, right in cuts)

    def _is_linked(self, value: str, whole: Span, parts: list[Span]) -> bool:
        """A name that has one token from an earlier call keeps it."""
        is_a_name = whole.entity_type == PERSON and all(p.entity_type in NAME_TYPES for p in parts)
        return self.style in ("linked", "keyed") and is_a_name and value not in self.vault.tokens

    def _note_origins(self, value: str, values_inside: list[str], place: Place) -> None:
        if place.role == "assistant":  # it only repeats, so a longer value is no fresh start
            inherited = [origin for one in values_inside for origin in self.vault.origins_of(one)]
            self.vault.add_origins(value, inherited)
            return
        origin = tool_origin(place.tool or "") if place.role == "tool" else place.role
        for seen in (value, *values_inside):
            self.vault.add_origins(seen, [origin])
