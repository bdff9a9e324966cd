"""An OpenAI-compatible model on loopback that records what it is sent."""

import json
import threading
from contextlib import contextmanager

from flask import Flask, Response, request
from werkzeug.serving import make_server


@contextmanager
def serving(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()


class ModelStub:
    """`answer` makes the assistant's message from a request. By default it repeats the last one."""

    def __init__(self):
        self.requests = []
        self.answer = lambda body: {"content": body["messages"][-1]["content"]}
        self.app = Flask(__name__)
        self.app.post("/chat/completions")(self._complete)

    @property
    def seen(self):
        return json.dumps(self.requests, ensure_ascii=False)

    def _complete(self):
        self.requests.append(request.json)
        message = {"role": "assistant", **self.answer(request.json)}
        reason = "tool_calls" if "tool_calls" in message else "stop"
        if not request.json.get("stream"):
            usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
            return _envelope("chat.completion", reason, message=message) | {"usage": usage}
        chunks = [_envelope("chat.completion.chunk", None, delta=d) for d in _deltas(message)]
        chunks.append(_envelope("chat.completion.chunk", reason, delta={}))
        events = [*map(json.dumps, chunks), "[DONE]"]
        return Response((f"data: {event}\n\n" for event in events), mimetype="text/event-stream")


def _envelope(kind, reason, **content):
    choice = {"index": 0, "finish_reason": reason, **content}
    return {"id": "c1", "object": kind, "created": 1, "model": "stub", "choices": [choice]}


def _deltas(message):
    yield {"role": "assistant"}
    for piece in _pieces(message.get("content") or ""):
        yield {"content": piece}
    for index, call in enumerate(message.get("tool_calls", [])):
        head = {"name": call["function"]["name"], "arguments": ""}
        yield {"tool_calls": [call | {"index": index, "function": head}]}
        for piece in _pieces(call["function"]["arguments"]):
            yield {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}


def _pieces(text):
    return [text[start : start + 11] for start in range(0, len(text), 11)]
