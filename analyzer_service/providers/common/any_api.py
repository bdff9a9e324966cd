"""A body whose API nobody names, as /v1/protect and /v1/restore get it.

It is read by the shapes of all APIs at once. What they do not name is data, but may be a wrapper,
such as a batch: a body, a message or a call inside it is known by its looks.
"""

import re

from analyzer_service.providers.common.catalog import APIS
from analyzer_service.providers.common.fields import (
    UNKNOWN_TOOL,
    Node,
    Place,
    objects_in,
    type_of,
)
from analyzer_service.providers.common.shapes import (
    ARGUMENTS,
    DATA,
    SCHEMA,
    TEXT,
    Shape,
    by_type,
    call,
    file_part,
    record,
    union,
)
from analyzer_service.providers.common.walk import tool_name

_ENDPOINTS = [endpoint for api in APIS for endpoint in api.endpoints]
REQUEST = union(
    *dict.fromkeys(endpoint.request for endpoint in _ENDPOINTS if endpoint.request),
    *(shape for api in APIS for shape in api.more_requests),
)
_ANY_RESPONSE = union(
    *dict.fromkeys(endpoint.response for endpoint in _ENDPOINTS if endpoint.response),
    *(shape for api in APIS for shape in api.more_responses),
)
RESPONSE = _ANY_RESPONSE | by_type({"response.*": record(response=_ANY_RESPONSE)})
_MESSAGE = REQUEST.fields["messages"] | REQUEST.fields["contents"]
_BLOCK = _MESSAGE.fields["content"] | REQUEST.fields["input"].fields["content"]
_ARGUMENTS = record("id type name", arguments=ARGUMENTS, partial_json=ARGUMENTS, input=DATA)
_CALL = call(_ARGUMENTS | record(function=_ARGUMENTS))

_FILE = file_part("text")

_REQUEST_KEYS = {"model", "messages", "input", "prompt", "contents", "system", "instructions"}
_REQUEST_KEYS |= {"tools", "metadata", "requests", "custom_id"}
# The lists by which a body is known inside a wrapper, and the keys of their items
_REQUEST_LISTS = {"messages": {"role"}, "contents": {"parts"}, "input": {"role"}}
_RESPONSE_LISTS = {
    "choices": {"message", "delta", "finish_reason"},
    "candidates": {"content"},
    "output": {"type"},
    "outputs": {"type"},
}
_EVENT = re.compile(r"response\.[\w.]+|message_(start|delta)|content_block_(start|delta)|error")
_CALL_KEYS = {"tool_calls", "tool_call", "function_call", "tool_use", "executable_code"}
_CALL_TYPE = re.compile(
    r".*(_call|tool_use)|mcp_approval_request|(function\.call|tool\.execution).*"
)
_ARGUMENT_KEYS = {"arguments", "args", "input", "parameters", "params"}
_FILE_KEYS = {"inline_data", "file_data", "input_image_mask"}
_SOURCES = {"source", "file_id", "file_data", "file_url", "file", "image_url", "input_audio"}


def shape_of(body: Node, is_response: bool) -> Shape:
    """TEXT, which has no fields, if the outermost object is only a wrapper."""
    if not is_response:
        return REQUEST if body.keys() & _REQUEST_KEYS else TEXT
    return RESPONSE if body.keys() & {"model", "type"} or all(map(RESPONSE.field, body)) else TEXT


def guess_in_request(node: Node, place: Place) -> tuple[Shape, Place] | None:
    if not place.is_unknown:
        return None
    has_prompt = "model" in node and bool(node.keys() & {"messages", "input", "prompt"})
    if has_prompt or _has_list(node, _REQUEST_LISTS):
        return REQUEST, _anew(place)
    if isinstance(node.get("properties"), dict) and node.get("type") in ("object", "OBJECT"):
        return SCHEMA, place._replace(label="")
    return _message_or_file(node, place)


def guess_in_response(node: Node, place: Place) -> tuple[Shape, Place] | None:
    """In doubt an object is a call, which gets no values. The model chose every shape inside it."""
    if place.role != "tool" and place.tool is not None:
        return None
    has_arguments = place.role != "system" and tool_name(node) and node.keys() & _ARGUMENT_KEYS
    if has_arguments or place.key in _CALL_KEYS or _CALL_TYPE.fullmatch(type_of(node)):
        return _CALL, _anew(place)._replace(role="assistant")
    if not place.is_unknown and "metadata" not in place.path[-2:-1]:
        return None
    is_body = node.get("object") == "response" or _has_list(node, _RESPONSE_LISTS)
    if is_body or _EVENT.fullmatch(type_of(node)) or _is_message(node):
        return RESPONSE, _anew(place)
    if place.role != "system" and tool_name(node) and "response" not in node:
        return DATA, place._replace(tool=UNKNOWN_TOOL, is_unknown=False)
    return _message_or_file(node, place)


def _message_or_file(node: Node, place: Place) -> tuple[Shape, Place] | None:
    if _is_message(node):
        return _MESSAGE, _anew(place)
    block = _BLOCK.variant(node) if node.keys() & _SOURCES else None
    is_file = place.key in _FILE_KEYS or (block and block.unread and block.unread(node) == "media")
    return (_FILE, place) if is_file else None


def _is_message(node: Node) -> bool:
    return "role" in node and bool(node.keys() & {"content", "parts", "tool_calls"})


def _has_list(node: Node, lists: dict[str, set[str]]) -> bool:
    return any(
        one.keys() & keys for key, keys in lists.items() for one in objects_in(node, key)[:1]
    )


def _anew(place: Place) -> Place:
    return Place(
        place.path, "assistant" if place.role == "tool" else place.role, message=place.message
    )
