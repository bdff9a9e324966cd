"""Cut long input into windows, in the order that finds the most when time is short."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from analyzer_service.masking.bodies.fields import Field
from recognizers.blocks import MARGIN

SIZE = 2000
_REST_OF_WORD = re.compile(rf"\S{{0,{SIZE}}}")  # a JWT is one long word

T = TypeVar("T")


class Window(NamedTuple):
    field: Field
    start: int
    end: int

    @property
    def offset(self) -> int:
        """Where `text` starts. In the first window the label comes before the field."""
        return self.start - (MARGIN if self.start else len(self.field.frame[0]))

    @property
    def text(self) -> str:
        """With margins, so that nothing is lost at a cut."""
        word = _REST_OF_WORD.match(self.field.text, self.end + MARGIN)
        before, after = self.field.frame
        own = self.field.text[max(0, self.offset) : word.end() if word else None]
        return ("" if self.start else before) + own + after


def windows(one: Field) -> Iterator[Window]:
    """The last is never short, since it is read first."""
    starts = range(0, max(1, len(one.text) - SIZE // 2), SIZE)
    for start, end in zip(starts, [*starts[1:], len(one.text)], strict=True):
        yield Window(one, start, end)


def tail_head_halves(items: Sequence[T]) -> Iterator[T]:
    yield from items[-1:]
    yield from items[:-1][:1]
    middles = deque([(1, len(items) - 1)])
    while middles:
        start, end = middles.popleft()
        if start < end:
            half = (start + end) // 2
            yield items[half]
            middles += (half + 1, end), (start, half)
