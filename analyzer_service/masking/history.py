"""Remember how a conversation's turns were masked, so that a client can resend them cheaply.

With a stable history and a new vault, a turn's spans depend only on it and the earlier turns. They
are cached under a hash of all those, as offsets. No value is kept.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from analyzer_service.engine.cache import Cache
from analyzer_service.masking.bodies.fields import Field
from recognizers.spans import Rank


class Learnt(NamedTuple):
    """Where a value was first seen."""

    field: int  # counted within the turn
    start: int
    end: int
    entity_type: str


class ToMask(NamedTuple):
    entity_type: str
    start: int
    end: int
    rank: Rank
    score: float
    copy_of: int  # the number of a known value, or 0


class Decided(NamedTuple):
    """What was made of one turn."""

    learnt: list[Learnt]
    by_field: list[list[ToMask]]


class History:
    def __init__(self, cache: Cache, *conditions: object) -> None:
        """The conditions have to name everything else that the spans depend on."""
        self._cache = cache
        self._conditions = conditions
        self._keys: list[bytes] = []

    def recall(self, turns: Sequence[Sequence[Field]]) -> list[Decided]:
        """For as many of the first turns as are known."""
        self._keys = list(self._chained(turns))
        return list(takewhile(bool, map(self._cache.get, self._keys)))

    def remember(self, turn: int, decided: Decided) -> None:
        self._cache.put(self._keys[turn], decided)

    def _chained(self, turns: Sequence[Sequence[Field]]) -> Iterator[bytes]:
        key = self._cache.key("", "history", *self._conditions)
        for fields in turns:
            layout = [(len(text), *rest) for text, *rest in fields]
            key = self._cache.key("".join(field.text for field in fields), key, layout)
            yield key
