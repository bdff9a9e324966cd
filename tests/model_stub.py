"""A model on loopback, with the providers' APIs, that records what it is sent."""

import html
import json
import random
import re
import secrets
import threading
from collections import Counter
from contextlib import contextmanager
from itertools import chain, zip_longest
from urllib.parse import quote

from flask import Flask, Response, request
from werkzeug.serving import make_server

# What models make of a token.
ALTERATIONS = {
    "none": str,
    "no brackets": lambda token: token[1:-1],
    "lower case": str.lower,
    "lower case, no brackets": lambda token: token[1:-1].lower(),
    "square brackets": lambda token: f"[{token[1:-1].title()}]",
    "braces": lambda token: f"{{{{ {token[1:-1]} }}}}",
    "spaces": lambda token: f"< {token[1:-1].replace('_', ' ').replace(':', ': ')} >",
    "markdown": lambda token: token.replace("_", "\\_"),
    "all markdown": lambda token: re.sub(r"[][<>_-]", r"\\\g<0>", token),
    "html": html.escape,
    "numeric html": lambda token: f"&#{ord(token[0])};{token[1:-1]}&#x{ord(token[-1]):X};",
    "url": quote,
    "json": lambda token: f"\\u{ord(token[0]):04x}{token[1:-1]}\\u{ord(token[-1]):04x}",
}


@contextmanager
def serving(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()


class ModelStub:
    """`answer` makes a chat message from a request. By default it repeats the last one.

    The message may also have `reasoning`. It is sent in the API that was asked, and streams are cut
    at random. `send` can change a stream's lines, and `fault` gives a reply in place of any answer.

    In an answer, `LAST_NAME_2` stands for the second keyed token of that type in the request.
    """

    def __init__(self):
        self.requests, self.headers, self.sent = [], [], []
        self.answer = lambda body: {"content": body["messages"][-1]["content"]}
        self.send = iter
        self.fault = None
        self._random = random.Random(0)
        self.app = Flask(__name__)
        self.app.route("/<path:path>", methods=["GET", "POST"])(self._reply)

    @property
    def seen(self):
        return json.dumps(self.requests, ensure_ascii=False)

    @property
    def seen_numbered(self):
        """With the keyed tokens numbered in the same way."""
        return "".join(_renamed(body, _numbers_in(body)) for body in self.requests)

    def _reply(self, path):
        body = request.get_json(silent=True)
        if request.method == "POST":  # LiteLLM asks for the list of models when it likes
            self.requests.append(body)
            self.sent.append(request.get_data(as_text=True))
        self.headers.append(dict(request.headers) | {"URL": request.full_path})
        path = next((name for name in (*_FIXED, *_APIS) if path.endswith(name)), path)
        if self.fault:
            return self.fault()
        if path in _FIXED:
            return _FIXED[path]
        keyed = {number: token for token, number in _numbers_in(body).items()}
        message = json.loads(_renamed(self.answer(body), keyed))
        whole, events = _APIS[path](message, body, self._pieces)
        if not (body.get("stream") or request.args.get("alt") == "sse"):
            return whole
        return Response(self.send(map(_as_sent, events)), mimetype="text/event-stream")

    def _pieces(self, text):
        while text:
            length = self._random.randint(1, 12)
            yield text[:length]
            text = text[length:]


def _numbers_in(body):
    numbers, counts = {}, Counter()
    for token, kind in re.findall(r"<(([A-Z_]+)_\d{6,9})>", json.dumps(body)):
        if token not in numbers:
            counts[kind] += 1
            numbers[token] = f"{kind}_{counts[kind]}"
    return numbers


def _renamed(value, names):
    text = json.dumps(value, ensure_ascii=False)
    return re.sub(r"(?:(?<=%3C)|\b)[A-Z_]+_\d+", lambda token: names.get(token[0], token[0]), text)


def call(name, number=0, **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"id": f"call_{name}_{number}", "type": "function", "function": function}


def new_id(prefix):
    return f"{prefix}_{secrets.token_hex(12)}"


def _as_sent(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {event if isinstance(event, str) else json.dumps(event)}\n\n"


def _in_turns(streams):
    """Choices and parallel calls come mixed."""
    return filter(None, chain.from_iterable(zip_longest(*streams)))


_USAGE = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}


def _envelope(kind, choices):
    return {"id": "c1", "object": kind, "created": 1, "model": "stub", "choices": choices}


def _chat(message, body, pieces):
    calls, indexes = message.get("tool_calls", []), range(body.get("n", 1))
    reason = "tool_calls" if calls else "stop"
    message = {"role": "assistant"} | {k: v for k, v in message.items() if k != "reasoning"}

    def deltas_of_call(index, one):
        head = {"name": one["function"]["name"], "arguments": ""}
        yield {"tool_calls": [one | {"index": index, "function": head}]}
        for piece in pieces(one["function"]["arguments"]):
            yield {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}

    def choices(index):
        texts = ({"content": piece} for piece in pieces(message.get("content")))
        of_calls = _in_turns(deltas_of_call(*one) for one in enumerate(calls))
        for delta in [{"role": "assistant"}, *texts, *of_calls]:
            yield {"index": index, "delta": delta, "finish_reason": None}
        yield {"index": index, "delta": {}, "finish_reason": reason}

    kind = "chat.completion.chunk"
    events = [_envelope(kind, [choice]) for choice in _in_turns(map(choices, indexes))]
    if body.get("stream_options"):
        events.append(_envelope(kind, []) | {"usage": _USAGE})
    whole = [{"index": index, "message": message, "finish_reason": reason} for index in indexes]
    return _envelope("chat.completion", whole) | {"usage": _USAGE}, [*events, "[DONE]"]


def _completions(message, body, pieces):
    def envelope(text, reason):
        return _envelope("text_completion", [{"index": 0, "text": text, "finish_reason": reason}])

    *first, last = pieces(message["content"])
    events = [*(envelope(piece, None) for piece in first), envelope(last, "stop"), "[DONE]"]
    return envelope(message["content"], "stop"), events


def _messages(message, body, pieces):
    blocks, events = [], []

    def add(block, empty, kind, name, text, *more):
        deltas = [*({"type": kind, name: piece} for piece in pieces(text)), *more]
        at = {"index": len(blocks)}
        events.append({"type": "content_block_start", "content_block": block | empty} | at)
        events.extend({"type": "content_block_delta", "delta": delta} | at for delta in deltas)
        events.append({"type": "content_block_stop"} | at)
        blocks.append(block)

    if text := message.get("reasoning"):
        block = {"type": "thinking", "thinking": text, "signature": "c2ln"}
        signature = {"type": "signature_delta", "signature": "c2ln"}
        add(block, {"thinking": "", "signature": ""}, "thinking_delta", "thinking", text, signature)
    if text := message.get("content"):
        add({"type": "text", "text": text}, {"text": ""}, "text_delta", "text", text)
    for one in message.get("tool_calls", []):
        name, arguments = one["function"].values()
        block = {"type": "tool_use", "id": one["id"], "name": name, "input": json.loads(arguments)}
        add(block, {"input": {}}, "input_json_delta", "partial_json", arguments)
    usage = {"usage": {"input_tokens": 1, "output_tokens": 1}}
    head = {"id": "m1", "type": "message", "role": "assistant", "model": "stub", **usage}
    end = {"stop_reason": "tool_use" if "tool_calls" in message else "end_turn"}
    start = {"type": "message_start", "message": head | {"content": []}}
    last = [{"type": "message_delta", "delta": end, **usage}, {"type": "message_stop"}]
    return head | end | {"content": blocks}, [start, {"type": "ping"}, *events, *last]


def _responses(message, body, pieces):
    items, events = [], []

    def add(item, empty, subject, name, text, part=None, **at):
        at |= {"output_index": len(items), "item_id": item["id"]}
        texts = [
            *({"type": f"response.{subject}.delta", "delta": piece} for piece in pieces(text)),
            {"type": f"response.{subject}.done", name: text},
        ]
        if part:
            texts.insert(0, {"type": "response.content_part.added", "part": part | {"text": ""}})
            texts.append({"type": "response.content_part.done", "part": part})
        events.append({"type": "response.output_item.added", "item": item | empty} | at)
        events.extend(event | at for event in texts)
        events.append({"type": "response.output_item.done", "item": item} | at)
        items.append(item)

    if text := message.get("reasoning"):
        summary = [{"type": "summary_text", "text": text}]
        item = {
            "type": "reasoning",
            "id": new_id("rs"),
            "summary": summary,
            "encrypted_content": "c2ln",
        }
        add(item, {"summary": []}, "reasoning_summary_text", "text", text, summary_index=0)
    if text := message.get("content"):
        part = {"type": "output_text", "text": text, "annotations": []}
        item = {"type": "message", "id": new_id("msg"), "role": "assistant", "content": [part]}
        add(item, {"content": []}, "output_text", "text", text, part, content_index=0, logprobs=[])
    for one in message.get("tool_calls", []):
        item = {"id": new_id("fc"), "call_id": one["id"], **one[one["type"]]}
        if one["type"] == "custom":
            item["type"] = "custom_tool_call"
            add(item, {"input": ""}, "custom_tool_call_input", "input", item["input"])
        else:
            item["type"] = "function_call"
            add(item, {"arguments": ""}, "function_call_arguments", "arguments", item["arguments"])
    head = {"id": new_id("resp"), "object": "response", "created_at": 1, "model": "stub"}
    whole = head | {"status": "completed", "output": items}
    start = {"type": "response.created", "response": head | {"output": []}}
    events = [start, *events, {"type": "response.completed", "response": whole}]
    return whole, [event | {"sequence_number": number} for number, event in enumerate(events)]


def _gemini(message, body, pieces):
    def response(parts, **end):
        candidate = {"content": {"role": "model", "parts": parts}, "index": 0, **end}
        return {"candidates": [candidate], "usageMetadata": {"totalTokenCount": 2}}

    thoughts = [{"text": text, "thought": True} for text in pieces(message.get("reasoning"))]
    calls = [
        {"functionCall": {"name": name, "args": json.loads(text)}, "thoughtSignature": "c2ln"}
        for name, text in (one["function"].values() for one in message.get("tool_calls", []))
    ]
    text = message.get("content")
    parts = [*thoughts, *({"text": piece} for piece in pieces(text)), *calls]
    events = [*(response([part]) for part in parts[:-1]), response(parts[-1:], finishReason="STOP")]
    return response([*([{"text": text}] if text else []), *calls], finishReason="STOP"), events


_APIS = {
    "enerateContent": _gemini,
    "awPredict": _messages,
    "chat/completions": _chat,
    "completions": _completions,
    "messages": _messages,
    "responses": _responses,
}
_FIXED = {
    "embeddings": {"object": "list", "data": [{"index": 0, "embedding": [0.5]}], "usage": _USAGE},
    "messages/count_tokens": {"input_tokens": 7},
    "count-tokens:rawPredict": {"input_tokens": 7},
    "responses/input_tokens": {"object": "response.input_tokens", "input_tokens": 7},
    ":countTokens": {"totalTokens": 7},
    ":batchEmbedContents": {"embeddings": [{"values": [0.5]}]},
    ":predict": {"predictions": [{"embeddings": {"values": [0.5]}}]},
    "models/stub": {"id": "stub", "object": "model"},
    "models": {"object": "list", "data": [{"id": "stub", "object": "model"}]},
}
