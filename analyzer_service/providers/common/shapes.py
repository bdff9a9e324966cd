"""A shape says what each field of a body is for. An API's module is written in these terms.

A shape holds for a value and for a list of such values alike. Field names are in snake case. A
field that no shape names is scanned in a request, and counts as a tool's argument in a response.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from fnmatch import fnmatchcase
from functools import cached_property, reduce
from typing import Any, Literal, NamedTuple

from analyzer_service.providers.common.fields import Node, Role, snake_case, string_at, type_of
from analyzer_service.providers.common.restoring import Realign

Cause = Literal["media", "signed_reasoning", "token_ids", "hosted"]
_CACHING = "cache_control", "prompt_cache_breakpoint"


class Kind(Enum):
    TEXT = auto()  # prose, or an object with fields of its own
    DATA = auto()  # every key and value is read, and a key labels its value
    ARGUMENTS = auto()  # a call's data, perhaps as JSON in a string
    TAG = auto()  # data by which a client marks its request
    NAME = auto()  # a participant's, which must stay an identifier
    SCHEMA = auto()
    VERBATIM = auto()  # data that a token would break
    GRAMMAR = auto()  # an object with a `definition`, which a token would break
    SETTING = auto()  # ids and numbers, read only where they hold a phrase or an address
    OPAQUE = auto()  # for the provider alone, such as a credential
    LOGPROBS = auto()  # they spell out an answer, and so do not go back with it


class StandIn(NamedTuple):
    """Puts a text in place of a file's part, or into the object that had the file as a field."""

    put: Callable[[Node, str], Any]
    is_for_the_owner: bool = False


@dataclass(frozen=True, eq=False)
class Shape:
    kind: Kind = Kind.TEXT
    fields: Mapping[str, "Shape"] = field(default_factory=dict)  # `*` is for all others
    types: Mapping[str, "Shape"] = field(default_factory=dict)  # what an object's `type` adds
    author: Role | None = None  # unless a message names its role
    is_message: bool = False
    is_call: bool = False
    unread: Callable[[Any], Cause | None] | None = None  # why a value passes as it is
    stand_in: "StandIn | None" = None  # how a text takes the place of a file
    realign: Realign | None = None  # moves what points into a text, once that is restored

    def field(self, key: str) -> "Shape | None":
        return self.fields.get(key) or self.fields.get(snake_case(key))

    def variant(self, node: Node) -> "Shape | None":
        """For the object's type. A `*` in a type's name stands for anything."""
        name = type_of(node)
        like = (shape for key, shape in self._variants.items() if fnmatchcase(name, key))
        return self._variants.get(name) or next(like, None) if name else None

    @cached_property
    def _variants(self) -> dict[str, "Shape"]:
        base = replace(self, types={})
        return {name: _overlaid(shape, base) for name, shape in self.types.items()}

    def __or__(self, other: "Shape") -> "Shape":
        """A shape for the bodies of both. Where they disagree, the first holds."""
        fields, types = _merged(self.fields, other.fields), _merged(self.types, other.types)
        return replace(_overlaid(self, other), fields=fields, types=types)


def _overlaid(shape: Shape, base: Shape) -> Shape:
    return Shape(
        base.kind if shape.kind is Kind.TEXT and not shape.fields else shape.kind,
        {**base.fields, **shape.fields},
        shape.types,
        shape.author or base.author,
        shape.is_message or base.is_message,
        shape.is_call or base.is_call,
        shape.unread or base.unread,
        shape.stand_in or base.stand_in,
        shape.realign or base.realign,
    )


def _merged(first: Mapping[str, Shape], second: Mapping[str, Shape]) -> dict[str, Shape]:
    both = {name: first[name] | second[name] for name in first.keys() & second.keys()}
    return {**first, **second, **both}


def union(*shapes: Shape) -> Shape:
    return reduce(Shape.__or__, shapes)


TEXT, DATA, ARGUMENTS, TAG, NAME, SCHEMA, VERBATIM, GRAMMAR, SETTING, OPAQUE, LOGPROBS = map(
    Shape, Kind
)
MEDIA = Shape(unread=lambda value: "media" if value else None)
SIGNED = Shape(Kind.DATA, unread=lambda value: "signed_reasoning" if value else None)


def _token_ids(value: Any) -> Cause | None:
    rows = value if isinstance(value, list) else []
    items = [item for row in rows for item in (row if isinstance(row, list) else [row])]
    return "token_ids" if items and all(isinstance(item, int) for item in items) else None


PROMPT = Shape(is_message=True, unread=_token_ids)


def record(settings: str = "", texts: str = "", values: str = "", /, **fields: Shape) -> Shape:
    """An object. The strings list its fields of the kinds SETTING, TEXT and DATA."""
    listed = zip((settings, texts, values), (SETTING, TEXT, DATA), strict=True)
    return Shape(fields={name: one for names, one in listed for name in names.split()} | fields)


def file_part(text_type: str) -> Shape:
    """A file in a list of parts, in which text has this type."""

    def put(part: Node, text: str) -> Node:
        caching = {key: part[key] for key in _CACHING if key in part}
        return {"type": text_type, "text": text} | caching

    return replace(MEDIA, stand_in=StandIn(put))


def file_field(put: Callable[[Node, str], Node]) -> Shape:
    """One file or several, under a key of their own."""
    return replace(MEDIA, stand_in=StandIn(put, is_for_the_owner=True))


def added_to(*keys: str) -> Callable[[Node, str], Node]:
    """Adds a text to the first of these fields that an object has, or else makes the first."""

    def put(owner: Node, text: str) -> Node:
        key = next((key for key in keys if key in owner), keys[0])
        if isinstance(own := owner.get(key), list):
            return owner | {key: [*own, {"type": "text", "text": text}]}
        return owner | {key: f"{own}\n\n{text}" if own else text}

    return put


def by_type(types: Mapping[str, Shape], base: Shape = TEXT) -> Shape:
    """An object that has the fields of the base and of its `type`. A key may list several."""
    own = {name: shape for names, shape in types.items() for name in names.split()}
    return replace(base, fields={"type": SETTING, **base.fields}, types={**base.types, **own})


def written_by(author: Role, shape: Shape) -> Shape:
    return replace(shape, author=author)


def message(shape: Shape) -> Shape:
    return replace(shape, is_message=True)


def call(shape: Shape) -> Shape:
    return replace(shape, author="assistant", is_call=True)


def result(shape: Shape) -> Shape:
    return written_by("tool", shape)


def operators(shape: Shape) -> Shape:
    return written_by("system", shape)


def hosted(shape: Shape, when: Callable[[Node], object] = bool) -> Shape:
    """A call that runs at the provider, or something else that only the provider writes."""
    return replace(
        shape, unread=lambda node: "hosted" if type(node) is dict and when(node) else None
    )


def signed_by(key: str, shape: Shape) -> Shape:
    """Reasoning, which must not change once this field is set."""
    return replace(shape, unread=lambda node: "signed_reasoning" if string_at(node, key) else None)


def realigned(realign: Realign, shape: Shape) -> Shape:
    return replace(shape, realign=realign)
