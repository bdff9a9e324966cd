"""Bedrock, Mistral and Ollama, whose bodies only /v1/protect and /v1/restore read."""

from dataclasses import replace
from typing import Any

from analyzer_service.providers.common.api import Api
from analyzer_service.providers.common.shapes import (
    ARGUMENTS,
    DATA,
    SCHEMA,
    SIGNED,
    Cause,
    StandIn,
    added_to,
    by_type,
    call,
    file_field,
    message,
    operators,
    record,
    result,
    signed_by,
)


def _unless_text(document: Any) -> Cause | None:
    source = document.get("source") if isinstance(document, dict) else None
    return "media" if isinstance(source, dict) and source.keys() & {"bytes", "s3Location"} else None


_FILE = replace(
    record("format", "name context", "source"),
    unread=_unless_text,
    stand_in=StandIn(added_to("text"), True),
)
_CONTENT = record("cache_point", "text", "json", image=_FILE, video=_FILE, document=_FILE)
_USE = call(record("tool_use_id name", input=ARGUMENTS))
_BLOCK = _CONTENT | record(
    tool_use=_USE,
    tool_result=result(record("tool_use_id status", content=_CONTENT)),
    reasoning_content=record(
        reasoning_text=signed_by("signature", record("signature", "text")), redacted_content=SIGNED
    ),
)
_MESSAGE = message(record("role", content=_BLOCK))
_SPECIFICATION = record("name", "description", input_schema=record(json=SCHEMA))
_BEDROCK_REQUEST = record(
    "model_id inference_config",
    messages=_MESSAGE,
    system=operators(message(_CONTENT)),
    tool_config=operators(record("tool_choice", tools=record(tool_spec=_SPECIFICATION))),
)
_BEDROCK_RESPONSE = record(
    "stop_reason metrics",
    "generation completion output_text",
    output=record(message=_MESSAGE),
    content_block_start=record("content_block_index", start=record(tool_use=_USE)),
    content_block_delta=record(
        "content_block_index", delta=record("", "text", tool_use=_USE, reasoning_content=SIGNED)
    ),
)

_ENTRY = by_type(
    {
        "message.input message.output": record(content=by_type({"text": record("", "text")})),
        "function.call* tool.execution*": call(record("name tool_call_id", arguments=ARGUMENTS)),
        "function.result": result(record("tool_call_id", "result")),
    },
    message(record("id object role model created_at completed_at")),
)
_MISTRAL_REQUEST, _MISTRAL_RESPONSE = (
    record(inputs=_ENTRY),
    record("conversation_id", outputs=_ENTRY),
)

_OLLAMA_CALL = call(record("id", function=record("name index", arguments=DATA)))
_OLLAMA_MESSAGE = message(record("role tool_name", "content thinking", tool_calls=_OLLAMA_CALL))
_OLLAMA_REQUEST = record(
    "think keep_alive",
    messages=_OLLAMA_MESSAGE,
    images=file_field(added_to("prompt")),
    format=SCHEMA,
)
_OLLAMA_RESPONSE = record("done done_reason", "response thinking", message=_OLLAMA_MESSAGE)

API = Api(
    more_requests=[_BEDROCK_REQUEST, _MISTRAL_REQUEST, _OLLAMA_REQUEST],
    more_responses=[_BEDROCK_RESPONSE, _MESSAGE, _MISTRAL_RESPONSE, _OLLAMA_RESPONSE],
)
