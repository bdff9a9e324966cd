"""The providers' field names and shapes, as the types in their Python packages have them.

It covers OpenAI and Anthropic, and the calls, files and reasoning of Gemini, Bedrock, Mistral and
Ollama. Names are in snake case. Whatever is not named here is scanned in a request, and counts as
a tool's argument in a response, so a field that a provider adds is safe by default.
"""

import re
from typing import Any

Node = dict[str, Any]


def _names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# Bodies and their objects

# Any of these makes the outermost object a request.
REQUEST_KEYS = _names("""
    model messages input prompt contents system instructions tools metadata requests custom_id
""")
CONVERSATION = _names("messages input prompt suffix text")
SYSTEM_PROMPTS = _names("system instructions system_instruction")
FROM_THE_OPERATOR = SYSTEM_PROMPTS | _names("""
    tools functions response_format output_config output_format tool_config generation_config
""")
OPERATORS_ITEMS = _names("additional_tools configuration_update")  # which a response repeats
# An object under one of these keys is part of the protocol.
_CONTAINERS = _names("""
    messages choices message delta tool_calls function functions function_call custom json_schema
    tools tool_choice allowed_tools text reasoning output_config audio prompt container conversation
    web_search_options context_management require_approval always never path
    filters ranking_options moderation approximate grammar url_citation incomplete_details
    system_instruction generation_config function_declarations function_response tool_config
    tool_spec inference_config tool_use tool_result reasoning_content reasoning_text
    content_block_delta content_block_start error
""")
# The same, unless it has an `id` or a `name`: a user's own records have such keys too.
_PLAIN_CONTAINERS = _names("requests fallbacks add remove replace contents candidates parts")
# The same, if it has a `type` or a `role`.
_TYPED_CONTAINERS = _names("""
    content input output outputs system instructions item part content_block summary annotation
    annotations citation citations source sources results result error action actions operation
    outcome caller environment network_policy skills format response_format output_format thinking
    prediction user_location tool definition reference tool_changes tool_references edits trigger
    keep clear_at_least compaction task_budget stop_details reasoning_details thinking_blocks images
    inputs state_changes thread to from caching billing_policy incomplete_content resumption
    add remove replace
""")
# The lists by which a body is known inside a wrapper, and the keys of their items.
_REQUEST_LISTS = {"messages": {"role"}, "contents": {"parts"}, "input": {"role"}}
_RESPONSE_LISTS = {
    "choices": {"message", "delta", "finish_reason"},
    "candidates": {"content"},
    "output": {"type"},
}
_LONGEST_NAME = 100  # of a type or a field
_EVENT = re.compile(r"response\.[\w.]+|message_(start|delta)|content_block_(start|delta)|error")
_NOT_A_CALL = re.compile(
    rf"{_EVENT.pattern}|message(\.output.*)?|(\w+_)?(text|citations?|location|error)(_delta)?"
    r"|refusal|(\w+_)?thinking|reasoning(\.\w+)?|compaction|search_result"
)

# Fields that are not scanned

# Skipped if they hold identifiers or numbers, and scanned if they hold a phrase or an address.
STRUCTURAL = _names("""
    model role type object status name namespace phase version
    id call_id tool_call_id tool_use_id item_id file_id file_ids container_id container
    previous_response_id conversation approval_request_id vector_store_ids connector_id skill_id
    tool_name tool_names allowed_tools allowed_callers server_label server_name mcp_server_name
    tool_choice function_call service_tier truncation verbosity effort reasoning_effort
    include modalities voice format encoding_format detail media_type ttl betas anthropic_version
    anthropic_beta inference_geo speed prompt_cache_retention search_context_size require_approval
    max_tokens max_completion_tokens max_output_tokens max_tool_calls max_uses max_num_results
    budget_tokens n best_of seed temperature top_p top_k top_logprobs dimensions
    frequency_penalty presence_penalty created created_at index finish_reason stop_reason
    start_index end_index document_index start_char_index end_char_index start_block_index
    end_block_index start_page_number end_page_number x y scroll_x scroll_y exit_code return_code
    display_width display_height display_width_px display_height_px timeout_ms
    allowed_domains blocked_domains ranker timezone country retrieved_at fingerprint
    display mode environment syntax quality size background moderation input_fidelity memory_limit
    button error_code file_type execution server_url system_fingerprint
    custom_id model_id video_id toolset_name current_time deadline content_block_index
""")
COMPARISONS = _names("eq ne gt gte lt lte in nin")  # the types of a file search's filter
STRUCTURAL_BY_TYPE = {"clock_call_output": "output"} | dict.fromkeys(COMPARISONS, "key")
SETTINGS = _names("logit_bias cache_control prompt_cache_breakpoint stream_options")  # likewise
STATISTICS = _names("usage logprobs")  # skipped in what the model wrote
# The provider needs an MCP server's address and credentials as they are.
MCP_CREDENTIALS = _names("server_url authorization headers")
_PHRASE_OR_ADDRESS = re.compile(r"\s|@[\w-]+\.")
_CASE_CHANGE = re.compile(r"(?<=[a-z\d])(?=[A-Z])")
FIELD_NAME = re.compile(r"[a-z_$][A-Za-z_]*+\d{0,3}[A-Za-z_]*+")  # any other key is scanned

# Schemas

SCHEMAS = _names("""
    parameters input_schema output_schema schema
    response_schema response_json_schema parameters_json_schema
""")
SCHEMAS_BY_NAME = _names("properties patternProperties $defs definitions dependentSchemas")
SCHEMA_KEYWORDS = _names("""
    type format pattern required dependentRequired $ref $schema $id $anchor multipleOf
    minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength minItems maxItems
    minProperties maxProperties contentEncoding contentMediaType propertyOrdering
""")
SCHEMA_DATA = _names("enum const default examples example")
SCHEMA_DIALECT = re.compile(r"https?://json-schema\.org/(draft-\d\d/|draft/\d{4}-\d\d/)?schema#?")

# Text and data

# Keys that say nothing of what their text is about, and so are no label.
PROSE = _names("""
    content text input output prompt suffix system instructions messages data description refusal
""")
# What a response shows to its reader, or repeats from the request.
SHOWN = (PROSE - {"input", "data"}) | _names("""
    output_text delta response completion generation message thinking reasoning reasoning_content
    summary transcript cited_text title document_title url source filename explanation error
    stop_sequence user safety_identifier prompt_cache_key
""")
DATA = _names("metadata variables input_examples attributes env")
MAY_BE_TOKEN_IDS = _names("input prompt")

# Tool calls and their results

ARGUMENTS = _names("arguments args input parameters params")
RESULTS_IN_A_CALL = _names("output outputs result results error")
_CALL_KEYS = _names("tool_calls tool_call function_call tool_use executable_code")
_CALL = re.compile(
    r".*(_call(_\w+\.\w+)?|tool_use)|mcp_approval_request|program|input_json_delta"
    r"|(function\.call|tool\.execution)(\.\w+)?"
)
_RESULT_KEYS = _names("function_response tool_result")
_RESULT = re.compile(r".*(_output|tool_result)|mcp_list_tools|function\.result")
_SERVER_RESULT = re.compile(r".*(_call|program|tool_search)_output|.*tool_result|mcp_list_tools")
_TOOL_NAMES = "name", "tool", "tool_name", "toolName"
_NAMESPACES = "namespace", "server_label", "server_name", "toolset_name"
# A tool may return any object. Only these types and keys of a result are the provider's.
_RESULT_BLOCK = re.compile(
    r"((in|out)put_)?text|content|logs|tool_reference|(web_)?search_result|web_fetch_result"
    r"|(char|page|content_block|(web_)?search_result)_location|text_result|\w+_tool_result_error"
    r"|\w*code_execution_\w*(result|output)|tool_search_tool_search_result|advisor_\w*result"
    r"|(mcp_protocol|mcp_tool_execution|http)_error"
)
RESULT_BLOCK_KEYS = _names("""
    type text content data source title url context citations cited_text document_title logs snippet
    stdout stderr lines message code error_message page_age tool_references cache_control
    prompt_cache_breakpoint encrypted_content encrypted_index encrypted_stdout
    file_id file_type media_type tool_name error_code return_code retrieved_at stop_reason
    document_index search_result_index start_char_index end_char_index start_block_index
    end_block_index start_page_number end_page_number is_file_update new_lines new_start old_lines
    old_start num_lines start_line total_lines
""")

# Reasoning

SIGNATURES = _names("""
    signature thought_signature encrypted_content encrypted_index encrypted_stdout redacted_content
""")
_REASONING = _names("thinking reasoning reasoning.text compaction")
_ENCRYPTED_REASONING = _names("redacted_thinking reasoning.encrypted")
_REASONING_DELTA = re.compile(r"(thinking|compaction)_delta|response\.reasoning_\w+\.\w+")

# Files

MEDIA = _names("""
    image image_url input_image image_result image_generation_call computer_screenshot
    input_audio audio audio_url video video_url input_video input_video_reference
    file input_file container_upload document document_url
""")
FROM_THE_USER = MEDIA | {"", "message", "text", "input_text"}  # of the items that have no role
CAPTIONS = _names("filename title context revised_prompt name display_name document_name")
_TEXT_SOURCES = _names("text content")  # of a document
_FILE_KEYS = _names("input_image_mask inline_data file_data")
_FILE_SOURCES = _names("bytes s3Location")
_MIME_TYPE_KEYS = "mime_type", "mimeType", "media_type", "mediaType", "content_type", "contentType"
_BASE64 = r"[\w+/\r\n-]*+=*\n?"
_LONG_BASE64 = re.compile(rf"(?=\S{{64}}){_BASE64}", re.ASCII)
# A data URL, or how PNG, JPEG, GIF, PDF, WAV and WebP, ZIP, MP3, Ogg and FLAC begin in base64.
_ENCODED_FILE = re.compile(
    r"(data:[\w.+-]+/[\w.+-]+(;[\w=-]+)*;base64,|iVBORw0KGg|JVBERi0|R0lGOD[dl]"
    rf"|(?=\S{{64}})(/9j/|UklGR|UEsDB|SUQz|T2dnU|ZkxhQ)){_BASE64}",
    re.ASCII,
)


def snake_case(key: str) -> str:
    """Gemini and Bedrock write `toolUse` where the others write `tool_use`."""
    return _CASE_CHANGE.sub("_", key[:_LONGEST_NAME]).lower()


def string_at(node: Any, *keys: str) -> str:
    """The first of these fields that is a string, or else the empty string."""
    values = map(node.get, keys) if isinstance(node, dict) else ()
    return next((value for value in values if isinstance(value, str)), "")


def type_of(node: Any) -> str:
    return string_at(node, "type")[:_LONGEST_NAME]


def is_identifier(value: Any) -> bool:
    if isinstance(value, list):
        return all(map(is_identifier, value))
    if isinstance(value, str):
        return not _PHRASE_OR_ADDRESS.search(value)
    return not isinstance(value, dict)


def is_container(node: Node, key: str) -> bool:
    """Whether an object that stands under this key of the protocol is protocol too."""
    if node.keys() & {"type", "role"} and key in _TYPED_CONTAINERS:
        return not is_schema(node)
    if key in ("content", "output"):  # Gemini's and Bedrock's have no type
        return {*map(snake_case, node)} <= _CONTAINERS | MEDIA | {"parts"}
    return key in _CONTAINERS or (key in _PLAIN_CONTAINERS and not node.keys() & {"id", "name"})


def is_request(node: Node) -> bool:
    has_prompt = "model" in node and bool(node.keys() & {"messages", "input", "prompt"})
    return has_prompt or _has_list(node, _REQUEST_LISTS)


def is_response(node: Node) -> bool:
    return node.get("object") == "response" or _has_list(node, _RESPONSE_LISTS)


def _has_list(node: Node, lists: dict[str, set[str]]) -> bool:
    return any(
        isinstance(first, dict) and first.keys() & item_keys
        for key, item_keys in lists.items()
        if isinstance(node.get(key), list)
        for first in node[key][:1]
    )


def has_a_responses_keys(node: Node) -> bool:
    """Whether the outermost object is a response or an event, and not a wrapper around one."""
    known = SHOWN | STRUCTURAL | STATISTICS | DATA | _CONTAINERS | _PLAIN_CONTAINERS
    return bool(node.keys() & {"model", "type"}) or {*map(snake_case, node)} <= known


def is_message(node: Node) -> bool:
    return "role" in node and bool(node.keys() & {"content", "parts", "tool_calls"})


def is_event(node: Node) -> bool:
    return bool(_EVENT.fullmatch(type_of(node)))


def is_schema(node: Node) -> bool:
    return isinstance(node.get("properties"), dict) and node.get("type") in ("object", "OBJECT")


def is_call(node: Node, key: str) -> bool:
    return key in _CALL_KEYS or bool(_CALL.fullmatch(type_of(node)))


def looks_like_a_call(node: Node) -> bool:
    return bool(string_at(node, *_TOOL_NAMES) and node.keys() & ARGUMENTS)


def is_known_in_a_response(node: Node) -> bool:
    """An object of an unknown type, or with a name and no type, may be a new kind of call."""
    kind = type_of(node)
    if not kind:
        return "role" in node or not node.keys() & _TOOL_NAMES
    return kind in MEDIA | OPERATORS_ITEMS or any(
        known.fullmatch(kind) for known in (_NOT_A_CALL, _SERVER_RESULT, _REASONING_DELTA)
    )


def is_result(node: Node, key: str) -> bool:
    return key in _RESULT_KEYS or bool(_RESULT.fullmatch(type_of(node)))


def is_result_block(node: Node) -> bool:
    kind = type_of(node)
    has_file = any(is_file(snake_case(k), v) for k, v in node.items() if isinstance(v, dict))
    return has_file or kind in MEDIA or bool(_RESULT_BLOCK.fullmatch(kind))


def tool_name(node: Node) -> str:
    """`namespace.name`, where a namespace, an MCP server or a toolset holds the tool."""
    inner = node.get("function") or node.get("custom") or node
    name = string_at(inner, *_TOOL_NAMES)
    namespace = string_at(node, *_NAMESPACES) or string_at(inner, *_NAMESPACES)
    return f"{namespace}.{name}" if namespace and name else name


def is_signed_reasoning(node: Node, key: str) -> bool:
    kind = type_of(node)
    is_reasoning = kind in _REASONING or key == "reasoning_text"
    return kind in _ENCRYPTED_REASONING or (is_reasoning and any(map(node.get, SIGNATURES)))


def is_reasoning_delta(node: Node, key: str) -> bool:
    """A piece of streamed reasoning. Its signature, if any, comes in a later event."""
    is_bedrocks = key == "reasoning_content" and "text" in node
    return is_bedrocks or bool(_REASONING_DELTA.fullmatch(type_of(node)))


def is_media(node: Node) -> bool:
    """Whether this object is a file by its `type`, as OpenAI, Anthropic and Mistral send one."""
    is_text = type_of(node.get("source")) in _TEXT_SOURCES
    return type_of(node) in MEDIA and not is_text


def has_media_source(node: Node) -> bool:
    """A user's own record may have the type `file` too, but it has no such key."""
    return bool(node.keys() & (MEDIA | {"source", "file_id", "file_data", "file_url"}))


def is_file(key: str, value: Any, parent_type: str = "") -> bool:
    """Whether this field is a file by its key, as Gemini, Bedrock and Ollama send one."""
    if isinstance(value, list):
        return key == "images" and bool(value) and all(isinstance(item, str) for item in value)
    if not isinstance(value, dict):
        return False
    source = value.get("source")
    has_bytes = key in MEDIA and isinstance(source, dict) and bool(source.keys() & _FILE_SOURCES)
    is_video = (parent_type, key) == ("video_read_call_output", "output")
    return key in _FILE_KEYS or has_bytes or is_video


def is_encoded_file(text: str) -> bool:
    return bool(_ENCODED_FILE.fullmatch(text))


def is_attachment(value: Any, parent: Node) -> bool:
    """Whether this is base64 beside a MIME type, in an object of any shape."""
    is_base64 = isinstance(value, str) and bool(_LONG_BASE64.fullmatch(value))
    return is_base64 and "/" in string_at(parent, *_MIME_TYPE_KEYS)


def holds_token_ids(value: Any) -> bool:
    rows = value if isinstance(value, list) else []
    items = [item for row in rows for item in (row if isinstance(row, list) else [row])]
    return bool(items) and all(isinstance(item, int) for item in items)
