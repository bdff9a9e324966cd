"""A span: a stretch of text with a type, a score, and the reason why it was found."""

from collections.abc import Mapping
from enum import IntEnum, StrEnum, auto
from typing import NamedTuple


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


class Kind(StrEnum):
    """What sort of its type a value is. The words go into explanations."""

    PRIVATE_PERSON = "a private person's name"
    PERHAPS_PRIVATE_PERSON = "perhaps a private person's name"
    PUBLIC_FIGURE = "the name of a public figure, a character or a thing"
    PRODUCT = "an entry in a list of things"
    ADDRESS = "an address"
    HOME = "where a private person lives or comes from"
    PERHAPS_HOME = "perhaps where a private person lives"
    POSITION = "a position that is as exact as a device reports it"
    PLACE = "a place that is not given as anybody's home"
    BIRTH_DATE = "a date of birth or death"
    PERHAPS_BIRTH_DATE = "perhaps a private person's date of birth"
    ANYBODYS_BIRTH_DATE = "a date of birth in a sentence, which may be a public figure's"
    DATE = "a date that is not given as one of birth or death"
    PERHAPS_PERSONAL_NUMBER = "a number that may be somebody's"
    UNJUDGED = "a name or a place that is not known to be public"
    PROFILE_LINK = "a link to a profile"
    PART_OF_A_LINK = "a personal value or a secret in a link"
    PUBLIC_LINK = "a link to no person"
    PERHAPS_A_VERSION = "an IP address or a version"
    NOBODYS_ADDRESS = "a technical address that belongs to nobody"
    PERSONAL_VALUE = "a personal value"


class Source:
    """What a span comes from. Most often that is a recognizer."""

    name: str
    rank = Rank.RULE
    user_defined = False
    reads_numbers = False  # also those that a table hides from the others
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
    kind: str = ""  # a `Kind`, once it is known; of unread text, the cause
    copy_of: str = ""  # the value as it was first written

    def at(self, start: int, end: int) -> "Span":
        """The same span in another place. It is quicker than `_replace`."""
        return tuple.__new__(Span, (self[0], start, end, *self[3:]))

    def shifted(self, distance: int) -> "Span":
        return self.at(self.start + distance, self.end + distance) if distance else self
