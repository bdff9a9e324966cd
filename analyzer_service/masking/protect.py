"""Replace the values in a request with tokens."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from analyzer_service.engine.engine import Analysis, Engine
from analyzer_service.engine.policy import Policy
from analyzer_service.engine.profiles import Profile
from analyzer_service.engine.registry import canonical
from analyzer_service.engine.telemetry import Telemetry
from analyzer_service.errors import ApiError
from analyzer_service.masking.content import Content
from analyzer_service.masking.conversation import turns_of
from analyzer_service.masking.history import History, Past
from analyzer_service.masking.known_values import MANUAL, KnownValues, Scanned
from analyzer_service.masking.linked import NamePart
from analyzer_service.masking.masker import Masker
from analyzer_service.masking.own_tokens import sort_tokens
from analyzer_service.masking.records import analyze_fields
from analyzer_service.masking.request_names import RequestNames
from analyzer_service.masking.schemas import ProtectOptions, within_limits
from analyzer_service.masking.tokens import token_type
from analyzer_service.masking.vault import Vault
from analyzer_service.providers.common.data import Opens
from analyzer_service.providers.common.fields import FROM_OUTSIDE, Field, Place, Unread
from recognizers.spans import Kind, Span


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
    """New values are added to the vault. Only the proxy has a history."""
    profile = policy.profile
    style = options.style or profile.style or profile.default_style or engine.settings.token_style
    is_in_place = history is not None or style == "keyed"
    content = replace(content, opens=Opens.ARGUMENTS) if is_in_place else content
    items = content.listed()
    fields = [item for item in items if isinstance(item, Field)]
    _refuse_media({item.cause for item in items if isinstance(item, Unread)}, policy)
    places = [item.place for item in fields]
    turns = turns_of(places) if history or profile.has_stable_history else [[*range(len(fields))]]
    # Under a mandate, a caller could unmask a name by calling a tool so.
    names = RequestNames(None) if policy.mandate else RequestNames(content.value, content.model)
    past = history.recall(fields, turns, names.model, sorted(names.tools)) if history else Past()

    narrowed = options.skip_system_messages and not policy.mandate
    skipped = {n for n, place in enumerate(places) if narrowed and place.role not in FROM_OUTSIDE}
    skipped.update(past.as_written, *turns[: len(past.turns)])
    analyses = analyze_fields(fields, skipped, engine, policy, telemetry)
    for number, analysis in enumerate(analyses):
        _drop(names, fields[number], analysis.spans, analysis.found, analysis.readable)
        if content.masks_doubtful_names:
            kinds = (span.kind for span in analysis.readable)
            analysis.is_about_a_person |= Kind.PERHAPS_PRIVATE_PERSON in kinds
        analysis.spans[:0] = past.restored.get(number, ())
    _refuse_blocked(analyses, profile, telemetry)

    if options.unmask and policy.mandate:
        telemetry.warnings.add("unmask: denied under the mandate")
    known = KnownValues(vault, within_limits("mask", options.mask, telemetry.warnings), policy)
    types = vault.numbered_types() | (frozenset() if style == "digest" else _token_types(policy))
    unmask = [] if policy.mandate else within_limits("unmask", options.unmask, telemetry.warnings)
    masker = Masker(
        vault, style, unmask, engine.settings.max_redactions, is_in_place, profile.reveal
    )
    texts: dict[int, str] = {}  # a grammar or a filter that holds a value gets none
    foreign_tokens = 0
    for count, turn in enumerate(turns):
        own = [fields[number] for number in turn]
        tokens = sort_tokens(own, vault, types)
        foreign_tokens += sum(of_field.foreign for of_field in tokens)
        if count < len(past.turns):
            by_field = known.repeat(own, past.turns[count])
        else:
            by_field, decided = known.decide(
                [*map(Scanned, own, map(analyses.__getitem__, turn), tokens)], names
            )
            if history:
                history.remember(count, decided)
        for number, spans, of_field in zip(turn, by_field, tokens, strict=True):
            spans += of_field.guessed
            is_left = places[number].is_verbatim and not (policy.mandate or analyses[number].gaps)
            if number in past.as_written:
                texts[number] = masker.as_written(fields[number].text, past.as_written[number])
            elif not (spans and is_left):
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


def _drop(names: RequestNames, field: Field, *lists: list[Span]) -> None:
    for spans in lists:
        spans[:] = [span for span in spans if not names.covers(field, span)]


def _token_types(policy: Policy) -> frozenset[str]:
    """What the numbered tokens of this conversation can say, now or in a later turn."""
    selection = policy.selection
    of_users = (name for rule in selection.user_rules for name in rule.supported_entities)
    return frozenset(map(token_type, [*selection.names.values(), *of_users, *NamePart, MANUAL]))


def _refuse_media(causes: set[str], policy: Policy) -> None:
    if "token_ids" in causes:
        message = (
            "Token ids cannot be scanned. Send the text itself. "
            "In LangChain's OpenAIEmbeddings, set check_embedding_ctx_length=False"
        )
    elif "media" in causes:
        message = "A picture or a file cannot be scanned. Take it out, and send its text"
    else:
        return
    if policy.mandate:
        raise ApiError(422, "media_under_mandate", message)
    if policy.profile.media == "refuse":
        raise ApiError(422, "media_refused", message)


def _refuse_blocked(analyses: list[Analysis], profile: Profile, telemetry: Telemetry) -> None:
    found = {canonical(span.entity_type) for analysis in analyses for span in analysis.found}
    if blocked := sorted(name for name in profile.types_with("block") if canonical(name) in found):
        telemetry.blocked = blocked
        message = f"The profile {profile.name} blocks requests that hold {', '.join(blocked)}"
        raise ApiError(422, "blocked", message)
