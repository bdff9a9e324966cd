"""The parts of a JSON schema that its author chose, as opposed to its keywords."""

import re
from collections.abc import Callable
from typing import Any

from analyzer_service.providers.common.fields import Node, Place

Read = Callable[[Any, Place], Any]

_KEYWORDS = {"type", "format", "$schema", "$id", "$anchor", "$ref", "ref", "multipleOf"}
_KEYWORDS |= {"contentEncoding", "contentMediaType"}
_BOUND = re.compile(r"(?:exclusive)?(?i:min|max)(?:imum|_?(?i:length|items|properties))")
_DATA = {"enum", "const", "default", "examples", "example"}
_PROPERTIES = {"properties", "patternProperties", "dependentSchemas", "dependentRequired"}
_DEFINITIONS = {"$defs", "defs", "definitions"}  # their names stay, since `$ref` points at them
_LISTS_OF_NAMES = {"required", "propertyOrdering", "property_ordering"}
_KEYWORD = re.compile(r"[$a-z][A-Za-z_-]*")
_IDENTIFIER = re.compile(r"[\w-]{1,64}", re.ASCII)


def rewritten_schema(node: Any, place: Place, read_data: Read, read_name: Read) -> Any:
    """A property whose name was an identifier still has one afterwards, as providers demand."""

    def property_name(name: Any, place: Place) -> Any:
        read = read_name if isinstance(name, str) and _IDENTIFIER.fullmatch(name) else read_data
        return read(name, place._replace(label="", is_key=True))

    def names(listed: list[Any], place: Place) -> list[Any]:
        return [property_name(name, place.below(index)) for index, name in enumerate(listed)]

    def properties(own: Node, place: Place) -> Node:
        rebuilt = {}
        for name, value in own.items():
            new = property_name(name, place)
            read = names if isinstance(value, list) else schema
            rebuilt[new] = read(value, place.below(new, label=name))
        return rebuilt

    def keyword(key: str, value: Any, place: Place) -> Any:
        if (key in _KEYWORDS or _BOUND.fullmatch(key)) and not isinstance(value, dict):
            return value
        if key in _DATA:
            return read_data(value, place)
        if key in _LISTS_OF_NAMES and isinstance(value, list):
            return names(value, place)
        if key in _PROPERTIES and isinstance(value, dict):
            return properties(value, place)
        if key in _DEFINITIONS and isinstance(value, dict):
            return {name: schema(one, place.below(name, name)) for name, one in value.items()}
        return schema(value, place._replace(label=""))

    def schema(node: Any, place: Place) -> Any:
        if isinstance(node, list):
            return [schema(item, place.below(index)) for index, item in enumerate(node)]
        if not isinstance(node, dict):
            return read_data(node, place)
        keys = (key if _KEYWORD.fullmatch(key) else property_name(key, place) for key in node)
        return {
            k: keyword(str(k), v, place.below(k)) for k, v in zip(keys, node.values(), strict=True)
        }

    return schema(node, place)
