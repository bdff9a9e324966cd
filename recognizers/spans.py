"""A span: a stretch of text with a type, a score, and the reason why it was found."""

from collections.abc import Mapping
from enum import IntEnum, auto
from typing import NamedTuple

PERSON, LOCATION = "PERSON", "LOCATION"
NAME_TYPES = (PERSON, LOCATION)


class Rank(IntEnum):
    """Where spans overlap, the highest rank names the union."""

    MANUAL = auto()
    COPY = auto()
    NER = auto()
    RULE = auto()
    EMAIL = auto()
    CHECKSUM = auto()
    SECRET = auto()
    WITHHELD = auto()


class Source:
    """What a span comes from. Most often that is a recognizer."""

    name: str
    rank = Rank.RULE
    user_defined = False
    score_thresholds: Mapping[str, float] = {}

    def __init__(self, name: str, rank: Rank) -> None:
        self.name = name
        self.rank = rank


class Reason(NamedTuple):
    """Why something was found. All spans of one pattern share one."""

    score: float
    description: str
    pattern_name: str | None = None
    pattern: str | None = None
    regex_flags: int | None = None
    validated: bool | None = None

    @classmethod
    def of_pattern(cls, name: str, regex: str, score: float, flags: int) -> "Reason":
        return cls(score, f"using pattern `{name}`", name, regex, flags)


class Span(NamedTuple):
    """Offsets count code points."""

    entity_type: str
    start: int
    end: int
    source: Source
    score: float = 1.0
    reason: Reason = Reason(1.0, "")
    label: str = ""  # the context word that raised the score
    kind: str = ""  # what sort of its type it is; of unread text, the cause
    copy_of: str = ""  # the value as it was first written

    def at(self, start: int, end: int) -> "Span":
        """The same span in another place. It is quicker than `_replace`."""
        return tuple.__new__(Span, (self[0], start, end, *self[3:]))

    def shifted(self, distance: int) -> "Span":
        return self.at(self.start + distance, self.end + distance) if distance else self
