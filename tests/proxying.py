"""Requests to a running proxy."""

import json
import re

import httpx2

from tests.agents import Agent

MAIL, KEY = "ilse@example.de", "sk-provider-4711"
TEXT = f"Schreib Frau Vogt unter {MAIL}"
MASKED = "Schreib Frau <LAST_NAME_1> unter <EMAIL_ADDRESS_1>"
MESSAGES = [{"role": "user", "content": TEXT}]
BODIES = {
    "chat/completions": {"messages": MESSAGES},
    "completions": {"prompt": TEXT},
    "responses": {"input": TEXT},
    "messages": {"messages": MESSAGES, "max_tokens": 9},
}


def post(server, path, upstream="llm", prefix="", headers=None, waits=True, **body):
    request = httpx2.Request(
        "POST",
        f"{server.url}{prefix}/proxy/{upstream}/v1/{path}",
        json={"model": "m"} | BODIES.get(path, {}) | body,
        headers={"Authorization": f"Bearer {KEY}"} | (headers or {}),
    )
    return httpx2.Client(timeout=60).send(request, stream=not waits)


def clients(server, upstream="llm"):
    agent = Agent(f"{server.url}/proxy/{upstream}", False, KEY)
    return agent.openai, agent.anthropic


def token_in(stub, kind):
    """The first of this type that the model got."""
    return re.search(rf"<{kind}_\d+>", stub.seen)[0]


def sse(*events):
    return [f"data: {json.dumps(event)}\n\n" for event in events]


def events_in(reply):
    lines = [line.removeprefix("data: ") for line in reply.text.splitlines() if line[:5] == "data:"]
    return [json.loads(line) for line in lines if line != "[DONE]"]


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}
