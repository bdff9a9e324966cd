"""What every NER back end gives, and how it is asked."""

from enum import IntEnum, auto
from typing import NamedTuple, Protocol

from models.labels import PRIVATE, Label

PERSON, LOCATION, ORGANIZATION = "PERSON", "LOCATION", "ORGANIZATION"
# The types that the bundled model finds beside those names, each with its label.
VALUE_LABELS = {
    "PERSONAL_ID": Label.ID,
    "USERNAME": Label.USER,
    "PASSWORD": Label.SECRET,
    "DATE_TIME": Label.BORN,
    "PHONE_NUMBER": Label.PHONE,
    "LICENSE_PLATE": Label.PLATE,
}


class Privacy(IntEnum):
    """Whether an entity is a private person's."""

    PUBLIC = auto()
    DOUBTFUL = auto()
    PRIVATE = auto()


class Prediction(NamedTuple):
    """An entity in a text. A back end leaves out what it cannot tell."""

    entity_type: str
    start: int
    end: int
    probability: float | None = None
    privacy: Privacy | None = None
    language: str = ""  # of the text, whose calibration applies


class Reading(NamedTuple):
    """What a back end makes of a text. It is the same for every request, so it is cached once."""

    entities: list[Prediction]
    topics: frozenset[str] = frozenset({PRIVATE})  # if it cannot tell, any text may be private


class Backend(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def entity_types(self) -> frozenset[str]: ...

    def find(self, text: str) -> Reading: ...

    def score(self, prediction: Prediction, german: bool) -> float:
        """The score to report, on the scale of the German floor or of the other one."""
        ...
