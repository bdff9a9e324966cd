"""A profile is a named policy: what happens to each type, and what else is masked or allowed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from analyzer_service.settings import RestoreMode, TokenStyle
from recognizers.base import Recognizer
from recognizers.entity_types import Trait, types_with
from recognizers.kinds import host_of
from recognizers.spans import Kind, Rank, Span
from recognizers.text.whole_words import WholeWords, folded

Action = Literal["mask", "personal", "keep", "block"]
Media = Literal["text", "redact", "refuse", "pass"]
Reveal = Literal["birth_year", "country_code", "mail_provider"]

# What the action `personal` leaves readable: always, and in a text about nobody.
_PUBLIC = {
    *(Kind.PUBLIC_FIGURE, Kind.PRODUCT, Kind.PLACE),
    *(Kind.DATE, Kind.PUBLIC_LINK, Kind.NOBODYS_ADDRESS),
}
_DOUBTFUL = {
    *(Kind.PERHAPS_PRIVATE_PERSON, Kind.PERHAPS_HOME, Kind.PERHAPS_A_VERSION),
    *(Kind.PERHAPS_BIRTH_DATE, Kind.PERHAPS_PERSONAL_NUMBER),
}
# What makes a text one about a private person, whatever the model says of it as a whole.
_PRIVATE_KINDS = {Kind.PRIVATE_PERSON, Kind.ADDRESS, Kind.HOME, Kind.BIRTH_DATE, Kind.PROFILE_LINK}
_PRIVATE_TYPES = types_with(Trait.PRIVATE)


@dataclass(frozen=True)
class ToolPolicy:
    """Which tools get real values. What is None is left to the route."""

    restore: RestoreMode | None = None
    receives_pii: Mapping[str, bool | list[str]] = field(default_factory=dict)
    never: frozenset[str] = frozenset()
    spares_web_tools: bool = False  # those that have the usual names get no values either


@dataclass(frozen=True)
class Profile:
    name: str
    actions: Mapping[str, Action] = field(default_factory=dict)  # any other default type is masked
    rules: tuple[Recognizer, ...] = ()  # its deny lists and patterns
    allow: frozenset[str] = frozenset()  # in lower case
    style: TokenStyle | None = None  # as the operator named it
    default_style: TokenStyle | None = None  # on /v1/protect
    reveal: frozenset[Reveal] = frozenset()
    note: str | bool = True  # the proxy's note to the model: the usual one, none, or this text
    has_stable_history: bool = False
    tools: ToolPolicy = field(default_factory=ToolPolicy)
    media: Media = "text"
    blocked_categories: frozenset[str] = frozenset()
    observes: bool = False  # it masks nothing, and reports what it would have masked
    version: str = ""  # of the policy file

    def types_with(self, *actions: Action) -> frozenset[str]:
        return frozenset(name for name, action in self.actions.items() if action in actions)

    @cached_property
    def _allowed_words(self) -> WholeWords:
        return WholeWords(self.allow)

    def allowed_in(self, text: str) -> Iterable[tuple[int, int]]:
        return self._allowed_words.spans(folded(text)) if self.allow else ()

    def allows_link(self, link: str) -> bool:
        labels = host_of(link).split(".")
        return any(".".join(labels[first:]) in self.allow for first in range(len(labels) - 1))


CLASSIC = Profile("classic")
PERSONAL = Profile(
    "personal",
    {
        **dict.fromkeys(types_with(Trait.PERSONAL), "mask"),
        **dict.fromkeys(types_with(Trait.JUDGED), "personal"),
    },
    default_style="linked",
    has_stable_history=True,
)
BUILT_IN = {profile.name: profile for profile in (CLASSIC, PERSONAL)}


def is_about_a_person(spans: Iterable[Span]) -> bool:
    """Whether a text with these spans holds a private name or a personal value."""
    return any(
        span.kind in _PRIVATE_KINDS
        or (span.kind == Kind.PERSONAL_VALUE and span.entity_type in _PRIVATE_TYPES)
        for span in spans
    )


def is_personal(span: Span, about_a_person: bool) -> bool:
    return span.kind not in _PUBLIC and (about_a_person or span.kind not in _DOUBTFUL)


def decision(span: Span, is_masked: bool) -> str:
    """Why a value was masked or left readable, as a sentence."""
    if span.source.rank is Rank.WITHHELD:
        return "Withheld: it was not read"
    if span.source.rank is Rank.MANUAL and not span.kind:
        return "Masked: the request named it, or it looks like a token"
    if span.copy_of:
        return "Masked: the same value is masked elsewhere"
    if not span.kind:
        return "Masked: the profile masks every value of this type"
    if span.kind not in _DOUBTFUL:
        return f"{'Masked' if is_masked else 'Left readable'}: {span.kind}"
    if is_masked:
        return f"Masked: {span.kind}, in a text about a private person"
    return f"Left readable: {span.kind}, in a text about nobody"
