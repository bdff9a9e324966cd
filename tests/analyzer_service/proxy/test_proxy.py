"""The proxy on real gunicorn, between the providers' own clients and a recording model."""

import json
import pickle
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice

import anthropic
import httpx2
import openai
import pytest
from flask import Response, redirect
from hypothesis import given, settings
from hypothesis import strategies as st

from analyzer_service.masking.keys import new_key
from analyzer_service.proxy.note import NOTE
from analyzer_service.settings import Settings
from tests.agents import Agent, check_agent
from tests.helpers import eventually
from tests.model_stub import ModelStub, call, serving
from tests.proxying import BODIES, KEY, MAIL, MASKED, MESSAGES, TEXT, clients, post


def errors(server, upstream, cause):
    start = f'pii_upstream_errors_total{{cause="{cause}",upstream="{upstream}"}} '
    lines = httpx2.get(f"{server.url}/metrics", timeout=60).text.splitlines()
    return sum(float(line.removeprefix(start)) for line in lines if line.startswith(start))


@pytest.mark.parametrize("is_streamed", [False, True])
@pytest.mark.parametrize("api_name", ["chat", "responses", "messages", "gemini"])
def test_an_agent_edits_a_file_that_the_model_never_sees(server, stub, api_name, is_streamed):
    check_agent(Agent(f"{server.url}/proxy/llm", is_streamed), api_name, stub)
    if api_name in ("responses", "messages"):  # signed reasoning has been to the client and back
        assert "Ich suche <LAST_NAME_1>." in stub.seen_numbered


def test_several_choices_and_the_usage(server, stub):
    chunks = clients(server)[0].chat.completions.create(
        model="m", messages=MESSAGES, n=3, stream=True, stream_options={"include_usage": True}
    )
    *chunks, last = chunks
    for index in range(3):
        own = [choice for chunk in chunks for choice in chunk.choices if choice.index == index]
        assert "".join(choice.delta.content or "" for choice in own) == TEXT
        assert own[-1].finish_reason == "stop"
    assert last.usage.total_tokens == 2


@pytest.mark.filterwarnings("ignore:deprecated")  # the completions API is
def test_the_other_apis(server, stub):
    client, claude = clients(server, "versioned")
    assert client.completions.create(model="m", prompt=TEXT).choices[0].text == TEXT
    chunks = client.completions.create(model="m", prompt=TEXT, stream=True)
    assert "".join(chunk.choices[0].text for chunk in chunks) == TEXT
    assert client.embeddings.create(model="m", input=[TEXT]).data[0].embedding == [0.5]
    assert claude.beta.messages.count_tokens(model="m", messages=MESSAGES).input_tokens == 7
    assert stub.headers[-1]["URL"].startswith("/v1/messages/count_tokens?")
    assert stub.seen_numbered.count(MASKED) == 4
    assert [one.id for one in client.models.list()] == ["stub"]


@pytest.mark.parametrize("is_streamed", [False, True])
def test_a_structured_answer_stays_json(server, stub, is_streamed):
    stub.answer = lambda _: {"content": json.dumps({"password": "<PASSWORD_1>\\<PASSWORD_2>"})}
    history = [{"role": "user", "content": "Passwort: kR7#wu\\t2x9!"}]
    answer = Agent(f"{server.url}/proxy/llm", is_streamed).responses(history)
    assert json.loads(answer) == {"password": "kR7#wu\\t2x9!"}


def test_a_restored_answer_is_masked_again_however_it_was_written(server, stub):
    agent = Agent(f"{server.url}/proxy/llm", False)
    history = [{"role": "user", "content": "Frau Ilse Quandtberg, Am Hang 31, 79280 Au"}]
    stub.answer = lambda _: {
        "content": "https://example.org/?q=bei%20%3CLOCATION_1%3E, class <FEMALE_NAME_1>"
        "<LAST_NAME_1>Test, user<LAST_NAME_1>, die <LAST_NAME_1>sche Akte"
    }
    assert "bei%20Am%20Hang%2031%2C%2079280" in agent.chat(history)
    agent.chat(history)
    assert [part for part in ("Ilse", "Quandt", "Hang", "79280") if part in stub.seen] == []


def test_the_format_of_an_answer_keeps_its_tokens(server, stub):
    schema = {"type": "string", "enum": [MAIL]}
    text = {"format": {"type": "json_schema", "name": "to", "schema": schema}}
    history = [{"role": "user", "content": "Hallo"}, {"role": "assistant", "content": "Ja?"}]
    for turns in (history[:1], [*history, {"role": "user", "content": "An ole@example.de"}]):
        post(server, "responses", input=turns, text=text)
    assert stub.requests[0]["text"] == stub.requests[1]["text"] != text


def test_a_failed_response_ends_without_half_a_token(server, stub):
    failed = {"type": "response.failed", "response": {"status": "failed", "output": []}}
    delta = {"type": "response.output_text.delta", "output_index": 0, "delta": "An <EMAIL_"}
    stub.send = lambda _: [f"data: {json.dumps(event)}\n\n" for event in (delta, failed)]
    assert "".join(text_of(server, "responses")) == "An "


def test_only_known_headers_go_out_and_the_providers_come_back(server, stub):
    headers = {"Retry-After": "7", "x-ratelimit-remaining-tokens": "0", "Set-Cookie": "a=b"}
    stub.fault = lambda: ({"error": {"message": "Slow down"}}, 429, headers)
    sent = {"X-User-Email": MAIL, "X-PII-Key": "ours", "Host": "other", "anthropic-beta": "b"}
    before = errors(server, "llm", "rate_limited")
    for _ in range(2):
        reply = post(server, f"messages?beta=true&user={MAIL}", headers=sent, messages=MESSAGES)
    assert (reply.status_code, reply.json()) == (429, {"error": {"message": "Slow down"}})
    assert [reply.headers.get(name) for name in headers] == ["7", "0", None]
    got = stub.headers[-1]
    assert got["URL"] == "/v1/messages?beta=true"
    assert (got["Authorization"], got["Anthropic-Beta"]) == (f"Bearer {KEY}", "b")
    assert not any(text in str(got) for text in ("ilse", "ours", "other", "a=b"))
    assert errors(server, "llm", "rate_limited") == before + 2


PICTURE = [{"role": "user", "content": [{"type": "image_url", "image_url": {"url": "https://x"}}]}]
NOTED = {"role": "system", "content": NOTE}
FILTER = {"type": "file_search", "filters": {"type": "eq", "key": "owner", "value": MAIL}}


@pytest.mark.parametrize(
    ("path", "fields", "status", "code"),
    [
        (f"files/{MAIL}", {}, 404, "unsupported_path"),
        ("models", {}, 404, "unsupported_path"),
        ("responses/..%2Ffiles", {}, 404, "unsupported_path"),
        ("messages", {"upstream": "other"}, 404, "unknown_upstream"),
        ("messages", {"prefix": "/profiles/other"}, 404, "unknown_profile"),
        ("responses", {"previous_response_id": "r1"}, 400, "previous_response_not_found"),
        ("messages", {"thread": {"type": "create"}}, 400, "stored_history"),
        ("responses", {"conversation": {"id": "c1"}}, 400, "stored_history"),
        ("responses", {"input": [{"id": "msg_1"}]}, 404, "item_not_found"),
        ("responses", {"background": True}, 400, "stored_history"),
        ("responses", {"tools": [FILTER]}, 422, "verbatim"),
        ("chat/completions", {"messages": PICTURE, "profile": "refusing"}, 422, "media_refused"),
        ("embeddings", {"input": [1, 2]}, 422, "media_refused"),
        ("responses", {"input": "DE89370400440532013000", "profile": "careful"}, 422, "blocked"),
    ],
)
def test_what_cannot_be_masked_is_refused(server, stub, path, fields, status, code):
    reply = post(server, path, **fields)
    assert (reply.status_code, reply.json()["error"]["code"]) == (status, code)
    assert stub.requests == []
    assert MAIL not in reply.text


@pytest.mark.parametrize("is_streamed", [False, True])
@pytest.mark.parametrize("path", ["chat/completions", "responses", "messages"])
def test_a_profile_keeps_values_from_a_tool(server, stub, path, is_streamed):
    stub.answer = lambda _: {"tool_calls": [call("search", q="<EMAIL_ADDRESS_1>")]}
    assert MAIL in post(server, path, stream=is_streamed).text
    assert MAIL not in post(server, path, stream=is_streamed, prefix="/profiles/careful").text


def test_a_profile_in_the_body_is_not_sent_on(server, stub):
    assert post(server, "chat/completions", profile="careful", messages=PICTURE).is_success
    assert stub.requests == [{"model": "m", "messages": [NOTED, *PICTURE]}]


def in_process(api_with, model, **settings):
    api = api_with(upstreams={"llm": model.url}, **settings)
    body = {"model": "m", "messages": MESSAGES}
    return lambda **options: api.send("/proxy/llm/chat/completions", json.dumps(body), **options)


SENTENCES = [
    *("Frau Ilse Vogt wohnt in Celle.", "Ilses Akte", "Celle ist schön.", "im Winter", "ivogt"),
    *("Herr Winter ruft an.", MAIL, "<LAST_NAME_1>", "last_name_2", "PIN 4821", "Vogt_Ilse.pdf"),
    *("Dr. Sean O'Quandt", '{"nachname": "M\\u00fcller", "passwort": "a$b 7\\"x"}', "Seans Auto"),
]
messages = st.fixed_dictionaries(
    {
        "role": st.sampled_from(["user", "assistant", "tool", "system"]),
        "content": st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=3).map(" ".join),
    }
)


@pytest.fixture(scope="module")
def stub_of_pair():
    stub = ModelStub()
    stub.answer = lambda _: {"content": "Gut."}
    with serving(stub.app) as stub.url:
        yield stub


@pytest.fixture(scope="module")
def pair(api_with, stub_of_pair):
    shared = {"upstreams": {"llm": stub_of_pair.url}, "vault_keys": new_key()}
    return api_with(**shared), api_with(**shared, cache_bytes=0)


@settings(max_examples=30)
@given(st.lists(messages, min_size=1, max_size=6), st.sampled_from(["personal", "classic"]))
def test_a_later_turn_changes_no_earlier_one_with_or_without_the_cache(
    pair, stub_of_pair, history, profile
):
    def masked(api, count):
        body = {"model": "m", "messages": [{"role": "user", "content": "Hallo"}, *history[:count]]}
        assert (
            api.post(f"/profiles/{profile}/proxy/llm/chat/completions", **body).status_code == 200
        )
        return stub_of_pair.requests[-1]["messages"]

    cached, uncached = pair
    earlier = []
    for count in range(1, len(history) + 1):
        expected = masked(uncached, count)
        assert masked(cached, count) == masked(cached, count) == expected
        if (history[count - 1]["role"] == "assistant") != (expected[-2]["role"] == "assistant"):
            assert expected[: len(earlier)] == earlier
        earlier = expected
    assert b"Ilse" not in pickle.dumps(dict(cached.app.extensions["engine"].cache._entries))


def test_nothing_is_sent_if_text_is_unread(api_with, broken_model, model):
    reply = in_process(api_with, model, registry=broken_model, on_unscanned="rules_only")()
    assert (reply.status_code, reply.json["error"]["type"]) == (503, "overloaded_error")
    assert (reply.headers["Retry-After"], model.requests) == ("1", [])


def test_our_key_has_a_header_of_its_own(api_with, model):
    send = in_process(api_with, model, api_key="long-key")
    assert send(headers={"Authorization": "Bearer long-key"}).status_code == 401
    assert send(headers={"X-PII-Key": "long-key"}).status_code == 200
    api = api_with(upstreams={"llm": model.url}, api_key="long-key")
    assert api.get("/proxy/llm/v1/models").status_code == 401


def test_under_a_mandate_tools_get_nothing_and_tokens_are_stable(api_with, model):
    model.answer = lambda body: {"tool_calls": [call("send", to=body["messages"][-1]["content"])]}
    send = in_process(api_with, model, mandate=True)
    assert MAIL not in send().text + send().text
    assert model.requests[0] == model.requests[1]
    assert "<EMAIL_ADDRESS_1>" in model.seen_numbered


@pytest.mark.parametrize(
    "upstreams", ["a=ftp://x", "a=https://u:p@x", "a=https://x?k=1", "https://x", "a/b=https://x"]
)
def test_a_malformed_upstream_is_refused(upstreams):
    with pytest.raises(ValueError, match="upstreams"):
        Settings(upstreams=upstreams)


FAULTS = {
    "down": (None, 502, "unreachable"),
    "slow": (lambda: time.sleep(4) or {}, 504, "timeout"),
    "html": (lambda: "<html>Sign in</html>", 502, "bad_reply"),
    "html error": (lambda: ("<html>Busy</html>", 503), 503, "server_error"),
    "redirect": (lambda: redirect("/v1/models", 307), 502, "bad_reply"),
    "half a body": (lambda: Response(iter("{"), headers={"Content-Length": 9}), 502, "broke_off"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_both_clients_show_an_upstreams_fault(server, stub, fault):
    stub.fault, status, cause = FAULTS[fault]
    upstream = "llm" if stub.fault else "down"
    client, claude = clients(server, upstream)
    before = errors(server, upstream, cause)
    with pytest.raises(openai.InternalServerError, match=f"The upstream {upstream} ") as raised:
        client.chat.completions.create(model="m", messages=MESSAGES, stream=True)
    assert raised.value.status_code == status
    assert raised.value.code.startswith("upstream_")
    with pytest.raises(anthropic.APIStatusError, match=f"The upstream {upstream} "):
        claude.messages.create(model="m", messages=MESSAGES, max_tokens=9)
    assert len(stub.requests) == (2 if stub.fault else 0)
    assert errors(server, upstream, cause) == before + 2


def text_of(server, path):
    client, claude = clients(server)
    body = {"model": "m", "stream": True, **BODIES[path]}
    if path == "messages":
        events = claude.messages.create(**body)
        return (e.delta.text for e in events if e.type == "content_block_delta")
    if path == "responses":
        return (e.delta for e in client.responses.create(**body) if e.type.endswith(".delta"))
    return (e.choices[0].delta.content or "" for e in client.chat.completions.create(**body))


@pytest.mark.parametrize("ending", ["", "data: <html>\n\n", 'data: {"cut'])
@pytest.mark.parametrize("path", ["chat/completions", "responses", "messages"])
def test_a_stream_that_breaks_off_gives_an_error_and_no_half_token(server, stub, path, ending):
    stub.answer = lambda _: {"content": "An <EMAIL_ADDRESS_1>" * 9}
    for count in range(4, 9):
        stub.send = lambda lines, count=count: [*islice(lines, count), ending]
        pieces = []
        with pytest.raises((openai.APIError, anthropic.APIError), match="The upstream llm "):
            for piece in text_of(server, path):
                pieces.append(piece)
        assert (f"An {MAIL}" * 9).startswith("".join(pieces))
    assert pieces


class Pause:
    """Holds a stream after its first events."""

    def __init__(self):
        self.began, self.go_on, self.was_left = (threading.Event() for _ in range(3))

    def __call__(self, lines):
        try:
            yield from islice(lines, 3)
            self.began.set()
            while not self.go_on.wait(0.1):
                yield ": thinking\n\n"
            yield from lines
        except GeneratorExit:
            self.was_left.set()
            raise


def test_a_waiting_stream_holds_no_scan_slot_and_ends_when_its_client_leaves(server, stub):
    stub.send = pause = Pause()
    with closing(post(server, "messages", waits=False, stream=True)) as reply:
        lines = reply.iter_lines()
        assert next(lines) == "event: message_start"
        assert server.queue() == 0
    assert pause.was_left.wait(30)


def test_sigterm_lets_a_stream_finish(start_server, model):
    server = start_server(PII_UPSTREAMS=f"llm={model.url}")
    model.send = pause = Pause()
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(lambda: "".join(text_of(server, "chat/completions")))
        assert pause.began.wait(60)
        server.process.send_signal(signal.SIGTERM)
        eventually(lambda: "Handling signal" in server.log)
        time.sleep(1.5)
        pause.go_on.set()
        assert answer.result(60) == TEXT
    assert server.process.wait(60) == 0


def test_ctrl_c_does_not_wait_for_a_stream(start_server, model):
    server = start_server(PII_UPSTREAMS=f"llm={model.url}")
    model.send = pause = Pause()
    reply = post(server, "chat/completions", waits=False, stream=True)
    assert pause.began.wait(60)
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(60) == 0
    reply.close()


def test_no_value_or_credential_reaches_a_log_or_a_metric(server, stub):
    paths = [*BODIES, "embeddings", "messages/count_tokens", f"files/{MAIL}", f"models?a={MAIL}"]
    faults = [None, lambda: ({"error": TEXT}, 500), lambda: TEXT, lambda: redirect(f"/{MAIL}")]
    sends = [iter, lambda _: [f"data: {TEXT}\n\n"], lambda _: [f'data: {{"error": "{TEXT}"}}\n\n']]
    for stub.fault, stub.send in [*((f, iter) for f in faults), *((None, s) for s in sends)]:
        for path in paths:
            for is_streamed in (False, True):
                assert post(server, path, stream=is_streamed, user=MAIL).content
    for fields in ({"upstream": "down"}, {"upstream": MAIL}, {"profile": MAIL}):
        assert not post(server, "messages", **fields).is_success
    httpx2.get(f"{server.url}/proxy/llm/v1/models", headers={"X-Api-Key": KEY}, timeout=60)
    eventually(lambda: '"unknown_profile"' in server.log and '"upstream_bad_reply"' in server.log)
    shown = server.log + httpx2.get(f"{server.url}/metrics", timeout=60).text
    assert [value for value in ("Vogt", "ilse", KEY) if value in shown] == []
