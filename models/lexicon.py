"""Which lists of names and places hold a word. A hint, never a verdict."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntFlag, auto
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from models import WEIGHTS


class Listed(IntFlag):
    COMMON_GIVEN_NAME = auto()
    GIVEN_NAME_ABROAD = auto()
    COMMON_SURNAME = auto()
    US_SURNAME = auto()
    GERMAN_OR_LARGE_TOWN = auto()
    TOWN = auto()


LIST_COUNT = len(Listed)


def _hashes(words: Iterable[str]) -> NDArray[np.uint32]:
    return np.array([zlib.crc32(word.casefold().encode()) for word in words], dtype=np.uint32)


@dataclass(frozen=True)
class Lexicon:
    """Sorted hashes take 1 MB, where a set of the same words would take 25."""

    hashes: NDArray[np.uint32]
    flags: NDArray[np.uint8]

    @classmethod
    def build(cls, lists: Sequence[Iterable[str]]) -> "Lexicon":
        """The lists come in the order of `Listed`."""
        hashed = [_hashes(words) for words in lists]
        hashes = np.unique(np.concatenate(hashed))
        flags = np.zeros(len(hashes), dtype=np.uint8)
        for bit, members in enumerate(hashed):
            flags[np.searchsorted(hashes, members)] |= 1 << bit
        return cls(hashes, flags)

    @classmethod
    def load(cls, folder: Path) -> "Lexicon":
        with np.load(folder / "lexicon.npz") as arrays:
            return cls(arrays["hashes"], arrays["flags"])

    def save(self, folder: Path) -> None:
        np.savez_compressed(folder / "lexicon.npz", hashes=self.hashes, flags=self.flags)

    def look_up(self, words: Iterable[str]) -> NDArray[np.uint8]:
        """For each word, one bit per list that holds it."""
        hashes = _hashes(words)
        places = np.minimum(np.searchsorted(self.hashes, hashes), len(self.hashes) - 1)
        return np.where(self.hashes[places] == hashes, self.flags[places], 0)


@cache
def bundled_lexicon() -> Lexicon:
    return Lexicon.load(WEIGHTS)
