"""Let the teacher label raw text, so that both stages learn from what a gateway really sees."""

from collections.abc import Iterator
from itertools import groupby

import torch
from tqdm import tqdm

from models.entities import LABELS
from models.features import Featurizer
from models.training.batches import grouped, make_batch
from models.training.encoder import Encoder
from models.training.examples import IGNORE, NOT_PERSONAL, OUTSIDE, Example, Part
from models.training.fit import low_precision
from models.words import split_words

SURE_NAME, SURE_NO_NAME = 0.7, 0.85  # between them a word teaches nothing
_BATCH_CHARACTERS = 6000


@torch.no_grad()
def labelled_by(teacher: Encoder, featurize: Featurizer, texts: list[str]) -> Iterator[Example]:
    examples = (Example.of([Part(text, IGNORE)]) for text in texts)
    for group in tqdm(list(grouped(examples, _BATCH_CHARACTERS)), "labelling"):
        with low_precision():
            logits = teacher(make_batch(group, featurize))[-1]
        labels = map(_label, logits.softmax(dim=1).tolist())
        for example in group:
            yield _with_labels(example.text, labels)


def _label(probabilities: list[float]) -> str:
    best = max(probabilities)
    label = LABELS[probabilities.index(best)]
    if best >= (SURE_NO_NAME if label == OUTSIDE else SURE_NAME):
        return label
    return NOT_PERSONAL if probabilities[0] + probabilities[-1] >= SURE_NO_NAME else IGNORE


def _with_labels(text: str, labels: Iterator[str]) -> Example:
    """Takes as many labels as the text has words."""
    words = split_words(text)
    parts, position = [], 0
    for label, run in groupby(
        zip(range(len(words)), labels, strict=False), key=lambda pair: pair[1]
    ):
        indices = [index for index, _ in run]
        start, end = words.starts[indices[0]], words.ends[indices[-1]]
        parts += [Part(text[position:start], OUTSIDE), Part(text[start:end], label)]
        position = end
    return Example.of(parts)
