"""Find any number of exact values as whole words, in time linear in the text."""

import re
from collections.abc import Iterable, Iterator

_TOKEN = re.compile(r"[^\W_]+|\S")
_INSIDE_A_WORD = re.compile(r"(?<=[^\W_])[^\W_]|(?<=\d)\.(?!0\b)\d|(?<=\d\.)\d")  # 7.0 is 7
_FEW = 128  # so many searches for a word are quicker than splitting the text into words


def folded(text: str) -> str:
    """In lower case, with every character in its place."""
    return text.replace("İ", "i").lower().replace("ς", "σ")


class WholeWords:
    """A value is looked up by its first word, and then by beginnings that double in length."""

    def __init__(
        self, values: Iterable[str] = (), inside: re.Pattern[str] = _INSIDE_A_WORD
    ) -> None:
        self._inside = inside  # matches where no value may start or end
        self._values: set[str] = set()
        self._first_words: set[str] = set()
        self._lengths: dict[str, list[int]] = {}  # of the values up to twice as long as the key
        for value in values:
            self.add(value)

    def add(self, value: str) -> None:
        if first := _TOKEN.match(value):
            self._values.add(value)
            self._first_words.add(first[0])
            size = len(first[0])
            while 2 * size <= len(value):
                self._lengths.setdefault(value[:size], [])
                size *= 2
            if len(value) not in (lengths := self._lengths.setdefault(value[:size], [])):
                lengths.append(len(value))

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        for start, word in self._candidates(text):
            if not self._inside.match(text, start):
                yield from self._starting_at(text, start, len(word))

    def _candidates(self, text: str) -> Iterator[tuple[int, str]]:
        if len(self._first_words) > _FEW:
            tokens = _TOKEN.finditer(text)
            yield from ((t.start(), t[0]) for t in tokens if t[0] in self._first_words)
            return
        for word in sorted(self._first_words):
            end = 0
            while (start := text.find(word, end)) >= 0:
                end = start + len(word)
                if not (word.isalnum() and text[end : end + 1].isalnum()):
                    yield start, word

    def _starting_at(self, text: str, start: int, size: int) -> Iterator[tuple[int, int]]:
        while start + size <= len(text) and (key := text[start : start + size]) in self._lengths:
            for end in (start + length for length in self._lengths[key]):
                is_value = end <= len(text) and text[start:end] in self._values
                if is_value and not self._inside.match(text, end):
                    yield start, end
            size *= 2
