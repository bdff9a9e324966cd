"""Find any number of exact values as whole words, in one pass over a text."""

import re
from collections.abc import Iterable, Iterator

_TOKEN = re.compile(r"[^\W_]+|\S")
_INSIDE_A_WORD = re.compile(r"(?<=[^\W_])[^\W_]|(?<=\d)\.\d|(?<=\d\.)\d")


class WholeWords:
    """A value is looked up by its first word, and then by the lengths that such values have."""

    def __init__(self, values: Iterable[str] = ()) -> None:
        self._values: set[str] = set()
        self._lengths: dict[str, set[int]] = {}
        for value in values:
            if first := _TOKEN.match(value):
                self._values.add(value)
                self._lengths.setdefault(first[0], set()).add(len(value))

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        if not self._values:
            return
        for token in _TOKEN.finditer(text):
            for length in self._lengths.get(token[0], ()):
                start, end = token.start(), token.start() + length
                is_value = end <= len(text) and text[start:end] in self._values
                if is_value and not any(_INSIDE_A_WORD.match(text, at) for at in (start, end)):
                    yield start, end
