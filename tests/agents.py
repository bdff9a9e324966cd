"""An agent that reads a file, writes it back changed and answers, with each provider's client."""

import json
import random
import re
from itertools import pairwise

from anthropic import Anthropic
from google import genai
from openai import OpenAI

from tests.model_stub import ALTERATIONS, call

TASK = "Frau Ilse Vogt hat geheiratet. Trag das in ihre Akte ein, Ilses Gehalt bleibt 58.400 €."
FILE = """\
name: Ilse Vogt
mail: ilse.vogt@example.de
iban: DE89 3704 0044 0532 0130 00
vorgesetzter: Jürgen Brüggemann
passwort: kR7#wu\\t2x9!
stand: geschieden
"""
VALUES = ["Ilse", "Vogt", "vogt", "DE89", "Jürgen", "Brüggemann", "kR7#"]
SCHEMA = {"type": "object", "properties": {"path": {"type": "string"}, "text": {"type": "string"}}}
TOOLS = ["read", "write"]
TOKEN = re.compile(r"<[A-Z_]+\d+>")
_IN_PLAIN_TEXT = [alter for name, alter in ALTERATIONS.items() if name != "url"]


def act_as_the_model(model):
    """It knows only what it is sent, and alters the tokens of names."""
    choose = random.Random(1).choice

    def altered(text):
        return TOKEN.sub(lambda t: choose(_IN_PLAIN_TEXT)(t[0]) if "NAME" in t[0] else t[0], text)

    def answer(body):
        history = history_of(body)
        given, surname = TOKEN.findall(json.dumps(history))[:2]
        files = [text for text in strings_in(history) if "stand: " in text]
        if not files:
            calls = [call("read", number, path=path) for number, path in enumerate("ab")]
            return {"reasoning": f"Ich suche {surname}.", "tool_calls": calls}
        if len(files) == 1:
            text = altered(files[0].replace("geschieden", "verheiratet"))
            calls = [call("write", path="a", text=text)]
            return {"content": altered(f"Ich ändere die Akte von {given}"), "tool_calls": calls}
        return {"content": altered(f"Erledigt. Glückwunsch an Frau {surname}")}

    model.answer = answer


def history_of(body):
    return body.get("messages") or body.get("contents") or body["input"]


def strings_in(node):
    if isinstance(node, dict | list):
        for item in node.values() if isinstance(node, dict) else node:
            yield from strings_in(item)
    elif isinstance(node, str):
        yield node


class Agent:
    def __init__(self, url, is_streamed, key="provider-key", model="chat"):
        self.model = model
        self.openai = OpenAI(base_url=f"{url}/v1", api_key=key, max_retries=0)
        self.anthropic = Anthropic(base_url=url, api_key=key, max_retries=0)
        self.google = genai.Client(api_key=key, http_options={"base_url": url})
        self.is_streamed = is_streamed
        self.files = {"a": FILE, "b": "leer"}

    def run(self, api):
        history = [{"role": "user", "content": TASK}]
        for _ in range(3):
            answer = getattr(self, api)(history)
        return answer

    def _use(self, name, arguments):
        if name == "write":
            self.files[arguments["path"]] = arguments["text"]
        return self.files[arguments["path"]] if name == "read" else "ok"

    def chat(self, history):
        tools = [{"type": "function", "function": {"name": n, "parameters": SCHEMA}} for n in TOOLS]
        request = {"model": self.model, "messages": history, "tools": tools}
        if self.is_streamed:
            with self.openai.chat.completions.stream(**request) as stream:
                message = stream.get_final_completion().choices[0].message
        else:
            message = self.openai.chat.completions.create(**request).choices[0].message
        calls = [one.model_dump(exclude_none=True) for one in message.tool_calls or []]
        history.append({"role": "assistant", "content": message.content, "tool_calls": calls})
        for one in message.tool_calls or []:
            result = self._use(one.function.name, json.loads(one.function.arguments))
            history.append({"role": "tool", "tool_call_id": one.id, "content": result})
        return message.content

    def responses(self, history):
        tools = [{"type": "function", "name": name, "parameters": SCHEMA} for name in TOOLS]
        request = {"model": self.model, "input": history, "tools": tools}
        if self.is_streamed:
            response = _checked(list(self.openai.responses.create(**request, stream=True)))
        else:
            response = self.openai.responses.create(**request)
        history += [item.model_dump(exclude_none=True) for item in response.output]
        for item in response.output:
            if item.type == "function_call":
                output = self._use(item.name, json.loads(item.arguments))
                history.append(
                    {"type": "function_call_output", "call_id": item.call_id, "output": output}
                )
        return response.output_text

    def messages(self, history):
        tools = [{"name": name, "input_schema": SCHEMA} for name in TOOLS]
        request = {"model": self.model, "max_tokens": 999, "messages": history, "tools": tools}
        if self.is_streamed:
            with self.anthropic.messages.stream(**request) as stream:
                blocks = stream.get_final_message().content
        else:
            blocks = self.anthropic.messages.create(**request).content
        results = [
            {"type": "tool_result", "tool_use_id": b.id, "content": self._use(b.name, b.input)}
            for b in blocks
            if b.type == "tool_use"
        ]
        history.append({"role": "assistant", "content": [block.to_dict() for block in blocks]})
        history.append({"role": "user", "content": results})
        return "".join(block.text for block in blocks if block.type == "text")

    def gemini(self, history):
        if isinstance(history[0], dict):
            history[0] = genai.types.UserContent(history[0]["content"])
        tools = [{"function_declarations": [{"name": n, "parameters": SCHEMA} for n in TOOLS]}]
        request = {"model": self.model, "contents": history, "config": {"tools": tools}}
        if self.is_streamed:
            chunks = list(self.google.models.generate_content_stream(**request))
        else:
            chunks = [self.google.models.generate_content(**request)]
        parts = [part for chunk in chunks for part in chunk.parts or ()]
        results = [
            genai.types.Part.from_function_response(
                name=one.name, response={"output": self._use(one.name, one.args)}
            )
            for part in parts
            if (one := part.function_call)
        ]
        history += genai.types.ModelContent(parts), genai.types.UserContent(results or "Danke")
        return "".join(part.text for part in parts if part.text and not part.thought)


def _checked(events):
    """The deltas, and every event that repeats them, have to agree."""
    assert [event.sequence_number for event in events] == [*range(len(events))]
    response = events[-1].response
    for index, item in enumerate(response.output):
        own = [event for event in events if getattr(event, "output_index", None) == index]
        text = "".join(event.delta for event in own if event.type.endswith(".delta"))
        repeats = [event for event in own if event.type.endswith(".done")]
        assert len(repeats) >= 2
        assert all(text in strings_in(one.to_dict()) for one in [*repeats, item])
    return response


def check_agent(agent, api, model):
    model.requests.clear()
    act_as_the_model(model)
    assert agent.run(api) == "Erledigt. Glückwunsch an Frau Vogt"
    assert agent.files["a"] == FILE.replace("geschieden", "verheiratet")
    assert [value for value in VALUES if value in model.seen] == []
    assert "58.400 €" in model.seen
    histories = [json.dumps(history_of(body)) for body in model.requests]
    assert len(histories) == 3
    assert all(later.startswith(earlier[:-1]) for earlier, later in pairwise(histories))
