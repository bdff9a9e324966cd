"""What an API's module may ask of the code that restores, and positions in a restored text."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from itertools import accumulate, pairwise
from typing import NamedTuple, Protocol

from analyzer_service.providers.common.fields import Field, Node, Place


class Replacement(NamedTuple):
    """A stretch of a text, and what takes its place."""

    start: int
    end: int
    value: str


def replaced(text: str, replacements: Sequence[Replacement]) -> str:
    pieces, position = list[str](), 0
    for start, end, value in replacements:
        pieces += text[position:start], value
        position = end
    return "".join([*pieces, text[position:]])


class Moves:
    """Takes a position in the provider's text to the restored text, in the unit of `size`."""

    def __init__(
        self, text: str, replacements: Sequence[Replacement], size: Callable[[str], int] = len
    ) -> None:
        self._starts, self._ends, self._new_ends = list[int](), [0], [0]
        position = 0
        for start, end, value in replacements:
            between, position = size(text[position:start]), end
            self._starts.append(self._ends[-1] + between)
            self._ends.append(self._starts[-1] + size(text[start:end]))
            self._new_ends.append(self._new_ends[-1] + between + size(value))

    def __call__(self, position: int, is_end: bool = False) -> int:
        """A range that cuts a token takes its whole value."""
        count = bisect_left(self._starts, position)
        if position < self._ends[count] and not is_end:
            position, count = self._starts[count - 1], count - 1
        return self._new_ends[count] + max(0, position - self._ends[count])

    def back(self) -> "Moves":
        """From the restored text to the provider's."""
        other = copy(self)
        gaps = (start - end for start, end in zip(self._starts, self._ends, strict=False))
        other._starts = [end + gap for end, gap in zip(self._new_ends, gaps, strict=False)]
        other._ends, other._new_ends = self._new_ends, self._ends
        return other

    def in_node(self, node: Node, *keys: str) -> Node:
        """The object with these fields moved. A key that starts with `end` ends a range."""
        known = (key for key in keys if isinstance(node.get(key), int) and node[key] >= 0)
        return node | {key: self(node[key], key.startswith("end")) for key in known}


class Pieces(Protocol):
    """A text that is restored as it arrives."""

    carry: str  # what is held back, since it may become a token

    @property
    def written(self) -> str: ...
    def push(self, piece: str) -> str: ...
    def finish(self, piece: str = "") -> str: ...


class Restorer(Protocol):
    documents: Sequence[Moves]  # for those of the request, which an answer may cite

    def restored(self, one: Field) -> str: ...
    def pieces(self, place: Place, are_kept_apart: bool = False) -> Pieces: ...
    def replacements(self, text: str) -> list[Replacement]: ...


Realign = Callable[[Node, Node, Restorer], Node]  # from an object as written and as restored


def moves_in(text: str, restorer: Restorer, size: Callable[[str], int] = len) -> Moves:
    return Moves(text, restorer.replacements(text), size)


def respelled(fragments: Sequence[str], restorer: Restorer) -> Iterator[str]:
    """A model's own tokens, so that they spell the restored text. The first takes a whole value."""
    replacements = restorer.replacements(text := "".join(fragments))
    restored, move = replaced(text, replacements), Moves(text, replacements)
    edges = (move(edge, is_end=True) for edge in accumulate(map(len, fragments), initial=0))
    return (restored[start:end] for start, end in pairwise(edges))


def restored_logprobs(entries: Sequence[Node], restorer: Restorer) -> list[Node]:
    """Each keeps its probability. What else could have stood inside a token says nothing."""

    def entry_for(entry: Node, text: str) -> Node:
        encoded = list(text.encode("utf-8", "surrogatepass"))
        new = {"token": text, "bytes": encoded, "top_logprobs": []}
        return entry if text == entry.get("token", "") else {k: new.get(k, entry[k]) for k in entry}

    fragments = [str(entry.get("token", "")) for entry in entries]
    return list(map(entry_for, entries, respelled(fragments, restorer)))
