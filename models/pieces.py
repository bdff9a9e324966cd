"""The words as the transformer reads them: one row of pieces, in the case they were written in."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from models.features import SLOTS, Features
from models.vocabulary import BARE_WORD_START, PADDING

_READING_ORDER = [0, *range(2, SLOTS), 1]
OPENING = -1  # in place of a piece's index: the mark with which the encoder expects a text to open


@dataclass(frozen=True)
class Pieces:
    ids: NDArray[np.int32]
    other_case: NDArray[np.int32]  # at a word's first piece, that of its other spelling
    traits: NDArray[np.int32]
    bounds: NDArray[np.intp]  # where each word starts, and where the last ends

    @classmethod
    def of(cls, features: Features) -> "Pieces":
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
        return cls(slots[used], other_case, features.traits.repeat(counts, axis=0), bounds)

    def inputs(self, rows: NDArray[np.intp]) -> dict[str, NDArray[np.int32]]:
        """The encoder's inputs for rows of piece indices."""
        is_piece = rows != OPENING
        return {
            "ids": self.ids[rows] * is_piece,
            "other_case": self.other_case[rows] * is_piece,
            "traits": self.traits[rows] * is_piece[..., None],
        }
