"""Anthropic's Messages API, also on Vertex AI."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar

from analyzer_service.errors import ApiError
from analyzer_service.providers.common.api import (
    NAME_IN_A_PATH,
    VERTEX_PROJECT,
    Api,
    Endpoint,
    Handle,
    appended,
    error_body,
)
from analyzer_service.providers.common.fields import Node, objects_in, string_at, type_of
from analyzer_service.providers.common.restoring import Restorer
from analyzer_service.providers.common.shapes import (
    ARGUMENTS,
    DATA,
    OPAQUE,
    SCHEMA,
    SIGNED,
    TAG,
    TEXT,
    Cause,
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
)
from analyzer_service.providers.common.stream import READER, Stream, for_tool, restored_answer
from analyzer_service.providers.common.walk import tool_name

_RANGE = "start_char_index", "end_char_index"
_TOKEN = re.compile(r"<[A-Z_]+_\d+>")


def _in_the_document(_: Node, citation: Node, restorer: Restorer) -> Node:
    if (index := citation.get("document_index", -1)) not in range(len(restorer.documents)):
        return citation
    return restorer.documents[index].in_node(citation, *_RANGE)


def _unless_text(document: Any) -> Cause | None:
    return None if type_of(document.get("source")) in ("text", "content") else "media"


def _as_text(document: Node, text: str) -> Node:
    """It keeps its title, and can still be cited."""
    return document | {"source": {"type": "text", "media_type": "text/plain", "data": text}}


_CITATION = by_type(
    {
        "char_location": realigned(_in_the_document, TEXT),
        "web_search_result_location": hosted(record(encrypted_index=SIGNED)),
        "*_location": TEXT,
    },
    record(
        """
        enabled file_id document_index search_result_index start_char_index end_char_index
        start_block_index end_block_index start_page_number end_page_number
        """,
        "cited_text document_title title url source",
    ),
)
_TEXT = record("", "text", citations=_CITATION)
_CONTENT = by_type({"text": _TEXT, "image": file_part("text")}, record("cache_control"))
_SOURCE = record("type media_type", "data", content=_CONTENT)
_DOCUMENT = replace(
    record("citations", "title context", source=_SOURCE),
    unread=_unless_text,
    stand_in=StandIn(_as_text),
)
_TAB = record("type tab_id download_id active size_bytes", "title url path error")
_FOR_TOOLS = by_type(  # what a tool's result may hold, too
    {
        "document": _DOCUMENT,
        "search_result": record("citations", "title source", content=_CONTENT),
        "tool_reference": record("tool_name"),
        "browser_state": record(tabs=_TAB, state_changes=_TAB),
    },
    _CONTENT,
)
_OUTCOME = record(
    """
    file_id file_type error_code return_code retrieved_at stop_reason is_file_update new_lines
    new_start old_lines old_start num_lines start_line total_lines tool_references
    """,
    "text title url page_age stdout stderr lines error_message",
    encrypted_content=SIGNED,
    encrypted_stdout=SIGNED,
    content=by_type({"*_output": record("file_id")}, _FOR_TOOLS),
)
_TOOL = record(
    """
    type name strict cache_control defer_loading allowed_callers eager_input_streaming model caching
    max_uses max_tokens max_characters max_content_tokens allowed_domains blocked_domains citations
    display_number display_width_px display_height_px enable_zoom use_cache response_inclusion
    mcp_server_name configs default_config url_sources server_name max_wait_seconds
    """,
    "description",
    "input_examples",
    input_schema=SCHEMA,
    user_location=record("type country timezone", "", "city region"),
)
_TOOL = _TOOL | record(tools=_TOOL)
_CHANGE = record("type cache_control", tool=_TOOL | record(definition=_TOOL))
_USE = call(
    record(
        "id tool_use_id name server_name toolset_name caller", input=DATA, partial_json=ARGUMENTS
    )
)
_RESULT = result(record("tool_use_id toolset_name is_error status caller", content=_FOR_TOOLS))


def _blocks(thinking: Shape) -> Shape:
    outcome = by_type({"*_result *_error": _OUTCOME}, _FOR_TOOLS)
    return by_type(
        {
            "incomplete_text": _TEXT,
            "thinking incomplete_thinking": thinking,
            "redacted_thinking": SIGNED,
            # Without a signature, a summary is restored and masked like any text.
            "compaction": replace(
                record("signature encrypted_content", "content", tool_changes=_CHANGE),
                unread=lambda block: "signed_reasoning" if _seal_of(block) else None,
            ),
            "container_upload": file_part("text"),
            "tool_use incomplete_tool_use": _USE,
            "*server_tool_use *mcp_tool_use": hosted(_USE),
            "tool_result": _RESULT,
            "*_tool_result": hosted(
                replace(_RESULT, fields={**_RESULT.fields, "content": outcome})
            ),
            "mcp_tool_listing": hosted(result(record("mcp_server_name", tools=_TOOL))),
            "tool_addition tool_removal": _CHANGE,
            "fallback": record("from to trigger"),
        },
        _FOR_TOOLS,
    )


def _seal_of(block: Node) -> str:
    return string_at(block, "signature") or string_at(block, "encrypted_content")


_BLOCK = _blocks(signed_by("signature", record("signature", "thinking")))
_FORMAT = record("type", schema=SCHEMA)
_OUTPUT = operators(record("effort task_budget", format=_FORMAT))
_EDIT = record(
    "type trigger keep clear_at_least clear_tool_inputs exclude_tools pause_after_compaction",
    "instructions",
)
_SETTINGS = record("model max_tokens thinking speed", output_config=_OUTPUT)
REQUEST = _SETTINGS | record(
    """
    stream temperature top_p top_k tool_choice service_tier inference_geo cache_control container
    betas anthropic_version anthropic_beta billing_policy diagnostics thread server_timeout_minutes
    user_profile_id workspace_id
    """,
    "stop_sequences",
    system=operators(message(_CONTENT)),
    messages=message(record("role clear_at", content=_BLOCK, output_config=_OUTPUT)),
    tools=operators(_TOOL),
    output_format=operators(_FORMAT),
    context_management=record(edits=_EDIT),
    compaction=_EDIT,
    fallbacks=_SETTINGS,
    metadata=TAG,
    mcp_servers=OPAQUE,
    resumption=record("type", token=OPAQUE),
    fallback_credit_token=OPAQUE,
)
_STOP = record(
    "stop_reason container",
    "stop_sequence",
    stop_details=record(
        """
        type category resumption recommended_model fallback_credit_token fallback_has_prefill_claim
        """,
        "explanation",
    ),
    incomplete_content=_BLOCK,
)
_STATISTICS = "usage context_management diagnostics input_transformations"
RESPONSE = _STOP | message(record(f"id type role model {_STATISTICS}", content=_BLOCK))
_DELTA = by_type(
    {
        "text_delta": _TEXT,
        "input_json_delta": _USE,
        "citations_delta": record(citation=_CITATION),
        "thinking_delta signature_delta compaction_delta": SIGNED,
    },
    _STOP,
)
EVENT = by_type(
    {
        "message": RESPONSE,
        "error": record(error=record("type details", "message")),
        "message_* content_block_* ping": record(
            f"index replayed incomplete {_STATISTICS}",
            message=RESPONSE,
            content_block=by_type({"compaction": SIGNED}, _blocks(SIGNED)),  # signed at their end
            delta=_DELTA,
        ),
    }
)


class MessagesStream(Stream):
    NAMES_EVENTS = True
    _DELTAS: ClassVar = {"text_delta": "text", "input_json_delta": "partial_json"}

    def __init__(self, restorer: Restorer) -> None:
        super().__init__(restorer)
        self._blocks: dict[int, Node] = {}

    def restored(self, event: Node) -> Iterator[Node]:
        kind, index, delta = event.get("type"), event.get("index", 0), event.get("delta") or {}
        if name := self._DELTAS.get(type_of(delta)):
            yield self._delta(event, name, self._blocks.get(index, {}))
            return
        if kind == "content_block_start":
            self._blocks[index] = event["content_block"]
        elif kind == "content_block_stop":
            yield from self.finish(index)
        elif kind in ("message_delta", "message_stop"):
            yield from self.finish()
        self.is_complete |= kind == "message_stop"
        yield restored_answer(event, EVENT, self._restorer)

    def _delta(self, event: Node, name: str, block: Node) -> Node:
        def as_event(text: str, _: object = None) -> Node:
            return event | {"delta": event["delta"] | {name: text}}

        place = READER if name == "text" else for_tool(tool_name(block))
        place = place._replace(
            is_hosted=type_of(block).endswith(("server_tool_use", "mcp_tool_use"))
        )
        text = self._text((event.get("index", 0),), place, as_event)
        return as_event(text.pieces.push(event["delta"][name]))


def _blocks_in(body: Node) -> Iterator[Node]:
    return (block for one in objects_in(body, "messages") for block in objects_in(one, "content"))


def _moved_back(body: Node, restorer: Restorer) -> None:
    moves = [one.back() for one in restorer.documents]
    for citation in (one for block in _blocks_in(body) for one in objects_in(block, "citations")):
        if (index := citation.get("document_index", -1)) in range(len(moves)):
            citation |= moves[index].in_node(citation, *_RANGE)


def _documents(body: Node) -> Iterator[str]:
    for block in _blocks_in(body):
        for one in (block, *objects_in(block, "content")):
            if type_of(one) == "document":
                yield (
                    string_at(one["source"], "data") if type_of(one.get("source")) == "text" else ""
                )


def _handles_sent(body: Node) -> Iterator[Handle]:
    if body.get("thread"):
        raise ApiError(400, "stored_history", "`thread` is not served. Send the whole conversation")
    for block in (one for one in _blocks_in(body) if type_of(one) == "compaction"):
        summary = string_at(block, "content")
        is_sealed = bool(_seal_of(block) or _TOKEN.search(summary))
        yield Handle(_seal_of(block) or summary, is_sealed=is_sealed)


def _handles_given(answer: Node) -> Iterator[str]:
    """In a stream, a summary keeps its tokens whether it is sealed or not."""
    for block in (*objects_in(answer, "content"), answer.get("content_block"), answer.get("delta")):
        if type_of(block) in ("compaction", "compaction_delta", "signature_delta"):
            yield from (
                string_at(block, key) for key in ("signature", "encrypted_content", "content")
            )


def _with_note(body: Node, note: str) -> Node:
    return body | {"system": appended(body.get("system"), note, {"type": "text"})}


def _error_body(error: ApiError) -> Node:
    body = error_body(error)
    if error.code == "stored_history":  # on this, Claude Code sends its whole history
        body["error"]["details"] = {"error_code": "thread_unsupported_request"}
    return body


_VERTEX = rf"(?:v1/)?{VERTEX_PROJECT}publishers/anthropic/models/"
_COUNT = Endpoint(
    f"(?:v1/)?messages/count_tokens|{_VERTEX}count-tokens:rawPredict",
    REQUEST,
    with_note=_with_note,
    handles_sent=_handles_sent,
)
_ANSWER = replace(
    _COUNT,
    path=f"(?:v1/)?messages|{_VERTEX}(?P<model>{NAME_IN_A_PATH}):(?:rawPredict|streamRawPredict)",
    response=RESPONSE,
    stream=MessagesStream,
    handles_given=_handles_given,
    documents=_documents,
    moved_back=_moved_back,
)

API = Api(
    [_COUNT, _ANSWER],
    _error_body,
    credentials="x-api-key|anthropic-(?:version|beta|workspace-id|user-profile-id)",
    headers="anthropic-.*|x-app",
    parameters=("beta", "limit", "after_id", "before_id"),
    more_requests=[record(requests=record("custom_id"))],  # a batch
    more_responses=[EVENT, Shape(types=_BLOCK.types), Shape(types=_DELTA.types)],
)
