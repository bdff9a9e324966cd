"""What every NER back end gives, and how it is asked."""

from typing import NamedTuple, Protocol

PERSON, LOCATION, ORGANIZATION = "PERSON", "LOCATION", "ORGANIZATION"
LABELS = ("O", PERSON, LOCATION, ORGANIZATION)


class NamedEntity(NamedTuple):
    entity_type: str
    start: int
    end: int
    score: float
    probability: float | None = None


class Backend(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def entity_types(self) -> frozenset[str]: ...

    def find(self, text: str, german: bool) -> list[NamedEntity]:
        """`german` asks for scores that fit the German floor."""
        ...
