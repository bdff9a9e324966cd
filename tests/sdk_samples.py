"""Sample bodies that cover every field of a type in the providers' Python packages."""

import collections.abc
import types
from enum import Enum
from itertools import cycle, islice
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel
from typing_extensions import get_type_hints, is_typeddict


def samples(kind, text, outer=()):
    """Values of the type. Each member of each union is in one of them, and strings are `text`."""
    origin, arguments = get_origin(kind), get_args(kind)
    if hasattr(kind, "__value__"):  # a type alias
        return [] if kind in outer else samples(kind.__value__, text, (*outer, kind))
    if origin is Literal:
        return [arguments[0]]
    if origin is Annotated:
        return samples(arguments[0], text, outer)
    if origin in (Union, types.UnionType):
        return [value for member in arguments for value in samples(member, text, outer)]
    if origin in (dict, collections.abc.Mapping):
        return [{"key": value} for value in samples(arguments[1], text, outer)]
    if origin is not None:  # a list of some kind
        return [[value] for value in samples(arguments[0], text, outer)]
    if is_typeddict(kind) or (isinstance(kind, type) and BaseModel in kind.__mro__[1:]):
        return [] if kind in outer else _objects(kind, text, (*outer, kind))
    if isinstance(kind, type) and issubclass(kind, Enum):
        return [one.value for one in kind][:1]
    return {
        str: [text],
        bytes: ["eA=="],
        bool: [True],
        object: [text],
        Any: [text],
        int: [1],
        float: [0.5],
    }.get(kind, [])


def _objects(kind, text, outer):
    if is_typeddict(kind):
        hints = get_type_hints(kind)
    else:
        kind.model_rebuild()
        hints = {field.alias or name: field.annotation for name, field in kind.model_fields.items()}
    fields = {name: values for name in hints if (values := samples(hints[name], text, outer))}
    count = max(map(len, fields.values()), default=1)
    columns = (islice(cycle(values), count) for values in fields.values())
    return [dict(zip(fields, row, strict=True)) for row in zip(*columns, strict=True)] or [{}]


def leaves(node, path=()):
    """Each string and number, after its path."""
    if not isinstance(node, dict | list):
        yield path, node
        return
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield from leaves(value, (*path, key))
