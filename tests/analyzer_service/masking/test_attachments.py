"""Files through the proxy with the providers' own clients, and through /v1/protect."""

import base64
import json
import re
from contextlib import closing

import pytest
from google import genai

from analyzer_service.documents.isolated import Reader
from tests.agents import Agent, history_of, strings_in
from tests.helpers import tool_result
from tests.model_stub import call
from tests.office_files import SAMPLES
from tests.proxying import MAIL, assistant, post, user

VALUES = re.compile("Jana|Roth|3704")


def encoded(data):
    return base64.b64encode(data).decode()


def part_for(api_name, name, media_type, data):
    url, is_picture = f"data:{media_type};base64,{encoded(data)}", media_type.startswith("image/")
    source = {"source": {"type": "base64", "media_type": media_type, "data": encoded(data)}}
    return {
        "chat": (
            {"type": "file", "file": {"filename": name, "file_data": url}},
            {"type": "image_url", "image_url": {"url": url}},
        ),
        "responses": (
            {"type": "input_file", "filename": name, "file_data": url},
            {"type": "input_image", "image_url": url},
        ),
        "messages": ({"type": "document", "title": name} | source, {"type": "image"} | source),
        "gemini": [genai.types.Part.from_bytes(data=data, mime_type=media_type)] * 2,
    }[api_name][is_picture]


@pytest.mark.parametrize("api_name", ["chat", "responses", "messages", "gemini"])
@pytest.mark.parametrize("name", SAMPLES)
def test_the_provider_gets_a_files_amounts_and_none_of_its_values(server, stub, name, api_name):
    stub.answer = lambda _: {"content": "<LAST_NAME_1>, <IBAN_CODE_1>"}
    history = [user([part_for(api_name, f"Jana_Roth_{name}", *SAMPLES[name]())])]
    answer = getattr(Agent(f"{server.url}/proxy/llm", False), api_name)(history)
    assert answer.replace(" ", "") == "Roth,DE89370400440532013000"
    assert re.search(r"58\.?400", stub.seen)
    assert not VALUES.search(re.sub(r"<\w+>", "", stub.seen)) and len(stub.seen) < 5000


def in_a_result(api_name, part):
    return {
        "responses": {
            "input": [{"type": "function_call_output", "call_id": "c", "output": [part]}]
        },
        "messages": {
            "messages": [user([{"type": "tool_result", "tool_use_id": "c", "content": [part]}])]
        },
        "gemini": {
            "contents": [{"parts": [{"functionResponse": {"response": {}, "parts": [part]}}]}]
        },
    }[api_name]


@pytest.mark.parametrize("api_name", ["responses", "messages", "gemini"])
def test_a_file_in_a_result_is_read_on_protect_too(chat, api_name):
    part = part_for(api_name, "a.pdf", *SAMPLES["table.pdf"]())
    part = (
        {"inlineData": {"data": encoded(part.inline_data.data)}} if api_name == "gemini" else part
    )
    reply = chat.protect(request=in_a_result(api_name, part))
    masked = json.dumps(reply["request"])
    assert "<IBAN_CODE_1>" in masked and "58.400" in masked and not VALUES.search(masked)
    assert reply["unscanned"] == []


@pytest.mark.parametrize(
    "part",
    [
        {"type": "image_url", "image_url": {"url": "https://example.org/jana.png"}},
        {"type": "input_audio", "input_audio": {"data": encoded(bytes(99)), "format": "wav"}},
        {"type": "file", "file": {"file_id": "file-1"}},
        {"type": "file", "file": {"filename": "a.pdf", "file_data": encoded(b"%PDF-1.7 jana")}},
        {"type": "file", "file": {"file_data": "data:application/pdf;base64,abcde"}},
    ],
)
def test_what_cannot_be_read_is_withheld_and_the_conversation_goes_on(server, stub, part):
    reply = post(server, "chat/completions", messages=[user([part]), assistant("Hm"), user("Und?")])
    assert (reply.status_code, reply.headers["X-PII-Unread"]) == (200, "withheld=1")
    [note] = stub.requests[0]["messages"][1]["content"]
    assert note["type"] == "text" and "Withheld by a privacy filter" in note["text"]
    assert "jana" not in stub.seen


def test_a_redacted_picture_shows_tokens_and_no_value(server, stub):
    part = part_for("messages", "", *SAMPLES["screenshot.png"]())
    stub.answer = lambda _: {"content": "Gut."}
    for _ in range(2):
        reply = post(server, "messages", messages=[user([part])], profile="redacting")
    assert "IBAN_CODE=1" in reply.headers["X-PII-Masked"]
    assert stub.requests[0] == stub.requests[1]
    [sent] = stub.requests[0]["messages"][0]["content"]
    with closing(Reader()) as reader:
        text = reader.read("", "", base64.b64decode(sent["source"]["data"]), 60).text
    assert "58.400" in text and "IBAN" in text and not re.search("Jana|Roth|3704 ?0044", text)


def test_a_file_is_read_once_and_cached_encrypted(api_with):
    api, request = (
        api_with(),
        {"messages": [user([part_for("chat", "a", *SAMPLES["table.pdf"]())])]},
    )
    engine = api.app.extensions["engine"]
    first = api.post("/v1/protect", request=request, style="numbered").json["request"]
    engine.reader.close()
    engine.reader = None
    assert api.post("/v1/protect", request=request, style="numbered").json["request"] == first
    assert not any(b"Roth" in entry for entry in engine.cache._entries.values())


ICON = "data:image/png;base64," + encoded(b"\x89PNG\r\n\x1a\n" + bytes(range(200)))
PERSONAL = base64.encodebytes(
    f"Kontakt der Kundin für Rückfragen zur Lieferung im Mai: {MAIL}\n".encode()
).decode()
HARMLESS = base64.encodebytes(
    b"# Build\n\nRun make, and then make install to copy the files.\n"
).decode()


@pytest.mark.parametrize(
    ("file", "masked"),
    [
        (f"Fasse zusammen: {ICON} Danke, {MAIL}", "Fasse zusammen: <FILE> Danke, <EMAIL_ADDRESS>"),
        (json.dumps({"icon": ICON, "n": 1}), '{"icon": "<FILE>", "n": 1}'),
        (
            json.dumps({"encoding": "base64", "content": PERSONAL}),
            '{"encoding": "base64", "content": "<FILE>\\n"}',
        ),
        (
            json.dumps({"mimeType": "a/b", "blob": encoded(bytes(range(255)))}),
            '{"mimeType": "a/b", "blob": "<FILE>"}',
        ),
        (
            f'{{"encoding": "base64", "to": "{encoded(MAIL.encode())}"}}',
            '{"encoding": "base64", "to": "<FILE>"}',
        ),
        (
            f"body: {base64.urlsafe_b64encode(f'Wo??? >>> ~~~ {MAIL}'.encode()).decode()}",
            "body: <FILE>",
        ),
        (f"$ base64 a.txt\n{PERSONAL}$ ls", "$ base64 a.txt\n<FILE>\n$ ls"),
        (json.dumps({"encoding": "base64", "content": HARMLESS}), None),
        (f"integrity sha512-{encoded(bytes(range(191, 255)))}", None),
        ("class AbstractSingletonProxyFactoryBean in src/main/java/org/example/service/impl", None),
    ],
)
def test_a_file_inside_text_is_one_token_and_comes_back(server, stub, file, masked):
    agent, history = Agent(f"{server.url}/proxy/llm", True), [user("Copy a to b.")]
    agent.files["a"] = file

    def write(body):
        stub.read = list(strings_in(history_of(body)[-1]))[-1]
        return {"tool_calls": [call("write", path="b", text=stub.read)]}

    for stub.answer in (lambda _: {"tool_calls": [call("read", path="a")]}, write):
        agent.chat(history)
    assert re.sub(r"_\d{6}>", ">", stub.read) == (masked or file)
    assert agent.files["b"] == file


def test_a_file_in_a_structured_result_is_one_token(chat):
    blob = {"encoding": "base64", "content": encoded(bytes(range(255)))}
    reply = chat.protect(request=tool_result([blob]))
    assert reply["request"] == tool_result([blob | {"content": "<FILE_1>"}])


def test_a_special_category_in_base64_is_reported(chat):
    text = encoded(b"Unser einziger Azubi im Lager ist HIV-positiv.")
    assert chat.protect(f"Notiz: {text}")["sensitive"] == ["health"]


def test_the_same_bytes_under_another_type_are_read_anew(chat):
    def read_as(name, media_type):
        part = part_for("chat", name, media_type, b"Eins <b>zwei</b>")
        return json.dumps(chat.protect(request={"messages": [user([part])]})["request"])

    assert "<b>" not in read_as("a.html", "text/html")
    assert "<b>" in read_as("a.txt", "text/plain")
