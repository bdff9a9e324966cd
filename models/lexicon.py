"""What is known about a word out of context. It is a hint to the model, never a verdict."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntFlag, auto
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray


class Listed(IntFlag):
    COMMON_GIVEN_NAME = auto()
    GIVEN_NAME_ABROAD = auto()
    COMMON_SURNAME = auto()
    US_SURNAME = auto()
    GERMAN_OR_LARGE_TOWN = auto()
    TOWN = auto()


LIST_COUNT = len(Listed)


def hashes_of(words: Iterable[str]) -> NDArray[np.uint32]:
    return np.array([zlib.crc32(word.casefold().encode()) for word in words], dtype=np.uint32)


@dataclass(frozen=True)
class HashedWords:
    """A read-only map from words, in any case, to bytes.

    Sorted hashes take 1 MB, where a set of the same words would take 25.
    """

    FILE: ClassVar[str]
    hashes: NDArray[np.uint32]
    values: NDArray[np.uint8]  # one value or one row for each hash

    @classmethod
    def load(cls, folder: Path) -> Self:
        with np.load(folder / cls.FILE) as arrays:
            return cls(*arrays.values())

    def save(self, folder: Path) -> None:
        np.savez_compressed(folder / self.FILE, self.hashes, self.values)

    def look_up(self, words: Iterable[str]) -> NDArray[np.uint8]:
        return self.at(hashes_of(words))

    def at(self, hashes: NDArray[np.uint32]) -> NDArray[np.uint8]:
        """The value of each hash, and zero for one that is not there."""
        places = np.minimum(np.searchsorted(self.hashes, hashes), len(self.hashes) - 1)
        values = self.values[places]
        values[self.hashes[places] != hashes] = 0
        return values

    @classmethod
    def of_lists(cls, hashed: Sequence[NDArray[np.uint32]]) -> Self:
        """A flag for each list that holds a hash. The first list sets the lowest bit."""
        hashes = np.unique(np.concatenate(hashed))
        flags = np.zeros(len(hashes), dtype=np.uint8)
        for bit, members in enumerate(hashed):
            flags[np.searchsorted(hashes, members)] |= 1 << bit
        return cls(hashes, flags)


class Lexicon(HashedWords):
    """For each word, the `Listed` flags of the lists that hold it."""

    FILE = "lexicon.npz"

    @classmethod
    def build(cls, lists: Sequence[Iterable[str]]) -> Self:
        return cls.of_lists([hashes_of(words) for words in lists])


class Renown(HashedWords):
    """Well-known names: of stars, of people in history, of characters, and of works and brands.

    Each list flags the last word of its names, and every two words that follow each other in one.
    """

    FILE = "renown.npz"
    LISTS = 4

    @classmethod
    def build(cls, lists: Sequence[Iterable[Sequence[str]]]) -> Self:
        """Each name is given as its words."""
        hashed = ([hashes_of(name) for name in names] for names in lists)
        return cls.of_lists(
            [np.concatenate([np.append(_pairs(h), h[-1:]) for h in names]) for names in hashed]
        )

    def in_pairs(self, hashes: NDArray[np.uint32]) -> NDArray[np.uint8]:
        """For the words of a text, the flags that each earns together with a neighbour."""
        flags = np.zeros(len(hashes), dtype=np.uint8)
        flags[1:] = pairs = self.at(_pairs(hashes))
        flags[:-1] |= pairs
        return flags


def _pairs(hashes: NDArray[np.uint32]) -> NDArray[np.uint32]:
    return hashes[:-1] * np.uint32(0x9E3779B1) + hashes[1:]


class WordTable(HashedWords):
    """For each word, what word vectors and dictionaries say about it, as levels from 0 to 15.

    A row has five levels for German and five for English: how likely the word is a person, a
    place and an organisation, and how common it is when capitalised and in lower case. The last
    two have a bit for each of four lists of ordinary words, and of four lists of names. Level 0
    means that nothing is known.
    """

    FILE = "words.npz"
    COLUMNS = 12
    LEVELS = 16
