"""Fields whose key the vocabulary knows. It is for each type's rule to check the value."""

import re
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from recognizers.entity_types import PERSON
from recognizers.labels import BIRTH, LABELS, STREET, THING, Meaning
from recognizers.structure.formats import read_formats
from recognizers.structure.keys import read_keys
from recognizers.structure.source import Source
from recognizers.structure.values import Notation
from recognizers.vocabulary import any_of

Naming = Callable[[str], Meaning]  # the matcher, with a memory that lasts for one text

_NO_VALUE = re.compile(rf"(?i:{any_of('no value')}(?:\(\d+\))?\??)")
_CODE = re.compile(
    rf"[$%{{<\[(*&!?#|>].*|-\D.*|.*[{{}}=;,]|[\w.]+[(\[].*|{any_of('receivers')}s?\..*"
)
_TYPE_ARGUMENTS = re.compile(r"<\w[\w\[\]|, <>]*>[;,]")  # as in `Maybe<string>;`
_IDENTIFIER = re.compile(r"[a-z_]+(?:_[a-z]+|[A-Z][a-z]+)+|[A-Z]+(?:_[A-Z]+)+|[a-z]+(?:8|16|32|64)")
_WORDS = re.compile(r"(?=.{1,80}$)[^\W\d_]{2,}+(?:(?:[_.'/-]|[,:]? )[^\W\d_]++)*[ .,:;!?*)]*")
_LONGEST_GAP, _NEIGHBOURS = 250, 8  # characters and keys, within one record
_OF_PEOPLE = {PERSON, STREET, BIRTH, "PERSONAL_ID", "PHONE_NUMBER", "EMAIL_ADDRESS", "IBAN_CODE"}


class Labelled(NamedTuple):
    """A field or a table's cell, with what its key or header means."""

    start: int
    end: int
    key: str
    meaning: Meaning
    masked_as: str | None = None  # the verdict on its column
    beside: frozenset[str] = frozenset()  # the topics of the record's other keys
    notation: Notation = Notation.DELIMITED
    limit: int = 0  # how far a secret may go on
    is_code: bool = False  # a variable, a template or a call

    def shifted(self, distance: int) -> "Labelled":
        """Only for a cell, which has no limit."""
        return Labelled(self.start + distance, self.end + distance, *self[2:])


def is_a_value(text: str) -> bool:
    """Not "unknown", nor a type's name as in `first_name: str`."""
    return not _NO_VALUE.fullmatch(text)


def is_a_caption(text: str, field: Labelled) -> bool:
    """Whether the value only says what its key says, as in `"firstName": "Your first name"`."""
    labels = LABELS.find(text) if _WORDS.fullmatch(text) else ()
    return any(label.meaning.topics & field.meaning.topics and label.is_a_word for label in labels)


def are_of_people(topics: frozenset[str]) -> bool:
    return not _OF_PEOPLE.isdisjoint(topics) or any(topic.startswith("DE_") for topic in topics)


def topics_of(meanings: list[Meaning]) -> frozenset[str]:
    """What a record or a table is about. An `address` alone may be a server's."""
    return frozenset[str]().union(
        *(m.topics - ({STREET} if m.is_vague else set()) for m in meanings)
    )


def _is_code(value: str, notation: Notation) -> bool:
    if notation is Notation.EXPRESSION:
        return not value.lstrip("-")[:1].isdigit()
    is_a_variable = notation is Notation.STATED and _IDENTIFIER.fullmatch(value)
    return notation is not Notation.DELIMITED and bool(is_a_variable or _CODE.fullmatch(value))


def read_fields(source: Source, naming: Naming) -> list[Labelled]:
    """In order. One may lie inside another."""
    found = [*read_keys(source, lambda key: bool(naming(key).mentions)), *read_formats(source)]
    records: list[list[Labelled]] = []
    for start, end, key, notation, limit in sorted(found, key=lambda field: field[:3]):
        if (meaning := naming(key).as_hints({THING})).mentions:
            if not records or start > records[-1][-1].end + _LONGEST_GAP:
                records.append([])
            is_generic = limit > end and _TYPE_ARGUMENTS.fullmatch(source.text, end, limit)
            is_code = bool(is_generic) or _is_code(source.text[start:end], notation)
            records[-1].append(
                Labelled(start, end, key, meaning, None, frozenset(), notation, limit, is_code)
            )
    fields: list[Labelled] = []
    for record in records:
        runs = [list(run) for _, run in groupby(record, lambda field: field.key)]
        for number, run in enumerate(runs):
            near = runs[max(0, number - _NEIGHBOURS) : number + _NEIGHBOURS]
            beside = topics_of([other[0].meaning for other in near if other[0].key != run[0].key])
            fields += (field._replace(beside=beside) for field in run)
    return fields
