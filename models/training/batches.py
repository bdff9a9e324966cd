"""Turn examples into tensors, with the set of labels that count as right for each word."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from models.entities import LABELS, ORGANIZATION
from models.features import Features, Featurizer
from models.training.examples import IGNORE, NOT_PERSONAL, OUTSIDE, PROBABLY_OUTSIDE, Example
from models.words import Words, split_words

# For each label in the data: the model's labels that are right, and the weight in the loss.
_TARGETS = {
    **{label: ((label,), 1.0) for label in LABELS},
    NOT_PERSONAL: ((OUTSIDE, ORGANIZATION), 1.0),
    PROBABLY_OUTSIDE: ((OUTSIDE, ORGANIZATION), 0.2),
    IGNORE: (LABELS, 0.0),
}
_TARGET_ROWS = {label: row for row, label in enumerate(_TARGETS)}
_ALLOWED = torch.tensor([[label in right for label in LABELS] for right, _ in _TARGETS.values()])
_WEIGHTS = torch.tensor([weight for _, weight in _TARGETS.values()])


@dataclass(frozen=True)
class Batch:
    features: Features
    documents: Tensor  # for each word, the number of its text
    allowed: Tensor
    weights: Tensor

    def loss(self, logits: Tensor) -> Tensor:
        """The negative log of the probability that the allowed labels have together."""
        allowed = logits.float().log_softmax(dim=1).masked_fill(~self.allowed, -torch.inf)
        return -(allowed.logsumexp(dim=1) * self.weights).mean()


def grouped(examples: Iterable[Example], characters: int) -> Iterator[list[Example]]:
    """One batch's worth of examples at a time."""
    group, size = [], 0
    for example in examples:
        group.append(example)
        size += len(example.text)
        if size >= characters:
            yield group
            group, size = [], 0
    if group:
        yield group


def make_batch(examples: list[Example], featurize: Featurizer) -> Batch:
    texts, starts, ends, targets, documents = [], [], [], [], []
    offset = 0
    for number, example in enumerate(examples):
        words = split_words(example.text)
        spans = list(example.spans())
        span_of_word = np.searchsorted([span.end for span in spans], words.starts, side="right")
        targets += [_TARGET_ROWS[spans[index].label] for index in span_of_word]
        documents += [number] * len(words)
        texts += words.texts
        starts.append(words.starts + offset)
        ends.append(words.ends + offset)
        offset += spans[-1].end + 1
    features = featurize(Words(texts, np.concatenate(starts), np.concatenate(ends)))
    rows = torch.tensor(targets)
    return Batch(features, torch.tensor(documents), _ALLOWED[rows], _WEIGHTS[rows])
