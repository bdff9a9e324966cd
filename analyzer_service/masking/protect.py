"""Replace the values in a request with tokens."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from analyzer_service.engine.detection import WITHHELD
from analyzer_service.engine.engine import Analysis, Engine
from analyzer_service.engine.merge import overlapping, union
from analyzer_service.engine.policy import Policy
from analyzer_service.engine.profiles import Profile
from analyzer_service.engine.registry import canonical
from analyzer_service.engine.surroundings import Surroundings
from analyzer_service.engine.telemetry import Telemetry
from analyzer_service.errors import ApiError
from analyzer_service.masking.bodies.fields import FROM_OUTSIDE, Field, Place, Unread
from analyzer_service.masking.content import Content
from analyzer_service.masking.conversation import turns_of
from analyzer_service.masking.history import History
from analyzer_service.masking.known_values import MANUAL, KnownValues, Scanned
from analyzer_service.masking.linked import NamePart, parts_of_name
from analyzer_service.masking.own_tokens import BY_HAND, sort_tokens
from analyzer_service.masking.records import analyze_fields
from analyzer_service.masking.restore import tool_origin
from analyzer_service.masking.schemas import ProtectOptions, within_limits
from analyzer_service.masking.tokens import token_type
from analyzer_service.masking.vault import Vault
from analyzer_service.settings import TokenStyle
from recognizers.entity_types import NAME_TYPES, PERSON
from recognizers.spans import Span

WITHHELD_TEXT = "[content withheld: PII scan unavailable]"


@dataclass(frozen=True)
class Masked:
    """A request with tokens in place of its values, and what was done to it."""

    value: Any
    detected: Counter[str]
    unmasked: Counter[str]
    foreign_tokens: int
    unread: list[Unread]
    analyses: list[tuple[Place, Analysis]]  # their spans are all that was masked, copies included

    @property
    def sensitive(self) -> list[str]:
        """The special categories that the request reveals of a private person."""
        return sorted({name for _, analysis in self.analyses for name in analysis.sensitive})


def protect_content(
    content: Content,
    vault: Vault,
    options: ProtectOptions,
    engine: Engine,
    policy: Policy,
    telemetry: Telemetry,
    history: History | None = None,
) -> Masked:
    """New values are added to the vault. A history is only for a new one."""
    items = content.listed()
    fields = [item for item in items if isinstance(item, Field)]
    _refuse_media({item.cause for item in items if isinstance(item, Unread)}, policy)
    narrowed = options.skip_system_messages and not policy.mandate
    places = [item.place for item in fields]
    turns = turns_of(places) if policy.profile.has_stable_history else [[*range(len(fields))]]
    recalled = history.recall([[fields[n] for n in turn] for turn in turns]) if history else []
    skipped = {n for n, place in enumerate(places) if narrowed and place.role not in FROM_OUTSIDE}
    skipped.update(*turns[: len(recalled)])
    analyses = analyze_fields(fields, skipped, engine, policy, telemetry)
    _refuse_blocked(analyses, policy.profile, telemetry)

    if options.unmask and policy.mandate:
        telemetry.warnings.add("unmask: denied under the mandate")
    known = KnownValues(vault, within_limits("mask", options.mask, telemetry.warnings), policy)
    style = options.style or policy.profile.style or engine.settings.token_style
    types = vault.numbered_types() | (frozenset() if style == "digest" else _token_types(policy))
    masker = Masker(
        vault,
        style,
        [] if policy.mandate else within_limits("unmask", options.unmask, telemetry.warnings),
        engine.settings.max_redactions,
    )
    texts: dict[int, str] = {}  # a grammar or a filter that holds a value gets none
    foreign_tokens = 0
    for count, turn in enumerate(turns):
        own = [fields[number] for number in turn]
        tokens = sort_tokens(own, vault, types)
        foreign_tokens += sum(of_field.foreign for of_field in tokens)
        if count < len(recalled):
            by_field = known.repeat(own, recalled[count])
        else:
            by_field, decided = known.decide(
                [*map(Scanned, own, map(analyses.__getitem__, turn), tokens)]
            )
            if history:
                history.remember(count, decided)
        for number, spans, of_field in zip(turn, by_field, tokens, strict=True):
            spans += of_field.guessed
            is_left = places[number].is_verbatim and not (policy.mandate or analyses[number].gaps)
            if not (spans and is_left):
                texts[number] = masker.masked(fields[number], spans)
            analyses[number] = replace(analyses[number], spans=spans)

    unread: list[Unread] = []
    masked_places: list[Place] = []  # a path may hold a key, and the key may have been masked

    def put_in(item: Field) -> str:
        number = len(masked_places)
        masked_places.append(item.place)
        if number not in texts:
            unread.append(Unread(item.place, "verbatim"))
        return texts.get(number, item.text)

    value = content.rewritten(put_in, unread.append)
    by_place = list(zip(masked_places, analyses, strict=True))
    unread += (Unread(place, gap.kind) for place, analysis in by_place for gap in analysis.gaps)
    return Masked(value, masker.detected, masker.unmasked, foreign_tokens, unread, by_place)


def _token_types(policy: Policy) -> frozenset[str]:
    """What the numbered tokens of this conversation can say, now or in a later turn."""
    selection = policy.selection
    of_users = (name for rule in selection.user_rules for name in rule.supported_entities)
    return frozenset(map(token_type, [*selection.names.values(), *of_users, *NamePart, MANUAL]))


def _refuse_media(causes: set[str], policy: Policy) -> None:
    if causes - {"signed_reasoning"}:
        unreadable = "Media and token ids cannot be scanned"
        if policy.mandate:
            message = f"{unreadable}, so a mandate does not let them pass"
            raise ApiError(422, "media_under_mandate", message)
        if policy.profile.media == "refuse":
            message = f"{unreadable}, and pass only under a profile that says `media: pass`"
            raise ApiError(422, "media_refused", message)


def _refuse_blocked(analyses: list[Analysis], profile: Profile, telemetry: Telemetry) -> None:
    found = {canonical(span.entity_type) for analysis in analyses for span in analysis.found}
    if blocked := sorted(name for name in profile.types_with("block") if canonical(name) in found):
        telemetry.blocked = blocked
        message = f"The profile {profile.name} blocks requests that hold {', '.join(blocked)}"
        raise ApiError(422, "blocked", message)


@dataclass
class Masker:
    """Puts tokens in place of spans, and keeps count."""

    vault: Vault
    style: TokenStyle
    unmask: Sequence[str]
    max_redactions: int
    detected: Counter[str] = field(default_factory=Counter)
    unmasked: Counter[str] = field(default_factory=Counter)

    def masked(self, item: Field, spans: list[Span]) -> str:
        pieces: list[str] = []
        position = 0
        for parts in overlapping(spans):
            whole = union(parts)
            value = item.text[whole.start : whole.end]
            pieces += item.text[position : whole.start], self._stand_in(value, whole, parts, item)
            position = whole.end
        if spans and self.detected.total() > self.max_redactions:
            message = f"One call may mask {self.max_redactions} values at most"
            raise ApiError(413, "too_many_redactions", message)
        return "".join([*pieces, item.text[position:]])

    def _stand_in(self, value: str, whole: Span, parts: list[Span], item: Field) -> str:
        if whole.source is WITHHELD:
            return WITHHELD_TEXT
        if value in self.unmask and all(part.source is not BY_HAND for part in parts):
            self.unmasked[whole.entity_type] += 1
            return value
        values_inside = [part.copy_of for part in parts if part.copy_of]

        def token_for(text: str, name: str = "") -> str:
            token = self.vault.token_for(text, whole.entity_type, self.style, name)
            self._note_origins(text, values_inside, item.place)
            return token

        if not self._is_linked(value, whole, parts):
            token = token_for(value)
            self.detected[self.vault.entries[token].entity_type] += 1
            return token
        self.detected[PERSON] += 1
        pieces, position = list[str](), 0
        place = Surroundings(item.text, whole.start, whole.end)
        for start, end, name in parts_of_name(place, self.vault.tokens):
            pieces += value[position:start], token_for(value[start:end], name)
            position = end
        return "".join([*pieces, value[position:]])

    def _is_linked(self, value: str, whole: Span, parts: list[Span]) -> bool:
        """A name that has one token from an earlier call keeps it."""
        is_a_name = whole.entity_type == PERSON and all(p.entity_type in NAME_TYPES for p in parts)
        return self.style == "linked" and is_a_name and value not in self.vault.tokens

    def _note_origins(self, value: str, values_inside: list[str], place: Place) -> None:
        if place.role == "assistant":  # it only repeats, so a longer value is no fresh start
            inherited = [origin for one in values_inside for origin in self.vault.origins_of(one)]
            self.vault.add_origins(value, inherited)
            return
        origin = tool_origin(place.tool or "") if place.role == "tool" else place.role
        for seen in (value, *values_inside):
            self.vault.add_origins(seen, [origin])
