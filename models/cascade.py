"""The two stages of the model: a tagger reads every word, and a reviewer those in doubt."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from models.entities import LABELS
from models.features import OPENING, Features, Featurizer, Pieces
from models.words import Words

Mode = Literal["cascade", "fast"]

ROW_LENGTH = 24  # pieces that the reviewer reads at a time, the opening included
MARGIN = 5  # pieces of context that a word needs on either side
DOUBT = 0.1, 0.5  # the tagger's probability that a word is a person or a place
WEIGHT = 0.5  # of the reviewer's opinion
_LEAST_PROBABILITY = 1e-4  # so that neither opinion has a veto
_ROWS_A_RUN = 8  # more would only take memory


class Tags(NamedTuple):
    """The model's probabilities, with one row for each word."""

    labels: NDArray[np.float32]  # one column for each label
    name_starts: NDArray[np.float32]  # that the word is the first of its name, if it is in one


class OnnxModel:
    """An exported network, which runs on one thread."""

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the cores go to concurrent requests
        options.enable_mem_pattern = False  # it would keep a plan for every length of text
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        self._input_names = [wanted.name for wanted in self._session.get_inputs()]

    def run(self, inputs: Mapping[str, NDArray[np.int32]]) -> list[NDArray[np.float32]]:
        """Inputs that the network does not take are left out: a teacher may be an older model."""
        return list(self._session.run(None, {name: inputs[name] for name in self._input_names}))


class Cascade:
    """The tagger and, except in the fast mode, the reviewer."""

    def __init__(self, folder: Path, mode: Mode) -> None:
        self._featurize = Featurizer.load(folder)
        self._tagger = Tagger(folder)
        self._reviewer = Reviewer(folder) if mode == "cascade" else None

    def tag(self, words: Words) -> Tags:
        if not len(words):
            return Tags(np.empty((0, len(LABELS)), np.float32), np.empty(0, np.float32))
        features = self._featurize(words)
        labels, name_starts = self._tagger.probabilities(features)
        if self._reviewer:
            labels = self._reviewer.revised(features, labels)
        return Tags(labels, name_starts)


class Tagger:
    """The first stage: a convolutional network."""

    def __init__(self, folder: Path) -> None:
        self._model = OnnxModel(folder / "tagger.onnx")

    def probabilities(self, features: Features) -> Tags:
        return Tags(*self._model.run(vars(features)))


class Reviewer:
    """The second stage: a small transformer that reads again around the words in doubt."""

    def __init__(
        self, folder: Path, doubt: tuple[float, float] = DOUBT, weight: float = WEIGHT
    ) -> None:
        self._doubt, self._weight = doubt, weight
        self._model = OnnxModel(folder / "reviewer.onnx")

    def revised(self, features: Features, labels: NDArray[np.float32]) -> NDArray[np.float32]:
        named = labels[:, 1] + labels[:, 2]
        least, most = self._doubt
        doubted = np.flatnonzero((named > least) & (named < most) & features.is_word)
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
        opinion /= opinion.sum(axis=1, keepdims=True)
        labels[words] = blended(labels[words], opinion, self._weight)
        return labels

    def _logits(self, pieces: Pieces, rows: NDArray[np.intp]) -> NDArray[np.float32]:
        runs = (rows[first : first + _ROWS_A_RUN] for first in range(0, len(rows), _ROWS_A_RUN))
        return np.concatenate([self._model.run(pieces.inputs(run))[0] for run in runs])


def blended(
    first: NDArray[np.float32], second: NDArray[np.float32], weight: float
) -> NDArray[np.float32]:
    """The geometric mean of two opinions on words x labels, in which the surer one counts more."""
    product = (first + _LEAST_PROBABILITY) ** (1 - weight) * (second + _LEAST_PROBABILITY) ** weight
    return np.asarray(product / product.sum(axis=1, keepdims=True), np.float32)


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
