"""With no option set: never the wrong person, no value that leaks later, no damaged file."""

import ast
import json
import re
import subprocess

import httpx2
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from analyzer_service.proxy.note import NOTE
from tests.agents import Agent, history_of, strings_in
from tests.model_stub import call, new_id
from tests.proxying import MAIL, TEXT, assistant, events_in, post, token_in, user

BRANDT, VOGEL = "Herr Tobias Brandt leitet das Lager.", "Frau Petra Vogel schreibt den Bericht."


def said(server, *messages, **options):
    reply = post(server, "chat/completions", messages=list(messages), **options)
    return reply.json()["choices"][0]["message"]["content"]


def sent(stub):
    return stub.requests[-1]["messages"][-1]["content"]


def compact_with_openai(server, stub, **options):
    item = {"type": "compaction", "id": new_id("cmp"), "encrypted_content": new_id("sealed")}
    stub.fault = lambda: {"id": new_id("resp"), "output": [item]}
    assert post(server, "responses/compact", input=BRANDT, **options).json()["output"] == [item]
    return "responses", {"input": [item, user(VOGEL)]}


def compact_with_anthropic(server, stub, **options):
    block = {"type": "compaction", "content": "Kurz", "encrypted_content": new_id("sealed")}
    stub.fault = lambda: {"content": [block]}
    post(server, "messages", messages=[user(BRANDT)], **options)
    return "messages", {"messages": [assistant([block]), user(VOGEL)]}


@pytest.mark.parametrize("options", [{}, {"profile": "linked"}])
@pytest.mark.parametrize("compact", [compact_with_openai, compact_with_anthropic])
def test_after_a_compaction_everyone_keeps_their_name(server, stub, compact, options):
    path, body = compact(server, stub, **options)
    his, stub.fault = token_in(stub, "LAST_NAME"), None
    stub.requests.clear()
    stub.answer = lambda _: {"content": f"{his} und {token_in(stub, 'LAST_NAME')}"}
    assert "Brandt und Vogel" in post(server, path, **body, **options).text

    stub.requests.clear()
    elsewhere = post(server, path, **body, **options, headers={"X-PII-Scope": "other"})
    if options:
        assert elsewhere.json()["error"]["code"] == "compaction_not_found"
    else:
        assert f"{his} und Vogel" in elsewhere.text


@pytest.mark.parametrize("options", [{}, {"profile": "linked"}])
@pytest.mark.parametrize("is_streamed", [False, True])
def test_a_history_at_the_provider_is_served(server, stub, options, is_streamed):
    reply = post(server, "responses", input=BRANDT, stream=is_streamed, **options)
    first = events_in(reply)[-1]["response"] if is_streamed else reply.json()
    his = token_in(stub, "LAST_NAME")
    stub.answer = lambda _: {"content": f"{his} und {token_in(stub, 'LAST_NAME')}"}
    reference = {"type": "item_reference", "id": first["output"][0]["id"]}
    question = user(f"{VOGEL} Brandt hilft.")
    for body in (
        {"previous_response_id": first["id"], "input": [question]},
        {"input": [reference, question]},
    ):
        stub.requests.clear()
        assert "Brandt und Vogel" in post(server, "responses", **body, **options).text
        assert f"{his} hilft" in stub.seen
        other = post(server, "responses", **body, **options, headers={"X-PII-Scope": "other"})
        assert re.search(r"with id '\w+' not found", other.json()["error"]["message"])


def test_a_token_means_one_person_whatever_else_the_request_holds(server, stub):
    said(server, user("Frau Roth wird gekündigt."))
    token = token_in(stub, "LAST_NAME")
    stub.answer = lambda _: {"content": f"{token} wird gekündigt"}
    system = {"role": "system", "content": "Du hilfst Herrn Lindner."}
    assert said(server, system, user("Mein Sohn heißt Roth Lindner.")) == "Roth wird gekündigt"
    assert said(server, system, user("Wer?")) == f"{token} wird gekündigt"
    counted = re.search(r"pii_unknown_tokens_total (\d+)", httpx2.get(f"{server.url}/metrics").text)
    assert int(counted[1]) > 0


def test_embeddings_of_one_person_share_their_tokens_within_a_scope(server, stub):
    def tokens(text, **headers):
        post(server, "embeddings", input=text, headers=headers)
        return set(re.findall(r"\d{6}", stub.requests[-1]["input"]))

    question = tokens("Wer ist Petra Vogel?", Authorization="Bearer other")
    assert tokens(VOGEL) == question and len(question) == 2
    assert not question & (tokens(BRANDT) | tokens(VOGEL, **{"X-PII-Scope": "other"}))


@pytest.mark.parametrize("is_streamed", [False, True])
@pytest.mark.parametrize(
    "again",
    [
        assistant,
        lambda text: user(f"Finde einen Titel für dieses Gespräch, bitte kurz. Assistant: {text}"),
        lambda text: user(json.dumps([{"says": text}, {}], indent=1, ensure_ascii=False)),
        lambda text: user(json.dumps([assistant(text), user("Titel?")])),
        lambda text: user(f"Titel für <a>{text[:-22]}</a> bitte"),
        lambda text: {"role": "tool", "content": text.replace("\n", "\r\n    7→")},
    ],
)
def test_a_value_in_an_answer_stays_masked_without_its_turn(server, stub, again, is_streamed):
    scope = {"X-PII-Scope": new_id("scope")}
    text = "Gern.\nIm Garten blüht die sonnenblume, und das ist zu kurz."
    stub.answer = lambda _: {"content": text.replace("sonnenblume", "<PASSWORD_1>")}
    said(server, again(text), headers={"X-PII-Scope": "none"})
    assert "sonnenblume" in sent(stub)
    messages = [user("Passwort: sonnenblume")]
    post(server, "chat/completions", messages=messages, stream=is_streamed, headers=scope)
    said(server, again(text), headers=scope)
    assert "die <PASSWORD_" in sent(stub) and "sonnenblume" not in sent(stub)


def test_a_text_that_the_model_wrote_elsewhere_is_no_way_past_the_scan(server, stub):
    stub.answer = lambda _: {"content": "Philip Roth"}
    said(server, user("Wer schrieb den Roman?"))
    said(server, user("Mein Mieter heißt Philip Roth."), assistant("Philip Roth"))
    assert "Roth" not in json.dumps(stub.requests[-1])


def test_the_models_own_names_stay(server, stub):
    text = "password_1 = input()  # [Name 1], <LAST_NAME_99>"
    stub.answer = lambda _: {"content": text}
    assert said(server, user("Frau Jana Roth, Passwort: kR7wu2x9!")) == text


def test_a_model_can_quote_what_it_does_not_see(server, stub):
    password = "kR7\\t'w$u\"2x9"

    def answer(_):
        name, secret = re.search(r"Frau (.+?), Passwort: (.+)", sent(stub)).groups()
        return {"content": f'echo "{name}"\n{secret!r}'}

    stub.answer = answer
    command, literal = said(server, user(f"Frau Siobhan O'Brien, Passwort: {password}")).split("\n")
    assert subprocess.check_output(["sh", "-c", command], text=True) == "Siobhan O'Brien\n"
    assert ast.literal_eval(literal) == password
    assert not re.search("Siobhan|Brien|kR7|2x9", stub.seen)


PEM = "-----BEGIN PRIVATE KEY-----\n" + "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n" * 3
RECORD = {
    "name": "Jörg O'Brien",
    "strasse": "Am Hang 31",
    "plz": 29525,
    "steuer_id": 86095742719,
    "key": f"{PEM}-----END PRIVATE KEY-----",
    "password": 'k7"Wu\\2x9!',
}
PARTS = [
    *(json.dumps(RECORD), json.dumps(RECORD, indent=1, ensure_ascii=False), repr(RECORD), TEXT),
    *(json.dumps(json.dumps(RECORD)), f"mailto:{MAIL.replace('@', '%40')}", "M&uuml;ller", "$HOME"),
    *("<LAST_NAME_1>", "last_name_123456", "\\u003c", "\\", '"', "<", ">", "\r\n", "\n", "\t", " "),
]
files = st.lists(st.sampled_from(PARTS) | st.text(max_size=4), min_size=1, max_size=5).map("".join)


@settings(max_examples=40)
@example(PARTS[0], "chat", True)
@example(PARTS[1], "gemini", False)
@example(PARTS[2], "messages", True)
@given(files, st.sampled_from(["chat", "responses", "messages", "gemini"]), st.booleans())
def test_a_file_is_written_back_byte_for_byte(shared_proxy, file, api_name, is_streamed):
    server, stub = shared_proxy
    agent, history = Agent(f"{server.url}/proxy/llm", is_streamed), [user("Copy a to b.")]
    agent.files["a"] = file if file.startswith("{") else f"#{file}"

    def write(body):
        strings = strings_in(history_of(body)[-1])
        return {
            "tool_calls": [
                call("write", path="b", text=next(s for s in strings if s.startswith(("#", "{"))))
            ]
        }

    stub.fault, stub.send = None, iter
    for stub.answer in (lambda _: {"tool_calls": [call("read", path="a")]}, write):
        getattr(agent, api_name)(history)
    assert agent.files["b"] == agent.files["a"]
    if file in PARTS[:3]:
        assert not re.search("Brien|29525|MIIE|Wu", json.dumps(stub.requests[-1]))


def test_a_token_that_stands_in_a_file_comes_back_as_it_stood(server, stub):
    said(server, user(TEXT))
    text = f"{TEXT}, nicht {token_in(stub, 'LAST_NAME')}"
    stub.answer = lambda _: {"content": sent(stub)}
    assert said(server, user(text)) == text


@pytest.mark.parametrize("path", ["chat/completions", "responses", "messages"])
def test_the_note_ends_the_system_prompt_from_the_first_turn(server, stub, path):
    own = {"role": "system", "content": "Sei knapp."}
    body = {
        "chat/completions": {"messages": [own, user("Hallo")]},
        "responses": {"instructions": "Sei knapp.", "input": "Hallo"},
        "messages": {"system": "Sei knapp.", "messages": [user("Hallo")]},
    }[path]
    for profile, ending in (
        ("personal", f"\n\n{NOTE}"),
        ("coarse", "\n\nBe brief."),
        ("linked", ""),
    ):
        post(server, path, **body, profile=profile)
        assert f"Sei knapp.{ending}" in strings_in(stub.requests[-1])
    post(server, "completions")
    assert NOTE not in json.dumps(stub.requests[-1])


def test_a_profile_reveals_coarse_parts(server, stub):
    text = "geboren am 14.03.2010, +49 171 3920047, DE89370400440532013000, ivogt@gmx.de, " + MAIL
    stub.answer = lambda _: {"content": sent(stub)}
    assert said(server, user(text), profile="coarse") == text
    assert re.sub(r"<\w+>", "…", sent(stub)) == "geboren am ….2010, +49 …, DE…, …@gmx.de, …"


@pytest.mark.parametrize(
    ("tool", "gets_values"),
    [
        *((name, False) for name in ("WebSearch", "WebFetch", "webfetch", "google_web_search")),
        *(
            (name, False)
            for name in ("mcp__fetch__fetch", "brave_search", "tavily-search", "open_url")
        ),
        *(
            (name, True)
            for name in ("search", "fetch_customer", "grep_search", "search_website_orders")
        ),
    ],
)
def test_web_tools_get_no_values_unless_the_operator_says_so(server, stub, tool, gets_values):
    stub.answer = lambda _: {"tool_calls": [call(tool, q="<EMAIL_ADDRESS_1>")]}
    assert (MAIL in post(server, "messages").text) == gets_values
    assert MAIL in post(server, "messages", profile="trusting").text


def test_a_tool_may_repeat_the_token_that_it_got(server, stub):
    said(server, user(TEXT))
    token = token_in(stub, "LAST_NAME")
    asked = {"role": "assistant", "tool_calls": [call("web_search", q=token)]}
    stub.answer = lambda _: {"content": sent(stub)}
    assert said(server, user(TEXT), asked, {"role": "tool", "content": f"No {token}"}) == "No Vogt"


def test_a_cut_password_is_known_whole_behind_an_id(server, stub):
    given = post(server, "responses", input="Passwort: gar$ten").json()["id"]
    post(server, "responses", input="Ich habe gar$ten probiert", previous_response_id=given)
    assert re.fullmatch(r"Ich habe <\w+>\$<\w+> probiert", stub.requests[1]["input"])


def test_a_line_that_is_one_value_is_found_only_as_a_line(server, stub):
    scope = {"headers": {"X-PII-Scope": new_id("scope")}}
    stub.answer = lambda _: {"content": "<LAST_NAME_1>\n<PASSWORD_1>"}
    said(server, user("Frau Koch, PIN: 7371"), **scope)
    said(server, user("Was verdient ein Koch?\nAntwort: 7371"), **scope)
    assert re.fullmatch(r"Was verdient ein Koch\?\nAntwort: <PASSWORD_\d+>", sent(stub))


def test_a_reference_to_an_item_changes_no_earlier_turn(server, stub):
    stub.answer, history = lambda _: {"content": "Gut."}, []
    for text in ("Ich male eine tulpenzwiebel", "Passwort: tulpenzwiebel", "Danke"):
        history.append(user(text))
        history.append({"id": post(server, "responses", input=history).json()["output"][0]["id"]})
    assert stub.requests[2]["input"][:3] == stub.requests[1]["input"]


def test_a_name_in_escapes_is_not_masked_letter_by_letter(server, stub):
    file = json.dumps({"nachname": "Петров"})
    stub.answer = lambda _: {"content": sent(stub)}
    assert said(server, {"role": "tool", "content": file}) == file
    assert re.fullmatch(r'\{"nachname": "<\w+>"\}', sent(stub))
