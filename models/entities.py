"""What every NER back end gives, and how it is asked."""

from typing import NamedTuple, Protocol

PERSON, LOCATION, ORGANIZATION = "PERSON", "LOCATION", "ORGANIZATION"
LABELS = ("O", PERSON, LOCATION, ORGANIZATION)


class Prediction(NamedTuple):
    """A named entity in a text. It is the same in every language, so it can be cached once."""

    entity_type: str
    start: int
    end: int
    probability: float | None  # None from a back end that gives none


class Backend(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def entity_types(self) -> frozenset[str]: ...

    def find(self, text: str) -> list[Prediction]: ...

    def score(self, prediction: Prediction, german: bool) -> float:
        """The score to report, on the scale of the German floor or of the other one."""
        ...
