"""The providers' field names, as the types in their Python packages have them.

Whatever is not named here is scanned, so a field that a provider adds is safe by default.
"""

import re


def _names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# Never scanned, unless they hold a phrase or stand in a user's own data.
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
    button error_code file_type execution
""")
# Never touched, whatever they hold. The provider needs an MCP server's credentials as they are.
OPAQUE = _names("""
    logit_bias logprobs usage cache_control stream_options system_fingerprint
    mcp_servers server_url authorization headers
""")
# Objects of the protocol that have neither type nor role. Any other such object is a user's data.
CONTAINERS = _names("""
    messages choices message delta tool_calls function functions function_call custom json_schema
    tools tool_choice allowed_tools text reasoning output_config audio prompt container conversation
    web_search_options context_management require_approval always never path
    filters ranking_options moderation approximate
""")
SEALED = _names("signature thought_signature encrypted_content encrypted_index encrypted_stdout")

SCHEMAS = _names("parameters input_schema output_schema schema")
SCHEMAS_BY_NAME = _names("properties patternProperties $defs definitions dependentSchemas")
SCHEMA_KEYWORDS = _names("""
    type format pattern required dependentRequired $ref $schema $id $anchor multipleOf
    minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength minItems maxItems
    minProperties maxProperties contentEncoding contentMediaType propertyOrdering
""")
SCHEMA_DATA = _names("enum const default examples example")

# Keys that say nothing of what their text is about, and so are no label.
PROSE = _names("""
    content text input output prompt suffix system instructions messages data description refusal
""")
DATA = _names("metadata variables input_examples attributes env")
ARGUMENTS = _names("arguments input")
RESULTS_IN_A_CALL = _names("output outputs result results error")
# These three are matched against an object's `type`.
CALL = re.compile(r".*(_call(_\w+\.\w+)?|tool_use)|mcp_approval_request|program|input_json_delta")
RESULT = re.compile(r".*(_output|tool_result)|mcp_list_tools")
BLOCK_IN_A_RESULT = re.compile(r".*(text|content|_result|_error|_output|_reference|_location)|logs")

CONVERSATION = _names("messages input prompt suffix text")
FROM_THE_OPERATOR = _names("""
    system instructions tools functions response_format output_config output_format
""")
MAY_BE_TOKEN_IDS = _names("input prompt")

REASONING = _names("thinking reasoning reasoning.text compaction")
ALWAYS_SEALED = _names("redacted_thinking reasoning.encrypted")
MEDIA = _names("""
    image image_url input_image image_result image_generation_call computer_screenshot
    input_audio audio audio_url video video_url input_video input_video_reference
    file input_file container_upload document
""")
MEDIA_KEYS = _names("input_image_mask")
FROM_THE_USER = MEDIA | {"", "message", "text", "input_text"}  # of the items that have no role
TEXT_SOURCES = _names("text content")  # of a document
CAPTIONS = _names("filename title context revised_prompt")
