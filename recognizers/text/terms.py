"""Find any number of terms as people vary them, in time linear in the text.

"Blue Harbor" is also BLUE_HARBOR, blue-harbor, BlueHarbor and "Blue Harbors".
"""

import re
from collections.abc import Iterator
from typing import Generic, TypeVar

from recognizers.lists import DICTIONARY
from recognizers.text.spelling import plain

T = TypeVar("T")

_CAPITAL = "A-ZÀ-ÖØ-ÞİŁŞŠŽ"
# A word ends where the case changes, as in `getURLPath`. A symbol, as in "C++", is a word too.
_WORD = re.compile(
    rf"(?! )(?:[{_CAPITAL}]+(?![^\W\d_{_CAPITAL}])|[^\W\d_][a-z]*+[^\W\d_{_CAPITAL}]*"
    r"|\d+|[^\w\s./-])"
)
_JOINT = re.compile(r"\n|[ ._/-]{0,3}")
_SHORTEST_STEM, _LONGEST_COMPOUND = 4, 40
_ENDINGS = ("s", "es", "n", "en")


class Terms(Generic[T]):
    """Terms, each with what it stands for. A match leaves out the ending or the compound's rest."""

    def __init__(self, in_compounds: bool = False) -> None:
        self._in_compounds = in_compounds
        self._meanings: dict[str, T] = {}
        self._beginnings: set[str] = set()  # of the terms that have several words

    def add(self, term: str, meaning: T) -> None:
        if term.isalpha() and term[1:].islower():  # one word, as most are
            self._meanings.setdefault(plain(term), meaning)
            return
        words = list(map(plain, _WORD.findall(term)))
        for spelling in (" ".join(words), "".join(words)):
            self._meanings.setdefault(spelling, meaning)
        self._beginnings.update(" ".join(words[:count]) for count in range(1, len(words)))

    def find(self, text: str) -> Iterator[tuple[int, int, T]]:
        distinct = set(_WORD.findall(text)) if self._meanings else ()
        first_words = set(filter(self._may_begin_a_term, distinct))
        for word in _WORD.finditer(text) if first_words else ():
            if word[0] in first_words:
                yield from self._starting_with(word)

    def _may_begin_a_term(self, word: str) -> bool:
        key = plain(word)
        if key in self._beginnings or key in self._meanings:
            return True
        return (self._in_compounds or key.endswith("s")) and any(self._stems("", word))

    def _starting_with(self, first: re.Match[str]) -> Iterator[tuple[int, int, T]]:
        text, known, word = first.string, "", first
        while True:
            for length, meaning in self._stems(known, word[0]):
                yield first.start(), word.start() + length, meaning
            known += plain(word[0])
            joint = _JOINT.match(text, word.end())
            following = joint and known in self._beginnings and _WORD.match(text, joint.end())
            if not following:
                return
            known, word = f"{known} ", following

    def _stems(self, known: str, word: str) -> Iterator[tuple[int, T]]:
        """How much of the word completes a term. "Anna" is in "Annas", but not in "Annahme"."""
        if (key := known + plain(word)) in self._meanings:
            yield len(word), self._meanings[key]
            return
        if self._in_compounds:
            lengths = range(1 if known else _SHORTEST_STEM, min(len(word), _LONGEST_COMPOUND))
        else:
            lengths = range(len(word) - 1, len(word) * (key.endswith("s") and len(key) > 3))
        for length in lengths:
            if (stem := known + plain(word[:length])) in self._meanings:
                rest = plain(word[length:])
                is_word = len(rest) > 2 and (rest in DICTIONARY or rest[1:] in DICTIONARY)
                # "Marks" is a word too, but "Hansen" and "Marken" are only that.
                if rest == "s" or ((is_word or rest in _ENDINGS) and word not in DICTIONARY):
                    yield length, self._meanings[stem]
