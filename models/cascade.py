"""The two stages of the model: a tagger reads every word, and a reviewer those in doubt."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from models.features import OPENING, Features, Featurizer, Pieces
from models.labels import LABEL_COLUMNS, NAMED, PRIVATELY_NAMED, TOPIC_COLUMNS, VALUES
from models.words import Words

Mode = Literal["cascade", "fast"]

ROW_LENGTH = 48  # pieces that the reviewer reads at a time, the opening included
MARGIN = 8  # pieces of context that a word needs on either side
# The tagger's probabilities at which the reviewer is asked: whether a word is a person or a
# place, whether that is a private one, whether it is a personal value, and whether a topic holds.
DOUBTS = [(NAMED, 0.1, 0.45), (PRIVATELY_NAMED, 0.07, 0.6), (VALUES, 0.2, 0.6)]
TOPIC_DOUBT = 0.04, 0.7
WEIGHT = 0.55  # of the reviewer's opinion
_LEAST_PROBABILITY = 1e-4  # so that neither opinion has a veto
_ROWS_A_RUN = 4  # more would only take memory


class Tags(NamedTuple):
    """The model's probabilities for a text."""

    labels: NDArray[np.float32]  # words x labels
    name_starts: NDArray[np.float32]  # that each word is the first of its name, if it is in one
    topics: NDArray[np.float32]
    language: str
    renowned: NDArray[np.bool_]  # whether each word is in a well-known name


class OnnxModel:
    """An exported network, which runs on one thread."""

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the cores go to concurrent requests
        options.enable_mem_pattern = False  # it would keep a plan for every length of text
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])

    def logits(self, inputs: Mapping[str, NDArray[np.int32]]) -> NDArray[np.float32]:
        return np.asarray(self._session.run(None, dict(inputs))[0])


class Cascade:
    """The tagger, a convolutional network, and except in the fast mode the reviewer."""

    def __init__(self, folder: Path, mode: Mode) -> None:
        self._featurize = Featurizer.load(folder)
        self._tagger = OnnxModel(folder / "tagger.onnx")
        self._reviewer = Reviewer(folder) if mode == "cascade" else None

    def tag(self, words: Words) -> Tags:
        """There must be at least one word."""
        features = self._featurize(words)
        logits = self._tagger.logits(features.inputs())
        labels, topics = softmax(logits[:, LABEL_COLUMNS]), logits[:, TOPIC_COLUMNS].max(axis=0)
        if self._reviewer:
            telling = logits[:, TOPIC_COLUMNS].argmax(axis=0)
            self._reviewer.revise(features, labels, topics, telling)
        starts = sigmoid(logits[:, -1])
        return Tags(labels, starts, sigmoid(topics), features.language, features.renowned)


class Reviewer:
    """The second stage: a small transformer that reads again around the words in doubt."""

    def __init__(self, folder: Path) -> None:
        self._model = OnnxModel(folder / "reviewer.onnx")

    def revise(
        self,
        features: Features,
        labels: NDArray[np.float32],
        topics: NDArray[np.float32],
        telling: NDArray[np.intp],
    ) -> None:
        """Change the labels and the topics' logits. `telling` is each topic's strongest word."""
        in_doubt = np.zeros(len(labels), dtype=bool)
        for columns, least, most in DOUBTS:
            in_doubt |= _between(labels[:, columns].sum(axis=1), least, most)
        in_doubt &= features.is_word
        in_doubt[telling[_between(sigmoid(topics), *TOPIC_DOUBT)]] = True
        if not in_doubt.any():
            return
        words, logits = self._read(Pieces.of(features), np.flatnonzero(in_doubt))
        labels[words] = blended(labels[words], softmax(logits[:, LABEL_COLUMNS]), WEIGHT)
        change = logits[:, TOPIC_COLUMNS].max(axis=0) - topics
        topics += WEIGHT * change * (telling[:, None] == words).any(axis=1)

    def _read(
        self, pieces: Pieces, doubted: NDArray[np.intp]
    ) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
        """The words well inside the windows, and their logits: all of them have been paid for."""
        length = min(ROW_LENGTH - 1, len(pieces.ids))
        starts = _window_starts(pieces.bounds, doubted, length)
        windows = starts[:, None] + np.arange(length)
        rows = np.hstack([np.full((len(starts), 1), OPENING), windows])
        runs = (rows[first : first + _ROWS_A_RUN] for first in range(0, len(rows), _ROWS_A_RUN))
        logits = np.concatenate([self._model.logits(pieces.inputs(run)) for run in runs])[:, 1:]

        left = np.where(starts > 0, starts + MARGIN, 0)
        right = np.where(
            starts + length < len(pieces.ids), starts + length - MARGIN, len(pieces.ids)
        )
        inside = (windows >= left[:, None]) & (windows < right[:, None])
        word_of_piece = np.searchsorted(pieces.bounds, windows[inside], side="right") - 1
        words, counts = np.unique(word_of_piece, return_counts=True)
        order = np.argsort(word_of_piece, kind="stable")
        sums = np.add.reduceat(logits[inside][order], counts.cumsum() - counts)
        return words, (sums / counts[:, None]).astype(np.float32)


def softmax(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def sigmoid(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray((1 + np.tanh(logits / 2)) / 2)


def _between(values: NDArray[np.float32], least: float, most: float) -> NDArray[np.bool_]:
    return (values > least) & (values < most)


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
