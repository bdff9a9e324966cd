"""What the model sees of a word. Training and serving share this code.

Every word is cut into pieces twice, capitalised and in lower case, so "jana", "Jana" and "JANA"
get the same pieces. How it was really written is one of its traits.
"""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum, auto
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from models.lexicon import LIST_COUNT, Lexicon, Listed, Renown, WordTable, hashes_of
from models.vocabulary import BARE_WORD_START, PADDING, WORD_START, Vocabulary
from models.words import Words

SLOTS = 6  # per spelling: the first piece, the last, and up to four from between them
_MIDDLE = np.arange(1, SLOTS - 1)
_READING_ORDER = [0, *range(2, SLOTS), 1]
OPENING = -1  # in place of a piece's index: the mark with which the encoder expects a text to open
_LONGEST_WORD = 40
_LONGEST_ACRONYM = 3
_LENGTHS = 16


class Shape(IntEnum):
    MARK = 0
    LOWER = auto()
    TITLE = auto()
    UPPER = auto()
    MIXED_CASE = auto()
    DIGITS = auto()
    DIGITS_FIRST = auto()
    LETTERS_FIRST = auto()
    LINE_BREAK = auto()
    PARAGRAPH_BREAK = auto()


# The traits share one embedding table, in which each has a range of rows.
_TRAIT_SIZES = {
    "lists": 1 << LIST_COUNT,
    "shape and length": len(Shape) * _LENGTHS,
    "piece counts": SLOTS * SLOTS,
    "renowned word": 1 << Renown.LISTS,
    "renowned pair": 1 << Renown.LISTS,
    "glued": 2,
}
TRAIT_OFFSETS = np.cumsum([0, *_TRAIT_SIZES.values()], dtype=np.int32)
TRAIT_COUNT = len(_TRAIT_SIZES)
TRAIT_ROWS = int(TRAIT_OFFSETS[-1])
LISTS_TRAIT, RENOWN_TRAITS = 0, slice(3, 5)

# So do the columns of the word table. The first row of each range is its level 0, "unknown".
LEVEL_ROWS = WordTable.COLUMNS * WordTable.LEVELS
LEVEL_OFFSETS = np.arange(0, LEVEL_ROWS, WordTable.LEVELS, dtype=np.int32)


@dataclass(frozen=True)
class Features:
    pieces: NDArray[np.int32]  # words x 2 spellings x SLOTS
    traits: NDArray[np.int32]  # words x TRAIT_COUNT
    levels: NDArray[np.int32]  # words x WordTable.COLUMNS
    spelling: NDArray[np.int32]  # for each word, a number that it shares with those written alike

    def inputs(self) -> dict[str, NDArray[np.int32]]:
        """The tagger's inputs. What the context does not change comes once for each spelling."""
        examples = np.empty(self.spelling.max() + 1, dtype=np.intp)
        examples[self.spelling] = np.arange(len(self.spelling))
        own = {"pieces": self.pieces[examples], "levels": self.levels[examples]}
        return own | {"traits": self.traits, "spelling": self.spelling}

    @property
    def capitalised(self) -> NDArray[np.bool_]:
        return self._has_shape(Shape.TITLE, Shape.MIXED_CASE)

    @property
    def is_word(self) -> NDArray[np.bool_]:
        """Whether each is of letters or digits, and no mark or line break."""
        return self._has_shape(Shape.LOWER, Shape.LETTERS_FIRST)

    @property
    def renowned(self) -> NDArray[np.bool_]:
        """Whether each is in a well-known name: with its neighbour, or alone if few share it."""
        alone, in_a_pair = (self.traits[:, RENOWN_TRAITS] > TRAIT_OFFSETS[RENOWN_TRAITS]).T
        common = self.traits[:, LISTS_TRAIT] & (Listed.COMMON_GIVEN_NAME | Listed.COMMON_SURNAME)
        return np.asarray(in_a_pair | (alone & (common == 0)))

    @property
    def language(self) -> str:
        """The one in which the words are commoner."""
        levels = (self.levels - LEVEL_OFFSETS).sum(axis=0)
        return "de" if levels[3:5].sum() > levels[8:10].sum() else "en"

    def _has_shape(self, first: int, last: int) -> NDArray[np.bool_]:
        shapes = (self.traits[:, 1] - TRAIT_OFFSETS[1]) // _LENGTHS
        return np.asarray((shapes >= int(first)) & (shapes <= int(last)))

    @property
    def piece_counts(self) -> NDArray[np.int32]:
        """Words x 2 spellings."""
        further = np.divmod(self.traits[:, 2] - TRAIT_OFFSETS[2], SLOTS)
        return np.asarray(np.stack(further, axis=1) + 1)


@dataclass(frozen=True)
class Featurizer:
    vocabulary: Vocabulary
    lexicon: Lexicon
    word_table: WordTable
    renown: Renown

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(
            Vocabulary.load(folder),
            Lexicon.load(folder),
            WordTable.load(folder),
            Renown.load(folder),
        )

    def save(self, folder: Path) -> None:
        for part in (self.vocabulary, self.lexicon, self.word_table, self.renown):
            part.save(folder)

    def __call__(self, words: Words) -> Features:
        rows: dict[str, int] = {}
        row_of_word = np.array([rows.setdefault(word, len(rows)) for word in words.texts], np.int32)
        forms = [normal_form(word) for word in rows]
        pieces, counts = self._pieces(spellings(rows, forms))

        traits = np.zeros((len(forms), TRAIT_COUNT), dtype=np.int32)
        hashes = hashes_of(forms)
        traits[:, 0] = self.lexicon.at(hashes)
        traits[:, 1] = [
            _shape(word) * _LENGTHS + min(len(form), _LENGTHS - 1)
            for word, form in zip(rows, forms, strict=True)
        ]
        traits[:, 2] = counts[:, 0] * SLOTS + counts[:, 1]
        traits[:, 3] = self.renown.at(hashes)
        traits = traits[row_of_word]
        traits[:, 4] = self.renown.in_pairs(hashes[row_of_word])
        traits[:, 5] = words.glued
        levels = self.word_table.at(hashes) + LEVEL_OFFSETS
        traits += TRAIT_OFFSETS[:-1]
        return Features(pieces[row_of_word], traits, levels[row_of_word], row_of_word)

    def _pieces(self, spelt: list[str]) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
        ids, firsts = self.vocabulary.encode(spelt)
        lasts = np.append(firsts[1:], len(ids)) - 1
        middles = firsts[:, None] + _MIDDLE
        slots = np.empty((len(firsts), SLOTS), dtype=np.int32)
        slots[:, 0], slots[:, 1] = ids[firsts], ids[lasts]
        slots[:, 2:] = np.where(middles < lasts[:, None], ids.take(middles, mode="clip"), PADDING)
        further_pieces = np.minimum(lasts - firsts, SLOTS - 1)
        return slots.reshape(-1, 2, SLOTS), further_pieces.reshape(-1, 2)


@dataclass(frozen=True)
class Pieces:
    """The words as the transformer reads them: one row of pieces, in the case they were typed."""

    ids: NDArray[np.int32]
    other_case: NDArray[np.int32]  # at a word's first piece, that of its other spelling
    traits: NDArray[np.int32]
    levels: NDArray[np.int32]
    bounds: NDArray[np.intp]  # where each word starts, and where the last ends

    @classmethod
    def of(cls, features: Features) -> Self:
        words = np.arange(len(features.pieces))
        spelling = np.where(features.capitalised, 0, 1)
        slots = features.pieces[words, spelling][:, _READING_ORDER]
        used = slots != PADDING
        used[:, -1] = features.piece_counts[words, spelling] > 1
        used[:, 0] = (slots[:, 0] != BARE_WORD_START) | ~used[:, -1]
        counts = used.sum(axis=1)
        bounds = np.append(0, counts.cumsum())
        other_case = np.zeros(bounds[-1], dtype=np.int32)
        other_case[bounds[:-1]] = features.pieces[words, 1 - spelling, 0]
        traits, levels = (
            rows.repeat(counts, axis=0) for rows in (features.traits, features.levels)
        )
        return cls(slots[used], other_case, traits, levels, bounds)

    def inputs(self, rows: NDArray[np.intp]) -> dict[str, NDArray[np.int32]]:
        """The encoder's inputs for rows of piece indices."""
        is_piece = rows != OPENING
        return {
            "ids": self.ids[rows] * is_piece,
            "other_case": self.other_case[rows] * is_piece,
            "traits": self.traits[rows] * is_piece[..., None],
            "levels": self.levels[rows] * is_piece[..., None],
        }


def spellings(words: Iterable[str], forms: Iterable[str]) -> list[str]:
    """Two for each word. Acronyms such as "USA" have pieces of their own, and keep their case."""
    spelt: list[str] = []
    for word, form in zip(words, forms, strict=True):
        is_acronym = len(word) <= _LONGEST_ACRONYM and word.isupper()
        spelt += (form.upper() if is_acronym else form.capitalize(), form)
    return spelt


def normal_form(word: str) -> str:
    """The word in lower case, short enough, and free of what the tokenizer cannot take."""
    if word[0] == "\n":
        return "¶"
    if len(word) > _LONGEST_WORD:
        word = word[: _LONGEST_WORD // 2] + word[-_LONGEST_WORD // 2 :]
    if not word.isascii():
        word = "".join(unicodedata.normalize("NFKC", word).split()).replace(WORD_START, "_")
    return word.lower() if word.isprintable() else "\ufffd"


def _shape(word: str) -> Shape:
    if word.isalpha():
        if word.islower():
            return Shape.LOWER
        if word.istitle():
            return Shape.TITLE
        return Shape.UPPER if word.isupper() else Shape.MIXED_CASE
    if word[0] == "\n":
        return Shape.PARAGRAPH_BREAK if "\n" in word[1:] else Shape.LINE_BREAK
    if word.isdigit():
        return Shape.DIGITS
    if word[0].isdigit():
        return Shape.DIGITS_FIRST
    return Shape.LETTERS_FIRST if word[0].isalpha() else Shape.MARK
