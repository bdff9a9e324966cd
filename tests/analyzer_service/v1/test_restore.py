import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import Conversation

MAIL = "jana@example.de"
UNKNOWN = "[PII-PERSON:3fa9c1:9b1d4f7a2c3e]"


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
