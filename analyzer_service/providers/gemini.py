"""Google's Gemini API, also on Vertex AI. Its keys may be in camel case or in snake case."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from analyzer_service.errors import ApiError
from analyzer_service.providers.common.api import (
    NAME_IN_A_PATH,
    VERTEX_PROJECT,
    Api,
    Endpoint,
    Handle,
    appended,
)
from analyzer_service.providers.common.fields import Node, objects_in, string_at
from analyzer_service.providers.common.restoring import Restorer, moves_in, restored_logprobs
from analyzer_service.providers.common.shapes import (
    DATA,
    MEDIA,
    OPAQUE,
    SCHEMA,
    SIGNED,
    TAG,
    VERBATIM,
    added_to,
    call,
    file_field,
    hosted,
    message,
    operators,
    realigned,
    record,
    result,
)
from analyzer_service.providers.common.stream import READER, Stream, for_tool, restored_answer

_RANGE = "startIndex", "endIndex"


def _bytes_in(text: str) -> int:
    return len(text.encode("utf-8", "surrogatepass"))


def _with_offsets_in(texts: list[str], candidate: Node, restorer: Restorer) -> Node:
    """They count bytes. A support points into one part, and a citation into all of them."""
    moves = [moves_in(text, restorer, _bytes_in) for text in ("".join(texts), *texts)]

    def moved(support: Node) -> Node:
        segment = support.get("segment") or {}
        index = segment.get("partIndex", -1)
        move = moves[index + 1] if index in range(len(texts)) else moves[0]
        return support | {"segment": move.in_node(segment, *_RANGE)}

    grounding, citing = candidate.get("groundingMetadata"), candidate.get("citationMetadata")
    if grounding and (supports := objects_in(grounding, "groundingSupports")):
        grounding["groundingSupports"] = list(map(moved, supports))
    for key in ("citations", "citationSources"):
        if citing and (citations := objects_in(citing, key)):
            citing[key] = [moves[0].in_node(one, *_RANGE) for one in citations]
    if chosen := objects_in(logprobs := candidate.get("logprobsResult", {}), "chosenCandidates"):
        new = {"chosenCandidates": restored_logprobs(chosen, restorer)}
        candidate["logprobsResult"] = logprobs | new
    return candidate


def _with_offsets(written: Node, candidate: Node, restorer: Restorer) -> Node:
    parts = objects_in(written.get("content"), "parts")
    texts = ["" if part.get("thought") else string_at(part, "text") for part in parts]
    return _with_offsets_in(texts, candidate, restorer)


def _in_the_response(result: Node, text: str) -> Node:
    """A result's own parts take no text."""
    response = own if isinstance(own := result.get("response"), dict) else {"output": own}
    return result | {"response": added_to("attached files")(response, text)}


def _as_text(part: Node, text: str) -> Node:
    """Settings for a picture or a video would be refused beside it."""
    return added_to("text")({key: part[key] for key in part.keys() & {"text"}}, text)


def _is_drawn_by_the_model(part: Node) -> bool:
    return part.keys() >= {"inlineData", "thoughtSignature"}


_PARTIAL = record("json_path will_continue bool_value null_value", "string_value number_value")
_PART = record(
    """
    thought media_resolution media_processing video_metadata audio_metadata image_metadata
    document_metadata spreadsheet_metadata
    """,
    "text",
    "part_metadata speech_metadata audio_transcription",
    thought_signature=SIGNED,
    inline_data=file_field(_as_text),
    file_data=file_field(_as_text),
    function_call=call(record("id name will_continue", args=DATA, partial_args=_PARTIAL)),
    function_response=result(
        record(
            "id name will_continue scheduling", response=DATA, parts=file_field(_in_the_response)
        )
    ),
    executable_code=hosted(call(record("id language", "code"))),
    code_execution_result=hosted(result(record("id outcome", "output"))),
    tool_call=hosted(call(record("id tool_type tool_name", args=DATA))),
    tool_response=hosted(result(record("id tool_type", response=DATA))),
)
_CONTENT = message(record("role", parts=hosted(_PART, _is_drawn_by_the_model)))
_DECLARATION = record(
    "name behavior",
    "description",
    parameters=SCHEMA,
    parameters_json_schema=SCHEMA,
    response=SCHEMA,
    response_json_schema=SCHEMA,
)
_SEARCH = record(
    "enable_data_retention enable_zero_data_retention", "", "custom_configs", api_key=OPAQUE
)
_STORE = record("datastore engine max_results", filter=VERBATIM)
_TOOL = record(
    """
    google_search google_search_retrieval enterprise_web_search code_execution url_context
    computer_use
    """,
    function_declarations=_DECLARATION,
    file_search=record("file_search_store_names top_k", metadata_filter=VERBATIM),
    retrieval=record(
        "disable_attribution vertex_rag_store",
        vertex_ai_search=_STORE | record(data_store_specs=_STORE | record("data_store")),
        external_api=OPAQUE,
    ),
    google_maps=record("enable_widget grounding_types", auth_config=OPAQUE),
    parallel_ai_search=_SEARCH,
    exa_ai_search=_SEARCH,
    mcp_servers=OPAQUE,
)
_VOICE = record("prebuilt_voice_config voice", replicated_voice_config=MEDIA)
_CONFIG = record(
    """
    temperature top_p top_k candidate_count max_output_tokens seed presence_penalty
    frequency_penalty logprobs response_logprobs response_mime_type response_modalities
    media_resolution
    thinking_config image_config routing_config model_config model_selection_config audio_timestamp
    enable_enhanced_civic_answers enable_affective_dialog translation_config output_config
    """,
    "stop_sequences",
    "audio_transcription_config",
    response_schema=SCHEMA,
    response_json_schema=SCHEMA,
    response_format=record("audio image video", text=record("mime_type", schema=SCHEMA)),
    speech_config=record(
        "language_code text_normalization",
        voice_config=_VOICE,
        multi_speaker_voice_config=record(
            speaker_voice_configs=record("", "speaker", voice_config=_VOICE)
        ),
    ),
)
_GENERATION = record(
    "model safety_settings cached_content service_tier model_armor_config store",
    contents=_CONTENT,
    system_instruction=operators(record("role", parts=_PART)),
    tools=operators(_TOOL),
    tool_config=operators(
        record(
            "function_calling_config include_server_side_tool_invocations",
            retrieval_config=record("language_code", lat_lng=VERBATIM),
        )
    ),
    generation_config=operators(_CONFIG),
    labels=TAG,
    continuation_token=OPAQUE,
)
REQUEST = _GENERATION | record(generate_content_request=_GENERATION)  # to count its tokens
_EMBEDDING = record(
    "model task_type output_dimensionality auto_truncate mime_type",
    "title",
    content=record("role", parts=_PART),
)
EMBEDDING = _EMBEDDING | record(
    "parameters", requests=_EMBEDDING, instances=_EMBEDDING, embed_content_config=_EMBEDDING
)
_CITATION = record("start_index end_index license publication_date", "title uri")
_SUPPORT = record(
    "confidence_scores grounding_chunk_indices rendered_parts",
    segment=record("start_index end_index part_index", "text"),
)
_CANDIDATE = record(
    """
    index finish_reason token_count avg_logprobs logprobs_result safety_ratings url_context_metadata
    continuation_token
    """,
    "finish_message",
    content=_CONTENT,
    citation_metadata=record(citations=_CITATION, citation_sources=_CITATION),
    grounding_metadata=record(  # the searches ran with tokens, and are shown so
        """
        web_search_queries image_search_queries retrieval_queries search_entry_point
        grounding_chunks retrieval_metadata source_flagging_uris google_maps_widget_context_token
        """,
        grounding_supports=_SUPPORT,
    ),
)
RESPONSE = record(
    "response_id model_version model_status create_time usage_metadata prompt_feedback",
    candidates=realigned(_with_offsets, _CANDIDATE),
)


class GeminiStream(Stream):
    """Each event is a response with the new parts only."""

    IS_KEPT_IN_PIECES = True
    KEEP_ALIVE = b"\n"  # Google's Python client takes a comment for JSON

    def __init__(self, restorer: Restorer) -> None:
        super().__init__(restorer)
        self._finished: dict[int, bool] = {}  # by candidate, as the others are
        self._tools: dict[int, str] = {}
        self._answers: dict[int, list[str]] = {}

    def restored(self, event: Node) -> Iterator[Node]:
        candidates = []
        for candidate in objects_in(event, "candidates"):
            index, parts = candidate.get("index", 0), list[Node]()
            is_last = bool(candidate.get("finishReason"))
            for part in objects_in(candidate.get("content"), "parts"):
                parts += self._parts(part, index)
            if is_last:
                parts += self.finish(index)
            content = {"role": "model"} | (candidate.pop("content", None) or {}) | {"parts": parts}
            candidate = restored_answer(candidate, _CANDIDATE, self._restorer)
            has_offsets = candidate.keys() & {"groundingMetadata", "citationMetadata"}
            texts = ["".join(self._answers.get(index, ()))] if has_offsets else []
            candidate = _with_offsets_in(texts, candidate, self._restorer)
            candidates.append(({"content": content} if parts else {}) | candidate)
            self._finished[index] = is_last or self._finished.get(index, False)
        is_blocked = "blockReason" in (event.get("promptFeedback") or {})
        self.is_complete = is_blocked or {*self._finished.values()} == {True}
        yield event | {"candidates": candidates} if candidates else event

    def _parts(self, part: Node, index: int) -> Iterator[Node]:
        """A signature stays on its part, and nothing from before it may follow it."""
        is_thought = bool(part.get("thought"))
        for kind in {True, False} - ({is_thought} if "text" in part else set()):
            yield from self.finish(index, kind)
        if "text" in part:
            if not is_thought:
                self._answers.setdefault(index, []).append(part["text"])
            text = self._text((index, is_thought), READER, partial(self._rest, is_thought))
            restored = text.pieces.push(part["text"])
            if "thoughtSignature" in part:
                restored += "".join(rest["text"] for rest in self.finish(index, is_thought))
            yield part | {"text": restored}
        elif (own := part.get("functionCall")) is not None and "args" not in own:
            self._tools[index] = own.get("name") or self._tools.get(index, "")
            for argument in objects_in(own, "partialArgs"):
                self._restore_argument(argument, index)
            yield part
        else:
            yield restored_answer(part, _PART, self._restorer)

    def _restore_argument(self, argument: Node, index: int) -> None:
        """Vertex AI sends a long string in pieces."""
        key = "argument", index, argument.get("jsonPath")
        if "stringValue" in argument or key in self._texts:
            place = for_tool(self._tools[index], is_json=False)
            text = self._text(key, place, partial(self._rest, False))
            restored = text.pieces.push(argument.get("stringValue", ""))
            if not argument.get("willContinue"):
                restored += self._texts.pop(key).pieces.finish()
            argument["stringValue"] = restored

    @staticmethod
    def _rest(is_thought: bool, text: str, _: object) -> Node:
        return {"text": text} | ({"thought": True} if is_thought else {})


class GeminiArrayStream(GeminiStream):
    """Without `alt=sse`, a client gets one JSON array in pieces."""

    MEDIA_TYPE = "application/json"
    _before = b"["

    def framed(self, data: bytes, name: str = "") -> bytes:
        before, self._before = self._before, b",\r\n"
        return before + data

    def ending(self) -> bytes:
        return b"[]" if self._before == b"[" else b"]"


def _key_in(body: Node, *spellings: str) -> str | None:
    return next((key for key in spellings if body.get(key)), None)


def _with_note(body: Node, note: str) -> Node:
    key = _key_in(body, "systemInstruction", "system_instruction") or "systemInstruction"
    if not isinstance(own := body.get(key) or {}, dict):
        return body
    parts = own.get("parts") or []
    return body | {
        key: own | {"parts": appended(parts if isinstance(parts, list) else [parts], note, {})}
    }


def _with_note_to_count(body: Node, note: str) -> Node:
    """The Gemini API takes a system instruction only inside a whole request."""
    key = _key_in(body, "generateContentRequest", "generate_content_request")
    if key and isinstance(body[key], dict):
        return body | {key: _with_note(body[key], note)}
    return _with_note(body, note) if _key_in(body, "systemInstruction") else body


def _refuse_a_cache(body: Node) -> list[Handle]:
    if _key_in(body, "cachedContent", "cached_content"):
        reason = (
            "`cachedContent` was not masked here. Send its contents, which Gemini caches itself"
        )
        raise ApiError(400, "stored_history", reason)
    return []


_STATUSES = {
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    500: "INTERNAL",
    504: "DEADLINE_EXCEEDED",
}


def _error_body(error: ApiError) -> Node:
    status = _STATUSES.get(
        error.status, "UNAVAILABLE" if error.status > 500 else "INVALID_ARGUMENT"
    )
    cause = {"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": error.code}
    own = {"code": error.status, "message": f"pii-sidecar: {error}", "status": status}
    return {"error": own | {"details": [cause]}}


_MODELS = rf"(?:v1\w{{0,9}}/)?(?:{VERTEX_PROJECT})?(?:(?:publishers/google/)?models|endpoints)"
_MODEL = rf"{_MODELS}/(?P<model>{NAME_IN_A_PATH})"
_ANSWER = Endpoint(
    f"{_MODEL}:generateContent",
    REQUEST,
    RESPONSE,
    with_note=_with_note,
    handles_sent=_refuse_a_cache,
)

API = Api(
    [
        _ANSWER,
        replace(
            _ANSWER,
            path=f"{_MODEL}:streamGenerateContent",
            stream=GeminiStream,
            stream_parameters=(("alt", "sse"),),
            plain_stream=GeminiArrayStream,
        ),
        Endpoint(f"{_MODEL}:countTokens", REQUEST, with_note=_with_note_to_count),
        Endpoint(
            f"{_MODEL}:(?:embedContent|batchEmbedContents|predict)", EMBEDDING, is_for_search=True
        ),
        Endpoint(f"{_MODELS}(?:/{NAME_IN_A_PATH})?"),
    ],
    _error_body,
    credentials="x-goog-(?:api-key|user-project)",
    headers="x-goog-api-client|x-server-timeout|x-vertex-ai-.*",
    parameters=("key", "pageSize", "pageToken"),
)
