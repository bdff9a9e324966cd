"""Restore a streamed answer event by event.

An answer holds several texts at once: choices, blocks and the arguments of calls. Each holds back
its own half token, and what is left of it goes out as one more delta before the text ends.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar

from analyzer_service.providers.common.data import Opens
from analyzer_service.providers.common.fields import Node, Place
from analyzer_service.providers.common.restoring import Pieces, Restorer, restored_logprobs
from analyzer_service.providers.common.shapes import Shape
from analyzer_service.providers.common.walk import Walk

Key = tuple[Any, ...]
READER = Place((), "assistant")


def for_tool(name: str, is_json: bool = True) -> Place:
    return Place((), "assistant", name, escapes=int(is_json))


def nested(path: Key, value: Any) -> Any:
    return {path[0]: nested(path[1:], value)} if path else value


def restored_answer(answer: Node, shape: Shape, restorer: Restorer) -> Node:
    """Its texts come out just as they would from deltas."""
    walk = Walk(restorer.restored, lambda _: None, Opens.NOTHING, restorer)
    restored: Node = walk.value(answer, shape, READER)
    return restored


@dataclass
class Text:
    """One text of an answer."""

    pieces: Pieces
    as_event: Callable[[str, list[Node]], Node]  # one more delta, with its logprobs
    logprobs: list[Node] = field(default_factory=list)  # those of what is held back


class Stream(ABC):
    """Server-sent events, unless a subclass frames them otherwise."""

    NAMES_EVENTS: ClassVar = False  # by their `type`, in an `event:` line
    KEEP_ALIVE: ClassVar = b": waiting\n\n"
    MEDIA_TYPE: ClassVar = "text/event-stream"
    IS_KEPT_IN_PIECES: ClassVar = False  # by clients, in their history
    LAST_DATA: ClassVar = "[DONE]"

    def __init__(self, restorer: Restorer) -> None:
        self._restorer = restorer
        self._texts: dict[Key, Text] = {}
        self.is_complete = False

    @abstractmethod
    def restored(self, event: Node) -> Iterator[Node]:
        """The event, after any delta that has to come before it."""

    def failure(self, error_body: Node) -> list[Node]:
        """The events by which a client learns of a fault of ours."""
        return [error_body]

    def framed(self, data: bytes, name: str = "") -> bytes:
        line = f"event: {name}\n" if self.NAMES_EVENTS and name.isprintable() and name else ""
        return b"%sdata: %s\n\n" % (line.encode(), data)

    def ending(self) -> bytes:
        return b""

    def finish(self, *key: Any) -> Iterator[Node]:
        """End the texts whose key starts like this."""
        for own in [own for own in self._texts if own[: len(key)] == key]:
            text = self._texts.pop(own)
            if rest := text.pieces.finish():
                yield text.as_event(rest, restored_logprobs(text.logprobs, self._restorer))

    def drop(self) -> None:
        """End all texts, and send nothing more of them."""
        while self._texts:
            self._texts.popitem()[1].pieces.finish()

    def _text(self, key: Key, place: Place, as_event: Callable[[str, list[Node]], Node]) -> Text:
        if key not in self._texts:
            self._texts[key] = Text(self._restorer.pieces(place, self.IS_KEPT_IN_PIECES), as_event)
        return self._texts[key]

    def _written(self, key: Key) -> str:
        """A text so far, with its tokens."""
        return self._texts[key].pieces.written if key in self._texts else ""

    def _released(self, text: Text, logprobs: list[Node]) -> list[Node]:
        """Logprobs wait for their text."""
        text.logprobs += logprobs
        if text.pieces.carry:
            return []
        ready, text.logprobs = text.logprobs, []
        return restored_logprobs(ready, self._restorer)
