import json

import anthropic.types
import pytest
from hypothesis import given
from hypothesis import strategies as st

MAIL, TOKEN = "jana@example.de", "<EMAIL_ADDRESS_1>"
TAX_ID = 86095742719
PNG = "data:image/png;base64,iVBORw0KGgo="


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
    assert json.dumps(reply["request"]) == json.dumps(body(TOKEN))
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
    everything = {"supported_entity": "X", "patterns": [{"regex": r"\S{4,}", "score": 1}]}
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
def test_what_cannot_be_scanned_is_untouched_and_listed(api, chat, body, cause):
    reply = chat.protect(request=body)
    assert reply["request"] == body
    assert [entry["cause"] for entry in reply["unscanned"]] == [cause]
    assert reply["unscanned"][0]["path"] in (
        "/messages/0/content/0",
        "/input/0",
        "/input",
        "/prompt/variables/a",
    )

    code = api.post("/v1/protect", request=body, mandate=True).json.get("code")
    assert code == (None if cause == "signed_reasoning" else "media_under_mandate")


def test_a_user_cannot_sign_text_to_keep_it_from_the_scan(chat):
    assert MAIL not in json.dumps(chat.protect(request=message("user", SIGNED))["request"])


def test_the_name_of_a_file_is_masked(chat):
    def body(name):
        return message("user", {"type": "file", "file": {"filename": name, "file_data": PNG}})

    assert chat.protect(request=body(MAIL))["request"] == body(TOKEN)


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
