"""What a request wants of the engine: which types, from what score on, and within what time."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf

import regex

from analyzer_service.engine.merge import Ranges
from analyzer_service.engine.profiles import CLASSIC, Profile
from analyzer_service.engine.surroundings import SALUTATIONS, Surroundings
from analyzer_service.settings import OnUnscanned
from recognizers.base import Recognizer
from recognizers.custom import CustomRecognizer
from recognizers.entity_types import NAME_TYPES, PERSON
from recognizers.labels import LABELS, ROLE
from recognizers.model import NerRecognizer
from recognizers.spans import Kind, Rank, Source, Span
from recognizers.text.whole_words import WholeWords
from recognizers.user_regex import RegexBudget
from recognizers.vocabulary import word_set

_BEFORE_A_NAME = SALUTATIONS | word_set("titles")
_IN_A_LINK = {"URL", *NAME_TYPES}  # what an allowed link covers: never a secret in its query


@dataclass(frozen=True)
class Selection:
    """The recognizers that a request runs, and the types that it is told about."""

    names: Mapping[str, str]  # for each type, the name by which it was asked for
    rules: Sequence[Recognizer]  # what they find in a block is cached
    user_rules: Sequence[Recognizer]  # these read a whole text, within a budget of their own
    ner: NerRecognizer | None

    @classmethod
    def of(
        cls, names: Mapping[str, str], rules: Sequence[Recognizer], ner: NerRecognizer | None
    ) -> "Selection":
        custom = [rule for rule in rules if isinstance(rule, CustomRecognizer)]
        return cls(names, [r for r in rules if not isinstance(r, CustomRecognizer)], custom, ner)

    def includes(self, span: Span) -> bool:
        return span.entity_type in self.names or span.source.user_defined

    def as_asked(self, span: Span) -> Span:
        name = self.names.get(span.entity_type, span.entity_type)
        is_same = name == span.entity_type or span.source.user_defined
        return span if is_same else span._replace(entity_type=name)


@dataclass(frozen=True)
class Floors:
    """The score that a span needs in order to be reported. The first field that applies counts."""

    requested_by_type: Mapping[str, float]
    requested: float | None
    configured: float | None  # by Presidio's analyzer file; a recognizer's own comes before it
    by_type: Mapping[str, float]
    otherwise: float
    name_cap: float = inf
    ceiling: "Floors | None" = None  # under an operator's mandate, the operator's own floors
    _known: dict[tuple[str, Source], float] = field(default_factory=dict, init=False)

    def all_at(self, floor: float) -> "Floors":
        """One floor for every type. A mandate can still lower it."""
        return replace(self, requested_by_type={}, requested=floor)

    def are_cleared_by(self, span: Span) -> bool:
        key = span.entity_type, span.source
        if key not in self._known:
            self._known[key] = self.of(*key)
        return span.score >= self._known[key]

    def of(self, entity_type: str, source: Source) -> float:
        own = source.score_thresholds
        candidates = (
            self.requested_by_type.get(entity_type),
            self.requested,
            own.get(entity_type, own.get("default", self.configured)),
            0 if source.user_defined else self.by_type.get(entity_type, self.otherwise),
        )
        return min(
            next(floor for floor in candidates if floor is not None),
            self.name_cap if entity_type in NAME_TYPES else inf,
            self.ceiling.of(entity_type, source) if self.ceiling else inf,
        )


@dataclass(frozen=True)
class AllowList:
    """Values that are never reported."""

    values: frozenset[str] = frozenset()
    patterns: Sequence[regex.Pattern[str]] = ()
    profile: Profile = CLASSIC  # its values count in any case, and its hosts cover their links

    @cached_property
    def _whole_words(self) -> WholeWords:
        return WholeWords(self.values)

    def filter(self, text: str, spans: Iterable[Span], budget: RegexBudget) -> list[Span]:
        """An allowed value also covers what lies inside it, such as the town in a firm's name."""
        spans = list(spans)
        if not spans or not (self.values or self.patterns or self.profile.allow):
            return spans
        of_the_profile = list(self.profile.allowed_in(text))
        exact = Ranges(self._whole_words.spans(text))
        words, phrases = Ranges(of_the_profile), Ranges(_of_several_words(text, of_the_profile))

        def is_allowed(span: Span) -> bool:
            if exact.contains(*span[1:3]) or phrases.contains(*span[1:3]):
                return True
            return words.contains(*span[1:3]) and not _clearly_names_a_person(text, span)

        urls = (span for span in spans if span.entity_type == "URL")
        links = Ranges.of(u for u in urls if self.profile.allows_link(text[u.start : u.end]))
        return [
            span
            for span in spans
            if not is_allowed(span)
            and not self._allows(text[span.start : span.end], budget)
            and not (span.entity_type in _IN_A_LINK and links.contains(span.start, span.end))
        ]

    def _allows(self, value: str, budget: RegexBudget) -> bool:
        with suppress(TimeoutError):  # then it allows nothing
            return value in self.values or any(budget.spans(p, value) for p in self.patterns)
        return False


def _of_several_words(text: str, places: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Such an entry is a full name, or a firm's."""
    return [(start, end) for start, end in places if len(text[start:end].split()) > 1]


def _clearly_names_a_person(text: str, span: Span) -> bool:
    """The model's verdict is not enough: its false alarms are what a profile allows words for."""
    if span.entity_type != PERSON or span.kind in (Kind.PUBLIC_FIGURE, Kind.PRODUCT):
        return False
    if span.copy_of or span.source.rank is not Rank.NER:  # it is masked elsewhere, or has a label
        return True
    place = Surroundings(text, span.start, span.end)
    before = place.before[0] if place.before and place.left.endswith(" ") else ""
    return before in _BEFORE_A_NAME or bool(LABELS.named_by(place.previous).topics & {ROLE, PERSON})


@dataclass(frozen=True)
class Policy:
    selection: Selection
    floors: Floors
    timeout_seconds: float
    profile: Profile = CLASSIC
    on_unscanned: OnUnscanned = "withhold"
    german: bool = True  # which scale the model's scores are on
    german_floors: Floors | None = None  # only where the language has raised a floor
    allow_list: AllowList = field(default_factory=AllowList)
    context: tuple[str, ...] = ()
    strict_tables: bool = False
    mandate: bool = False
    finds_copies: bool = True  # within each text; off for a caller that looks across texts
    seconds_per_value: float = 0  # of the budget, for a caller that goes on to mask them
    key: bytes = b""  # if it has one, equal keys mean equal options
    reads_every_cell: bool = False  # for a caller that filters the spans further

    @cached_property
    def decided_types(self) -> frozenset[str]:
        """A table column of one of these types is reported whole, so its cells need no reading."""
        if self.reads_every_cell or self.allow_list.patterns:
            return frozenset()
        return frozenset(
            entity_type
            for rule in self.selection.rules
            if rule.COLUMN_SCORE
            for entity_type in self.selection.names.keys() & rule.supported_entities
            if self.floors.of(entity_type, rule) <= rule.COLUMN_SCORE
        )
