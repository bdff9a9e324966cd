"""The parts of a conversation: the current turn, earlier turns, and tool results."""

from collections.abc import Iterator, Sequence
from typing import Literal

from analyzer_service.masking.bodies.fields import Place
from analyzer_service.masking.bodies.protocol import CONVERSATION

Part = Literal["request", "tool_results", "history"]


def parts_of(places: Sequence[Place]) -> list[Part | None]:
    """The current turn is what the user last wrote without an assistant's turn between.

    What the operator or the model wrote is in no part.
    """
    # A body of unknown shape is all conversation.
    is_known = any(place.path[0] in CONVERSATION for place in places if not place.is_key)

    def backwards() -> Iterator[Part | None]:
        turn: Part | None = None
        for place in reversed(places):
            is_message = not place.is_key and (not is_known or place.path[0] in CONVERSATION)
            if is_message and place.role == "user":
                yield (turn := turn or "request")
            elif is_message and place.role == "tool":
                yield "tool_results"
            else:
                turn = "history" if turn and is_message and place.role == "assistant" else turn
                yield None

    return [*backwards()][::-1]
