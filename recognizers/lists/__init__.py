"""Word lists. They are mapped into memory as they lie on disk, so workers share them.

`python -m recognizers.lists.build` makes them. models/MODEL_CARD.md credits their sources.
"""

from functools import cached_property
from pathlib import Path

from marisa_trie import Trie


class WordList:
    """A set of words or phrases, in any case."""

    def __init__(self, name: str) -> None:
        self.path = Path(__file__).with_name(f"{name}.marisa")

    @cached_property
    def _trie(self) -> Trie:
        return Trie().mmap(str(self.path))

    def __contains__(self, word: str) -> bool:
        return word.casefold() in self._trie


COMMON_GIVEN_NAMES = WordList("common-given-names")
COMMON_SURNAMES = WordList("common-surnames")
LARGE_TOWNS = WordList("large-towns")  # and all German ones
TOWNS = WordList("towns")
