"""Word lists. They are mapped into memory as they lie on disk, so workers share them.

`python -m recognizers.lists.build` makes them. models/MODEL_CARD.md credits their sources.
"""

from functools import cached_property
from pathlib import Path

from marisa_trie import Trie

from recognizers.text.spelling import plain_words


class WordList:
    """A set of words or phrases, in any spelling and with any punctuation."""

    def __init__(self, name: str) -> None:
        self.path = Path(__file__).with_name(f"{name}.marisa")

    @cached_property
    def _trie(self) -> Trie:
        return Trie().mmap(str(self.path))

    def __contains__(self, phrase: str) -> bool:
        return key_of(phrase) in self._trie


def key_of(phrase: str) -> str:
    return (
        phrase.lower() if phrase.isascii() and phrase.isalnum() else " ".join(plain_words(phrase))
    )


COMMON_GIVEN_NAMES = WordList("common-given-names")
COMMON_SURNAMES = WordList("common-surnames")
NAMES = WordList("names")  # all given names and surnames, rare ones too
FEMALE_NAMES = WordList("female-names")  # given names whose gender is clear
MALE_NAMES = WordList("male-names")

LARGE_TOWNS = WordList("large-towns")  # and all German ones
TOWNS = WordList("towns")
COUNTRIES = WordList("countries")  # with continents, and states that are no cities

DICTIONARY = WordList("dictionary")  # German and English
EVERYDAY_WORDS = WordList("everyday-words")  # frequent in lower case, keywords included
PRODUCTS = WordList("products")
