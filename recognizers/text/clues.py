"""Most text holds no value. A clue is a quick regex that finds the stretches worth reading.

Even a quick regex costs something at every character. So a clue may come with stems, the plain
strings at which it can match. Those are found many times faster, and once for all rules.

Neither may ever hide a value: a test compares each with reading all of the text.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import repeat

Stems = tuple[str, ...]  # in any case

DIGITS: Stems = tuple("0123456789")
_SPACE = re.compile(r"\s|\Z")
_ALSO_I_K_AND_S = {"ı": "i", "İ": "i", "\N{KELVIN SIGN}": "k", "ſ": "s"}  # if case is ignored
_LOWER_CASE = bytes(ord(chr(code).lower()) for code in range(256))


class Index:
    """A text, and the places where stems stand in it."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._places: dict[Stems, list[int]] = {}
        self._stretches: dict[object, list[tuple[int, int]]] = {}

    @cached_property
    def _folded(self) -> bytes:
        return _folded(self.text)

    def places_of(self, stems: Stems) -> list[int]:
        if stems not in self._places:
            places, find = [], self._folded.find
            for stem in _folded_stems(stems):
                place = -1
                while (place := find(stem, place + 1)) >= 0:
                    places.append(place)
            self._places[stems] = sorted(places)
        return self._places[stems]

    def has_any(self, stems: Stems) -> bool:
        return any(stem in self._folded for stem in _folded_stems(stems))

    def matches(self, pattern: re.Pattern[str], stems: Stems) -> Iterator[re.Match[str]]:
        """Those that start at one of the stems."""
        return _matches_at(pattern, self.text, self.places_of(stems))

    def around(self, clue: re.Pattern[str], reach: int, stems: Stems = ()) -> list[tuple[int, int]]:
        """Disjoint stretches that take in `reach` characters on either side of each clue's start.

        They cut no word, so a value without spaces is read whole, however long it is.
        """
        if stems and not self.places_of(stems):
            return []
        if (key := (clue, reach)) not in self._stretches:
            self._stretches[key] = list(_around(clue, self, reach, stems))
        return self._stretches[key]


def _folded(text: str) -> bytes:
    """In lower case, with one byte for each character."""
    for variant, letter in _ALSO_I_K_AND_S.items():
        text = text.replace(variant, letter)
    return text.encode("latin-1", "replace").translate(_LOWER_CASE)


@cache
def _folded_stems(stems: Stems) -> list[bytes]:
    return list(map(_folded, stems))


def _matches_at(
    pattern: re.Pattern[str], text: str, places: Iterable[int]
) -> Iterator[re.Match[str]]:
    return filter(None, map(pattern.match, repeat(text), places))


def _around(
    clue: re.Pattern[str], index: Index, reach: int, stems: Stems
) -> Iterator[tuple[int, int]]:
    text, places = index.text, index.places_of(stems)

    def search(position: int) -> re.Match[str] | None:
        if not stems:
            return clue.search(text, position)
        later = range(bisect_left(places, position), len(places))  # a slice would copy them all
        return next(_matches_at(clue, text, map(places.__getitem__, later)), None)

    start = end = position = 0
    while position < len(text) and (found := search(position)):
        left = max(end, found.start() - reach)
        gap = max(text.rfind(" ", end, left), text.rfind("\n", end, left))
        if gap > end:
            if end:
                yield start, end
            start = gap + 1
        # Twice as far as needed, so that the clues in between need no visit.
        space = _SPACE.search(text, found.start() + 1 + 2 * reach)
        end = space.start() if space else len(text)
        position = end - reach if end < len(text) else end
    if end:
        yield start, end
