"""The example gateway, with the real `openai` client before it and real servers behind."""

import json
import re
import runpy

import pytest
from openai import OpenAI

from analyzer_service.masking.keys import new_key
from tests.helpers import ROOT
from tests.model_stub import serving

NAME, MAIL, TAX_ID = "Jana Roth", "jana.roth@example.de", "86095742719"
IBAN = "DE89 3704 0044 0532 0130 00"  # only the CRM knows it
TOKEN = re.compile(r"\[PII-(\w+):\w+:\w+\]")
# What the user writes, the tool that the model then calls, and whether the reply is streamed.
TURNS = [
    (f"Bitte schreib an Frau {NAME}.", None, True),
    (f"Ihre Adresse ist {MAIL}.", None, False),
    ("Sieh im CRM nach.", "crm", True),
    (f"Die Steuer-ID lautet {TAX_ID}.", None, True),
    ("Such im Netz nach ihr.", "search", True),
    (f"Hat {NAME} schon geantwortet?", None, False),
    ("Schick die Nachricht ab.", "send", True),
    ("Such bitte noch einmal.", "search", False),
    (f"Die IBAN {IBAN} stimmt. Schick sie mit.", "send", False),
    ("Fass alles zusammen.", None, True),
]


def recite_every_token(tool):
    def answer(body):
        tokens = " ".join(dict.fromkeys(m[0] for m in TOKEN.finditer(json.dumps(body))))
        if not tool:
            return {"content": f"Notiert: {tokens} [Ende"}
        function = {"name": tool, "arguments": json.dumps({"text": tokens})}
        call = {"id": f"c{len(body['messages'])}", "type": "function", "function": function}
        return {"tool_calls": [call]}

    return answer


def complete(client, messages, streamed):
    request = {"model": "stub", "messages": messages}
    if not streamed:
        return client.chat.completions.create(**request).choices[0].message
    with client.chat.completions.stream(**request) as stream:
        return stream.get_final_completion().choices[0].message


@pytest.fixture
def gateway(model, monkeypatch):
    monkeypatch.setenv("MODEL_URL", model.url)
    monkeypatch.setenv("RECEIVES_PII", '{"crm": true, "send": true}')
    names = runpy.run_path(ROOT / "examples" / "gateway.py")["chat"].__globals__
    with serving(names["app"]) as url:
        headers = {"X-Conversation": "t1:c1"}
        yield names, OpenAI(base_url=f"{url}/v1", api_key="none", default_headers=headers)


def test_ten_turns_across_two_servers_and_a_key_rotation(start_server, model, gateway):
    settings, client = gateway
    old, new = new_key(), new_key()
    before = start_server(PII_VAULT_KEYS=f"{old},{new}")
    after = start_server(PII_VAULT_KEYS=f"{new},{old}")

    messages, received = [], []
    for number, (text, tool, streamed) in enumerate(TURNS):
        settings["SIDECAR_URL"] = (before if number in (0, 1, 2, 4) else after).url
        model.answer = recite_every_token(tool)
        messages.append({"role": "user", "content": text})
        reply = complete(client, messages, streamed)
        messages.append(reply.model_dump(exclude_none=True))
        for call in reply.tool_calls or []:
            received.append((call.function.name, json.loads(call.function.arguments)["text"]))
            result = json.dumps({"iban": IBAN} if tool == "crm" else {"ok": True})
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})

    values = NAME, MAIL, IBAN, TAX_ID
    assert re.fullmatch(rf"Notiert: .*{'.*'.join(values)}.* \[Ende", reply.content)
    assert "PII-" not in reply.content
    assert not any(part in model.seen for part in (*values, "Jana", "Roth"))
    tokens = list({match[0] for match in TOKEN.finditer(model.seen)})
    state = {"vault": settings["vaults"]["t1:c1"], "scope": "t1:c1"}
    meanings = after.post("/v1/restore", text=tokens, **state).json()["text"]
    assert [meanings.count(value) for value in values] == [1, 1, 1, 1]
    assert [(tool, [v for v in values if v in text]) for tool, text in received] == [
        ("crm", [NAME, MAIL]),
        ("search", []),
        ("send", [NAME, MAIL, TAX_ID]),
        ("search", []),
        ("send", [NAME, MAIL, IBAN, TAX_ID]),
    ]
