"""What is known of the earlier turns that a client resends.

A turn's spans depend only on it and the earlier turns. They are cached under a hash of all those,
as offsets. No value is kept.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple, Protocol

from analyzer_service.engine.cache import Cache
from analyzer_service.providers.common.fields import Field
from recognizers.spans import Rank, Source, Span

_RESTORED = Source("Restored", Rank.COPY)


# Plain tuples, since a turn may have thousands, and named ones are slow to unpickle.
Learnt = tuple[int, int, int, str]  # where a value was first seen: field, start, end; and its type
Piece = tuple[int, int, str]  # what one token covers, and what it says if not the type
# A value's start, end and type; its pieces, or None if it is withheld; and the numbers of the known
# values that it holds.
Cover = tuple[int, int, str, list[Piece] | None, list[int]]


class Decided(NamedTuple):
    """What was made of one turn. Its fields are counted within it."""

    learnt: list[Learnt]
    by_field: list[list[Cover]]
    sensitive: frozenset[str]


class Restoration(NamedTuple):
    """Where a value was put into an answer. For a token that is unknown, there is no value."""

    start: int
    end: int
    entity_type: str
    value: str = ""
    token: str = ""
    written: str = ""  # the token as the provider spelt it


Restorations = Mapping[int, Sequence[Restoration]]  # by the field's number


class Answers(Protocol):
    """The records of earlier answers."""

    def whole_texts(self, fields: Sequence[Field], turns: Sequence[Sequence[int]]) -> Restorations:
        """The texts that the provider wrote, at this very point of the conversation."""

    def values_in(self, texts: Mapping[int, str]) -> Restorations:
        """The values that any answer had among the same words."""


class Past(NamedTuple):
    turns: Sequence[Decided] = ()  # as many of the first as are known
    as_written: Restorations = {}
    restored: Mapping[int, list[Span]] = {}


class History:
    def __init__(self, cache: Cache, answers: Answers, *conditions: object) -> None:
        """The conditions have to name everything else that the spans depend on."""
        self._cache, self._answers = cache, answers
        self._conditions = conditions
        self._keys: list[bytes] = []

    def recall(
        self, fields: Sequence[Field], turns: Sequence[Sequence[int]], *conditions: object
    ) -> Past:
        key = self._cache.key("", "history", *self._conditions, *conditions)
        self._keys = list(self._chained(key, [[fields[n] for n in turn] for turn in turns]))
        known = list(takewhile(bool, map(self._cache.get, self._keys)))
        as_written = self._answers.whole_texts(fields, turns)
        new = (number for turn in turns[len(known) :] for number in turn)
        repeated = self._answers.values_in({n: fields[n].text for n in new if n not in as_written})
        restored = {
            number: [Span(one.entity_type, *one[:2], _RESTORED) for one in own if one.entity_type]
            for number, own in {**repeated, **as_written}.items()
        }
        return Past(known, as_written, restored)

    def remember(self, turn: int, decided: Decided) -> None:
        self._cache.put(self._keys[turn], decided)

    def _chained(self, key: bytes, turns: Sequence[Sequence[Field]]) -> Iterator[bytes]:
        for fields in turns:
            layout = [(len(text), *rest) for text, *rest in fields]
            key = self._cache.key("".join(field.text for field in fields), key, layout)
            yield key
