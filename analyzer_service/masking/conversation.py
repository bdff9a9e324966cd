"""The parts of a conversation: the current turn, earlier turns, and tool results."""

from collections.abc import Iterator, Sequence
from typing import Literal

from analyzer_service.providers.common.fields import Message, Place

Part = Literal["request", "tool_results", "history"]
_CONVERSATION = {"messages", "input", "contents", "prompt", "suffix", "text"}


def parts_of(places: Sequence[Place]) -> list[Part | None]:
    """The current turn is what the user last wrote without an assistant's turn between.

    What the operator or the model wrote is in no part.
    """
    if not any(map(_is_in_conversation, places)):  # of unknown shape, or a batch of conversations
        return ["request"] * len(places)

    def backwards() -> Iterator[Part | None]:
        turn: Part | None = None
        for place in reversed(places):
            is_message = _is_in_conversation(place)
            if is_message and place.role == "user":
                yield (turn := turn or "request")
            elif is_message and place.role == "tool":
                yield "tool_results"
            else:
                turn = "history" if turn and is_message and place.role == "assistant" else turn
                yield None

    return [*backwards()][::-1]


def _is_in_conversation(place: Place) -> bool:
    return bool(place.path) and place.path[0] in _CONVERSATION


def turns_of(places: Sequence[Place]) -> list[list[int]]:
    """The numbers of the fields, turn by turn. A turn ends where the assistant starts or stops.

    What the operator wrote belongs to the first turn wherever it stands in the body. Other settings
    come last, since they may change from one request to the next.
    """
    operators, turns, settings = list[int](), [list[int]()], list[int]()
    last: Message | None = None
    for number, place in enumerate(places):
        if place.role == "system" and not (place.message and _is_in_conversation(place)):
            operators.append(number)
        elif place.message is None:
            settings.append(number)
        else:
            if last and _starts_a_turn(place.message, last):
                turns.append([])
            turns[-1].append(number)
            last = place.message
    return [operators + turns[0], *turns[1:], settings]


def _starts_a_turn(message: Message, last: Message) -> bool:
    index, last_index = message.path[-1:], last.path[-1:]
    # A call without arguments has no field, and shows only as a gap.
    is_after_a_gap = any(
        isinstance(new, int) and isinstance(old, int) and new > old + 1
        for new, old in zip(index, last_index, strict=False)
    )
    return is_after_a_gap or (message.role == "assistant") != (last.role == "assistant")
