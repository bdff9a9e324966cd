"""Replace the values in a request with tokens."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from analyzer_service.engine.copies import SHORTEST, Copies
from analyzer_service.engine.detection import WITHHELD
from analyzer_service.engine.engine import Analysis, Engine
from analyzer_service.engine.merge import overlapping, precedence, union
from analyzer_service.engine.policy import AllowList, Policy
from analyzer_service.engine.telemetry import Telemetry
from analyzer_service.errors import ApiError
from analyzer_service.masking.bodies.fields import Field, Place, Unread
from analyzer_service.masking.content import Content
from analyzer_service.masking.own_tokens import BY_HAND, Tokens, sort_tokens
from analyzer_service.masking.records import analyze_fields
from analyzer_service.masking.restore import tool_origin
from analyzer_service.masking.schemas import ProtectOptions, within_limits
from analyzer_service.masking.vault import Vault
from analyzer_service.settings import TokenStyle
from recognizers.blocks import MARGIN
from recognizers.clean_text import CleanText
from recognizers.spans import Rank, Source, Span
from recognizers.user_regex import RegexBudget

MANUAL = "MANUAL"
WITHHELD_TEXT = "[content withheld: PII scan unavailable]"
_COPY = Source("Copy", Rank.COPY)


@dataclass(frozen=True)
class Masked:
    """A request with tokens in place of its values, and what was done to it."""

    value: Any
    detected: Counter[str]
    unmasked: Counter[str]
    foreign_tokens: int
    unread: list[Unread]


def protect_content(
    content: Content,
    vault: Vault,
    options: ProtectOptions,
    engine: Engine,
    policy: Policy,
    telemetry: Telemetry,
) -> Masked:
    """New values are added to the vault."""
    items = content.listed()
    fields = [item for item in items if isinstance(item, Field)]
    unread = [item for item in items if isinstance(item, Unread)]
    if policy.mandate and any(cause != "signed_reasoning" for _, cause in unread):
        message = "Media and token ids cannot be scanned, so a mandate does not let them pass"
        raise ApiError(422, "media_under_mandate", message)
    if options.unmask and policy.mandate:
        telemetry.warnings.add("unmask: denied under the mandate")

    narrowed = options.skip_system_messages and not policy.mandate
    analyses = analyze_fields(fields, narrowed, engine, policy, telemetry)
    tokens = sort_tokens(fields, vault)
    by_hand = within_limits("mask", options.mask, telemetry.warnings)
    spans = _with_copies(analyses, tokens, vault, by_hand, policy.allow_list)
    masker = Masker(
        vault,
        options.style or engine.settings.token_style,
        [] if policy.mandate else within_limits("unmask", options.unmask, telemetry.warnings),
        engine.settings.max_redactions,
    )
    results = zip(list(map(masker.masked, fields, spans)), analyses, strict=True)

    def replace(item: Field) -> str:
        # This walk's paths are the ones to report: a path may hold a key that has been masked.
        text, analysis = next(results)
        unread.extend(Unread(item.place, gap.kind) for gap in analysis.gaps)
        return text

    foreign_tokens = sum(of_field.foreign for of_field in tokens)
    value = content.rewritten(replace)
    return Masked(value, masker.detected, masker.unmasked, foreign_tokens, unread)


def _with_copies(
    analyses: Sequence[Analysis],
    tokens: Sequence[Tokens],
    vault: Vault,
    by_hand: Sequence[str],
    allow_list: AllowList,
) -> Iterator[list[Span]]:
    """All that is to be masked in each field. What was masked once is masked wherever it stands."""
    types = {
        analysis.text[span.start : span.end]: span.entity_type
        for analysis, of_field in zip(analyses, tokens, strict=True)
        for span in of_field.around([*sorted(analysis.found, key=precedence), *analysis.spans])
        if span.source is not WITHHELD
    }
    types |= {entry.value: entry.entity_type for entry in vault.entries.values()}
    known = {v: Span(t, 0, 0, _COPY) for v, t in types.items() if len(v) >= SHORTEST or t == MANUAL}
    copies, named = Copies(known), Copies(dict.fromkeys(by_hand, Span(MANUAL, 0, 0, BY_HAND)))
    budget = RegexBudget()

    def find(text: str) -> list[Span]:
        return [*allow_list.filter(text, copies.find(text), budget), *named.find(text)]

    for analysis, of_field in zip(analyses, tokens, strict=True):
        text = CleanText(_without_withheld_end(analysis))
        spans = [*analysis.spans, *text.original_spans(find(text.text))]
        if text.text != text.original:  # cleaning can join a value to its neighbour
            spans += find(text.original)
        yield [*of_field.around(spans), *of_field.guessed]


def _without_withheld_end(analysis: Analysis) -> str:
    """To search it would outlast the budget, and change nothing."""
    last = analysis.spans[-1] if analysis.spans else None
    if last and last.source is WITHHELD and last.end == len(analysis.text):
        return analysis.text[: last.start + MARGIN if last.start else 0]
    return analysis.text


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
        token = self.vault.token_for(value, whole.entity_type, self.style)
        self.detected[self.vault.entries[token].entity_type] += 1
        self._note_origins(value, [part.copy_of for part in parts if part.copy_of], item.place)
        return token

    def _note_origins(self, value: str, values_inside: list[str], place: Place) -> None:
        if place.role == "assistant":  # it only repeats, so a longer value is no fresh start
            inherited = [origin for one in values_inside for origin in self.vault.origins_of(one)]
            self.vault.add_origins(value, inherited)
            return
        origin = tool_origin(place.tool or "") if place.role == "tool" else place.role
        for seen in (value, *values_inside):
            self.vault.add_origins(seen, [origin])
