"""Cut words into the pieces that have a pretrained embedding."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, models, pre_tokenizers

WORD_START = "▁"
PADDING, UNKNOWN, BARE_WORD_START = 0, 1, 2


class Vocabulary:
    def __init__(self, pieces: Sequence[tuple[str, float]]) -> None:
        """Take pieces with their log probabilities, the three with fixed ids first."""
        self.pieces = pieces
        self._starts_word = np.array([piece.startswith(WORD_START) for piece, _ in pieces])
        tokenizer = Tokenizer(models.Unigram(pieces, unk_id=UNKNOWN))
        tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
        self._tokenizer = tokenizer.compile()

    @classmethod
    def load(cls, folder: Path) -> "Vocabulary":
        pieces = json.loads((folder / "vocabulary.json").read_bytes())
        return cls(list(pieces.items()))

    def save(self, folder: Path) -> None:
        pieces = json.dumps(dict(self.pieces), ensure_ascii=False, separators=(",", ":"))
        (folder / "vocabulary.json").write_text(pieces, encoding="utf-8")

    def encode(self, words: Sequence[str]) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
        """The pieces of all words in one row, and where in it each word starts.

        A word must hold neither whitespace nor `WORD_START`.
        """
        encoding = self._tokenizer.encode(WORD_START + f" {WORD_START}".join(words))
        ids = np.array(encoding.ids, dtype=np.int32)
        return ids, np.flatnonzero(self._starts_word[ids])
