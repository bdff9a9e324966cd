import json
import time

import httpx2
import pytest
from flask import Response
from google import genai

from tests.helpers import eventually
from tests.proxying import KEY, MAIL, MASKED, TEXT, events_in, sse, token_in

CONTENTS = {"contents": [{"role": "user", "parts": [{"text": TEXT}]}]}


@pytest.fixture
def models(server):
    with genai.Client(api_key=KEY, http_options={"base_url": f"{server.url}/proxy/llm"}) as client:
        yield client.models


def send(server, verb, body=CONTENTS):
    return httpx2.post(f"{server.url}/proxy/llm/v1beta/models/g:{verb}", json=body, timeout=60)


def streamed(*parts, **end):
    candidates = [{"content": {"role": "model", "parts": [part]}} for part in parts]
    candidates[-1] |= {"finishReason": "STOP", **end}
    events = sse(*({"candidates": [one]} for one in candidates))
    return Response(events, mimetype="text/event-stream")


def parts_in(events):
    contents = (one["candidates"][0]["content"] for one in events)
    return [part for content in contents for part in content["parts"]]


def test_counting_and_embedding(server, stub, models):
    assert models.count_tokens(model="g", contents=TEXT).total_tokens == 7
    assert models.embed_content(model="g", contents=TEXT).embeddings[0].values == [0.5]
    assert send(server, "predict", {"instances": [{"content": TEXT}]}).is_success
    assert stub.seen_numbered.count(MASKED) == 3
    assert "privacy filter" not in stub.seen


def test_without_alt_the_stream_is_one_array_and_the_key_is_not_logged(server, stub):
    events = send(server, "streamGenerateContent?key=AIza-in-the-query").json()
    assert len(events) > 1 and "".join(part["text"] for part in parts_in(events)) == TEXT
    assert "key=AIza-in-the-query" in stub.headers[0]["URL"]
    stub.fault = lambda: "<html>"
    send(server, "generateContent?key=AIza-in-the-query")
    eventually(lambda: "upstream_bad_reply" in server.log)
    assert "AIza-in" not in server.log


def test_the_sdk_outlasts_a_silence(stub, models):
    def slowly(lines):
        yield next(lines)
        time.sleep(1.3)
        yield from lines

    stub.send = slowly
    chunks = models.generate_content_stream(model="g", contents=TEXT)
    assert "".join(chunk.text or "" for chunk in chunks) == TEXT


def test_the_sdk_shows_our_errors(stub, models):
    with pytest.raises(genai.errors.ClientError, match=r"400 INVALID_ARGUMENT.*cachedContent"):
        models.generate_content(model="g", contents=TEXT, config={"cached_content": "c/1"})
    stub.send = lambda lines: [next(lines)]
    with pytest.raises(genai.errors.ServerError, match="broke off"):
        list(models.generate_content_stream(model="g", contents=TEXT))


def test_a_signature_keeps_its_part_and_arguments_may_come_in_pieces(server, stub):
    def answer():
        token = token_in(stub, "EMAIL_ADDRESS")
        pieces = [{"stringValue": token[:9], "willContinue": True}, {"stringValue": token[9:]}]
        calls = [{"partialArgs": [one | {"jsonPath": "$.to"}]} for one in pieces]
        return streamed(
            {"text": "An E"},
            {"functionCall": {"name": "send", "willContinue": True}, "thoughtSignature": "c2ln"},
            *({"functionCall": one} for one in calls),
            {"text": "", "thoughtSignature": "ZW5k"},
        )

    stub.fault = answer
    parts = parts_in(events_in(send(server, "streamGenerateContent?alt=sse")))
    assert parts[0]["text"] + parts[1]["text"] == "An E"
    assert [part.get("thoughtSignature") for part in parts[2:]] == ["c2ln", None, None, "ZW5k"]
    assert "".join(p["functionCall"]["partialArgs"][0]["stringValue"] for p in parts[3:5]) == MAIL


@pytest.mark.parametrize("verb", ["generateContent", "streamGenerateContent"])
def test_grounding_counts_the_bytes_of_the_restored_text(server, stub, verb):
    def answer():
        text = f"Für {token_in(stub, 'LAST_NAME')} gilt: süß"
        segment = {"startIndex": len(text.encode()) - 5, "endIndex": len(text.encode())}
        end = {"groundingMetadata": {"groundingSupports": [{"segment": segment}]}}
        if verb == "generateContent":
            return {"candidates": [{"content": {"parts": [{"text": text}]}, **end}]}
        return streamed({"text": text[:9]}, {"text": text[9:]}, **end)

    stub.fault = answer
    reply = send(
        server, verb, {"contents": [{"parts": [{"text": "Frau Müller ist krank."}]}]}
    ).json()
    events = reply if isinstance(reply, list) else [reply]
    text = "".join(part["text"] for part in parts_in(events)).encode()
    segment = events[-1]["candidates"][0]["groundingMetadata"]["groundingSupports"][0]["segment"]
    assert text[segment["startIndex"] : segment["endIndex"]].decode() == "süß"


def test_keys_may_be_in_snake_case(server, stub):
    result = {"function_response": {"name": "crm", "response": {"id": MAIL}}}
    body = {"system_instruction": {"parts": {"text": TEXT}}, "contents": {"parts": [result]}}
    assert send(server, "generateContent", body).is_success
    assert MAIL not in stub.seen
    assert "privacy filter" in json.dumps(stub.requests[0]["system_instruction"])


def test_a_chat_that_keeps_each_chunk_sends_back_what_was_written(server, stub):
    written = []

    def answer():
        written[:] = f"An {token_in(stub, 'EMAIL_ADDRESS')},", " oder Frau Erika Lindner", " dort."
        return streamed(*({"text": text} for text in written))

    stub.fault = answer
    with genai.Client(api_key=KEY, http_options={"base_url": f"{server.url}/proxy/llm"}) as client:
        chat = client.chats.create(model="g")
        list(chat.send_message_stream(TEXT)), list(chat.send_message_stream("Danke"))
    parts = [part for content in stub.requests[1]["contents"][1:-1] for part in content["parts"]]
    assert "".join(part["text"] for part in parts) == "".join(written)
