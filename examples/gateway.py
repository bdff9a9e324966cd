"""A minimal gateway: mask the request, call an OpenAI-compatible model, restore its stream.

    MODEL_URL=https://api.openai.com/v1 flask --app examples/gateway run

Needs flask and httpx2. The header X-Conversation names the conversation; a real gateway puts
the authenticated tenant in front of it, and keeps the vaults with its own state.
"""

import json
import os
from collections.abc import Iterator
from typing import Any

import httpx2
from flask import Flask, Response, abort, request

SIDECAR_URL = os.environ.get("SIDECAR_URL", "http://127.0.0.1:3000")
MODEL_URL = os.environ["MODEL_URL"]
RECEIVES_PII = json.loads(os.environ.get("RECEIVES_PII", "{}"))  # such as {"send_mail": true}

Json = dict[str, Any]
app = Flask(__name__)
client = httpx2.Client(timeout=120)
vaults: dict[str, str] = {}


def post(url: str, body: Json, headers: dict[str, str] | None = None) -> httpx2.Response:
    reply = client.send(client.build_request("POST", url, json=body, headers=headers), stream=True)
    if not body.get("stream") or not reply.is_success:
        reply.read()
    if not reply.is_success:  # never go on unmasked
        abort(Response(reply.content, reply.status_code, mimetype="application/json"))
    return reply


@app.post("/v1/chat/completions")
def chat() -> Response | Json:
    scope = request.headers["X-Conversation"]
    body = {"request": request.json, "scope": scope, "vault": vaults.get(scope)}
    masked = post(f"{SIDECAR_URL}/v1/protect", body).json()
    vaults[scope] = masked["vault"]

    key = {name: value for name, value in request.headers if name == "Authorization"}
    answer = post(f"{MODEL_URL}/chat/completions", masked["request"], key)
    state = {"vault": masked["vault"], "scope": scope, "receives_pii": RECEIVES_PII}
    if masked["request"].get("stream"):
        return Response(restored_stream(answer, state), mimetype="text/event-stream")
    return post(f"{SIDECAR_URL}/v1/restore", state | {"response": answer.json()}).json()["response"]


def restored_stream(answer: httpx2.Response, state: Json) -> Iterator[str]:
    lanes: dict[tuple[int, int | None], Json] = {}  # for each choice's text and each tool call

    def restore(key: tuple[int, int | None], text: str | None, **fields: Any) -> str:
        lane = lanes.setdefault(key, {"final": False})
        lane |= {name: value for name, value in fields.items() if value}
        reply = post(f"{SIDECAR_URL}/v1/restore", state | lane | {"text": text or ""}).json()
        lane["carry"] = reply["carry"]
        return reply["text"]

    for line in answer.iter_lines():
        if not line.startswith("data: {"):
            continue
        chunk = json.loads(line.removeprefix("data: "))
        for choice in chunk.get("choices", []):
            number, delta = choice["index"], choice["delta"]
            final = bool(choice.get("finish_reason"))
            delta["content"] = restore((number, None), delta.get("content"), final=final) or None
            for call in delta.get("tool_calls") or []:  # JSON never ends in half a token
                function, key = call["function"], (number, call["index"])
                tool = function.get("name")
                function["arguments"] = restore(key, function.get("arguments"), tool=tool)
        yield f"data: {json.dumps(chunk)}\n\n"
    yield "data: [DONE]\n\n"
