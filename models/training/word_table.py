"""Fit the word table: a classifier turns each word's vectors into probabilities of the labels.

Word pieces cannot tell a rare noun from a surname, but vectors of whole words can. They are too
large to ship, so only the classifier's answers are kept.
"""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from pathlib import Path

import numpy as np
import spacy
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from models.entities import LOCATION, ORGANIZATION, PERSON
from models.lexicon import Lexicon, WordTable, hashes_of
from models.training.corpora import LANGUAGES, Corpus, read_list
from models.training.examples import IGNORE, OUTSIDE, without_umlauts
from models.words import split_words

ORDINARY_LISTS = ("words-de-nouns", "words-en", "products", "commands")
NAME_LISTS = ("surnames-us-2010", "counts-given-us", "counts-given-berlin", "famous-by-history")
LABELS = (OUTSIDE, PERSON, LOCATION, ORGANIZATION)
FOLDS = 4
_WORD = re.compile(r"[^\W\d_]{2,}")
_LONGEST_WORD = 14  # letters; the pieces of a longer word say enough
_NAMED = len(LABELS) - 1  # a language's columns: one for each label but O, then two frequencies
_HIDDEN_WIDTH, _EPOCHS, _BATCH_WORDS = 128, 8, 256
# Level 1 is a probability of 0.002 or less, and level 15 one of 0.97 or more.
_LOWEST_LOGIT, _LOGIT_STEP = -6.3, 0.7

log = logging.getLogger(__name__)


class WordVectors:
    """The vectors of a spaCy pipeline, for each word capitalised and in lower case."""

    def __init__(self, pipeline: str) -> None:
        vocab = spacy.load(pipeline).vocab
        rows = {vocab.strings[k]: r for k, r in vocab.vectors.key2row.items() if k in vocab.strings}
        self._ranks = {word: rank for rank, word in enumerate(rows, start=1)}  # commonest first
        self._rows = torch.tensor([0, *rows.values()])
        self._vectors = functional.normalize(torch.as_tensor(vocab.vectors.data))
        self.words = sorted({word.lower() for word in rows if word.isalpha()})

    def ranks(self, words: Sequence[str]) -> Tensor:
        """Words x 2 spellings, with 0 for no vector. Capitals stand in for the first: "NATO"."""
        rank = self._ranks.get
        return torch.tensor([(rank(w.capitalize(), rank(w.upper(), 0)), rank(w, 0)) for w in words])

    def inputs(self, ranks: Tensor) -> Tensor:
        known = (ranks > 0)[..., None]
        vectors = self._vectors[self._rows[ranks]] * known * 8  # elements of about 0.5
        return torch.cat([vectors.flatten(1), _rank_levels(ranks) / 4], dim=1)


def build_word_table(
    data: Path, corpora: list[Corpus], lexicon: Lexicon, pipelines: Mapping[str, str]
) -> WordTable:
    """`pipelines` names, for each language, the spaCy pipeline whose vectors are used."""
    ordinary = [[w for w in read_list(data, name) if w.isalpha()] for name in ORDINARY_LISTS]
    names = [_WORD.findall(" ".join(read_list(data, name))) for name in NAME_LISTS]
    vectors = [WordVectors(pipelines[language]) for language in LANGUAGES]
    sources = (*ordinary, *names, *(v.words for v in vectors))
    words = sorted({word.lower() for source in sources for word in source})
    lists = lexicon, Lexicon.build(ordinary), Lexicon.build(names)
    flags = np.stack([members.look_up(words) for members in lists], axis=1)
    listed = torch.from_numpy(np.unpackbits(flags, axis=1))
    columns = [
        _levels(words, listed, own, _label_shares(c for c in corpora if c.language == language))
        for language, own in zip(LANGUAGES, vectors, strict=True)
    ]
    rows = np.concatenate([*columns, flags[:, 1:]], axis=1)
    frequency = np.concatenate([levels[:, _NAMED:] for levels in columns], axis=1).max(axis=1)

    # "Gebuehr" is known as "Gebühr". Of words with one hash, the commonest is kept.
    hashes = np.concatenate([hashes_of(words), hashes_of(map(without_umlauts, words))])
    order = np.argsort(-np.tile(frequency, 2).astype(int), kind="stable")
    order = order[np.tile([len(word) <= _LONGEST_WORD for word in words], 2)[order]]
    hashes, firsts = np.unique(hashes[order], return_index=True)
    return WordTable(hashes, rows[order[firsts] % len(words)])


def label_probabilities(rows: NDArray[np.uint8], language: str) -> NDArray[np.float32]:
    """Words x labels, from rows of the table. A word without a vector gets NaN."""
    first = (_NAMED + 2) * LANGUAGES.index(language)
    levels = rows[:, first : first + _NAMED].astype(np.float32)
    named = 1 / (1 + np.exp(-_LOWEST_LOGIT - (levels - 1) * _LOGIT_STEP))
    named[levels == 0] = np.nan
    outside = np.maximum(1 - named.sum(axis=1, keepdims=True), 0.02)
    return np.concatenate([outside, named], axis=1)


def frequency_levels(rows: NDArray[np.uint8], language: str) -> NDArray[np.uint8]:
    """For rows of the table, how common each word is in its commoner spelling."""
    first = (_NAMED + 2) * LANGUAGES.index(language) + _NAMED
    return np.maximum(rows[:, first], rows[:, first + 1])


def _label_shares(corpora: Iterable[Corpus]) -> dict[str, NDArray[np.float64]]:
    """For each word, how its uses are shared among the labels."""
    counts: dict[str, NDArray[np.float64]] = defaultdict(lambda: np.zeros(len(LABELS)))
    for corpus in corpora:
        for text, label in (part for example in corpus.examples for part in example.parts):
            if label != IGNORE:
                column = LABELS.index(label if label in LABELS else OUTSIDE)
                for word in split_words(text).texts:
                    counts[word.lower()][column] += 1
    return {word: uses / uses.sum() for word, uses in counts.items()}


def _levels(
    words: list[str],
    listed: Tensor,
    vectors: WordVectors,
    shares: Mapping[str, NDArray[np.float64]],
) -> NDArray[np.uint8]:
    """One language's five columns.

    No word is scored by a classifier that saw it. Otherwise the table would be right about every
    training word, and the tagger would learn to trust it too much.
    """
    ranks = vectors.ranks(words)
    known = ranks.any(dim=1)
    labelled = known & torch.tensor([word in shares for word in words])
    targets = torch.zeros(len(words), len(LABELS))
    known_shares = [shares[word] for word in compress(words, labelled.tolist())]
    targets[labelled] = torch.tensor(np.array(known_shares), dtype=torch.float)
    folds = torch.randint(FOLDS, (len(words),))

    def inputs(which: Tensor) -> Tensor:
        return torch.cat([vectors.inputs(ranks[which]), listed[which]], dim=1)

    probabilities = torch.zeros_like(targets)
    for fold in range(FOLDS):
        training = labelled & (folds != fold)
        classifier = _fitted(inputs(training), targets[training])
        for some in torch.split((known & (folds == fold)).nonzero()[:, 0], 10_000):
            probabilities[some] = classifier(inputs(some)).softmax(dim=1).detach()
    right = (probabilities.argmax(dim=1) == targets.argmax(dim=1))[labelled].float()
    log.info("word table: %.1f%% of %d words right, out of fold", 100 * right.mean(), len(right))

    steps = ((probabilities[:, 1:].logit() - _LOWEST_LOGIT) / _LOGIT_STEP).round()
    label_levels = (steps + 1).clamp(1, WordTable.LEVELS - 1) * known[:, None]
    return torch.cat([label_levels, _rank_levels(ranks)], dim=1).numpy().astype(np.uint8)


def _rank_levels(ranks: Tensor) -> Tensor:
    """One level up for each halving of the rank."""
    return (20.5 - ranks.log2()).floor().clamp(1, WordTable.LEVELS - 1) * (ranks > 0)


def _fitted(inputs: Tensor, targets: Tensor) -> nn.Module:
    classifier = nn.Sequential(
        nn.Linear(inputs.shape[1], _HIDDEN_WIDTH),
        nn.GELU(),
        nn.Dropout(0.4),
        nn.Linear(_HIDDEN_WIDTH, len(LABELS)),
    )
    orders = [torch.randperm(len(inputs)) for _ in range(_EPOCHS)]
    batches = [batch for order in orders for batch in torch.split(order, _BATCH_WORDS)]
    optimizer = torch.optim.AdamW(classifier.parameters(), 2e-3, weight_decay=0.3, fused=True)
    decay = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(batches))
    for batch in batches:
        optimizer.zero_grad()
        torch.autograd.backward(functional.cross_entropy(classifier(inputs[batch]), targets[batch]))
        optimizer.step()
        decay.step()
    return classifier.eval()
