"""Visit every field of a body, and build the same body from what the visits give.

A body holds two kinds of objects. In those of the protocol, a field's name says how it is read.
In data, such as a tool's arguments, every key and value is read. An unknown object is read as
data too, but it may be a wrapper: a body, message or call inside it is protocol again.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any

from analyzer_service.masking.bodies import protocol
from analyzer_service.masking.bodies.fields import (
    UNKNOWN_TOOL,
    Field,
    Message,
    Place,
    Unread,
    Visit,
    escaped,
    label_for,
    role_named,
)
from analyzer_service.masking.bodies.protocol import Node, snake_case, string_at, type_of
from analyzer_service.masking.tokens import as_name

_JSON_PART = re.compile(r'(?P<string>"(?:[^"\\]++|\\.)*+")(?P<colon>\s*+:)?|-?\d[\d.eE+-]*')
# A string, a comment, or a regular expression, which may hold the marks of either.
_LARK_PART = re.compile(
    r'"(?P<string>(?:[^"\\\n]++|\\.)*+)"?|(?://|#)(?P<comment>.*)|/(?:[^/\\\n]++|\\.)*+/?'
)


@dataclass
class Walk:
    """One pass over one body."""

    visit: Visit
    report: Callable[[Unread], None]
    is_response: bool
    opens_json: bool  # in the strings that models and tools write
    _tools_by_call: dict[str, str] = field(default_factory=dict)
    _syntax: str | None = None  # in data, the JSON since the last field
    _depth: int = 0  # how many strings the walk is inside

    def body(self, body: Node, place: Place) -> Any:
        return self._value(body, place)

    # The protocol

    def _value(self, node: Any, place: Place) -> Any:
        if isinstance(node, list) and place.role == "tool" and node and isinstance(node[0], list):
            return self._data(node, place)
        if isinstance(node, list):
            return [self._value(item, _below(place, index)) for index, item in enumerate(node)]
        if not isinstance(node, dict):
            return self._scalar(node, place)
        if self._is_protocol(node, place):
            return self._object(node, place)
        return self._data(node, _as_record(place)._replace(is_unknown=place.tool is None))

    def _is_protocol(self, node: Node, place: Place) -> bool:
        if self.is_response and place.role == "tool":  # a wrapper may pose as a result
            return protocol.is_result_block(node) and not self._is_call(node, place)
        if _is_in_result(place):
            return protocol.is_result_block(node)
        is_models = self.is_response and place.tool is None and place.role != "system"
        if is_models and not protocol.is_known_in_a_response(node):
            return False
        if place.path:
            return protocol.is_container(node, _key_of(place))
        if self.is_response:
            return protocol.has_a_responses_keys(node)
        return bool(node.keys() & protocol.REQUEST_KEYS)

    def _is_body(self, node: Node) -> bool:
        return protocol.is_response(node) if self.is_response else protocol.is_request(node)

    def _object(self, node: Node, place: Place) -> Any:
        key, is_in_result = _key_of(place), _is_in_result(place)
        place = self._with_author(node, place._replace(is_unknown=False))
        is_delta = self.is_response and protocol.is_reasoning_delta(node, key)
        if is_delta or (place.role != "user" and protocol.is_signed_reasoning(node, key)):
            return self._leave(node, place, "signed_reasoning")
        if protocol.is_media(node):
            return self._leave(self._captions(node, place), place, "media")
        is_body = not place.path or (place.tool is None and self._is_body(node))
        rebuilt: Node = {}
        for key, value in node.items():
            if not _is_field(key, value, is_in_result):
                self._add_data(rebuilt, node, key, value, _as_data(place))
            elif is_body:
                rebuilt[key] = self._body_field(node, key, value, place)
            else:
                rebuilt[key] = self._field(node, key, value, place)
        return rebuilt

    def _body_field(self, body: Node, key: str, value: Any, place: Place) -> Any:
        name = snake_case(key)
        if name in protocol.MAY_BE_TOKEN_IDS and protocol.holds_token_ids(value):
            return self._leave(value, _below(place, key), "token_ids")
        is_format = name == "text" and isinstance(value, dict)
        has_settings = place.role == "user" or body.get("object") == "response"
        is_operators = is_format or name in protocol.FROM_THE_OPERATOR
        if is_operators and has_settings and place.tool is None:
            place = place._replace(role="system")
        if name in protocol.SYSTEM_PROMPTS | protocol.CONVERSATION and not is_format:
            place = place._replace(message=Message((*place.path, key), place.role))
        return self._field(body, key, value, place)

    def _field(self, node: Node, key: str, value: Any, parent: Place) -> Any:
        name, kind = snake_case(key), type_of(node)
        place = _below(parent, key, label="" if name in protocol.PROSE else key)
        if name == "name" and "role" in node and parent.role != "tool":
            return self._name(value, place)
        if _is_skipped(name, value, kind, parent):
            return value
        is_signature = name in protocol.SIGNATURES and value and protocol.is_identifier(value)
        if is_signature and parent.role != "user":
            return self._leave(value, place, "signed_reasoning")
        if protocol.is_file(name, value, kind):
            return self._leave(self._captions(value, place), place, "media")
        if name == "value" and kind in protocol.COMPARISONS:
            return self._data(value, place._replace(is_verbatim=True))
        if name == "definition" and node.get("syntax") in ("lark", "regex"):
            return self._grammar(value, node["syntax"], place)
        if parent.tool is not None and parent.role != "tool":
            if name in protocol.ARGUMENTS:
                return self._arguments(name, value, place)
            if name in protocol.RESULTS_IN_A_CALL:
                place = place._replace(role="tool")
        if name in protocol.DATA:
            is_flat = isinstance(value, dict) and all(map(_is_scalar, value.values()))
            is_repeated = is_flat or _key_of(parent) == "prompt"  # from the request
            may_wrap = self.is_response and not is_repeated and place.tool is None
            return self._data(value, _as_record(place)._replace(is_unknown=may_wrap))
        place = place._replace(is_unknown=name not in protocol.SHOWN and place.tool is None)
        if name in protocol.SCHEMAS and not self.is_response:
            return self._schema(value, _as_record(place))
        return self._value(value, place)

    def _with_author(self, node: Node, place: Place) -> Place:
        """Inside a call or a result, nothing can claim another author."""
        if place.tool is not None:
            return place
        key, kind = _key_of(place), type_of(node)
        role = role_named(node["role"]) if "role" in node else place.role
        call = string_at(node, "tool_call_id", "tool_use_id", "toolUseId", "call_id", "id")
        is_item = place.path[-2:-1] == ("input",) and isinstance(place.path[-1], int)
        tool = None
        is_call = self._is_call(node, place)
        is_result = role == "tool" or protocol.is_result(node, key)
        if is_result and not (is_call and self.is_response):  # in doubt, a call gets no values
            called, named = self._tools_by_call.get(call, ""), protocol.tool_name(node)
            role, tool = "tool", (called or named) if call else (named or called)
        elif is_call:
            role, tool = "assistant", protocol.tool_name(node) or kind.removesuffix("_call")
            self._tools_by_call[call] = tool
        elif self.is_response and kind in protocol.OPERATORS_ITEMS:
            role = "system"
        elif is_item and "role" not in node and kind not in protocol.FROM_THE_USER:
            role = "assistant"
        message = Message(place.path, role) if is_item or "role" in node else place.message
        return place._replace(role=role, tool=tool, message=message)

    def _is_call(self, node: Node, place: Place) -> bool:
        by_shape = self.is_response and place.role != "system" and protocol.looks_like_a_call(node)
        return by_shape or protocol.is_call(node, _key_of(place))

    def _leave(self, node: Any, place: Place, cause: str) -> Any:
        self.report(Unread(place, cause))
        return node

    # Fields with a syntax of their own

    def _name(self, name: Any, place: Place) -> Any:
        new = self._data(name, place._replace(is_name=True))
        is_masked = isinstance(new, str) and new != name and not self.is_response
        return as_name(new) if is_masked else new

    def _arguments(self, name: str, value: Any, place: Place) -> Any:
        if name != "arguments" or not isinstance(value, str):
            return self._data(value, _as_record(place))
        if _is_json(value):
            return self._json(value, place)
        return self.visit(Field(value, place._replace(escapes=1)))

    def _captions(self, node: Any, place: Place) -> Any:
        """Of a file, only what describes it is read."""
        if not isinstance(node, dict):
            return node
        rebuilt = {}
        for key, value in node.items():
            read = self._data if snake_case(key) in protocol.CAPTIONS else self._captions
            is_name = key == "name" and "source" in node  # Bedrock restricts its characters
            rebuilt[key] = (self._name if is_name else read)(value, _below(place, key))
        return rebuilt

    def _grammar(self, source: Any, syntax: str, place: Place) -> Any:
        """Of a Lark grammar, only the strings and comments are text."""
        place = _as_record(place._replace(label="", is_verbatim=True))
        if syntax != "lark" or not isinstance(source, str):
            return self._data(source, place)

        def replace(part: re.Match[str]) -> str:
            text = part["string"] or part["comment"]
            if not text:
                return part[0]
            before, _, after = part[0].partition(text)
            return before + self.visit(Field(text, place)) + after

        return _LARK_PART.sub(replace, source)

    def _schema(self, node: Any, place: Place) -> Any:
        if isinstance(node, list):
            return [self._schema(item, _below(place, index)) for index, item in enumerate(node)]
        if not isinstance(node, dict):
            return self._scalar(node, place)
        return {key: self._keyword(str(key), value, place) for key, value in node.items()}

    def _keyword(self, key: str, value: Any, parent: Place) -> Any:
        place = _below(parent, key)
        if key in protocol.SCHEMA_KEYWORDS and not isinstance(value, dict):
            return value
        if key in protocol.SCHEMA_DATA:
            return self._data(value, place)
        if key in protocol.SCHEMAS_BY_NAME and isinstance(value, dict):
            return {n: self._schema(one, _below(place, n, label=n)) for n, one in value.items()}
        return self._schema(value, place._replace(label=""))

    # Data

    def _data(self, node: Any, place: Place) -> Any:
        if isinstance(node, list):
            with self._in_json(place := _as_record(place), "[", "]"):
                return [self._data(item, _below(place, n)) for n, item in self._listed(node)]
        if not isinstance(node, dict):
            return self._scalar(node, place)
        if self._is_wrapped(node, place):
            role = "assistant" if place.role == "tool" else place.role
            with self._out_of_json():
                return self._object(node, Place(place.path, role, message=place.message))
        if place.is_unknown and not self.is_response and protocol.is_schema(node):
            with self._out_of_json():
                return self._schema(node, place)
        is_models = self.is_response and place.is_unknown and place.role != "system"
        if is_models and protocol.tool_name(node) and "response" not in node:
            # It may be a call, and then the model chose every shape inside it.
            place = place._replace(tool=UNKNOWN_TOOL, is_unknown=False)
        rebuilt: Node = {}
        with self._in_json(place := _as_record(place), "{", "}"):
            for _, (key, value) in self._listed(node.items()):
                self._add_data(rebuilt, node, key, value, place)
        return rebuilt

    def _is_wrapped(self, node: Node, place: Place) -> bool:
        """Whether this object is protocol, though it stands in data."""
        is_unguarded = place.recipient is None and _key_of(place) not in protocol.DATA
        may_be_a_call = place.is_unknown or place.role == "tool" or is_unguarded
        if self.is_response and may_be_a_call and self._is_call(node, place):
            return True
        if place.is_unknown and (self._is_body(node) or protocol.is_message(node)):
            return True
        if place.is_unknown and self.is_response and protocol.is_event(node):
            return True
        is_variable = place.tool is None and place.path[-3:-1] == ("prompt", "variables")
        may_be_media = is_variable or (place.is_unknown and protocol.has_media_source(node))
        return may_be_media and protocol.is_media(node)

    def _add_data(self, rebuilt: Node, node: Node, key: str, value: Any, parent: Place) -> None:
        # A path is reported to the caller, so it holds the key as it is afterwards.
        with self._in_string():
            new_key = self._visit(key, parent._replace(label="", is_key=True))
        self._write(": ")
        if new_key in rebuilt:  # both were withheld
            new_key += f" {len(rebuilt)}"
        place = _below(parent, new_key, label=label_for(key))
        is_file = parent.is_unknown and protocol.is_file(snake_case(key), value)
        if (is_file and isinstance(value, dict)) or protocol.is_attachment(value, node):
            with self._out_of_json():
                rebuilt[new_key] = self._leave(self._captions(value, place), place, "media")
        else:
            rebuilt[new_key] = self._data(value, place)

    def _scalar(self, value: Any, place: Place) -> Any:
        if value is None or isinstance(value, bool):
            self._write(json.dumps(value))
            return value
        text = str(value)
        with self._in_string() if isinstance(value, str) else nullcontext():
            new = self._text(text, place)
        return value if new == text else new

    def _text(self, text: str, place: Place) -> str:
        if protocol.is_encoded_file(text):
            self.report(Unread(place, "media"))
            return text
        if place.label == "$schema" and protocol.SCHEMA_DIALECT.fullmatch(text):
            return text
        may_be_json = place.role in ("assistant", "tool") and text.lstrip().startswith(("{", "["))
        if may_be_json and _is_json(text):
            return self._json(text, place)
        return self._visit(text, place)

    def _json(self, source: str, place: Place) -> str:
        """JSON in a string keeps its layout. A number that is changed becomes a string."""
        if not self.opens_json:
            return self.visit(Field(source, place))
        place, position = _as_record(place), 0

        def replace(part: re.Match[str]) -> str:
            nonlocal place, position
            text = json.loads(part["string"], strict=False) if part["string"] else part[0]
            self._write(source[position : part.start()])
            position = part.end("string" if part["string"] else 0)
            with self._in_string() if part["string"] else nullcontext():
                if part["colon"]:
                    new = self._visit(text, place._replace(label="", is_key=True))
                    place = place._replace(label=label_for(text))
                else:
                    new = self._text(text, place)
            if new == text:
                return part[0]
            return json.dumps(new, ensure_ascii=False) + (part["colon"] or "")

        with self._in_json(place):
            rewritten = _JSON_PART.sub(replace, source)
            self._write(source[position:])
        return rewritten

    # The JSON around the fields of data, with which they are read as a user's text would be

    def _visit(self, text: str, place: Place) -> str:
        syntax, self._syntax = self._syntax or "", self._syntax and ""
        return self.visit(Field(text, place, syntax, self._depth))

    def _write(self, syntax: str) -> None:
        if self._syntax is not None:
            self._syntax += escaped(syntax, self._depth)

    def _listed(self, items: Iterable[Any]) -> Iterator[tuple[int, Any]]:
        for number, item in enumerate(items):
            self._write(", " if number else "")
            yield number, item

    @contextmanager
    def _in_json(self, place: Place, opening: str = "", closing: str = "") -> Iterator[None]:
        """An empty field carries what follows the last one."""
        if is_outermost := self._syntax is None:
            self._syntax = f'"{place.label}": ' if place.label and place.tool is None else ""
        self._write(opening)
        yield
        self._write(closing)
        if is_outermost:
            self._visit("", place)
            self._syntax = None

    @contextmanager
    def _in_string(self) -> Iterator[None]:
        is_in_json = self._syntax is not None
        self._write('"')
        self._depth += is_in_json
        yield
        self._depth -= is_in_json
        self._write('"')

    @contextmanager
    def _out_of_json(self) -> Iterator[None]:
        outer, self._syntax, self._depth = (self._syntax, self._depth), None, 0
        yield
        self._syntax, self._depth = outer


def _is_field(key: str, value: Any, is_in_result: bool) -> bool:
    """Whether a key of a protocol object may be the provider's. If not, it is data."""
    if is_in_result:
        return key in protocol.RESULT_BLOCK_KEYS or (
            isinstance(value, dict) and protocol.is_file(snake_case(key), value)
        )
    return bool(protocol.FIELD_NAME.fullmatch(key))


def _is_skipped(name: str, value: Any, kind: str, parent: Place) -> bool:
    """Whether a field is passed on with neither a scan nor a report."""
    if name == "mcp_servers" or (kind == "mcp" and name in protocol.MCP_CREDENTIALS):
        return not _is_in_result(parent)
    if name in protocol.STATISTICS:
        return parent.role == "assistant" or isinstance(value, int)
    if name in protocol.SETTINGS and isinstance(value, dict):
        return protocol.is_identifier([*value, *value.values()])
    is_structural = name in protocol.STRUCTURAL or protocol.STRUCTURAL_BY_TYPE.get(kind) == name
    return is_structural and protocol.is_identifier(value)


def _is_in_result(place: Place) -> bool:
    """The tools that a search or an MCP server lists are protocol, though a tool wrote them."""
    return place.role == "tool" and "tools" not in place.path


def _key_of(place: Place) -> str:
    """The key above a value, or above the list that holds it."""
    return snake_case(next((step for step in reversed(place.path) if isinstance(step, str)), ""))


def _below(place: Place, step: str | int, label: str | None = None) -> Place:
    label = place.label if label is None else label_for(label)
    step = step if isinstance(step, int) else str(step)  # a duplicate key is a subclass
    return place._replace(path=(*place.path, step), label=label)


def _as_record(place: Place) -> Place:
    is_zone = place.label in protocol.DATA | protocol.ARGUMENTS | protocol.SCHEMAS
    return place._replace(record=place.record or place.path, label="" if is_zone else place.label)


def _as_data(place: Place) -> Place:
    return _as_record(place)._replace(label="", is_unknown=place.tool is None)


def _is_scalar(value: Any) -> bool:
    return not isinstance(value, dict | list)


def _is_json(text: str) -> bool:
    try:
        json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return False
    return True
