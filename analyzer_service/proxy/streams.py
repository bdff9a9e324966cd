"""Restore a streamed answer event by event, in each of the providers' three formats.

An answer holds several texts at once: choices, blocks and the arguments of calls. Each holds back
its own half token, and what is left of it goes out as one more delta before the text ends.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, ClassVar

from analyzer_service.masking.bodies import protocol
from analyzer_service.masking.bodies.fields import UNKNOWN_TOOL, Field, Place
from analyzer_service.masking.content import Content
from analyzer_service.masking.restore import Pieces, Restorer

Event = dict[str, Any]
Key = tuple[Any, ...]

_READER = Place((), "assistant")
_JSON = re.compile(r'\s*[\[{][\s\[{]*"')
_JSON_IN_A_STRING = re.compile(r'"(?:\s|\\[nrt])*[\[{](?:[\s\[{]|\\[nrt])*\\"')
_BEFORE_A_QUOTE = re.compile(r'(?<!\\)(?=")')
_HEAD = 200  # characters that tell whether a text is JSON


def _for_tool(name: str, is_json: bool = True) -> Place:
    return Place((), "assistant", name, escapes=int(is_json))


class _Text:
    """One text of an answer. If it is JSON, a quote or a line break in a value must not break it.

    That goes for a structured answer, for arguments, and for a JSON file in one of their strings.
    """

    def __init__(self, restorer: Restorer, place: Place) -> None:
        self._pieces = Pieces(restorer, place)
        self._head = ""  # of the whole text
        self._string_head = ""  # of what follows the last quote
        self._is_after_a_backslash = False

    def push(self, piece: str) -> str:
        self._head = (self._head + piece)[:_HEAD]
        if not (self._pieces.place.escapes or _JSON.match(self._head)):
            return self._pieces.push(piece)
        return "".join(map(self._push_json, filter(None, _BEFORE_A_QUOTE.split(piece))))

    def finish(self) -> str:
        return self._pieces.finish()

    def _push_json(self, part: str) -> str:
        is_new = part[0] == '"' and not self._is_after_a_backslash
        self._string_head = (part if is_new else self._string_head + part)[:_HEAD]
        self._is_after_a_backslash = part[-1] == "\\"
        escapes = 2 if _JSON_IN_A_STRING.match(self._string_head) else 1
        self._pieces.place = self._pieces.place._replace(escapes=escapes)
        return self._pieces.push(part)


class Stream(ABC):
    NAMES_EVENTS: ClassVar[bool] = True  # by their `type`, in an `event:` line

    def __init__(self, restorer: Restorer) -> None:
        self._restorer = restorer
        # Each with a way to make one more delta of it.
        self._texts: dict[Key, tuple[_Text, Callable[[str], Event]]] = {}
        self.is_complete = False

    @abstractmethod
    def restored(self, event: Event) -> Iterator[Event]:
        """The event, after any delta that has to come before it."""

    def finish(self, *key: Any) -> Iterator[Event]:
        """End the texts whose key starts like this."""
        for own in [own for own in self._texts if own[: len(key)] == key]:
            text, as_event = self._texts.pop(own)
            if rest := text.finish():
                yield as_event(rest)

    def _push(self, key: Key, piece: str, place: Place, as_event: Callable[[str], Event]) -> str:
        if key not in self._texts:
            self._texts[key] = _Text(self._restorer, place), as_event
        return self._texts[key][0].push(piece)

    def _whole(self, event: Event) -> Event:
        """Its texts come out just as they would from deltas."""
        restored: Event = Content.of_body("response", event).rewritten(self._text, opens_json=False)
        return restored

    def _text(self, field: Field) -> str:
        if not field.place.escapes and not _JSON.match(field.text, 0, _HEAD):
            return self._restorer.restored(field)
        text = _Text(self._restorer, field.place)
        return text.push(field.text) + text.finish()


def _nested(path: Key, value: Any) -> Any:
    return {path[0]: _nested(path[1:], value)} if path else value


def _owner(node: Any, path: Key) -> Event | None:
    """The object that holds a string at this path, if there is one."""
    for step in path[:-1]:
        node = node.get(step) or {}
    return node if isinstance(node.get(path[-1]), str) else None


class ChatStream(Stream):
    """OpenAI's chat completions and completions."""

    NAMES_EVENTS = False
    _TEXTS = (
        ("text",),
        *(("delta", name) for name in ("content", "refusal", "reasoning_content", "reasoning")),
        ("delta", "audio", "transcript"),
    )
    _ARGUMENTS = (("function", "arguments"), ("custom", "input"))

    def __init__(self, restorer: Restorer) -> None:
        super().__init__(restorer)
        self._finished: dict[int, bool] = {}  # by choice
        self._tools: dict[Key, str] = {}

    def restored(self, event: Event) -> Iterator[Event]:
        for choice in event.get("choices") or ():
            index, is_last = choice.get("index", 0), bool(choice.get("finish_reason"))
            for key, owner, place, as_choice in self._texts_of(choice, index):
                as_event = self._as_chunk(event, index, as_choice)
                owner[key[-1]] = self._push(key, owner[key[-1]], place, as_event)
                if is_last:
                    owner[key[-1]] += self._texts.pop(key)[0].finish()
            delta = choice.get("delta") or {}
            for name in ("annotations", "content"):
                if isinstance(delta.get(name), list):
                    delta[name] = self._whole(
                        {"role": "assistant", "type": "message", name: delta[name]}
                    )[name]
            if is_last:
                yield from self.finish(index)
            self._finished[index] = is_last or self._finished.get(index, False)
            self.is_complete = all(self._finished.values())
        yield event

    def _texts_of(
        self, choice: Event, index: int
    ) -> Iterator[tuple[Key, Event, Place, Callable[[str], Event]]]:
        for path in self._TEXTS:
            if owner := _owner(choice, path):
                yield (index, *path), owner, _READER, partial(_nested, path)
        delta = choice.get("delta") or {}
        if call := delta.get("function_call"):
            path = ("delta", "function_call", "arguments")
            place = self._place_of((index, None), call, is_json=True)
            if owner := _owner(choice, path):
                yield (index, *path), owner, place, partial(_nested, path)
        for position, call in enumerate(delta.get("tool_calls") or ()):
            number = call.get("index", position)
            place = self._place_of((index, number), call, is_json=not call.get("custom"))
            for path in self._ARGUMENTS:
                if owner := _owner(call, path):
                    yield (index, number, *path), owner, place, partial(self._call, number, path)

    def _place_of(self, key: Key, call: Event, is_json: bool) -> Place:
        """Only a call's first delta names its tool."""
        self._tools[key] = protocol.tool_name(call) or self._tools.get(key, UNKNOWN_TOOL)
        return _for_tool(self._tools[key], is_json)

    @staticmethod
    def _call(number: int, path: Key, text: str) -> Event:
        return {"delta": {"tool_calls": [{"index": number, **_nested(path, text)}]}}

    @staticmethod
    def _as_chunk(
        chunk: Event, index: int, as_choice: Callable[[str], Event]
    ) -> Callable[[str], Event]:
        def as_event(text: str) -> Event:
            envelope = {name: value for name, value in chunk.items() if name != "usage"}
            return envelope | {
                "choices": [{"index": index, "finish_reason": None} | as_choice(text)]
            }

        return as_event


class MessagesStream(Stream):
    """Anthropic's messages. Thinking is signed at its end, and so stays as it is."""

    _DELTAS: ClassVar = {"text_delta": "text", "input_json_delta": "partial_json"}

    def __init__(self, restorer: Restorer) -> None:
        super().__init__(restorer)
        self._tools: dict[int, str] = {}  # by block

    def restored(self, event: Event) -> Iterator[Event]:
        kind, index, delta = event.get("type"), event.get("index", 0), event.get("delta") or {}
        if name := self._DELTAS.get(protocol.type_of(delta)):
            place = _READER if name == "text" else _for_tool(self._tools.get(index, UNKNOWN_TOOL))

            def as_event(text: str) -> Event:
                return event | {"delta": delta | {name: text}}

            yield as_event(self._push((index,), delta[name], place, as_event))
            return
        if kind == "content_block_start":
            self._tools[index] = protocol.tool_name(event["content_block"])
        elif kind == "content_block_stop":
            yield from self.finish(index)
        elif kind in ("message_delta", "message_stop"):
            yield from self.finish()
        self.is_complete |= kind == "message_stop"
        is_thinking = protocol.type_of(event.get("content_block")) == "thinking"
        yield event if is_thinking else self._whole(event)


class ResponsesStream(Stream):
    """OpenAI's Responses. Reasoning may be encrypted at its end, and so stays as it is."""

    _UNTOUCHED = re.compile(r"response\.(reasoning_.*|audio\.delta|.*\.partial_image)")
    _ENDS = ("response.completed", "response.incomplete", "response.failed")
    _REPEATED = ("text", "refusal", "arguments", "input", "code", "command")

    def __init__(self, restorer: Restorer) -> None:
        super().__init__(restorer)
        self._items: dict[int | None, Event] = {}  # by their place in the output
        self._added = 0

    def restored(self, event: Event) -> Iterator[Event]:
        """Its sequence numbers count the deltas that we add."""
        events, number = list(self._restored(event)), event.get("sequence_number")
        for offset, one in enumerate(events, self._added):
            yield one if number is None else one | {"sequence_number": number + offset}
        self._added += len(events) - 1

    def _restored(self, event: Event) -> Iterator[Event]:
        kind, item = protocol.type_of(event), event.get("output_index")
        subject, _, stage = kind.rpartition(".")
        key = item, event.get("content_index", event.get("command_index")), subject
        if self._UNTOUCHED.fullmatch(kind):
            yield event
        elif stage == "delta":
            yield self._delta(event, key, self._place_of(item, subject))
        elif stage == "done" and (name := self._repeated_in(event)):
            yield from self.finish(*key)
            yield event | {name: self._text(Field(event[name], self._place_of(item, subject)))}
        else:
            if kind == "response.output_item.added":
                self._items[item] = event["item"]
            elif kind in self._ENDS:
                self.is_complete = True
                if kind != "response.failed":  # then what was held back may be half a token
                    yield from self.finish()
            elif stage == "done":
                yield from self.finish(*key[: 1 if "item" in event else 2])
            yield self._with_reasoning_of(event, self._whole(event))

    def _repeated_in(self, event: Event) -> str | None:
        return next((name for name in self._REPEATED if isinstance(event.get(name), str)), None)

    def _delta(self, event: Event, key: Key, place: Place) -> Event:
        def pushed(path: Key, piece: str) -> str:
            def as_event(text: str) -> Event:
                no_logprobs: Event = {"logprobs": []} if "logprobs" in event else {}
                return event | no_logprobs | {"delta": _nested(path, text)}

            return self._push((*key, *path), piece, place, as_event)

        if isinstance(delta := event["delta"], str):
            return event | {"delta": pushed((), delta)}
        outputs = {name: pushed((name,), text) for name, text in delta.items() if text}  # a shell's
        return event | {"delta": delta | outputs}

    def _place_of(self, index: int | None, subject: str) -> Place:
        if subject.endswith(("output_text", "refusal", "transcript", "output_content")):
            return _READER
        item = self._items.get(index, {})
        tool = protocol.tool_name(item) or protocol.type_of(item).removesuffix("_call")
        return _for_tool(tool, is_json=subject.endswith("arguments"))

    @staticmethod
    def _with_reasoning_of(original: Event, restored: Event) -> Event:
        parts = original.get("item"), original.get("part")
        if any(protocol.type_of(part) in ("reasoning", "reasoning_text") for part in parts):
            return original
        for index, item in enumerate((original.get("response") or {}).get("output") or ()):
            if protocol.type_of(item) == "reasoning":
                restored["response"]["output"][index] = item
        return restored
