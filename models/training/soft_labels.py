"""Let the teacher label raw text, so that the stages learn from what a gateway really sees.

The teacher is too slow to read all of it. So the tagger picks the passages that it doubts most.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from models.cascade import blended, sigmoid
from models.features import Featurizer
from models.labels import LABEL_COLUMNS, NAMED, TOPIC_COLUMNS, Label
from models.spans import private_probabilities
from models.training.batches import grouped, make_batch
from models.training.examples import IGNORE, NO_TOPICS, OUTSIDE, Example, Part
from models.training.fit import Trainable, low_precision
from models.words import split_words

_PASSAGE_WORDS = 45, 85  # a passage ends at the first full stop or line break between these
_BATCH_CHARACTERS = 6000
_MAILBOX = re.compile(r"[\w.+-]+@\w[\w-]*\.[\w.-]+")  # left to its rule
_SURELY_OUTSIDE = 0.995
_DOUBT_WORDS = 10  # added to a passage's length, so that a lone doubtful word does not win


class Opinion(NamedTuple):
    """What a network makes of a passage."""

    text: str
    labels: NDArray[np.float32]  # words x labels
    topics: NDArray[np.float32]  # logits

    def doubt(self) -> float:
        """The share of its words that are expected to be masked wrongly, or left wrongly."""
        chances = [self.labels[:, NAMED].sum(axis=1), private_probabilities(self.labels)]
        errors = sum(np.minimum(chance, 1 - chance).sum() for chance in chances)
        categories = sigmoid(-np.abs(self.topics[1:]))
        return float((errors + 2 * categories.max()) / (len(self.labels) + _DOUBT_WORDS))


def passages(text: str) -> Iterator[str]:
    shortest, longest = _PASSAGE_WORDS
    words, first = split_words(text), 0
    for end, word in enumerate(words.texts, start=1):
        at_stop = word[0] == "\n" or (word in ".!?" and len(words.texts[end - 2]) > 4)
        if end - first >= (shortest if at_stop else longest) or end == len(words):
            yield text[words.starts[first] : words.ends[end - 1]]
            first = end


@torch.no_grad()
def opinions(network: Trainable, texts: list[str], featurize: Featurizer) -> list[Opinion]:
    found = []
    for group in grouped((Example.of([Part(text, IGNORE)]) for text in texts), _BATCH_CHARACTERS):
        batch = make_batch(group, featurize)
        with low_precision():
            logits = network(batch).float()
        bounds = pairwise([0, *batch.documents.bincount().cumsum(0).tolist()])
        for example, (first, end) in zip(group, bounds, strict=True):
            labels = logits[first:end, LABEL_COLUMNS].softmax(dim=1)
            topics = logits[first:end, TOPIC_COLUMNS].logsumexp(dim=0)
            found.append(Opinion(example.text, labels.numpy(), topics.numpy()))
    return found


def most_doubted(found: list[Opinion], share: float) -> list[Opinion]:
    return sorted(found, key=Opinion.doubt, reverse=True)[: round(share * len(found))]


def soft_example(tagger: Opinion, teacher: Opinion, weight: float, stance: str) -> Example:
    """Both opinions together. The `stance` of a whole file, private or public, overrules them."""
    labels = blended(tagger.labels, teacher.labels, weight)
    topics = tuple(sigmoid(tagger.topics + weight * (teacher.topics - tagger.topics)))
    moves = {
        "private": [(Label.PUBLIC, Label.PERSON)],
        "public": [(Label.PERSON, Label.PUBLIC), (Label.HOME, Label.PLACE)],
    }
    for source, target in moves.get(stance, ()):
        labels[:, target] += labels[:, source]
        labels[:, source] = 0

    text, words, parts, position = teacher.text, split_words(teacher.text), [], 0
    for mailbox in _MAILBOX.finditer(text):
        labels[(words.starts >= mailbox.start()) & (words.ends <= mailbox.end()), Label.OUTSIDE] = 1
    for index in np.flatnonzero(labels[:, Label.OUTSIDE] < _SURELY_OUTSIDE):
        parts.append(Part(text[position : words.starts[index]], OUTSIDE))
        parts.append(Part(words.texts[index], tuple(labels[index].tolist())))
        position = words.ends[index]
    parts.append(Part(text[position:], OUTSIDE))
    return Example.of(parts, NO_TOPICS if stance == "public" else topics)
