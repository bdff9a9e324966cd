"""Turn examples into tensors: each word's features, and what counts as right for it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.entities import PERSON
from models.features import Features, Featurizer
from models.labels import LABEL_COLUMNS, TOPIC_COLUMNS, Label
from models.training.examples import ALLOWED, IGNORE, PROBABLY_OUTSIDE, Example, Topics
from models.words import Words, split_words

_ROW_OF = {name: row for row, name in enumerate(ALLOWED)}
_EXCLUDED = torch.tensor(
    [[label not in allowed for label in Label] for allowed in ALLOWED.values()]
)
_WEIGHTS = torch.tensor([0.2 if name == PROBABLY_OUTSIDE else 1.0 for name in ALLOWED])
_NAME_ROWS = torch.tensor([_ROW_OF[name] for name in (PERSON, "person", "public")])
_START_WEIGHT = 0.5
_TOPIC_WEIGHT = 2.0  # of one topic of a text, beside the label of one word
RARE_TOPIC_LOGIT = -7.0  # where a word's say on a topic starts


@dataclass(frozen=True)
class Batch:
    features: Features
    documents: Tensor  # for each word, the number of its text
    targets: Tensor  # for each word, its row in `ALLOWED`
    soft_labels: Tensor  # words x labels, zero where no teacher speaks
    opens_span: Tensor
    topics: Tensor  # texts x topics

    def loss(self, logits: Tensor) -> Tensor:
        return self.label_loss(logits) + self.topic_loss(logits)

    def label_loss(self, logits: Tensor) -> Tensor:
        """Cross-entropy, in which the allowed labels of a word count together."""
        labels = logits[:, LABEL_COLUMNS].float().log_softmax(dim=1)
        allowed = labels.masked_fill(_EXCLUDED[self.targets], -torch.inf).logsumexp(dim=1)
        return -(allowed * _WEIGHTS[self.targets] + (labels * self.soft_labels).sum(dim=1)).mean()

    def topic_loss(self, logits: Tensor) -> Tensor:
        """The words' odds add up to the text's, which teaches faster than their maximum."""
        odds = logits[:, TOPIC_COLUMNS].float().clamp(-30, 30).exp()
        pooled = torch.zeros_like(self.topics).index_add(0, self.documents, odds).log()
        known = ~self.topics.isnan()
        loss = functional.binary_cross_entropy_with_logits(
            pooled[known], self.topics[known], reduction="sum"
        )
        return loss * _TOPIC_WEIGHT / len(logits)

    def start_loss(self, logits: Tensor) -> Tensor:
        in_name = torch.isin(self.targets, _NAME_ROWS)
        return functional.binary_cross_entropy_with_logits(
            logits.float(), self.opens_span.float(), in_name * _START_WEIGHT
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
    topics: list[Topics] = []
    offset = 0
    for example in examples:
        if not len(words := split_words(example.text)):
            continue
        spans = list(example.spans())
        span_of_word = np.searchsorted([span.end for span in spans], words.starts, side="right")
        labels += [spans[index].label for index in span_of_word]
        opens_span.append(np.diff(span_of_word, prepend=-1) > 0)
        documents += [len(topics)] * len(words)
        topics.append(example.topics)
        texts += words.texts
        starts.append(words.starts + offset)
        ends.append(words.ends + offset)
        offset += spans[-1].end + 1
    soft_labels = np.zeros((len(labels), len(Label)), dtype=np.float32)
    for word, label in enumerate(labels):
        if not isinstance(label, str):
            soft_labels[word] = label
    return Batch(
        featurize(Words(texts, np.concatenate(starts), np.concatenate(ends))),
        torch.tensor(documents),
        torch.tensor([_ROW_OF[label if isinstance(label, str) else IGNORE] for label in labels]),
        torch.from_numpy(soft_labels),
        torch.from_numpy(np.concatenate(opens_span)),
        torch.tensor(topics, dtype=torch.float),
    )
