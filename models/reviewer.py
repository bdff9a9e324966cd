"""The second stage: a small transformer that reads again around the words in doubt."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from models.features import Features
from models.pieces import OPENING, Pieces
from models.session import open_session

ROW_LENGTH = 24  # pieces, the opening included
MARGIN = 5  # pieces of context that a word needs on either side
DOUBT = 0.05, 0.85  # the first stage's probability that a word is a person or a place
WEIGHT = 0.7  # of the second opinion
_ROWS_A_RUN = 8  # more would only take memory


class Reviewer:
    def __init__(self, folder: Path) -> None:
        self._session = open_session(folder / "reviewer.onnx")

    def revised(self, features: Features, labels: NDArray[np.float32]) -> NDArray[np.float32]:
        named = labels[:, 1] + labels[:, 2]
        doubted = np.flatnonzero((named > DOUBT[0]) & (named < DOUBT[1]) & features.is_word)
        if not len(doubted):
            return labels
        pieces = Pieces.of(features)
        length = min(ROW_LENGTH - 1, len(pieces.ids))
        starts = _window_starts(pieces.bounds, doubted, length)
        windows = starts[:, None] + np.arange(length)
        logits = self._logits(pieces, np.insert(windows, 0, OPENING, axis=1))[:, 1:]

        # Every word well inside a window gets the second opinion: it has been paid for.
        left = np.where(starts > 0, starts + MARGIN, 0)
        right = np.where(
            starts + length < len(pieces.ids), starts + length - MARGIN, len(pieces.ids)
        )
        inside = (windows >= left[:, None]) & (windows < right[:, None])
        word_of_piece = np.searchsorted(pieces.bounds, windows[inside], side="right") - 1
        words, counts = np.unique(word_of_piece, return_counts=True)
        order = np.argsort(word_of_piece, kind="stable")
        sums = np.add.reduceat(logits[inside][order], counts.cumsum() - counts)
        opinion = np.exp(sums / counts[:, None])
        labels[words] += WEIGHT * (opinion / opinion.sum(axis=1, keepdims=True) - labels[words])
        return labels

    def _logits(self, pieces: Pieces, rows: NDArray[np.intp]) -> NDArray[np.float32]:
        runs = (rows[first : first + _ROWS_A_RUN] for first in range(0, len(rows), _ROWS_A_RUN))
        return np.concatenate([self._session.run(None, pieces.inputs(run))[0] for run in runs])


def _window_starts(
    bounds: NDArray[np.intp], doubted: NDArray[np.intp], length: int
) -> NDArray[np.intp]:
    """As few windows as hold every doubted word with its margins, each centred on its words."""
    groups: list[list[int]] = []
    for start, end in zip(bounds[doubted].tolist(), bounds[doubted + 1].tolist(), strict=True):
        left = max(0, groups[-1][0] - MARGIN) if groups else 0
        if groups and min(end + MARGIN, bounds[-1]) - left <= length:
            groups[-1][1] = end
        else:
            groups.append([start, end])
    starts = [(start + end - length + 1) // 2 for start, end in groups]
    return np.clip(starts, 0, bounds[-1] - length)
