"""A labelled text, what its labels allow, and the edits that keep its spans in place."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from models.entities import LOCATION, ORGANIZATION, PERSON
from models.labels import CATEGORIES, TOPICS, VALUES, Label

OUTSIDE = "O"
IGNORE = "IGNORE"
PROBABLY_OUTSIDE = "PROBABLY_OUTSIDE"  # products, titles, nationalities: seldom a person or place
NOT_PERSONAL = "NOT_PERSONAL"
NOT_PRIVATE = "NOT_PRIVATE"
UNMARKED = "UNMARKED"  # in a text whose public places and organisations have no marks
NAMELESS = "NAMELESS"  # a code that may be anybody's or nobody's
NUMBER = "NUMBER"  # somebody's, of one kind or another
DATE = "DATE"

# The marks of our own texts, one for each of the model's labels.
MARKS = {label.name.lower(): label for label in Label if label != Label.OUTSIDE}
PERSONAL_MARKS = (*(mark for mark in MARKS if mark not in ("public", "place", "org")), "email")

# Each source teaches only what it knows: any of these labels is right for a word.
ALLOWED: dict[str, set[Label]] = {
    **{mark: {label} for mark, label in MARKS.items()},
    "email": {Label.OUTSIDE},  # left to their rules
    "ip": {Label.OUTSIDE},
    OUTSIDE: {Label.OUTSIDE},
    IGNORE: set(Label),
    PERSON: {Label.PERSON, Label.PUBLIC},
    LOCATION: {Label.HOME, Label.PLACE},
    ORGANIZATION: {Label.ORG},
    PROBABLY_OUTSIDE: {Label.OUTSIDE, Label.ORG},
    NOT_PERSONAL: {Label.OUTSIDE, Label.ORG},
    NOT_PRIVATE: {Label.OUTSIDE, Label.ORG, Label.PLACE, Label.PUBLIC},
    UNMARKED: {Label.OUTSIDE, Label.ORG, Label.PLACE},
    NAMELESS: {Label.OUTSIDE, *VALUES},
    NUMBER: {Label.ID, Label.PHONE},
    DATE: {Label.OUTSIDE, Label.BORN},
}

_UMLAUTS = str.maketrans(
    {"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "ß": "ss"}
)

SoftLabel = tuple[float, ...]  # a teacher's probability for each of the model's labels
Topics = tuple[float, ...]  # the probability of each of a text's topics, or NaN if it is unknown
UNKNOWN_TOPICS: Topics = (math.nan,) * len(TOPICS)
ABOUT_SOMEBODY: Topics = (1.0, *UNKNOWN_TOPICS[1:])
NO_TOPICS: Topics = (0.0,) * len(TOPICS)


class Span(NamedTuple):
    start: int
    end: int
    label: str | SoftLabel


class Part(NamedTuple):
    text: str
    label: str | SoftLabel


@dataclass(frozen=True)
class Example:
    """A text as consecutive parts, each with one label."""

    parts: tuple[Part, ...]
    topics: Topics = UNKNOWN_TOPICS

    @classmethod
    def of(cls, parts: Iterable[Part], topics: Topics = UNKNOWN_TOPICS) -> "Example":
        return cls(tuple(part for part in parts if part.text), topics)

    @classmethod
    def from_spans(cls, text: str, spans: Iterable[Span], background: str) -> "Example":
        parts, position = [], 0
        for start, end, label in sorted(spans):
            parts += [Part(text[position:start], background), Part(text[start:end], label)]
            position = end
        return cls.of([*parts, Part(text[position:], background)])

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.parts)

    def has(self, *labels: str) -> bool:
        return any(part.label in labels for part in self.parts)

    def spans(self) -> Iterator[Span]:
        position = 0
        for text, label in self.parts:
            yield Span(position, position + len(text), label)
            position += len(text)

    def rewritten(self, rewrite: Callable[[str], str]) -> "Example":
        return Example.of((Part(rewrite(text), label) for text, label in self.parts), self.topics)

    def revealing(self, categories: Iterable[str]) -> "Example":
        """With the topics of a fully marked text."""
        revealed = set(categories)
        is_private = bool(revealed) or self.has(*PERSONAL_MARKS)
        return Example(self.parts, (float(is_private), *(float(c in revealed) for c in CATEGORIES)))


def without_umlauts(text: str) -> str:
    return text.translate(_UMLAUTS)
