"""Put tokens in place of spans, and keep count."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from operator import itemgetter

from analyzer_service.engine.detection import WITHHELD
from analyzer_service.engine.merge import Ranges, overlapping, union
from analyzer_service.engine.profiles import Reveal
from analyzer_service.engine.surroundings import Surroundings
from analyzer_service.errors import ApiError
from analyzer_service.masking.cuts import covered_parts
from analyzer_service.masking.history import Cover, Piece, Restoration
from analyzer_service.masking.known_values import KnownValues
from analyzer_service.masking.linked import parts_of_name
from analyzer_service.masking.own_tokens import BY_HAND, Tokens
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
    known: KnownValues
    style: TokenStyle
    unmask: Sequence[str]
    max_redactions: int
    shows_quoting: bool
    reveal: Collection[Reveal]
    detected: Counter[str] = field(default_factory=Counter)
    unmasked: Counter[str] = field(default_factory=Counter)

    def covers(self, item: Field, spans: list[Span]) -> Iterator[Cover]:
        """How each value is to be masked. That depends on the tokens of those before it."""
        for parts in overlapping(spans):
            whole = union(parts)
            if item.place.is_name:  # a token without brackets would run into what follows
                rest = takewhile(str.isdigit, item.text[whole.end :])
                whole = whole.at(whole.start, whole.end + len([*rest]))
            value, numbers = item.text[whole.start : whole.end], self.known.numbers
            if whole.source is WITHHELD:
                pieces = None
            elif value in self.unmask and all(part.source is not BY_HAND for part in parts):
                self.unmasked[whole.entity_type] += 1
                continue
            else:
                pieces = [*self._pieces(value, whole, parts, item)]
            inside = dict.fromkeys(numbers[p.copy_of] for p in parts if p.copy_of in numbers)
            yield whole.start, whole.end, whole.entity_type, pieces, [*inside]

    def covers_again(self, item: Field, earlier: list[Cover], tokens: Tokens) -> Iterator[Cover]:
        """Of a field that was masked before. By now, more of its text may look like our tokens."""
        if not tokens.guessed:
            return iter(earlier)
        taken = Ranges(cover[:2] for cover in earlier)
        guessed = [span for span in tokens.guessed if not taken.overlaps(span.start, span.end)]
        return iter(sorted([*earlier, *self.covers(item, guessed)], key=itemgetter(0)))

    def stand_ins(self, item: Field, covers: Iterable[Cover]) -> list[Replacement]:
        """What takes the place of each value."""
        found = [Replacement(*cover[:2], self._stand_in(item, cover)) for cover in covers]
        if found and self.detected.total() > self.max_redactions:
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

    def _stand_in(self, item: Field, cover: Cover) -> str:
        first, last, entity_type, pieces, inside = cover
        if pieces is None:
            return WITHHELD_TEXT
        value, values_inside = item.text[first:last], [self.known.values[n] for n in inside]
        written, position, counted_as = list[str](), 0, entity_type
        for start, end, name in pieces:
            token = self.vault.token_for(value[start:end], entity_type, self.style, name)
            self._note_origins(value[start:end], values_inside, item.place)
            written += value[position:start], token
            position = end
            if not name and end - start == len(value):
                counted_as = self.vault.entries[token].entity_type
        if len(pieces) > 1 and entity_type != PERSON:  # so that a later turn knows it whole
            self.vault.token_for(value, entity_type, self.style)
        self.detected[counted_as] += 1
        return "".join([*written, value[position:]])

    def _pieces(self, value: str, whole: Span, parts: list[Span], item: Field) -> Iterator[Piece]:
        words: list[Piece] = [(0, len(value), "")]
        if self._is_linked(value, whole, parts):
            place = Surroundings(item.text, whole.start, whole.end)
            words = [*parts_of_name(place, self.vault.tokens)]
        for start, end, name in words:
            cuts = covered_parts(
                value[start:end], whole.entity_type, self.shows_quoting, self.reveal
            )
            yield from ((start + left, start + right, str(name)) for left, right in cuts)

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
        for seen in {value, *values_inside}:
            self.vault.add_origins(seen, [origin])
