"""Visit every field of a body by its shape, and build the same body from what the visits give."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from analyzer_service.providers.common.data import DataWalk
from analyzer_service.providers.common.fields import (
    Field,
    Message,
    Node,
    Place,
    Unread,
    as_name,
    role_named,
    snake_case,
    string_at,
    type_of,
)
from analyzer_service.providers.common.files import file_in, with_picture
from analyzer_service.providers.common.restoring import Restorer
from analyzer_service.providers.common.schemas import rewritten_schema
from analyzer_service.providers.common.shapes import Cause, Kind, Shape, StandIn

Guess = Callable[[Node, Place], tuple[Shape, Place] | None]

_PHRASE_OR_ADDRESS = re.compile(r"\s|@[\w-]+\.")
_FIELD_NAME = re.compile(r"[a-z_$][A-Za-z_]*+\d{0,3}[A-Za-z_]*+")  # any other key is scanned
_CAPTIONS = {"filename", "title", "context", "revised_prompt", "name"}
_CAPTIONS |= {"display_name", "document_name"}
_CALL_IDS = "tool_call_id", "tool_use_id", "toolUseId", "call_id", "id"
_NAMESPACES = "namespace", "server_label", "server_name", "toolset_name"
# A string, a comment, or a regular expression, which may hold the marks of either.
_LARK_PART = re.compile(
    r'"(?P<string>(?:[^"\\\n]++|\\.)*+)"?|(?://|#)(?P<comment>.*)|/(?:[^/\\\n]++|\\.)*+/?'
)


@dataclass
class Walk(DataWalk):
    """One pass over one body. It is a response if there is a restorer."""

    restorer: Restorer | None = None
    guess: Guess | None = None  # finds an API's objects in a body whose API is not known
    _tools_by_call: dict[str, str] = field(default_factory=dict, init=False)
    _hosted_calls: set[str] = field(default_factory=set, init=False)

    def value(self, node: Any, shape: Shape, place: Place) -> Any:
        if isinstance(node, dict):
            return self._object(node, shape, place)
        place = self._with_author({}, shape, place)
        is_whole = not (isinstance(node, list) and any(isinstance(one, dict) for one in node))
        if is_whole and self._left_unread(node, shape, place):
            return node
        if not isinstance(node, list) or shape.kind is not Kind.TEXT:
            return self._of_kind(node, shape.kind, place)
        if place.role == "tool" and not any(self._variant(one, shape, place) for one in node):
            return self.data(node, place)
        return [self.value(item, shape, place.below(index)) for index, item in enumerate(node)]

    def data(self, node: Any, place: Place) -> Any:
        if isinstance(node, dict) and self.guess and (guessed := self.guess(node, place)):
            shape, place = guessed
            if shape.kind is not Kind.DATA:
                with self._out_of_json():
                    return self._known(node, shape.variant(node) or shape, place)
        return super().data(node, place)

    def _object(self, node: Node, shape: Shape, place: Place) -> Any:
        variant = self._variant(node, shape, place)
        if self.restorer and self.guess and not (variant and variant.is_call):
            guessed = self.guess(node, place._replace(is_unknown=False))
            if guessed and guessed[0].is_call:  # whatever the objects around it claim
                return self._known(node, *guessed)
        if variant:
            return self._known(node, variant, place)
        place = self._with_author({}, shape, place)
        return self.data(node, place._replace(is_unknown=place.tool is None))

    def _variant(self, node: Any, shape: Shape, place: Place) -> Shape | None:
        """None for data. A tool may return any object, and an unknown type may be a new call."""
        if not isinstance(node, dict):
            return None
        if not shape.types:
            return shape if shape.fields or shape.unread or shape.kind is not Kind.TEXT else None
        if variant := shape.variant(node):
            return variant
        if place.role == "tool":
            return shape if "type" not in node and all(map(shape.field, node)) else None
        return None if self.restorer and type_of(node) else shape

    def _known(self, node: Node, shape: Shape, place: Place) -> Any:
        place = self._with_author(node, shape, place._replace(is_unknown=False))
        if self._is_hosted(node, shape, place):
            place = place._replace(is_hosted=True)
        if self._is_read_as_a_file(node, shape, place) and shape.stand_in:
            part, text = self._attached(node, place)
            return shape.stand_in.put(part, text) if text else part
        if cause := self._left_unread(node, shape, place):
            return self._captions(node, place) if cause == "media" else node
        if shape.kind is not Kind.TEXT:
            return self._of_kind(node, shape.kind, place)
        rebuilt: Node = {}
        stand_ins: list[tuple[StandIn, str]] = []
        for key, value in node.items():
            is_a_name = place.role != "tool" and _FIELD_NAME.fullmatch(key)
            if own := shape.field(key) or (shape.fields.get("*") if is_a_name else None):
                if (
                    own.stand_in
                    and own.stand_in.is_for_the_owner
                    and self._is_read_as_a_file(value, own, place)
                ):
                    pictures, texts = self._all_attached(value, place.below(key, ""))
                    rebuilt |= {key: pictures} if pictures else {}
                    stand_ins += ((own.stand_in, text) for text in texts)
                    continue
                has_label = own.kind is not Kind.TEXT and not isinstance(value, dict | list)
                label = key if has_label and own.kind is not Kind.ARGUMENTS else ""
                rebuilt[key] = self.value(value, own, place.below(key, label))
                continue
            unknown = place._replace(is_unknown=place.tool is None, label="")
            if is_a_name:
                rebuilt[key] = self.data(value, unknown.below(key, key))
            else:
                self._add_data(rebuilt, node, key, value, unknown.as_record())
        for stand_in, text in stand_ins:
            rebuilt = stand_in.put(rebuilt, text)
        if self.restorer and shape.realign:
            return shape.realign(node, rebuilt, self.restorer)
        return rebuilt

    def _is_read_as_a_file(self, node: Any, shape: Shape, place: Place) -> bool:
        is_a_file = shape.unread and shape.unread(node) == "media"
        return bool(is_a_file and self.attachments and not place.is_hosted)

    def _attached(self, node: Any, place: Place) -> tuple[Any, str]:
        """A file's part with its name masked, and its text. Or else with its picture redacted."""
        assert self.attachments
        part = self._captions(node, place)
        text, picture = self.attachments.outcome(file_in(part), place, self.visit, self.report)
        return (part, text) if text else (with_picture(part, picture), "")

    def _all_attached(self, node: Any, place: Place) -> tuple[Any, list[str]]:
        if not isinstance(node, list):
            part, text = self._attached(node, place)
            return (None, [text]) if text else (part, [])
        own = [self._attached(item, place.below(index)) for index, item in enumerate(node)]
        return [part for part, text in own if not text], [text for _, text in own if text]

    def _with_author(self, node: Node, shape: Shape, place: Place) -> Place:
        """Inside a call or a result, nothing can claim another author, but a call has output."""
        if place.tool is not None:
            return place._replace(role="tool") if shape.author == "tool" else place
        is_named = shape.is_message and "role" in node
        role = role_named(node["role"]) if is_named else shape.author or place.role
        call, tool = string_at(node, *_CALL_IDS), None
        if shape.is_call and node:
            role, tool = "assistant", tool_name(node) or type_of(node).removesuffix("_call")
            self._tools_by_call[call] = tool
        elif role == "tool" and node:
            called, named = self._tools_by_call.get(call, ""), tool_name(node)
            tool = (called or named) if call else (named or called)
        is_new = shape.is_message and (not node or "role" in shape.fields)
        message = Message(place.path, role) if is_new else place.message
        return place._replace(role=role, tool=tool, message=message)

    def _is_hosted(self, node: Node, shape: Shape, place: Place) -> bool:
        """Only the proxy knows that a history goes back to the provider that wrote it."""
        if self.guess or place.role == "user" or place.is_in_a_users_message:
            return False
        call = string_at(node, *_CALL_IDS)
        is_hosted = bool(shape.unread and shape.unread(node) == "hosted")
        if is_hosted and shape.is_call and call:
            self._hosted_calls.add(call)
        return is_hosted or (shape.author == "tool" and call in self._hosted_calls)

    def _left_unread(self, node: Any, shape: Shape, place: Place) -> Cause | None:
        """Why the value passes as it is, if it does. That is reported."""
        cause = shape.unread(node) if shape.unread else None
        if not cause or cause == "hosted" or (cause == "signed_reasoning" and place.role == "user"):
            return None
        cause = "hosted" if place.is_hosted else cause
        self.report(Unread(place, cause))
        return cause

    def _of_kind(self, node: Any, kind: Kind, place: Place) -> Any:
        match kind:
            case Kind.OPAQUE:
                return node
            case Kind.LOGPROBS:
                return [] if isinstance(node, list) and not self.restorer else node
            case Kind.SETTING:
                return node if self.restorer else self._setting(node, place)
            case Kind.ARGUMENTS:
                return self.arguments(node, place)
            case Kind.NAME:  # of a result, it is the tool's
                return (self._setting if place.role == "tool" else self._name)(node, place)
            case Kind.SCHEMA if not self.restorer:
                return rewritten_schema(node, place.as_record(), super().data, self._name)
            case Kind.GRAMMAR if isinstance(node, dict):
                return self._grammar(node, place)
        is_verbatim = kind is Kind.VERBATIM
        return self.data(node, place._replace(is_tag=kind is Kind.TAG, is_verbatim=is_verbatim))

    def _setting(self, node: Any, place: Place) -> Any:
        if _is_identifier(node):
            return node
        if isinstance(node, dict) and _is_identifier([*node]):
            return {key: self._setting(one, place.below(key, key)) for key, one in node.items()}
        if isinstance(node, list):
            return [self._setting(item, place.below(index)) for index, item in enumerate(node)]
        return super().data(node, place)

    def _name(self, name: Any, place: Place) -> Any:
        new = self.data(name, place._replace(is_name=True))
        is_masked = isinstance(new, str) and new != name and not self.restorer
        return as_name(new) if is_masked else new

    def _captions(self, node: Any, place: Place) -> Any:
        """Of a file, only what describes it is read."""
        if not isinstance(node, dict):
            return node
        rebuilt = {}
        for key, value in node.items():
            read = self.data if snake_case(key) in _CAPTIONS else self._captions
            is_name = key == "name" and "source" in node  # Bedrock restricts its characters
            rebuilt[key] = (self._name if is_name else read)(value, place.below(key))
        return rebuilt

    def _grammar(self, node: Node, parent: Place) -> Node:
        """Of a Lark grammar, only the strings and comments are text."""
        place = parent.below("definition").as_record()._replace(label="", is_verbatim=True)

        def replace(part: re.Match[str]) -> str:
            text = part["string"] or part["comment"]
            if not text:
                return part[0]
            before, _, after = part[0].partition(text)
            return before + self.visit(Field(text, place)) + after

        rebuilt: Node = {}
        for key, value in node.items():
            if key != "definition":
                rebuilt[key] = self._setting(value, parent.below(key))
            elif node.get("syntax") == "lark" and isinstance(value, str):
                rebuilt[key] = _LARK_PART.sub(replace, value)
            else:
                rebuilt[key] = self.data(value, place)
        return rebuilt


def tool_name(node: Node) -> str:
    """`namespace.name`, where a namespace, an MCP server or a toolset holds the tool."""
    inner = node.get("function") or node.get("custom") or node
    name = string_at(inner, "name", "tool", "tool_name", "toolName")
    namespace = string_at(node, *_NAMESPACES) or string_at(inner, *_NAMESPACES)
    return f"{namespace}.{name}" if namespace and name else name


def _is_identifier(value: Any) -> bool:
    if isinstance(value, dict):
        return _is_identifier([*value, *value.values()])
    if isinstance(value, list):
        return all(map(_is_identifier, value))
    return not (isinstance(value, str) and _PHRASE_OR_ADDRESS.search(value))
