"""Let a teacher label raw text, so that the stages learn from what a gateway really sees."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from models.lexicon import WordTable
from models.training.configuration import Labelling
from models.training.examples import OUTSIDE, Example, Part
from models.training.word_table import label_probabilities
from models.words import Words, split_words

Teacher = Callable[[str], NDArray[np.float32]]  # from a text to words x labels
LabelledText = tuple[str, NDArray[np.float16]]  # with the teacher's answer

_PASSAGE_WORDS = 25, 80  # a passage ends at the first full stop or line break between these
_SUSPECTED = 0.08  # the probability of a person or a place that makes a passage worth learning
_SURELY_OUTSIDE = 0.998
# The word table's odds of a person and of a place at which it says neither yes nor no.
_NEUTRAL_ODDS = 0.3


@dataclass
class Passage:
    """A sentence or a few from a raw text, with the probabilities of each word's labels."""

    source: str  # the whole text
    words: Words
    labels: NDArray[np.float32]

    def doubt(self) -> float:
        """The share of its words that are expected to be masked wrongly, or left wrongly."""
        named = self.labels[:, 1] + self.labels[:, 2]
        return float(np.minimum(named, 1 - named).mean())

    def example(self) -> Example:
        words, parts, position = self.words, [], self.words.starts[0]
        for index in np.flatnonzero(self.labels[:, 0] < _SURELY_OUTSIDE):
            parts.append(Part(self.source[position : words.starts[index]], OUTSIDE))
            parts.append(Part(words.texts[index], tuple(self.labels[index].tolist())))
            position = words.ends[index]
        return Example.of([*parts, Part(self.source[position : words.ends[-1]], OUTSIDE)])


def first_texts(texts: list[str], characters: int) -> list[str]:
    before = accumulate(map(len, texts), initial=0)
    return [text for text, size in zip(texts, before, strict=False) if size < characters]


def chosen_passages(
    rows: list[LabelledText],
    language: str,
    table: WordTable,
    settings: Labelling,
    rng: random.Random,
) -> Iterator[Passage]:
    """The passages worth learning, with the teacher's answers corrected by the word table."""
    for text, probabilities in rows:
        words = split_words(text)
        prior = label_probabilities(table.look_up(words.texts), language)
        labels = _corrected(probabilities.astype(np.float32), prior, settings.table_weight)
        suspected = probabilities[:, 1] + probabilities[:, 2] > _SUSPECTED
        for some in _passages(words):
            if suspected[some].any() or rng.random() < settings.nameless_share:
                own = Words(words.texts[some], words.starts[some], words.ends[some])
                yield Passage(text, own, labels[some])


def most_doubted(passages: list[Passage], share: float) -> list[Passage]:
    return sorted(passages, key=Passage.doubt, reverse=True)[: round(share * len(passages))]


def _corrected(
    labels: NDArray[np.float32], prior: NDArray[np.float32], weight: float
) -> NDArray[np.float32]:
    """The odds of a person or a place, times those of the word table."""
    named = prior[:, 1] + prior[:, 2]
    odds = np.nan_to_num(named / (prior[:, 0] + prior[:, 3]) / _NEUTRAL_ODDS, nan=1)
    labels[:, 1:3] *= odds[:, None] ** weight
    labels /= labels.sum(axis=1, keepdims=True)
    return labels


def _passages(words: Words) -> Iterator[slice]:
    shortest, longest = _PASSAGE_WORDS
    first = 0
    for end, word in enumerate(words.texts, start=1):
        at_stop = word[0] == "\n" or (word in ".!?" and len(words.texts[end - 2]) > 4)
        if end - first >= (shortest if at_stop else longest) or end == len(words):
            yield slice(first, end)
            first = end
