"""Turn examples into tensors: each word's features, and what counts as right for it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.entities import LABELS, ORGANIZATION, PERSON
from models.features import Features, Featurizer
from models.training.examples import (
    IGNORE,
    NOT_PERSONAL,
    OUTSIDE,
    PROBABLY_OUTSIDE,
    Example,
    SoftLabel,
)
from models.words import Words, split_words

# A target weighs five outcomes: each of the model's labels, and "outside or an organisation".
_OUTCOMES = [*({label} for label in LABELS), {OUTSIDE, ORGANIZATION}]
_EXCLUDED = torch.tensor([[label not in outcome for label in LABELS] for outcome in _OUTCOMES])
_TARGETS = {
    **{label: tuple(float(outcome == {label}) for outcome in _OUTCOMES) for label in LABELS},
    NOT_PERSONAL: (0, 0, 0, 0, 1),
    PROBABLY_OUTSIDE: (0, 0, 0, 0, 0.2),
    IGNORE: (0, 0, 0, 0, 0),
}
_START_WEIGHT = 0.5


@dataclass(frozen=True)
class Batch:
    words: list[str]
    features: Features
    documents: Tensor  # for each word, the number of its text
    targets: Tensor  # words x outcomes
    in_name: Tensor  # whether the word is in a person's name whose bounds are known
    opens_span: Tensor

    def label_loss(self, logits: Tensor) -> Tensor:
        """Cross-entropy, in which an outcome has the probability of its labels together."""
        labels = logits.float().log_softmax(dim=1)[:, None]
        outcomes = labels.masked_fill(_EXCLUDED, -torch.inf).logsumexp(dim=2)
        return -(outcomes * self.targets).sum(dim=1).mean()

    def start_loss(self, logits: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(
            logits.float(), self.opens_span.float(), self.in_name * _START_WEIGHT
        )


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
    texts, starts, ends, labels, opens_span, documents = [], [], [], [], [], []
    offset = 0
    for number, example in enumerate(examples):
        words = split_words(example.text)
        spans = list(example.spans())
        span_of_word = np.searchsorted([span.end for span in spans], words.starts, side="right")
        labels += [spans[index].label for index in span_of_word]
        opens_span.append(np.diff(span_of_word, prepend=-1) > 0)
        documents += [number] * len(words)
        texts += words.texts
        starts.append(words.starts + offset)
        ends.append(words.ends + offset)
        offset += spans[-1].end + 1
    return Batch(
        texts,
        featurize(Words(texts, np.concatenate(starts), np.concatenate(ends))),
        torch.tensor(documents),
        torch.tensor([_target(label) for label in labels], dtype=torch.float),
        torch.tensor([label == PERSON for label in labels]),
        torch.from_numpy(np.concatenate(opens_span)),
    )


def _target(label: str | SoftLabel) -> tuple[float, ...]:
    return _TARGETS[label] if isinstance(label, str) else (*label, 0)
