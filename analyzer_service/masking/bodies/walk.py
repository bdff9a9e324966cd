"""Visit every field of a body, and build the same body from what the visits give."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from analyzer_service.masking.bodies import protocol
from analyzer_service.masking.bodies.embedded_json import is_json, rewrite_json
from analyzer_service.masking.bodies.fields import (
    Field,
    Place,
    Unread,
    Visit,
    label_for,
    role_named,
)

Node = dict[str, Any]
_NO_IDENTIFIER = re.compile(r"\s|@[\w-]+\.")


@dataclass
class Walk:
    """Each method reads one kind of content: the protocol, a schema, media or a user's data."""

    visit: Visit
    pass_over: Callable[[Unread], None] = lambda _: None
    opens_json: bool = True  # in the strings that models and tools write
    _tools_by_call: dict[str, str] = field(default_factory=dict)

    def body(self, body: Node, place: Place) -> Node:
        rebuilt, place = {}, self._with_author(body, _string(body, "type"), place)
        for key, value in body.items():
            is_format = key == "text" and isinstance(value, dict)
            is_operators = place.role == "user" and (is_format or key in protocol.FROM_THE_OPERATOR)
            inner = place._replace(role="system") if is_operators else place
            if key in protocol.MAY_BE_TOKEN_IDS and _holds_token_ids(value):
                rebuilt[key] = self._leave(value, _below(inner, key), "token_ids")
            else:
                rebuilt[key] = self._member(key, value, inner)
        return rebuilt

    def _protocol(self, node: Any, place: Place) -> Any:
        if isinstance(node, list):
            return [self._protocol(item, _below(place, index)) for index, item in enumerate(node)]
        if not isinstance(node, dict):
            return self._scalar(node, place)
        if not _is_protocol(node, place):
            return self._data(node, _as_record(place))
        kind, is_in_result = _string(node, "type"), place.role == "tool"
        place = self._with_author(node, kind, place)
        if place.role != "user" and _is_sealed_reasoning(node, kind):
            return self._leave(node, place, "signed_reasoning")
        if kind in protocol.MEDIA and not _is_text_document(node):
            return self._leave(self._media(node, place), place, "media")
        may_name_a_person = is_in_result or ("role" in node and place.role != "tool")
        return {
            key: self._data(value, _below(place, key, label=key))
            if key == "name" and may_name_a_person
            else self._member(key, value, place)
            for key, value in node.items()
        }

    def _member(self, key: str, value: Any, parent: Place) -> Any:
        if key in protocol.OPAQUE or (key in protocol.STRUCTURAL and _is_identifier(value)):
            return value
        place = _below(parent, key, label="" if key in protocol.PROSE else key)
        is_in_call = parent.tool is not None and parent.role != "tool"
        if key in protocol.SEALED and value and parent.role != "user":
            return self._leave(value, place, "signed_reasoning")
        if key in protocol.MEDIA_KEYS:
            return self._leave(value, place, "media")
        if key in protocol.SCHEMAS:
            return self._schema(value, _as_record(place))
        if is_in_call and key == "arguments" and isinstance(value, str):
            return self._json(value, place) if is_json(value) else self._broken_json(value, place)
        if key in protocol.DATA or (is_in_call and key in protocol.ARGUMENTS):
            return self._data(value, _as_record(place))
        if is_in_call and key in protocol.RESULTS_IN_A_CALL:
            place = place._replace(role="tool")
        return self._protocol(value, place)

    def _schema(self, node: Any, place: Place) -> Any:
        if isinstance(node, list):
            return [self._schema(item, _below(place, index)) for index, item in enumerate(node)]
        if not isinstance(node, dict):
            return self._scalar(node, place)
        return {key: self._keyword(key, value, place) for key, value in node.items()}

    def _keyword(self, key: str, value: Any, parent: Place) -> Any:
        place = _below(parent, key)
        if key in protocol.SCHEMA_KEYWORDS and not isinstance(value, dict):
            return value
        if key in protocol.SCHEMA_DATA:
            return self._data(value, place)
        if key in protocol.SCHEMAS_BY_NAME and isinstance(value, dict):
            return {n: self._schema(one, _below(place, n, label=n)) for n, one in value.items()}
        return self._schema(value, place._replace(label=""))

    def _media(self, node: Any, place: Place) -> Any:
        if not isinstance(node, dict):
            return node
        return {
            key: (self._data if key in protocol.CAPTIONS else self._media)(one, _below(place, key))
            for key, one in node.items()
        }

    def _data(self, node: Any, place: Place) -> Any:
        if isinstance(node, list):
            return [self._data(item, _below(place, index)) for index, item in enumerate(node)]
        if not isinstance(node, dict):
            return self._scalar(node, place)
        if place.path[:2] == ("prompt", "variables") and _string(node, "type") in protocol.MEDIA:
            return self._protocol(node, place)
        rebuilt: Node = {}
        for key, value in node.items():
            # A path is reported to the caller, so it holds the key as it is afterwards.
            new_key = self.visit(Field(key, place._replace(label="", is_key=True)))
            if new_key in rebuilt:  # both were withheld
                new_key += f" {len(rebuilt)}"
            inner = _below(place, new_key, label=label_for(key, place.label))
            rebuilt[new_key] = self._data(value, inner)
        return rebuilt

    def _scalar(self, value: Any, place: Place) -> Any:
        if value is None or isinstance(value, bool):
            return value
        text = str(value)
        new = self._text(text, place)
        return value if new == text else new

    def _text(self, text: str, place: Place) -> str:
        may_be_json = place.role in ("assistant", "tool") and text.lstrip().startswith(("{", "["))
        if may_be_json and not place.is_key and is_json(text):
            return self._json(text, place)
        return self.visit(Field(text, place))

    def _json(self, source: str, place: Place) -> str:
        if not self.opens_json:
            return self.visit(Field(source, place))
        return rewrite_json(source, _as_record(place), self._text)

    def _broken_json(self, source: str, place: Place) -> str:
        return self.visit(Field(source, place._replace(is_escaped=True)))

    def _leave(self, node: Any, place: Place, cause: str) -> Any:
        self.pass_over(Unread(place, cause))
        return node

    def _with_author(self, node: Node, kind: str, place: Place) -> Place:
        """Once inside a call or a result, nothing can claim another author."""
        if place.tool is not None:
            return place
        role = role_named(node["role"]) if "role" in node else place.role
        if role == "tool" or protocol.RESULT.fullmatch(kind):
            call = _string(node, "tool_call_id", "tool_use_id", "call_id", "id")
            name = self._tools_by_call.get(call) or _string(node, "name")
            return place._replace(role="tool", tool=name)
        is_chat_call = "tool_calls" in place.path[-2:] or place.path[-1:] == ("function_call",)
        if protocol.CALL.fullmatch(kind) or is_chat_call:
            inner = node.get("function") or node.get("custom") or node
            name = _string(inner, "name") or kind.removesuffix("_call")
            self._tools_by_call[_string(node, "call_id", "id")] = name
            return place._replace(role="assistant", tool=name)
        is_item = place.path[:-1] == ("input",) and "role" not in node  # of the Responses API
        is_models = is_item and kind not in protocol.FROM_THE_USER
        return place._replace(role="assistant" if is_models else role)


def _below(place: Place, step: str | int, label: str | None = None) -> Place:
    label = place.label if label is None else label_for(label, "")
    return place._replace(path=(*place.path, step), label=label)


def _as_record(place: Place) -> Place:
    is_zone = place.label in protocol.DATA | protocol.ARGUMENTS | protocol.SCHEMAS
    return place._replace(record=place.record or place.path, label="" if is_zone else place.label)


def _string(node: Any, *keys: str) -> str:
    values = map(node.get, keys) if isinstance(node, dict) else ()
    return next((value for value in values if isinstance(value, str)), "")


def _is_identifier(value: Any) -> bool:
    if isinstance(value, list):
        return all(map(_is_identifier, value))
    return not (_NO_IDENTIFIER.search(value) if isinstance(value, str) else isinstance(value, dict))


def _is_protocol(node: Node, place: Place) -> bool:
    if place.role == "tool":
        kind = _string(node, "type")
        return kind in protocol.MEDIA or bool(protocol.BLOCK_IN_A_RESULT.fullmatch(kind))
    key = next(step for step in reversed(place.path) if isinstance(step, str))
    return "type" in node or "role" in node or key in protocol.CONTAINERS


def _holds_token_ids(value: Any) -> bool:
    rows = value if isinstance(value, list) else []
    items = [item for row in rows for item in (row if isinstance(row, list) else [row])]
    return bool(items) and all(isinstance(item, int) for item in items)


def _is_sealed_reasoning(node: Node, kind: str) -> bool:
    is_signed = any(map(node.get, protocol.SEALED))
    return kind in protocol.ALWAYS_SEALED or (kind in protocol.REASONING and is_signed)


def _is_text_document(node: Node) -> bool:
    return _string(node.get("source"), "type") in protocol.TEXT_SOURCES
