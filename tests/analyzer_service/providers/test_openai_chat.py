import json
import re

import httpx2
import pytest
from flask import Response

from tests.proxying import MAIL, MESSAGES, events_in, post, sse, token_in, user


def fragments(text):
    return [
        {"token": part, "logprob": -0.5, "bytes": list(part.encode()), "top_logprobs": []}
        for part in re.findall(".{1,3}", text)
    ]


@pytest.mark.parametrize("is_streamed", [False, True])
def test_citations_and_logprobs_follow_the_restored_text(server, stub, is_streamed):
    def answer():
        text = f"An {token_in(stub, 'EMAIL_ADDRESS')} laut Quelle. E"
        place = {"start_index": text.index("Quelle"), "end_index": len(text) - 3}
        cited = {"annotations": [{"type": "url_citation", "url_citation": place}]}
        if not is_streamed:
            logprobs = {"content": fragments(text)}
            return {"choices": [{"message": {"content": text} | cited, "logprobs": logprobs}]}
        choices = [
            {"delta": {"content": one["token"]}, "logprobs": {"content": [one]}}
            for one in fragments(text)
        ]
        choices += {"delta": cited}, {"delta": {}, "finish_reason": "stop"}
        return Response(sse(*({"choices": [one]} for one in choices)), mimetype="text/event-stream")

    stub.fault = answer
    reply = post(server, "chat/completions", stream=is_streamed)
    choices = [one["choices"][0] for one in (events_in(reply) if is_streamed else [reply.json()])]
    messages = [one.get("message") or one["delta"] for one in choices]
    text = "".join(one.get("content", "") for one in messages)
    [cited] = (one["annotations"][0]["url_citation"] for one in messages if "annotations" in one)
    logprobs = [entry for one in choices for entry in one.get("logprobs", {}).get("content", ())]
    assert text == f"An {MAIL} laut Quelle. E"
    assert text[cited["start_index"] : cited["end_index"]] == "Quelle"
    assert "".join(one["token"] for one in logprobs) == text
    assert bytes(byte for one in logprobs for byte in one["bytes"]).decode() == text
    assert len(logprobs) == len(fragments("An <EMAIL_ADDRESS_123456> laut Quelle. E"))


@pytest.mark.parametrize("name", ["Jana Roth", "Jana_Roth", "Roth2024"])
def test_a_name_in_a_schema_is_masked_and_comes_back(server, stub, name):
    properties = {name: {"type": "string", "pattern": "^Jana Roth$"}, "max_price": {}}
    schema = {"type": "object", "properties": properties, "required": [name]}

    def sent():
        return stub.requests[0]["response_format"]["json_schema"]["schema"]

    stub.answer = lambda _: {"content": json.dumps(dict.fromkeys(sent()["required"], 1))}
    form = {"type": "json_schema", "json_schema": {"name": "notes", "schema": schema}}
    reply = post(server, "chat/completions", response_format=form)
    assert json.loads(reply.json()["choices"][0]["message"]["content"]) == {name: 1}
    assert not re.search("Jana|Roth", stub.seen)
    assert [*sent()["properties"]] == [*sent()["required"], "max_price"]
    assert (" " in name) != bool(re.fullmatch(r"[\w-]{1,64}", sent()["required"][0]))


def test_a_header_is_masked_and_its_ids_and_credentials_stay(server, stub):
    session = "3f2a9c41-83de-4a57-b1c0-92e7d4a8f3aa"
    metadata = json.dumps(
        {"_user": MAIL, "name": "Jürgen Brandt", "user_id": session}, ensure_ascii=False
    )
    own = {"X-Portkey-Api-Key": "pk-9f8Hq2LmZx7Tt4Vb1Nc6", "Session-Id": session}
    post(server, "chat/completions", headers=own | {"X-Portkey-Metadata": metadata.encode()})
    got = json.loads(stub.headers[0]["X-Portkey-Metadata"])
    assert (got["_user"], got["user_id"]) == (token_in(stub, "EMAIL_ADDRESS"), session)
    assert "Brandt" not in got["name"]
    assert own.items() <= stub.headers[0].items()


def test_azures_paths(server, stub):
    url = f"{server.url}/proxy/llm/openai/deployments/my-gpt.5/chat/completions?api-version=1"
    reply = httpx2.post(url, json={"messages": MESSAGES}, headers={"api-key": "k"}, timeout=60)
    assert MAIL in reply.text and MAIL not in stub.seen
    assert stub.headers[0]["URL"] == url.removeprefix(f"{server.url}/proxy/llm")
    assert httpx2.get(f"{server.url}/proxy/llm/v1/models/stub", timeout=60).json()["id"] == "stub"
    assert httpx2.get(f"{server.url}/proxy/llm/v1/models/{MAIL}", timeout=60).status_code == 404


def test_a_stream_needs_no_content_type(server, stub):
    def answer():
        choice = {"delta": {"content": token_in(stub, "EMAIL_ADDRESS")}, "finish_reason": "stop"}
        response = Response(sse({"choices": [choice]}))
        del response.headers["Content-Type"]
        return response

    stub.fault = answer
    assert MAIL in post(server, "chat/completions", stream=True).text


@pytest.mark.parametrize("depth", [600, 6000])
def test_an_answer_that_is_nested_too_deeply_is_the_upstreams_fault(server, stub, depth):
    stub.fault = lambda: Response('{"a":' * depth + "1" + "}" * depth, mimetype="application/json")
    assert post(server, "chat/completions").json()["error"]["code"] == "upstream_bad_reply"


def test_token_ids_are_refused_with_the_safe_remedy(server, stub):
    message = post(server, "embeddings", input=[[1, 2]]).json()["error"]["message"]
    assert "check_embedding_ctx_length=False" in message and "pass" not in message


def test_the_assistants_name_stays_and_a_colleagues_does_not(server, stub):
    system = {"role": "system", "content": "You are Lotte, a helper. Sign as Lotte Maxi."}
    messages = [system, user("Meine Kollegin Lotte Brandt ist krank. Lotte kommt am Montag.")]
    post(server, "chat/completions", model="acme/lotte-maxi-2", messages=messages)
    first, second = stub.requests[0]["messages"]
    assert first["content"].startswith(system["content"])
    assert "Lotte" not in second["content"]
