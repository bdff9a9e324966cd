"""OpenAI's Responses API, also on Azure and as Codex speaks it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from analyzer_service.errors import ApiError
from analyzer_service.providers.common.api import (
    OPENAI_PREFIX,
    Api,
    Endpoint,
    Handle,
    appended,
    error_body,
    with_system_note,
)
from analyzer_service.providers.common.fields import (
    Field,
    Node,
    Place,
    objects_in,
    string_at,
    type_of,
)
from analyzer_service.providers.common.restoring import Restorer, moves_in, restored_logprobs
from analyzer_service.providers.common.shapes import (
    ARGUMENTS,
    DATA,
    GRAMMAR,
    LOGPROBS,
    MEDIA,
    OPAQUE,
    PROMPT,
    SCHEMA,
    SIGNED,
    TAG,
    TEXT,
    VERBATIM,
    Shape,
    StandIn,
    by_type,
    call,
    file_part,
    hosted,
    message,
    operators,
    realigned,
    record,
    result,
    signed_by,
    written_by,
)
from analyzer_service.providers.common.stream import (
    READER,
    Key,
    Stream,
    for_tool,
    nested,
    restored_answer,
)
from analyzer_service.providers.common.walk import tool_name
from analyzer_service.providers.openai_chat import LOCATION

_POSITIONS = "start_index", "end_index", "index"


def _realigned_text(written: Node, part: Node, restorer: Restorer) -> Node:
    if annotations := objects_in(part, "annotations"):
        move = moves_in(string_at(written, "text"), restorer)
        part = part | {"annotations": [move.in_node(one, *_POSITIONS) for one in annotations]}
    if logprobs := objects_in(part, "logprobs"):
        part = part | {"logprobs": restored_logprobs(logprobs, restorer)}
    return part


def _moved_back(body: Node, restorer: Restorer) -> None:
    for part in (one for item in objects_in(body, "input") for one in objects_in(item, "content")):
        if annotations := objects_in(part, "annotations"):
            move = moves_in(string_at(part, "text"), restorer).back()
            part["annotations"] = [move.in_node(one, *_POSITIONS) for one in annotations]


def _runs_at_the_provider(node: Node) -> bool:
    is_in_a_container = type_of(node.get("environment")).startswith("container")
    return is_in_a_container or node.get("execution") == "server"


# Content

_ANNOTATION = by_type(
    {"url_citation": hosted(TEXT), "file_citation container_file_citation file_path": TEXT},
    record("start_index end_index index file_id container_id", "title url filename"),
)
_FILES = "input_image input_file input_audio input_video input_video_reference"
_FILE = file_part("input_text")
_BLANK = (
    "data:image/png;base64,"
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg=="
)
# A computer's answer can only be a picture.
_SCREENSHOT = replace(
    MEDIA, stand_in=StandIn(lambda *_: {"type": "computer_screenshot", "image_url": _BLANK})
)
_PART = by_type(
    {
        "input_text summary_text reasoning_text text refusal": record("", "text refusal"),
        "output_text": realigned(
            _realigned_text, record("", "text", annotations=_ANNOTATION, logprobs=LOGPROBS)
        ),
        _FILES: _FILE,
        "computer_screenshot": _SCREENSHOT,
    },
    record("prompt_cache_breakpoint"),
)

# Tools

_FILTER = record("type key allowed_domains blocked_domains", value=VERBATIM)
for _ in range(4):  # deeper filters are read as data
    _FILTER = replace(_FILTER, fields={**_FILTER.fields, "filters": _FILTER})
_CONTAINER = record(
    "type container_id file_ids memory_limit",
    network_policy=record("type allowed_domains", domain_secrets=OPAQUE),
    skills=record("type skill_id version name", "description", "path", source=MEDIA),
)
_TOOL = record(
    """
    type name strict async defer_loading allowed_callers execution server_label connector_id
    tunnel_id allowed_tools require_approval vector_store_ids max_num_results ranking_options
    search_context_size search_content_types external_web_access image_settings display_width
    display_height model action background input_fidelity moderation output_compression
    output_format partial_images quality size svg complexity frame_count frame_duration_ms
    """,
    "description server_description",
    "annotations",
    parameters=SCHEMA,
    input_schema=SCHEMA,
    output_schema=SCHEMA,
    format=GRAMMAR,
    filters=_FILTER,
    user_location=LOCATION,
    container=_CONTAINER,
    environment=_CONTAINER,
    input_image_mask=MEDIA,
    # The provider needs an MCP server's address and credentials as they are.
    server_url=OPAQUE,
    authorization=OPAQUE,
    headers=OPAQUE,
)
_TOOLS = _TOOL | record(tools=_TOOL)  # in a namespace

# Items

_ACTION = record(
    """
    type x y scroll_x scroll_y button timeout_ms max_output_length
    """,
    "command commands text keys query queries url pattern diff path working_directory user",
    "env sources",
)
_STEPS = record("type x y scroll_x scroll_y button path", "text keys")
_CHECKS = record("id code", "message")
_CALL = call(
    record(
        "call_id name namespace server_label async execution approval_request_id container_id",
        "input code queries",
        arguments=ARGUMENTS,
        action=_ACTION,
        operation=_ACTION,
        environment=_CONTAINER,
    )
)
_OUTPUT = by_type(
    {"logs": record("", "logs"), "image": MEDIA},
    _PART | record("outcome created_by", "stdout stderr"),
)
_RESULT = result(
    record(
        "call_id name namespace execution max_output_length",
        "result",
        output=_OUTPUT,
        acknowledged_safety_checks=_CHECKS,
        tools=_TOOLS,
    )
)
_FOUND = by_type(
    {"text_result": record("", "title url snippet"), "image_result": MEDIA},
    record("file_id score", "text filename", "attributes"),
)
_HOSTED_CALL = hosted(
    _CALL
    | record(
        "fingerprint",
        output=result(TEXT),
        outputs=result(_OUTPUT),
        results=result(_FOUND),
        error=result(record("type code", "message", "content")),
    )
)
_DRAWING = record(
    "action background output_format quality size svg_usage error", "revised_prompt", result=MEDIA
)
_REASONING = record("encrypted_content", summary=_PART, content=_PART)
_VIDEO = record(
    "call_id execution video_id file_id start_seconds end_seconds fps frames compression modalities"
)
_TEXT_FORMAT = record("verbosity", format=record("type name strict", "description", schema=SCHEMA))
_CHANGE = _TOOLS | record("reference namespace", definition=_TOOLS)
_CHANGED_TOOLS = _TOOLS | record(add=_CHANGE, remove=_CHANGE, replace=_CHANGE)
_CONFIGURATION = record("reasoning", text=_TEXT_FORMAT, tools=_CHANGED_TOOLS)


def _items(reasoning: Shape) -> Shape:
    return by_type(
        {
            "message item_reference": TEXT,
            _FILES: _FILE,
            "reasoning": written_by("assistant", reasoning),
            "compaction": written_by("assistant", SIGNED),
            "function_call custom_tool_call apply_patch_call local_shell_call": _CALL,
            "shell_call tool_search_call": hosted(_CALL, _runs_at_the_provider),
            "computer_call": replace(
                _CALL,
                fields={
                    **_CALL.fields,
                    **{"action": _STEPS, "actions": _STEPS, "pending_safety_checks": _CHECKS},
                },
            ),
            "web_search_call file_search_call code_interpreter_call program": _HOSTED_CALL,
            "mcp_call mcp_approval_request": _HOSTED_CALL,
            "clock_call video_metadata_call video_read_call": hosted(
                call(_VIDEO), _runs_at_the_provider
            ),
            "image_generation_call": hosted(written_by("assistant", _DRAWING)),
            "clock_call_output video_metadata_call_output": result(
                record("call_id execution output")
            ),
            "video_read_call_output": result(record("call_id execution", output=MEDIA)),
            "tool_search_output": hosted(_RESULT, _runs_at_the_provider),
            "mcp_list_tools": hosted(_RESULT | record("server_label", "error")),
            "*_output": _RESULT,
            "mcp_approval_response": record("approval_request_id approve", "reason"),
            "additional_tools configuration_update": operators(_CONFIGURATION),
            "compaction_trigger current_time_reminder reasoning_deadline": written_by(
                "assistant", record("current_time deadline reason")
            ),
        },
        PROMPT
        | record(
            "id role status phase caller created_by",
            content=_PART,
            internal_chat_message_metadata_passthrough=TAG,
        ),
    )


_ITEM = _items(signed_by("encrypted_content", _REASONING))

# Bodies

_SHARED = record(
    """
    model temperature top_p top_logprobs max_output_tokens max_tool_calls tool_choice truncation
    parallel_tool_calls reasoning service_tier background moderation image access_programs store
    previous_response_id conversation prompt_cache_key prompt_cache_retention prompt_cache_options
    """,
    instructions=operators(message(_ITEM)),
    tools=operators(_TOOLS),
    text=operators(_TEXT_FORMAT),
    prompt=record(
        "id version",
        variables=Shape(fields={"*": by_type({_FILES: _FILE, "input_text": DATA}, DATA)}),
    ),
    user=TAG,
    safety_identifier=TAG,
    metadata=TAG,
)
REQUEST = _SHARED | record(
    """
    stream stream_options include context_management background_options storage_routing personality
    """,
    input=_ITEM,
    client_metadata=TAG,
)
_ERROR = record("type code param misalignment headers", "message")


def _response(item: Shape) -> Shape:
    return _SHARED | record(
        """
        id object created_at completed_at status incomplete_details usage tool_usage
        input_transformations prompt_cache_diagnostics
        """,
        output=item,
        error=_ERROR,
    )


RESPONSE = _response(_ITEM)
_STREAMED_ITEM = _items(SIGNED)  # whether reasoning is encrypted shows only at its end
EVENT = by_type(
    {
        "error": _ERROR,
        "response.reasoning_*": SIGNED,
        "response.audio.delta response.*.partial_image": MEDIA,
        "response.*_arguments.*": call(record("name", delta=ARGUMENTS, arguments=ARGUMENTS)),
        "response.shell_call_output_content.*": result(record(delta=_OUTPUT, output=_OUTPUT)),
        "response.*_call_*.*": call(record("", "delta input code command")),
        "response.*": realigned(
            _realigned_text,
            record(
                "logprobs",
                "delta text refusal",
                response=_response(_STREAMED_ITEM),
                item=_STREAMED_ITEM,
                part=by_type({"reasoning_text": SIGNED}, _PART),
                annotation=_ANNOTATION,
            ),
        ),
    },
    record(
        """
        sequence_number item_id output_index content_index annotation_index command_index
        summary_index obfuscation
        """
    ),
)


class ResponsesStream(Stream):
    NAMES_EVENTS = True
    _ENDS = ("response.completed", "response.incomplete", "response.failed")
    _REPEATED = ("arguments", "input", "code", "command")

    def __init__(self, restorer: Restorer) -> None:
        super().__init__(restorer)
        self._items: dict[int | None, Node] = {}  # by their place in the output
        self._hosted_calls: set[str] = set()
        self._response: Node = {}
        self._added = 0

    def restored(self, event: Node) -> Iterator[Node]:
        """Its sequence numbers count the deltas that we add."""
        events, number = list(self._restored(event)), event.get("sequence_number")
        for offset, one in enumerate(events, self._added):
            yield one if number is None else one | {"sequence_number": number + offset}
        self._added += len(events) - 1

    def failure(self, error_body: Node) -> list[Node]:
        """OpenAI's clients read the first, and Codex the second."""
        error = {key: error_body["error"][key] for key in ("code", "message")}
        failed = self._response | {"status": "failed", "error": error, "output": []}
        return [error_body["error"] | error_body, {"type": "response.failed", "response": failed}]

    def _restored(self, event: Node) -> Iterator[Node]:
        kind, index = type_of(event), event.get("output_index")
        subject, _, stage = kind.rpartition(".")
        key = index, event.get("content_index", event.get("command_index")), subject
        if kind == "response.output_item.added":
            self._items[index] = event["item"]
        elif kind == "response.created":
            self._response = {"id": string_at(event["response"], "id"), "object": "response"}
        if "response" not in event and self._is_left(event):
            yield event
        elif stage == "delta":
            yield self._delta(event, key, self._place_of(index, subject))
        elif stage == "done" and (name := self._repeated_in(event)):
            yield from self.finish(*key)
            whole = Field(event[name], self._place_of(index, subject))
            yield event | {name: self._restorer.restored(whole)}
        elif subject.endswith("annotation"):
            event = restored_answer(event, EVENT, self._restorer)
            move = moves_in(self._written((*key[:2], "response.output_text")), self._restorer)
            yield event | {"annotation": move.in_node(event["annotation"] or {}, *_POSITIONS)}
        else:
            self.is_complete |= kind in self._ENDS
            if kind in self._ENDS[:2]:  # after a failure, what was held back may be half a token
                yield from self.finish()
            elif stage == "done":
                yield from self.finish(*key[: 1 if "item" in event else 2])
            yield restored_answer(event, EVENT, self._restorer)

    def _is_left(self, event: Node) -> bool:
        item = event.get("item") or self._items.get(event.get("output_index"), {})
        call_id = string_at(item, "call_id")
        causes = [_cause(EVENT, event), _cause(_STREAMED_ITEM, item)]
        if "hosted" in causes and call_id:
            self._hosted_calls.add(call_id)
        return any(causes) or call_id in self._hosted_calls

    def _repeated_in(self, event: Node) -> str | None:
        return next((name for name in self._REPEATED if isinstance(event.get(name), str)), None)

    def _delta(self, event: Node, key: Key, place: Place) -> Node:
        def pushed(path: Key, piece: str) -> Node:
            def as_event(rest: str, logprobs: list[Node]) -> Node:
                new = {"delta": nested(path, rest), "logprobs": logprobs}
                return {name: new.get(name, value) for name, value in event.items()}

            text = self._text((*key, *path), place, as_event)
            piece = text.pieces.push(piece)
            return as_event(piece, self._released(text, objects_in(event, "logprobs")))

        if isinstance(delta := event["delta"], str):
            return pushed((), delta)
        outputs = (pushed((name,), text)["delta"] for name, text in delta.items() if text)
        return event | {"delta": delta | {k: v for one in outputs for k, v in one.items()}}

    def _place_of(self, index: int | None, subject: str) -> Place:
        if subject.endswith(("output_text", "refusal", "transcript", "output_content")):
            return READER
        item = self._items.get(index, {})
        tool = tool_name(item) or type_of(item).removesuffix("_call")
        return for_tool(tool, is_json=subject.endswith("arguments"))


def _cause(shape: Shape, node: Node) -> str | None:
    variant = shape.variant(node)
    return variant.unread(node) if variant and variant.unread else None


# What the provider keeps

_AGAIN = "Send the whole conversation, with `store: false`"


def _handles_sent(body: Node) -> Iterator[Handle]:
    if body.get("conversation"):
        raise ApiError(400, "stored_history", f"`conversation` is not served. {_AGAIN}")
    if body.get("background"):
        reason = "An answer in the background could not be restored. Leave out `background`"
        raise ApiError(400, "stored_history", reason)
    if given := body.get("previous_response_id"):
        reason = f"Previous response{_with_id(given)} not found. {_AGAIN}"
        yield Handle(str(given), ApiError(400, "previous_response_not_found", reason))
    for item in objects_in(body, "input"):
        is_only_an_id = "id" in item and all(item[key] is None for key in item.keys() - {"id"})
        if is_only_an_id or type_of(item) == "item_reference":
            reason = f"Item{_with_id(item.get('id'))} not found. {_AGAIN}"
            yield Handle(
                str(item.get("id")), ApiError(404, "item_not_found", reason), is_an_item=True
            )
        elif type_of(item) == "compaction":
            yield Handle(string_at(item, "encrypted_content"))


def _with_id(given: object) -> str:
    return f" with id '{given}'" if re.fullmatch(r"[a-z]{1,9}_[\w-]{1,99}", str(given)) else ""


def _handles_given(answer: Node) -> Iterator[str]:
    response = answer.get("response") or answer
    items = [*objects_in(response, "output"), answer.get("item") or {}]
    yield from (string_at(one, "id") for one in (response, *items))
    yield from (
        string_at(one, "encrypted_content") for one in items if type_of(one) == "compaction"
    )


def _with_note(body: Node, note: str) -> Node:
    """New instructions would replace those of a stored prompt, and Codex sends its own as items."""
    items = body.get("input")
    items = [{"role": "user", "content": items}] if isinstance(items, str) else items or []
    has_own = any(
        one.get("role") in ("system", "developer") for one in objects_in(body, "input")[:1]
    )
    if not body.get("instructions") and (has_own or body.get("prompt")) and isinstance(items, list):
        return body | {"input": with_system_note(items, note, {"type": "input_text"})}
    return body | {"instructions": appended(body.get("instructions"), note, {"type": "input_text"})}


def _error_body(error: ApiError) -> Node:
    body = error_body(error)
    if error.code == "previous_response_not_found":
        body["error"]["param"] = "previous_response_id"
    return body


_COUNT = Endpoint(
    f"{OPENAI_PREFIX}responses/input_tokens",
    REQUEST,
    with_note=_with_note,
    handles_sent=_handles_sent,
)
_ANSWER = replace(
    _COUNT,
    response=RESPONSE,
    stream=ResponsesStream,
    handles_given=_handles_given,
    moved_back=_moved_back,
)

API = Api(
    [replace(_ANSWER, path=f"{OPENAI_PREFIX}responses(?:/compact)?"), _COUNT],
    _error_body,
    credentials="chatgpt-account-id|x-codex-turn-state|version",
    headers="x-(?:codex|openai)-.*|(?:session|thread|conversation)[-_]id|originator",
    parameters=("client_version",),
    more_responses=[EVENT, Shape(types=_ITEM.types)],
)
