"""Find, on the dev corpora, the probability at which each type's floor belongs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from models.calibration import Calibration, Thresholds
from models.cascade import Cascade
from models.entities import LOCATION, ORGANIZATION, PERSON
from models.spans import type_probabilities
from models.training.corpora import Corpus
from models.training.evaluate import gold_words
from models.words import split_words

FLOOR_BETA, NOISE_BETA = 2, 4  # how many times recall outweighs precision
# The optimum is flat, so there is a choice. A missed name is a leak: people get its lower part.
# Places get the upper end of a wider stretch, or ordinary nouns are taken for them.
FLAT = {PERSON: (0.003, 0.25), LOCATION: (0.008, 1.0), ORGANIZATION: (0.008, 1.0)}  # depth, place
_CANDIDATES = np.arange(2, 95) / 100


@dataclass(frozen=True)
class _Scored:
    corpus: Corpus
    gold: NDArray[np.str_]
    probabilities: dict[str, NDArray[np.float32]]


def calibrate(cascade: Cascade, corpora: list[Corpus]) -> Calibration:
    """One fit serves both languages: `auto` gets English, and `en` often German."""
    scored = [_score(cascade, corpus) for corpus in corpora]
    return {entity_type: _fit(scored, entity_type) for entity_type in FLAT}


def _score(cascade: Cascade, corpus: Corpus) -> _Scored:
    gold, rows = [], []
    for example in corpus.examples:
        words, counted = split_words(example.text), list(gold_words(example))
        indices = np.searchsorted(words.ends, [word.start for word in counted], side="right")
        rows.append(cascade.tag(words).labels[indices])
        gold += [word.label for word in counted]
    return _Scored(corpus, np.array(gold), type_probabilities(np.concatenate(rows)))


def _fit(scored: list[_Scored], entity_type: str) -> Thresholds:
    annotated = [s for s in scored if entity_type in s.corpus.annotated]

    def best(beta: float, candidates: NDArray[np.float64]) -> float:
        """Each corpus counts the same, whatever its size."""
        measures = [_f_measure(s, entity_type, beta, candidates) for s in annotated]
        mean = np.mean(measures, axis=0)
        depth, place = FLAT[entity_type]
        return float(np.quantile(candidates[mean >= mean.max() - depth], place, method="lower"))

    at_floor = best(FLOOR_BETA, _CANDIDATES[1:])
    return Thresholds(best(NOISE_BETA, _CANDIDATES[at_floor > _CANDIDATES]), at_floor)


def _f_measure(
    scored: _Scored, entity_type: str, beta: float, thresholds: NDArray[np.float64]
) -> NDArray[np.float64]:
    true = scored.gold == entity_type
    masked = scored.probabilities[entity_type] >= thresholds[:, None]
    hits = (masked & true).sum(axis=1)
    measure: NDArray[np.float64] = (
        (1 + beta**2) * hits / np.maximum(1, beta**2 * true.sum() + masked.sum(axis=1))
    )
    return measure
