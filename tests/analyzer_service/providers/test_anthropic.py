import json

import httpx2
import pytest
from flask import Response

from tests.model_stub import call
from tests.proxying import MAIL, MESSAGES, TEXT, assistant, clients, post, token_in, user


def test_a_thread_gets_the_refusal_on_which_clients_resend(server, stub):
    reply = post(server, "messages", thread={"type": "continue", "previous_message_id": "m"})
    assert reply.status_code == 400
    assert reply.json()["error"]["details"] == {"error_code": "thread_unsupported_request"}


def test_tokens_for_the_provider_stay(server, stub):
    token = "sk-ant-" + "a1B2c3D4e5" * 9
    own = {"resumption": {"type": "enabled", "token": token}, "fallback_credit_token": token}
    post(server, "messages", **own)
    assert own.items() <= stub.requests[0].items()


def test_numbers_keep_their_digits(server, stub):
    use = '{"type":"tool_use","id":"t","name":"pay","input":{"a":12345678901234567.89,"b":1.50}}'
    stub.fault = lambda: Response(f'{{"content":[{use}]}}', mimetype="application/json")
    body = f'{{"messages":[{{"role":"assistant","content":[{use}]}}]}}'
    assert use in httpx2.post(f"{server.url}/proxy/llm/v1/messages", content=body, timeout=60).text
    assert use in stub.sent[-1]


def test_the_providers_own_search_goes_back_as_it_came(server, stub):
    def blocks():
        query = {"query": token_in(stub, "LAST_NAME")}
        found = {"type": "web_search_result", "title": "Petra Vogel, 0171 3920047", "url": "u"}
        return [
            {"type": "server_tool_use", "id": "s", "name": "web_search", "input": query},
            {"type": "web_search_tool_result", "tool_use_id": "s", "content": [found]},
        ]

    stub.fault = lambda: {"role": "assistant", "content": blocks()}
    assert post(server, "messages").json()["content"] == blocks()
    post(server, "messages", messages=[*MESSAGES, assistant(blocks())])
    assert stub.requests[1]["messages"][1]["content"] == blocks()
    own = blocks()[0] | {"input": {"query": "Vogt"}}  # from before the proxy
    post(server, "messages", messages=[*MESSAGES, assistant([own])])
    assert "Vogt" not in json.dumps(stub.requests.pop())
    post(server, "messages", messages=[user(blocks())])  # a user's turn is always read
    assert "Petra" not in json.dumps(stub.requests[2])


@pytest.mark.parametrize("is_streamed", [False, True])
@pytest.mark.parametrize("profile", ["personal", "classic"])
def test_what_the_model_wrote_goes_back_to_the_letter(server, stub, profile, is_streamed):
    written = "An [last_name_1] oder EMAIL_ADDRESS_1, sonst Petra Vogel unter 0171 3920047."

    def answer(_):
        token = token_in(stub, "EMAIL_ADDRESS")
        text = written.replace("EMAIL_ADDRESS_1", token[1:-1].lower())
        stub.written = [text, {"to": [token, "petra@example.org"]}]
        return {"content": text, "tool_calls": [call("send", **stub.written[1])]}

    stub.answer, client = answer, clients(server)[1]
    request = {"model": "m", "max_tokens": 9, "extra_body": {"profile": profile}}
    if is_streamed:
        with client.messages.stream(messages=MESSAGES, **request) as stream:
            blocks = stream.get_final_message().content
    else:
        blocks = client.messages.create(messages=MESSAGES, **request).content
    assert MAIL in blocks[0].text
    later = [*MESSAGES, assistant([one.to_dict() for one in blocks]), user("Herr Schreib ruft an.")]
    client.messages.create(messages=later, extra_headers={"X-Api-Key": "refreshed"}, **request)
    first, (text, use) = (one["content"] for one in stub.requests[1]["messages"][:2])
    assert [text["text"], use["input"]] == stub.written
    assert first == stub.requests[0]["messages"][0]["content"]


def test_a_citation_points_into_the_clients_document(server, stub):
    def answer():
        sent = stub.requests[0]["messages"][0]["content"][0]["source"]["data"]
        start = sent.index("unter")
        place = {"document_index": 0, "start_char_index": start, "end_char_index": len(sent)}
        cited = {"type": "char_location", "cited_text": sent[start:], **place}
        return {"content": [{"type": "text", "text": "Ja", "citations": [cited]}]}

    stub.fault = answer
    document = {"type": "document", "source": {"type": "text", "data": TEXT}}
    [cited] = post(server, "messages", messages=[user([document])]).json()["content"][0][
        "citations"
    ]
    assert TEXT[cited["start_char_index"] : cited["end_char_index"]] == f"unter {MAIL}"
    assert cited["cited_text"] == f"unter {MAIL}"
    text = {"type": "text", "text": "Ja", "citations": [cited]}
    post(server, "messages", messages=[user([document]), assistant([text])])
    assert stub.requests[1]["messages"][1]["content"] == answer()["content"]


def test_a_summary_with_numbers_needs_its_record(server, stub):
    summary = {"type": "compaction", "content": "Herr <LAST_NAME_1> wird gekündigt"}
    reply = post(server, "messages", messages=[assistant([summary]), *MESSAGES], profile="linked")
    assert reply.json()["error"]["code"] == "compaction_not_found"


@pytest.mark.parametrize("model", ["claude-x@20260101:streamRawPredict", "count-tokens:rawPredict"])
def test_on_vertex(server, stub, model):
    path = f"projects/p/locations/eu/publishers/anthropic/models/{model}"
    reply = post(
        server, path, messages=MESSAGES, stream=True, anthropic_version="vertex-2023-10-16"
    )
    assert (MAIL in reply.text) != ('input_tokens":7' in reply.text.replace(" ", ""))
    assert MAIL not in stub.seen and "vertex-2023-10-16" in stub.seen
