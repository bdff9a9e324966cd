import json

import httpx2
import pytest
import zstandard
from flask import Response

from tests.proxying import MAIL, TEXT, clients, events_in, post, sse, token_in, user


def test_a_websocket_is_told_to_use_http(server):
    headers = {"Connection": "Upgrade", "Upgrade": "websocket"}
    assert httpx2.get(f"{server.url}/proxy/llm/v1/responses", headers=headers).status_code == 426


def test_a_zstd_body_is_read_within_the_limit(server, stub):
    def send(data):
        url, headers = f"{server.url}/proxy/llm/responses", {"Content-Encoding": "zstd"}
        return httpx2.post(url, content=data, headers=headers, timeout=60)

    assert TEXT in send(zstandard.compress(json.dumps({"input": TEXT}).encode())).text
    assert send(zstandard.compress(bytes(17 * 1024 * 1024))).status_code == 413
    assert send(b"no zstd").json()["error"]["code"] == "invalid_zstd"
    assert len(stub.requests) == 1


def test_codexs_headers_pass_both_ways(server, stub):
    own = {"X-Codex-Turn-State": "a b", "Chatgpt-Account-Id": "4711", "Originator": "codex_exec"}
    stub.fault = lambda: ({"output": []}, 200, {"x-codex-turn-state": "next"})
    reply = post(server, "responses", headers=own, prompt_cache_key="customer-86095742719")
    assert own.items() <= stub.headers[0].items()
    assert stub.requests[0]["prompt_cache_key"] == "customer-86095742719"
    assert reply.headers["x-codex-turn-state"] == "next"


def test_input_tokens_are_counted_masked(server, stub):
    assert clients(server)[0].responses.input_tokens.count(model="m", input=TEXT).input_tokens == 7
    assert MAIL not in stub.seen


def test_a_failure_follows_its_error(server, stub):
    error = {"type": "error", "code": "insufficient_quota", "message": "No credit"}
    failed = {"type": "response.failed", "response": {"error": {"code": "insufficient_quota"}}}
    stub.send = lambda _: sse(error, failed)
    assert events_in(post(server, "responses", stream=True)) == [error, failed]
    stub.send = lambda _: []
    *_, last = events_in(post(server, "responses", stream=True))
    assert last["response"]["error"]["code"] == "upstream_broke_off"


@pytest.mark.parametrize("is_streamed", [False, True])
def test_a_call_at_the_provider_is_shown_as_it_runs_and_goes_back_so(server, stub, is_streamed):
    def items():
        arguments = json.dumps({"to": token_in(stub, "EMAIL_ADDRESS")})
        own = {"name": "send", "server_label": "mail", "arguments": arguments}
        found = {"type": "mcp_call", "id": "m2", "output": "Frau Petra Vogel, petra@example.org"}
        return [{"type": "mcp_approval_request", "id": "m1", **own}, found | own]

    def answer():
        if not is_streamed:
            return {"output": items()}
        events = [
            {"type": "response.output_item.added", "item": items()[1]},
            {"type": "response.mcp_call_arguments.delta", "delta": items()[1]["arguments"]},
            {"type": "response.completed", "response": {"output": items()}},
        ]
        return Response(
            sse(*(e | {"output_index": 0} for e in events)), mimetype="text/event-stream"
        )

    stub.fault = answer
    reply = post(server, "responses", stream=is_streamed)
    assert MAIL not in reply.text and token_in(stub, "EMAIL_ADDRESS") in reply.text
    assert "broke_off" not in reply.text
    post(server, "responses", input=[user(TEXT), *items()])
    assert stub.requests[1]["input"][1:] == items()


def test_annotations_move_and_logprobs_do_not_go_back(server, stub):
    def answer():
        text = f"{token_in(stub, 'EMAIL_ADDRESS')} laut Quelle"
        cited = {"type": "url_citation", "start_index": len(text) - 6, "end_index": len(text)}
        logprobs = [{"token": text[:5]}, {"token": text[5:]}]
        part = {"type": "output_text", "text": text, "annotations": [cited], "logprobs": logprobs}
        events = [
            {"type": "response.output_text.delta", "delta": text},
            {"type": "response.output_text.annotation.added", "annotation": cited},
            {"type": "response.content_part.done", "part": part},
            {"type": "response.completed", "response": {}},
        ]
        return Response(sse(*events), mimetype="text/event-stream")

    stub.fault = answer
    _, added, done, _ = events_in(post(server, "responses", stream=True))
    part, [cited] = done["part"], done["part"]["annotations"]
    assert (part["text"][cited["start_index"] :], added["annotation"]) == ("Quelle", cited)
    assert [one["token"] for one in part["logprobs"]] == [MAIL, " laut Quelle"]
    post(server, "responses", input=[user(TEXT), {"role": "assistant", "content": [part]}])
    assert MAIL not in stub.seen


def test_a_secret_for_the_provider_stays(server, stub):
    secret = {"domain": "example.org", "name": "TOKEN", "value": "ghp_" + "a1B2c3D4e5" * 4}
    policy = {"type": "allowlist", "domain_secrets": [secret]}
    tools = [{"type": "shell", "environment": {"type": "container_auto", "network_policy": policy}}]
    post(server, "responses", tools=tools)
    assert stub.requests[0]["tools"] == tools


def test_the_client_does_not_see_the_note(server, stub):
    stub.fault = lambda: {"instructions": stub.requests[0]["instructions"], "output": []}
    assert post(server, "responses", instructions=TEXT).json()["instructions"] == TEXT
