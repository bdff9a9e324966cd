"""OpenAI's chat completions and completions, also on Azure and at services that copy them."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate
from typing import Any

from analyzer_service.providers.common.api import (
    NAME_IN_A_PATH,
    OPENAI_PREFIX,
    Api,
    Endpoint,
    with_system_note,
)
from analyzer_service.providers.common.fields import (
    UNKNOWN_TOOL,
    Node,
    Place,
    objects_in,
    string_at,
)
from analyzer_service.providers.common.restoring import (
    Restorer,
    moves_in,
    respelled,
    restored_logprobs,
)
from analyzer_service.providers.common.shapes import (
    ARGUMENTS,
    DATA,
    GRAMMAR,
    MEDIA,
    NAME,
    OPAQUE,
    PROMPT,
    SCHEMA,
    SIGNED,
    TAG,
    TEXT,
    added_to,
    by_type,
    call,
    file_field,
    file_part,
    message,
    operators,
    realigned,
    record,
    signed_by,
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


def _with_citations_in(text: str, restored: Node, restorer: Restorer) -> Node:
    if not objects_in(restored, "annotations"):
        return restored
    move = moves_in(text, restorer)

    def moved(annotation: Node) -> Node:
        if not isinstance(citation := annotation.get("url_citation"), dict):
            return annotation
        return annotation | {"url_citation": move.in_node(citation, "start_index", "end_index")}

    return restored | {"annotations": list(map(moved, objects_in(restored, "annotations")))}


def _with_citations(written: Node, restored: Node, restorer: Restorer) -> Node:
    return _with_citations_in(string_at(written, "content"), restored, restorer)


def _with_logprobs(_: Node, choice: Node, restorer: Restorer) -> Node:
    if not isinstance(logprobs := choice.get("logprobs"), dict):
        return choice
    lists = {key: objects_in(logprobs, key) for key in ("content", "refusal")}
    new: Node = {key: restored_logprobs(one, restorer) for key, one in lists.items() if one}
    if tokens := logprobs.get("tokens"):  # a completion's
        new["tokens"] = list(respelled([*map(str, tokens)], restorer))
        if offsets := logprobs.get("text_offset"):
            new["text_offset"] = [*accumulate(map(len, new["tokens"][:-1]), initial=offsets[0])]
    return choice | {"logprobs": logprobs | new}


_CACHING = "cache_control prompt_cache_breakpoint"
_PART = by_type(
    {
        "text refusal": record("", "text refusal"),
        "image_url input_audio file video_url audio_url document_url": file_part("text"),
    },
    record(_CACHING),
)
_FUNCTION = record("name", arguments=ARGUMENTS)
_SIGNATURE = record(google=record(thought_signature=SIGNED))  # in Gemini's copy of this API
_TOOL_CALL = record(
    "id type index", function=_FUNCTION, custom=record("name", "input"), extra_content=_SIGNATURE
)
_REASONING = by_type(  # as gateways pass on that of other providers
    {
        "thinking reasoning.text": signed_by("signature", record("signature", "thinking text")),
        "reasoning.summary": record("", "summary"),
        "redacted_thinking reasoning.encrypted": SIGNED,
    },
    record("id index format"),
)
MESSAGE = message(
    record(
        f"role tool_call_id {_CACHING}",
        "refusal reasoning reasoning_content",
        name=NAME,
        content=_PART,
        tool_calls=call(_TOOL_CALL),
        function_call=call(_FUNCTION),
        audio=record("id expires_at", "transcript", data=MEDIA),
        annotations=record("type", url_citation=record("start_index end_index", "title url")),
        reasoning_details=_REASONING,
        thinking_blocks=_REASONING,
        extra_content=_SIGNATURE,
        images=file_field(added_to("content")),
    )
)
_DEFINITION = record("name strict", "description", parameters=SCHEMA)
_FORMAT = record("type", grammar=GRAMMAR)
_CUSTOM = record("name", "description", format=_FORMAT)
LOCATION = record("type country timezone", "", "city region")
_AZURE_SEARCH = record(
    "endpoint index_name query_type semantic_configuration",
    authentication=OPAQUE,
    embedding_dependency=OPAQUE,
)
REQUEST = record(
    """
    model stream stream_options n best_of echo seed temperature top_p top_k min_p max_tokens
    max_completion_tokens frequency_penalty presence_penalty repetition_penalty logit_bias logprobs
    top_logprobs tool_choice function_call parallel_tool_calls modalities audio reasoning thinking
    reasoning_effort verbosity service_tier store moderation access_programs models provider
    prompt_cache_key prompt_cache_retention prompt_cache_options
    """,
    "stop",
    messages=MESSAGE,
    prompt=PROMPT,
    suffix=message(TEXT),
    prediction=record("type", content=_PART),
    tools=operators(record(f"type {_CACHING}", function=_DEFINITION, custom=_CUSTOM)),
    functions=operators(_DEFINITION),
    response_format=operators(
        record("type", json_schema=record("name strict", "description", schema=SCHEMA))
    ),
    web_search_options=record(
        "search_context_size", user_location=record("type", approximate=LOCATION)
    ),
    data_sources=record("type", parameters=_AZURE_SEARCH),
    user=TAG,
    safety_identifier=TAG,
    metadata=TAG,
)
_CHOICE = record(
    "index finish_reason logprobs content_filter_results",
    "text",
    message=realigned(_with_citations, MESSAGE),
    delta=MESSAGE,
)
RESPONSE = record(
    """
    id object created model usage service_tier system_fingerprint obfuscation moderation
    prompt_filter_results
    """,
    choices=realigned(_with_logprobs, _CHOICE),
    metadata=DATA,
    error=record("type code param", "message"),
)


def _owner(node: Any, path: Key) -> Node | None:
    """The object that holds a string at this path, if there is one."""
    for step in path[:-1]:
        node = node.get(step) or {}
    return node if isinstance(node.get(path[-1]), str) else None


class ChatStream(Stream):
    _TEXTS = (
        ("text",),
        *(("delta", name) for name in ("content", "refusal", "reasoning_content", "reasoning")),
        ("delta", "audio", "transcript"),
    )
    _ARGUMENTS = (("function", "arguments"), ("custom", "input"))

    def __init__(self, restorer: Restorer) -> None:
        super().__init__(restorer)
        self._finished: dict[int, bool] = {}  # by choice
        self._tools: dict[Key, str] = {}

    def restored(self, event: Node) -> Iterator[Node]:
        for choice in event.get("choices") or ():
            index, is_last = choice.get("index", 0), bool(choice.get("finish_reason"))
            for key, owner, place, as_choice in self._texts_of(choice, index):
                name, logprobs = key[-1], choice.get("logprobs") or {}
                text = self._text(key, place, partial(self._chunk, event, key, as_choice))
                owner[name] = (text.pieces.finish if is_last else text.pieces.push)(owner[name])
                if logprobs.get(name) or text.logprobs:
                    ready = self._released(text, logprobs.get(name) or [])
                    choice["logprobs"] = logprobs | {name: ready}
            if "text" in choice:
                choice |= _with_logprobs(choice, choice, self._restorer)
            for name in ("annotations", "content"):  # a list of either comes whole
                if objects_in(delta := choice.get("delta") or {}, name):
                    delta |= self._whole({name: delta[name]}, index)
            if choice.get("message"):
                choice["message"] = self._whole(choice["message"], index)
            if is_last:
                yield from self.finish(index)
            self._finished[index] = is_last or self._finished.get(index, False)
            self.is_complete = all(self._finished.values())
        yield event

    def _whole(self, fields: Node, index: int) -> Node:
        restored = restored_answer(fields, MESSAGE, self._restorer)
        text = self._written((index, "delta", "content")) if "annotations" in fields else ""
        return _with_citations_in(text, restored, self._restorer)

    def _texts_of(
        self, choice: Node, index: int
    ) -> Iterator[tuple[Key, Node, Place, Callable[[str], Node]]]:
        for path in self._TEXTS:
            if owner := _owner(choice, path):
                yield (index, *path), owner, READER, partial(nested, path)
        delta = choice.get("delta") or {}
        if one := delta.get("function_call"):
            path = ("delta", "function_call", "arguments")
            place = self._place_of((index, None), one, is_json=True)
            if owner := _owner(choice, path):
                yield (index, *path), owner, place, partial(nested, path)
        for position, one in enumerate(delta.get("tool_calls") or ()):
            number = one.get("index", position)
            place = self._place_of((index, number), one, is_json=not one.get("custom"))
            for path in self._ARGUMENTS:
                if owner := _owner(one, path):
                    yield (index, number, *path), owner, place, partial(self._call, number, path)

    def _place_of(self, key: Key, one: Node, is_json: bool) -> Place:
        """Only a call's first delta names its tool."""
        self._tools[key] = tool_name(one) or self._tools.get(key, UNKNOWN_TOOL)
        return for_tool(self._tools[key], is_json)

    @staticmethod
    def _call(number: int, path: Key, text: str) -> Node:
        return {"delta": {"tool_calls": [{"index": number, **nested(path, text)}]}}

    @staticmethod
    def _chunk(
        like: Node, key: Key, as_choice: Callable[[str], Node], text: str, logprobs: list[Node]
    ) -> Node:
        envelope = {name: value for name, value in like.items() if name != "usage"}
        choice = {"index": key[0], "finish_reason": None} | as_choice(text)
        return envelope | {
            "choices": [choice | ({"logprobs": {key[-1]: logprobs}} if logprobs else {})]
        }


def _with_note(body: Node, note: str) -> Node:
    if not isinstance(messages := body.get("messages"), list):
        return body
    return body | {"messages": with_system_note(messages, note, {"type": "text"})}


API = Api(
    [
        Endpoint(f"{OPENAI_PREFIX}chat/completions", REQUEST, RESPONSE, ChatStream, _with_note),
        Endpoint(f"{OPENAI_PREFIX}completions", REQUEST, RESPONSE, ChatStream),
        Endpoint(f"{OPENAI_PREFIX}models(?:/{NAME_IN_A_PATH}){{0,3}}"),
    ],
    credentials=(
        "authorization|api-key|openai-(?:organization|project|beta)|x-stainless-.*"
        # Gateways take their credentials and their routes from headers.
        "|(?:x-portkey|cf-aig)-(?!.*(?:metadata|cache)).*(?:key|token|secret|authorization|host|url).*"
    ),
    headers="(?:openai|x-portkey|cf-aig)-.*|accept|user-agent|idempotency-key|x-client-request-id",
    parameters=("api-version",),
    more_requests=[record("custom_id method url")],  # a line of a batch
    more_responses=[MESSAGE, record("custom_id")],
)
