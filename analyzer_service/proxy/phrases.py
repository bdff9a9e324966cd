"""Find a restored value again by the words around it, however a client quotes the answer."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from analyzer_service.masking.history import Restoration

_WORD = re.compile(r"(?!(?<=\\)n)(?:[^\W_]++|\\u[0-9a-f]{4})++")
_ESCAPE = re.compile(r"\\u([0-9a-f]{4})")
_LINE_BREAK = re.compile(r'[\r\n]|\\n|"[,}\]]|</')  # or the end of a string or an element
_CONTEXT = 2  # words


class Extent(NamedTuple):
    """Where a value stands, seen from its first word."""

    entity_type: str
    more_words: int
    start: int  # from the start of the first word
    end: int  # from the end of the last


class Words:
    def __init__(self, text: str) -> None:
        self._text, self._places = text, [word.span() for word in _WORD.finditer(text)]
        self.spellings = [text[start:end] for start, end in self._places]
        if "\\u" in text:
            self.spellings = [_ESCAPE.sub(lambda e: chr(int(e[1], 16)), w) for w in self.spellings]

    def phrases_to_keep(self, value: Restoration) -> Iterator[tuple[str, str, Extent]]:
        """Its first word, and a phrase for each side that has enough words. Or else its line."""
        first = bisect_right(self._places, value.start, key=lambda place: place[1])
        last = bisect_left(self._places, value.end, key=lambda place: place[0]) - 1
        if first > last:
            return
        offsets = value.start - self._places[first][0], value.end - self._places[last][1]
        before, after = self._in_its_line(first, -1), self._in_its_line(first, 1)
        sides = [(_CONTEXT, 0)] * (before == _CONTEXT) + [(0, _CONTEXT)] * (after == _CONTEXT)
        for side in sides or [(before, after)]:
            extent = Extent(value.entity_type, last - first, *offsets)
            yield self.spellings[first], self._phrase(first, *side), extent

    def phrases_at(self, index: int) -> Iterator[str]:
        """A short line counts only as a whole, though behind any prefix that ends in a sign."""
        before, after = self._in_its_line(index, -1), self._in_its_line(index, 1)
        yield from [self._phrase(index, _CONTEXT, 0)] * (before == _CONTEXT)
        yield from [self._phrase(index, 0, _CONTEXT)] * (after == _CONTEXT)
        for count in range(min(before + 1, _CONTEXT)) if after < _CONTEXT else ():
            start = self._places[index - count][0]
            if count == before or not self._text[max(0, start - 2) : start].rstrip(" ").isalpha():
                yield self._phrase(index, count, after)

    def value_at(self, index: int, extent: Extent) -> Restoration:
        last = self._places[min(index + extent.more_words, len(self._places) - 1)]
        start, end = self._places[index][0] + extent.start, last[1] + extent.end
        return Restoration(max(0, start), min(len(self._text), end), extent.entity_type)

    def _phrase(self, index: int, before: int, after: int) -> str:
        return " ".join([str(before), *self.spellings[index - before : index + after + 1]])

    def _in_its_line(self, index: int, step: int) -> int:
        """How many of the next few words to one side are."""
        for count in range(_CONTEXT):
            left, right = sorted((index + count * step, index + (count + 1) * step))
            if left < 0 or right >= len(self._places):
                return count
            if _LINE_BREAK.search(self._text, self._places[left][1], self._places[right][0]):
                return count
        return _CONTEXT
