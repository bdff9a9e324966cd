import base64
import json
import math
import re

import anthropic.types
import anthropic.types.beta
import openai.types.chat
import openai.types.responses
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analyzer_service.masking.content import Content
from analyzer_service.providers.common.any_api import REQUEST
from analyzer_service.providers.common.fields import Field, Place, Unread
from analyzer_service.providers.common.shapes import Kind
from tests.helpers import model_errs, tool_result
from tests.sdk_samples import leaves, samples

MAIL, TOKEN = "jana@example.de", "<EMAIL_ADDRESS_1>"
TAX_ID = 86095742719
PNG = "data:image/png;base64,iVBORw0KGgo="


@pytest.fixture(scope="module")
def passing(api_with, tmp_path_factory):
    """/v1/protect under a profile that lets files pass unread."""
    file = tmp_path_factory.mktemp("passing") / "policy.yaml"
    file.write_text("profiles: {own: {media: pass}}")
    api = api_with(policy_file=file, profile="own")
    return lambda **fields: api.post("/v1/protect", style="numbered", **fields)


def schema(value):
    properties = {"type": {"enum": [value]}, "input": {"description": f"wie {value}"}}
    return {"type": "object", "properties": properties, "required": ["type"]}


def openai_chat(value):
    arguments = json.dumps({"id": value, "n": 1.50, value: [{"name": value}]}, indent=1)
    call = {"id": "c1", "type": "function", "function": {"name": "send", "arguments": arguments}}
    return {
        "model": "gpt-5",
        "user": value,
        "max_tokens": 100,
        "metadata": {"role": value},
        "added_next_year": {"model": value},
        "messages": [
            {"role": "system", "content": value},
            {"role": "user", "name": value, "content": [{"type": "text", "text": value}]},
            {"role": "assistant", "content": None, "tool_calls": [call]},
            {"role": "tool", "tool_call_id": "c1", "content": json.dumps({"to": value})},
        ],
        "tools": [{"type": "function", "function": {"name": "send", "parameters": schema(value)}}],
    }


def openai_responses(value):
    return {
        "instructions": value,
        "prompt": {"id": "p1", "variables": {"name": value}},
        "input": [
            {"role": "user", "content": [{"type": "input_text", "text": value}]},
            {"type": "function_call", "call_id": "c1", "name": "f", "arguments": f'{{"a":"{value}'},
            {"type": "function_call_output", "call_id": "c1", "output": value},
            {"type": "web_search_call", "id": "w1", "action": {"type": "search", "query": value}},
        ],
        "text": {"format": {"type": "json_schema", "name": "form", "schema": schema(value)}},
    }


def anthropic_messages(value):
    use = {"type": "tool_use", "id": "t1", "name": "send", "input": {"type": value}}
    result = {
        "type": "tool_result",
        "tool_use_id": "t1",
        "content": [{"type": "text", "text": value}],
    }
    document = {"type": "document", "source": {"type": "text", "data": value}, "title": value}
    return {
        "system": [{"type": "text", "text": value, "cache_control": {"type": "ephemeral"}}],
        "metadata": {"user_id": value},
        "messages": [
            {"role": "user", "content": [document]},
            {"role": "assistant", "content": [use]},
            {"role": "user", "content": [result]},
        ],
        "tools": [{"name": "send", "description": value, "input_schema": schema(value)}],
    }


def completions(value):
    return {"prompt": [value, "und"], "suffix": value, "logit_bias": {"50256": -100}}


def embeddings(value):
    return {"input": value, "dimensions": 256}


def with_arguments(arguments):
    call = {"id": "c1", "type": "function", "function": {"name": "f", "arguments": arguments}}
    return {"messages": [{"role": "assistant", "tool_calls": [call]}]}


def arguments_of(body):
    return body["messages"][0]["tool_calls"][0]["function"]["arguments"]


@pytest.mark.parametrize(
    "body", [openai_chat, openai_responses, anthropic_messages, completions, embeddings]
)
def test_a_body_comes_back_masked_in_the_same_shape_and_order(chat, body):
    reply = chat.protect(request=body(MAIL))
    assert json.dumps(reply["request"]) == json.dumps(body(TOKEN)).replace(
        f'"user", "name": "{TOKEN}"', '"user", "name": "EMAIL_ADDRESS_1"'
    )
    assert reply["unscanned"] == []


@pytest.mark.parametrize("body", [openai_chat, openai_responses, anthropic_messages])
def test_structural_fields_are_never_masked(chat, body):
    words = [
        "gpt-5",
        "assistant",
        "function",
        "send",
        "c1",
        "t1",
        "100",
        "object",
        "text",
        "ephemeral",
    ]
    assert chat.protect(request=body("x"), mask=words)["request"] == body("x")


def test_a_key_labels_its_value_and_a_masked_number_becomes_a_string(chat):
    arguments = {"steuer_id": TAX_ID, "password": "tr0ub4dor", "gehalt": 52000}
    reply = chat.protect(request=with_arguments(json.dumps(arguments)))
    masked = {"steuer_id": "<DE_TAX_ID_1>", "password": "<PASSWORD_1>", "gehalt": 52000}
    assert json.loads(arguments_of(reply["request"])) == masked


def test_a_tool_result_that_is_not_a_string_is_scanned_as_data(chat):
    def body(value):
        content = [{"name": value}, {"type": "customer", "id": value}]
        return {"messages": [{"role": "tool", "name": "Falke", "content": content}]}

    assert chat.protect(request=body("Falke"), mask=["Falke"], entities=["URL"])["request"] == body(
        "<MANUAL_1>"
    )


json_values = st.recursive(
    st.text() | st.integers() | st.sampled_from([MAIL, 'Jana "J\\R" Roth\n', None, TAX_ID]),
    lambda inner: (
        st.lists(inner) | st.dictionaries(st.text(max_size=3), inner) | inner.map(json.dumps)
    ),
    max_leaves=6,
)


@given(json_values, st.booleans())
def test_arguments_stay_valid_json(api, value, ascii_only):
    everything = {"supported_entity": "X", "patterns": [{"regex": r"[^\s:]{5,}", "score": 1}]}
    request = with_arguments(json.dumps({"a": value}, ensure_ascii=ascii_only))
    reply = api.post("/v1/protect", request=request, ad_hoc_recognizers=[everything]).json
    assert json.loads(arguments_of(reply["request"])).keys() == {"a"}
    assert MAIL not in arguments_of(reply["request"])


def test_skipped_roles_get_no_detection_but_lose_their_copies(chat):
    system = {"role": "system", "content": f"help@example.de {MAIL}"}
    request = {"messages": [system, {"role": "user", "content": MAIL}]}
    masked = chat.protect(request=request, skip_system_messages=True)["request"]
    assert masked["messages"][0]["content"] == f"help@example.de {TOKEN}"


def message(role, block):
    return {"messages": [{"role": role, "content": [block]}]}


SIGNED = {"type": "thinking", "thinking": MAIL, "signature": "c2ln"}
UNREADABLE = [
    (message("user", {"type": "image_url", "image_url": {"url": PNG}}), "media"),
    (message("user", {"type": "document", "source": {"type": "base64", "data": "JVBE"}}), "media"),
    (message("assistant", SIGNED), "signed_reasoning"),
    (message("assistant", {"type": "redacted_thinking", "data": MAIL}), "signed_reasoning"),
    ({"input": [{"type": "reasoning", "encrypted_content": MAIL}]}, "signed_reasoning"),
    ({"prompt": {"variables": {"a": {"type": "input_image", "image_url": PNG}}}}, "media"),
    ({"input": [[TAX_ID, 2]]}, "token_ids"),
]


@pytest.mark.parametrize(("body", "cause"), UNREADABLE)
def test_what_cannot_be_scanned_is_untouched_and_listed(passing, body, cause):
    reply = passing(request=body).json
    assert reply["request"] == body
    assert [entry["cause"] for entry in reply["unscanned"]] == [cause]
    assert reply["unscanned"][0]["path"] in (
        "/messages/0/content/0",
        "/input/0",
        "/input",
        "/prompt/variables/a",
    )

    code = passing(request=body, mandate=True).json.get("code")
    assert code == (None if cause == "signed_reasoning" else "media_under_mandate")


def test_a_user_cannot_sign_text_to_keep_it_from_the_scan(chat):
    assert MAIL not in json.dumps(chat.protect(request=message("user", SIGNED))["request"])


def test_the_name_of_a_file_is_masked(passing):
    def body(name):
        return message("user", {"type": "file", "file": {"filename": name, "file_data": PNG}})

    assert passing(request=body(MAIL)).json["request"] == body(TOKEN)


def test_no_path_holds_a_value(chat):
    reply = chat.protect(request={"metadata": {MAIL: "text"}}, timeout_ms=1e-6)
    assert reply["unscanned"]
    assert MAIL not in json.dumps(reply)


def test_an_anthropic_response_is_restored_apart_from_signed_reasoning(chat):
    chat.protect(MAIL)
    content = [
        SIGNED | {"thinking": TOKEN},
        {"type": "text", "text": TOKEN},
        {"type": "tool_use", "id": "t1", "name": "send", "input": {"to": [TOKEN]}},
        {"type": "tool_use", "id": "t2", "name": "search", "input": {"q": TOKEN}},
    ]
    usage = {"input_tokens": 1, "output_tokens": 1}
    response = {"id": "m", "type": "message", "role": "assistant", "model": "m", "usage": usage}
    reply = chat.restore(response=response | {"content": content}, receives_pii={"send": True})

    thinking, text, send, search = anthropic.types.Message(**reply["response"]).content
    assert (thinking.thinking, text.text) == (TOKEN, MAIL)
    assert (send.input, search.input) == ({"to": [MAIL]}, {"q": TOKEN})
    assert reply["restore_skipped"] == [
        {"tool": "search", "path": "/content/3/input/q", "type": "EMAIL_ADDRESS", "count": 1}
    ]


def test_a_responses_response_is_restored(chat):
    def body(value):
        text = {"type": "output_text", "text": json.dumps({"answer": value})}
        return {
            "output": [
                {"type": "reasoning", "summary": [{"text": TOKEN}], "encrypted_content": "eA=="},
                {"type": "message", "role": "assistant", "content": [text]},
                {"type": "function_call", "name": "f", "arguments": json.dumps({"a": value})},
                {"type": "custom_tool_call", "name": "f", "input": f"echo {value}"},
            ]
        }

    value = 'Say "hi"'
    assert chat.masked(value, mask=[value], entities=["URL"]) == "<MANUAL_1>"
    assert chat.restore(response=body("<MANUAL_1>"), restore="all")["response"] == body(value)


@pytest.mark.parametrize("password", ["a'Tr0ub4dor", 'Tr0"ub4dor', "Tr0ub4dor" * 20])
def test_a_password_is_masked_whole(chat, password):
    reply = chat.protect(request=with_arguments(json.dumps({"password": password})))
    assert arguments_of(reply["request"]) == '{"password": "<PASSWORD_1>"}'


def test_an_id_that_was_printed_as_a_float(chat):
    reply = chat.protect(request=with_arguments(f'{{"steuer_id": {TAX_ID}.0, "x": {TAX_ID}.0}}'))
    assert str(TAX_ID) not in arguments_of(reply["request"])


def test_the_providers_own_settings_stay(chat):
    place = {"type": "approximate", "timezone": "Europe/Berlin", "country": "US"}
    search = {"type": "web_search", "filters": {"allowed_domains": ["example.com"]}}
    files = {"type": "file_search", "ranking_options": {"ranker": "default-2024-11-15"}}
    request = {"input": "x", "tools": [search | {"user_location": place}, files]}
    assert chat.protect(request=request)["request"] == request


def test_withheld_keys_stay_apart(chat):
    reply = chat.protect(request={"metadata": {"A b": 1, "C d": 2}}, timeout_ms=1e-6)
    assert len(reply["request"]["metadata"]) == 2


@pytest.mark.parametrize(
    "response",
    [
        {"output": [{"type": "program", "code": f"search('{TOKEN}')"}]},
        {"type": "function_call", "name": "search", "arguments": f'["{TOKEN}"]'},
        {"type": "response.function_call_arguments.done", "arguments": f'["{TOKEN}"]'},
        {"delta": {"type": "input_json_delta", "partial_json": TOKEN}},
    ],
)
def test_a_call_of_any_shape_follows_the_tool_policy(chat, response):
    chat.protect(MAIL)
    assert chat.restore(response=response)["response"] == response


def items_of(request):
    return Content("request", request, Place(())).listed()


def unscanned(reply):
    return {entry["path"]: entry["cause"] for entry in reply["unscanned"]}


def gemini(*parts):
    return {"contents": [{"role": "user", "parts": list(parts)}]}


def anthropic_batch(body):
    return {"requests": [{"custom_id": "a-1", "params": body}]}


def openai_batch(body):
    return {"custom_id": "a-1", "method": "POST", "url": "/v1/responses", "body": body}


PDF = base64.b64encode(b"%PDF-1.7" + bytes(60)).decode()
BYTES = base64.b64encode(bytes(range(90))).decode()  # of no known format
VIDEO = {"frames": [{"image_url": "https://example.org/1.png", "timestamp_seconds": 1}]}
FILES = {
    "/contents/0/parts/0/inlineData": gemini({"inlineData": {"mimeType": "a/b", "data": "eA=="}}),
    "/contents/0/parts/0/file_data": gemini({"file_data": {"file_uri": "https://example.org/f"}}),
    "/contents/0/parts/0/fileData": gemini({"fileData": {"fileUri": "https://example.org/f"}}),
    "/messages/0/content/0/image": message("user", {"image": {"source": {"bytes": "eA=="}}}),
    "/messages/0/content/0/toolResult/content/0/video": message(
        "user", {"toolResult": {"content": [{"video": {"source": {"s3Location": {"uri": "s"}}}}]}}
    ),
    "/messages/0/content/0": message(
        "user", {"type": "document_url", "document_url": "https://a.de"}
    ),
    "/messages/0/images": {"messages": [{"role": "user", "content": "", "images": ["eA=="]}]},
    "/images": {"model": "llava", "prompt": "", "images": ["eA=="]},
    "/input/0/output": {"input": [{"type": "video_read_call_output", "output": VIDEO}]},
    "/scan": {"scan": PDF},
    "/upload/0/src": {"upload": [{"src": PNG}]},
    "/upload/blob": {"upload": {"contentType": "application/x-thing", "blob": BYTES}},
    "/page/inlineData": {"page": {"inlineData": {"data": "eA=="}}},
    "/page/0": {"page": [{"type": "image_url", "image_url": {"url": "https://example.org/a.png"}}]},
    "/messages/0/content": tool_result(json.dumps({"screenshot": PNG})),
    "/body/input/0": openai_batch(
        {"model": "m", "input": [{"type": "input_file", "file_id": "f"}]}
    ),
}


@pytest.mark.parametrize("path", FILES)
def test_a_file_of_any_provider_or_shape_is_reported(passing, path):
    reply = passing(request=FILES[path]).json
    assert (reply["request"], unscanned(reply)) == (FILES[path], {path: "media"})
    assert passing(request=FILES[path], mandate=True).status_code == 422


@pytest.mark.parametrize("path", [p for p in FILES if p != "/input/0/output"])
def test_by_default_none_of_these_files_passes(chat, path):
    masked = json.dumps(chat.protect(request=FILES[path])["request"])
    assert not re.search("eA==|https:|iVBOR|JVBER|AAECAw|s3Location|file_id", masked)


def test_the_path_of_a_file_holds_no_value(passing):
    assert unscanned(passing(request={"scans": {MAIL: PDF}}).json) == {f"/scans/{TOKEN}": "media"}


@pytest.mark.parametrize(
    "body",
    [
        {"files": [{"type": "file", "owner": MAIL}]},
        {"note": f"{PNG} {MAIL}"},
        gemini({"fileData": {"fileUri": "gs://b/f", "displayName": MAIL}}),
        message("user", {"document": {"name": MAIL, "source": {"bytes": "eA=="}}}),
        message("user", {"document": {"source": {"text": MAIL}}}),
    ],
)
def test_text_beside_a_file_is_read(chat, body):
    assert MAIL not in json.dumps(chat.protect(request=body))


def test_bedrocks_signed_reasoning_is_untouched_and_listed(chat):
    block = {"reasoningContent": {"reasoningText": {"text": MAIL, "signature": "c2ln"}}}
    reply = chat.protect(request=message("assistant", block))
    assert reply["request"] == message("assistant", block)
    assert unscanned(reply) == {
        "/messages/0/content/0/reasoningContent/reasoningText": "signed_reasoning"
    }
    assert MAIL not in json.dumps(chat.protect(request=message("user", block)))


DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
MCP = {"type": "mcp", "server_label": "crm", "server_url": "https://mcp.example.com/sse"}
NOW = "2026-03-14T09:26:53Z"
LARK = 'start: "*** Begin Patch" LF host\nhost: /[a-z]+\\.example\\.com/\n%import common.LF'


def grammar(definition, syntax="lark"):
    form = {"type": "grammar", "syntax": syntax, "definition": definition}
    return {"tools": [{"type": "custom", "name": "patch", "format": form}]}


def search_filter(value):
    comparison = {"type": "eq", "key": "example.com/owner", "value": value}
    return {"tools": [{"type": "file_search", "filters": {"type": "or", "filters": [comparison]}}]}


@pytest.mark.parametrize(
    "body",
    [
        anthropic_batch({"model": "claude-opus-4-1-2025-08-05", "messages": []}),
        {"input": [{"type": "tool_search_output", "tools": [MCP, {"parameters": DIALECT}]}]},
        {"input": [{"type": "mcp_list_tools", "tools": [{"input_schema": DIALECT}]}]},
        {"model": "llama", "format": schema("x") | DIALECT},
        gemini() | {"generationConfig": {"responseJsonSchema": DIALECT}},
        tool_result(json.dumps(DIALECT)),
        {"input": [{"type": "current_time_reminder", "current_time": NOW}]},
        {"input": [{"type": "reasoning_deadline", "deadline": NOW}]},
        {"input": [{"type": "clock_call_output", "call_id": "c", "output": NOW}]},
        grammar(LARK),
        search_filter("blog"),
    ],
)
def test_protocol_does_not_become_a_token(chat, body):
    reply = chat.protect(request=body, mask=["claude-opus-4-1-2025-08-05"])
    assert (reply["request"], reply["unscanned"]) == (body, [])


@pytest.mark.parametrize(
    "body",
    [
        lambda value: grammar(f'start: "to " "{value}" /"+/'),
        lambda value: grammar(f"start: /a/  // ask {value}"),
        lambda value: grammar(f"({value})+", "regex"),
        search_filter,
    ],
)
def test_a_value_in_a_grammar_or_filter_is_reported_and_masked_only_by_a_mandate(chat, body):
    reply = chat.protect(request=body(MAIL))
    assert (reply["request"], [*unscanned(reply).values()]) == (body(MAIL), ["verbatim"])
    reply = chat.protect(request=body(MAIL), mandate=True)
    assert (reply["request"], reply["unscanned"]) == (body(TOKEN), [])


@pytest.mark.parametrize("wrap", [anthropic_batch, openai_batch, lambda body: {"job": [body]}])
@pytest.mark.parametrize("body", [openai_chat, openai_responses, anthropic_messages])
def test_a_wrapped_request_is_masked_as_it_is_alone(chat, body, wrap):
    words = ["gpt-5", "assistant", "send", "c1", "t1"]
    alone = chat.protect(request=body(MAIL), mask=words)["request"]
    assert chat.protect(request=wrap(body(MAIL)), mask=words)["request"] == wrap(alone)


@pytest.mark.parametrize("style", ["digest", "numbered"])
@pytest.mark.parametrize("fields", [{}, {"timeout_ms": 1e-6}])
def test_a_participants_name_stays_one_that_openai_accepts(chat, style, fields):
    request = {"messages": [{"role": "user", "name": "Jana_Roth", "content": ""}]}
    reply = chat.protect(request=request, style=style, mask=["Jana_Roth"], **fields)
    name = reply["request"]["messages"][0]["name"]
    assert re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", name)
    assert "Jana" not in name
    if not reply["unscanned"]:
        assert chat.restore(response=reply["request"])["response"] == request


@pytest.mark.parametrize(
    "key", ["tobias_brandt", "mehmet_yilmaz", model_errs("max_mustermann"), "annaSchmidt"]
)
def test_a_name_in_a_lower_case_key_is_masked(api, chat, key):
    rows = [{key: 61000}, {key: 62000}]
    for content in (json.dumps(rows), rows):
        masked = chat.protect(request=tool_result(content))["request"]
        assert not re.search("|".join(key.split("_")), json.dumps(masked))
    rules = [{"input": {"tool_results": True}}]
    assert api.post("/v1/signal", request=tool_result(rows), rules=rules).json["rules"][0]["match"]


def test_a_programmers_keys_stay(api, chat):
    keys = "max min max_price lat lon jan us today berlin password username first_name userId"
    request = tool_result(dict.fromkeys(keys.split(), 1))
    assert chat.protect(request=request)["request"] == request
    rules = [{"input": {"tool_results": True}}]
    assert (
        api.post("/v1/signal", request=request, rules=rules).json["rules"][0]["reason"] == "clean"
    )


def test_the_keys_of_a_message_do_not_count_against_the_limit_on_texts(api_with):
    request = {"messages": tool_result('{"a": 1}')["messages"] * 3}
    assert api_with(max_batch=3).post("/v1/protect", request=request).status_code == 200


def test_signal_reads_each_duplicate_of_a_key(api):
    body = '{"rules": [{}], "request": {"messages": [{"role": "user", %s}]}}'
    reply = api.send("/v1/signal", body % f'"content": "{MAIL}", "content": "Hallo"').json
    assert [span["path"] for span in reply["rules"][0]["spans"]] == ["/messages/0/content"]


def test_a_number_too_large_for_a_float_comes_back_as_json(api):
    request = '{"model": "Infinity \\" NaN", "seed": 1e999, "top_p": -2e400, "n": NaN}'
    reply = api.send("/v1/protect", f'{{"request": {request}}}')
    expected = {"model": 'Infinity " NaN', "seed": math.inf, "top_p": -math.inf, "n": None}
    assert json.loads(reply.text, parse_constant=pytest.fail)["request"] == expected


def test_each_field_knows_its_message_and_that_messages_role():
    def messages(body):
        places = [item.place for item in items_of(body) if item.text == MAIL]
        return [(place.role, place.message) for place in places if place.message]

    assert messages(anthropic_messages(MAIL)) == [
        ("system", (("system",), "system")),
        *[("user", (("messages", 0), "user"))] * 2,
        ("assistant", (("messages", 1), "assistant")),
        ("tool", (("messages", 2), "user")),
    ]
    call = {"type": "function_call", "arguments": json.dumps([MAIL])}
    assert messages({"input": [{"role": "user", "content": MAIL}, call], "user": MAIL}) == [
        ("user", (("input", 0), "user")),
        ("assistant", (("input", 1), "assistant")),
    ]


# The long way is to read every key and value. Each skip of the walk is compared with it.

SKIPPED = sorted(name for name, shape in REQUEST.fields.items() if shape.kind is Kind.SETTING)


def passed_as_clean(body):
    """The paths of the values that are neither read nor reported."""
    items = items_of(body)
    reported = [item.place.path for item in items if isinstance(item, Unread)]
    fields = [item.place for item in items if isinstance(item, Field)]
    read = {place.path for place in fields if not place.is_key or place.key == "required"}
    return {
        path
        for path, _ in leaves(body)
        if path not in read and not any(path[: len(outer)] == outer for outer in reported)
    }


@pytest.mark.parametrize(
    "kind",
    [
        openai.types.chat.completion_create_params.CompletionCreateParamsBase,
        openai.types.responses.response_create_params.ResponseCreateParamsBase,
        openai.types.completion_create_params.CompletionCreateParamsBase,
        openai.types.EmbeddingCreateParams,
        anthropic.types.message_create_params.MessageCreateParamsBase,
        anthropic.types.beta.message_create_params.MessageCreateParamsBase,
    ],
)
def test_a_phrase_in_any_field_of_the_sdks_is_read_or_reported(kind):
    phrase = f"ask {MAIL}"
    documented = {"mcp_servers", "server_url", "authorization", "headers", "logprobs"}
    documented |= {"domain_secrets", "fallback_credit_token", "resumption"}
    bodies = samples(kind, phrase)
    assert phrase in json.dumps(bodies)
    for body in bodies:
        unread = passed_as_clean(body)
        paths = [path for path, value in leaves(body) if value == phrase and path in unread]
        # A Lark grammar has no text outside its strings and comments.
        assert [p for p in paths if not documented & {*p} and p[-1] != "definition"] == []


@pytest.mark.parametrize("value", [MAIL, "Jana Roth", ["Jana Roth"], {"a": "Jana Roth"}])
def test_a_skipped_field_is_read_if_it_holds_a_phrase_or_an_address(value):
    assert passed_as_clean(dict.fromkeys(SKIPPED, value)) == set()


@pytest.mark.parametrize(
    "around",
    [
        lambda record: {"customer": record},
        lambda record: {"model": "m", "customers": [record]},
        lambda record: {"model": "m", "candidates": [record]},
        lambda record: {"model": "m", "metadata": record},
        lambda record: message("assistant", {"type": "tool_use", "input": record}),
        lambda record: message("assistant", {"toolUse": {"input": record}}),
        lambda record: gemini({"functionResponse": {"response": record}}),
        tool_result,
    ],
)
@pytest.mark.parametrize("kind", ["person", "lookup_result", "plain_text", "page_content"])
def test_nothing_is_skipped_in_a_record_whatever_its_keys_and_type(around, kind):
    record = dict.fromkeys({*SKIPPED} - {"role"}, TAX_ID) | {"type": kind}
    assert passed_as_clean(around(record)) <= passed_as_clean(around({}))


@pytest.mark.parametrize("kind", ["text", "search_result"])
def test_a_block_in_a_result_is_read_apart_from_the_providers_own_keys(chat, kind):
    def body(value):
        extras = {"id": value, "usage": {"n": value}, "headers": {"n": value}, "signature": value}
        return tool_result([{"type": kind, "text": "", str(value): 1} | extras])

    reply = chat.protect(request=body(TAX_ID), mask=[str(TAX_ID), kind], entities=["URL"])
    assert (reply["request"], reply["unscanned"]) == (body("<MANUAL_1>"), [])


def test_a_key_of_the_protocol_is_read_if_it_is_no_fields_name(chat):
    def body(key):
        return {"model": "m", key: 1, "messages": [{"role": "user", key: 1}]}

    assert chat.protect(request=body(MAIL))["request"] == body(TOKEN)
