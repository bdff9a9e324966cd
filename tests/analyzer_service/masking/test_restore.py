import json
from collections import Counter
from functools import reduce
from operator import getitem

import pytest
from anthropic.types.beta import BetaMessage
from hypothesis import given
from hypothesis import strategies as st
from openai.types.chat import ChatCompletion
from openai.types.responses import Response

from tests.helpers import Conversation
from tests.sdk_samples import leaves, samples

MAIL = "jana@example.de"
UNKNOWN = "[PII-PERSON:3fa9c1:9b1d4f7a2c3e]"
SIGNED_PARTS = ("summary_text", "reasoning_text")


@pytest.fixture(scope="module")
def mixed(api):
    """A conversation with a token of each style."""
    chat = Conversation(api)
    return chat, [chat.masked(MAIL), chat.masked('a"b\\c', mask=['a"b\\c'], style="numbered")]


@given(st.data(), st.sampled_from([None, "send"]))
def test_any_split_of_a_stream_gives_the_buffered_result(mixed, data, tool):
    chat, tokens = mixed
    parts = st.sampled_from([*tokens, UNKNOWN, "<PERSON_9>", "[PII-", "<A", "[", "<", "ü"])
    text = "".join(data.draw(st.lists(parts, max_size=6)))
    cuts = sorted(data.draw(st.lists(st.integers(0, len(text)), max_size=8)))
    fields = {"tool": tool, "restore": "all"}

    streamed, carry, unknown = "", "", 0
    for start, end in zip([0, *cuts], [*cuts, None], strict=True):
        reply = chat.restore(text[start:end], carry=carry, final=end is None, **fields)
        streamed, carry = streamed + reply["text"], reply["carry"]
        unknown += reply["unknown_tokens"]
    buffered = chat.restore(text, **fields)
    assert (streamed, carry, unknown) == (buffered["text"], "", buffered["unknown_tokens"])


@pytest.mark.parametrize(
    ("text", "carry"),
    [
        ("Hallo [PII-PE", "[PII-PE"),
        ("Hallo [", "["),
        ("Hallo <MANU", "<MANU"),
        ("siehe [Link", ""),
        ("a[1", ""),
        ("wenn a < b", ""),
        ("<div", ""),
        ("[PII-PERSON:xyz", ""),
    ],
)
def test_only_half_a_token_is_held_back(mixed, text, carry):
    reply = mixed[0].restore(text, final=False)
    assert (reply["text"], reply["carry"]) == (text.removesuffix(carry), carry)


@given(st.text(min_size=1).filter(str.strip))
def test_a_value_is_escaped_for_tool_arguments(api, value):
    chat = Conversation(api)
    whole = {"supported_entity": "X", "patterns": [{"regex": ".+", "score": 1}]}
    arguments = json.dumps({"a": chat.masked(value, ad_hoc_recognizers=[whole])})
    assert json.loads(chat.restored(arguments, tool="f", restore="all")) == {"a": value}


def test_unknown_tokens(mixed):
    chat, _ = mixed
    reply = chat.restore(f"{UNKNOWN} <PERSON_9>")
    assert (reply["text"], reply["unknown_tokens"]) == ("[PERSON] <PERSON_9>", 2)
    reply = chat.restore(UNKNOWN, tool="f", restore="all")
    assert reply["text"] == UNKNOWN
    assert reply["restore_skipped"] == [
        {"tool": "f", "path": "/text", "type": "PERSON", "count": 1}
    ]


@pytest.mark.parametrize(
    ("fields", "is_restored"),
    [
        ({}, False),
        ({"receives_pii": {"send": True}}, True),
        ({"receives_pii": {"send": ["EMAIL_ADDRESS"]}}, True),
        ({"receives_pii": {"send": ["PERSON"], "other": True}}, False),
        ({"receives_pii": {"send": "yes"}}, False),
        ({"receives_pii": {"send": True}, "restore": "none"}, False),
        ({"receives_pii": {"send": True}, "restore": "everything"}, False),
        ({"receives_pii": {"send": True}, "tool": 7}, False),
        ({"restore": "all"}, True),
    ],
)
def test_the_tool_policy(chat, fields, is_restored):
    token = chat.masked(MAIL)
    reply = chat.restore(token, **{"tool": "send"} | fields)
    assert reply["text"] == (MAIL if is_restored else token)
    assert len(reply["restore_skipped"]) == (not is_restored)


def test_a_value_from_one_tool_goes_to_another_only_after_the_user_has_written_it(chat):
    def gets(tool, token):
        return MAIL in chat.restored(token, tool=tool, receives_pii={"crm": True, "send": True})

    use = {"type": "tool_use", "id": "t1", "name": "crm", "input": {}}
    result = {"type": "tool_result", "tool_use_id": "t1", "content": MAIL}
    messages = [{"role": "assistant", "content": [use]}, {"role": "user", "content": [result]}]
    chat.protect(request={"messages": messages})
    token = "<EMAIL_ADDRESS_1>"
    assert gets("crm", token)
    assert not gets("send", token)

    longer = chat.masked(f"an {MAIL}", source={"role": "assistant"}, mask=[f"an {MAIL}"])
    assert not gets("send", token)
    assert not gets("send", longer)

    chat.protect(f"Ja, an {MAIL} bitte")
    assert gets("send", token)


def test_a_reply_cannot_be_blown_up_without_limit(api_with):
    chat = Conversation(api_with(max_body_bytes=5000), style="numbered")
    token = chat.masked("x" * 500, mask=["x" * 500])
    assert chat.api.post("/v1/restore", text=token * 50, **chat.fields).status_code == 413


@pytest.mark.parametrize(
    "body", [{}, {"response": []}, {"text": "a", "carry": 1}, {"response": {}, "final": False}]
)
def test_a_malformed_body_is_refused(mixed, api, body):
    reply = api.post("/v1/restore", **mixed[0].fields, **body)
    assert (reply.status_code, reply.json["code"]) == (400, "invalid_request")


def test_a_made_up_token_stays_unknown_after_it_has_been_in_the_history(chat):
    chat.protect(UNKNOWN, source={"role": "assistant"}, entities=["URL"])
    assert chat.restored(UNKNOWN) == "[PERSON]"


def test_the_last_call_needs_no_text(mixed):
    assert mixed[0].restore(carry="[PII")["text"] == "[PII"


TOKEN = "<EMAIL_ADDRESS_1>"


@pytest.fixture(scope="module")
def known(api):
    """A conversation in which TOKEN stands for MAIL."""
    chat = Conversation(api, style="numbered")
    assert chat.masked(MAIL) == TOKEN
    return chat


def chat_completion(text, argument):
    call = {"id": "c", "function": {"name": "send", "arguments": json.dumps({"to": argument})}}
    return {"choices": [{"message": {"role": "assistant", "content": text, "tool_calls": [call]}}]}


def openai_response(text, argument):
    message = {"type": "message", "content": [{"type": "output_text", "text": text}]}
    call = {"type": "function_call", "name": "send", "arguments": json.dumps({"to": argument})}
    return {"object": "response", "instructions": text, "output": [message, call]}


def anthropic_message(text, argument):
    use = {"type": "tool_use", "name": "send", "input": {"text": argument}}
    return {"role": "assistant", "content": [{"type": "text", "text": text}, use]}


def gemini(text, argument):
    parts = [{"text": text}, {"functionCall": {"name": "send", "args": {"text": argument}}}]
    return {"candidates": [{"content": {"role": "model", "parts": parts}}], "modelVersion": "g"}


def bedrock(text, argument):
    use = {"toolUse": {"toolUseId": "t", "name": "send", "input": {"text": argument}}}
    message = {"role": "assistant", "content": [{"text": text}, use]}
    return {"output": {"message": message}, "stopReason": "tool_use", "metrics": {"latencyMs": 9}}


def mistral(text, argument):
    message = {"type": "message.output", "role": "assistant", "content": text}
    call = {"type": "function.call", "name": "send", "arguments": json.dumps({"to": argument})}
    return {"object": "conversation.response", "outputs": [message, call]}


def ollama(text, argument):
    call = {"function": {"name": "send", "arguments": {"content": argument}}}
    return {"model": "m", "message": {"role": "assistant", "content": text, "tool_calls": [call]}}


RESPONSES = [chat_completion, openai_response, anthropic_message, gemini, bedrock, mistral, ollama]
WRAPPERS = {
    "none": lambda body: body,
    "event": lambda body: {"type": "response.completed", "response": body},
    "openai batch": lambda body: {"custom_id": "a", "response": {"status_code": 200, "body": body}},
    "anthropic batch": lambda body: {"result": {"type": "succeeded", "message": body}},
    "gemini batch": lambda body: {"name": "batches/1", "response": {"inlined": [body]}},
    "gateway": lambda body: {"type": "task_output", "data": [[body]]},
    "metadata": lambda body: {"metadata": {"raw": body}},
}


@pytest.mark.parametrize("wrapper", WRAPPERS)
@pytest.mark.parametrize("response", RESPONSES)
def test_in_any_wrapper_text_is_restored_and_a_call_follows_the_policy(known, response, wrapper):
    def body(text, argument):
        return WRAPPERS[wrapper](response(text, argument))

    denied = known.restore(response=body(TOKEN, TOKEN), restore="none")
    assert denied["response"] == body(MAIL, TOKEN)
    assert [skipped["tool"] for skipped in denied["restore_skipped"]] == ["send"]
    allowed = known.restore(response=body(TOKEN, TOKEN), receives_pii={"send": True})
    assert allowed["response"] == body(MAIL, MAIL)


protocol_words = st.sampled_from(
    "output result content text message data tools metadata schema prompt system error x".split()  # noqa: SIM905
)
claims = st.sampled_from(
    [
        {},
        {"role": "tool"},
        {"role": "system"},
        {"object": "response"},
        {"model": "m"},
        *({"type": t} for t in ("tool_result", "text", "a_call")),
    ]
)


@given(st.sampled_from(RESPONSES), st.lists(st.tuples(protocol_words, claims), max_size=4))
def test_no_wrapper_gets_a_value_into_a_call(known, response, layers):
    body = response("", TOKEN)
    for key, claim in layers:
        body = claim | {key: body}
    assert known.restore(response=body, restore="none")["response"] == body


@pytest.mark.parametrize(
    "response",
    [
        {"answer": TOKEN},
        {"action": "search", "text": TOKEN},
        {"output": [{"type": "invocation", "text": TOKEN}]},
        {"output": [{"action": "search", "text": TOKEN}]},
        {"role": "assistant", "content": "", "search_query": TOKEN},
        {"role": "assistant", "content": "", "invoke": {"q": {TOKEN: 1}}},
        {"run": {"name": "ask", "payload": {"role": "assistant", "content": TOKEN}}},
        {"body": json.dumps(chat_completion("", TOKEN))},
    ],
)
def test_an_unknown_field_counts_as_an_unknown_tools_argument(known, response):
    reply = known.restore(response=response, receives_pii={"search": True})
    assert reply["response"] == response
    assert [skipped["tool"] for skipped in reply["restore_skipped"]] == [""]
    assert TOKEN not in json.dumps(known.restore(response=response, restore="all"))


@pytest.mark.parametrize(
    ("kind", "key"),
    [
        ("function_call", "namespace"),
        ("mcp_call", "server_label"),
        ("mcp_tool_use", "server_name"),
        ("tool_use", "toolset_name"),
    ],
)
def test_tools_of_one_name_are_told_apart_by_their_namespace(known, kind, key):
    call = {"type": kind, "name": "find", "input": TOKEN}
    response = {"output": [call | {key: "crm"}, call | {key: "web"}, call]}

    def restored(tool):
        reply = known.restore(response=response, receives_pii={tool: True})
        return [item["input"] for item in reply["response"]["output"]]

    assert restored("crm.find") == [MAIL, TOKEN, TOKEN]
    assert restored("find") == [TOKEN, TOKEN, MAIL]


def test_a_result_does_not_go_to_a_namesake_of_its_tool(chat):
    call = {"type": "function_call", "call_id": "c", "namespace": "crm", "name": "find"}
    result = {"type": "function_call_output", "call_id": "c", "output": MAIL}
    chat.protect(request={"input": [call, result]})
    allowed = {"receives_pii": {"crm.find": True, "web.find": True}}
    assert chat.restored(TOKEN, tool="crm.find", **allowed) == MAIL
    assert chat.restored(TOKEN, tool="web.find", **allowed) == TOKEN


@pytest.mark.parametrize(
    "event",
    [
        {"type": "content_block_delta", "delta": {"type": "thinking_delta", "thinking": TOKEN}},
        {"type": "thinking_delta", "thinking": TOKEN},
        {"type": "response.reasoning_summary_text.delta", "delta": TOKEN},
        {"contentBlockDelta": {"delta": {"reasoningContent": {"text": TOKEN}}}},
    ],
)
def test_reasoning_that_may_yet_be_signed_is_not_restored(known, event):
    assert known.restore(response=event, restore="all")["response"] == event


@pytest.mark.parametrize(
    "event",
    [
        {"type": "content_block_delta", "delta": {"type": "text_delta", "text": TOKEN}},
        {"type": "response.output_text.delta", "delta": TOKEN},
        {"contentBlockDelta": {"delta": {"text": TOKEN}, "contentBlockIndex": 0}},
        {"choices": [{"delta": {"reasoning_content": TOKEN}}]},
        {"choices": [{"text": TOKEN}]},
        {"model": "llama", "response": TOKEN, "done": True},
        {"error": {"message": TOKEN, "code": "bad"}},
    ],
)
def test_text_for_the_reader_is_restored_whatever_the_tool_policy(known, event):
    restored = known.restore(response=event, restore="none")["response"]
    assert json.dumps(restored) == json.dumps(event).replace(TOKEN, MAIL)


@pytest.mark.parametrize("kind", [Response, ChatCompletion, BetaMessage])
def test_every_call_in_the_sdks_follows_the_policy_and_all_text_is_restored(known, kind):
    parts = Counter()
    for response in known.restore(response={"all": samples(kind, TOKEN)})["response"]["all"]:
        for path, value in leaves(response):
            if path[0] in ("instructions", "tools", "text", "prompt") or value not in (TOKEN, MAIL):
                continue
            owner = reduce(getitem, path[:-1], response)
            if {"arguments", "input", "action", "actions", "operation", "queries"} & {*path[2:]}:
                assert value == TOKEN, path
                parts["arguments"] += 1
            elif path[-1] in ("text", "refusal") and owner.get("type") not in SIGNED_PARTS:
                assert value == MAIL, path
                parts["text"] += 1
    assert parts["arguments"] and parts["text"]


def test_a_longer_value_inherits_the_origin_of_a_word_masked_by_hand(chat):
    call = {"id": "c1", "type": "function", "function": {"name": "crm", "arguments": "{}"}}
    messages = [
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c1", "content": "project kranich"},
        {"role": "assistant", "content": "see kranich@example.com"},
    ]
    reply = chat.protect(request={"messages": messages}, mask=["kranich"])
    text = reply["request"]["messages"][2]["content"]
    allowed = {"crm": True, "mailer": True}
    assert "kranich@" in chat.restored(text, tool="crm", receives_pii=allowed)
    assert "kranich@" not in chat.restored(text, tool="mailer", receives_pii=allowed)
