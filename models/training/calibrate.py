"""Find, on the dev texts of each language, the probabilities at which the verdicts change."""

from collections import defaultdict
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from models.calibration import Calibration, Thresholds
from models.cascade import Cascade
from models.entities import LOCATION, ORGANIZATION, PERSON, VALUE_LABELS
from models.labels import CATEGORIES, PRIVATE
from models.spans import PART_OF_A_VALUE, private_probabilities, type_probabilities, values
from models.training.corpora import Corpus
from models.training.evaluate import gold_words
from models.training.examples import IGNORE, PERSONAL_MARKS, Example
from models.words import split_words

# How many times recall outweighs precision.
FLOOR_BETA, NOISE_BETA = 2, 4
PRIVATE_BETA, DOUBTFUL_BETA = {PERSON: 1.5, LOCATION: 1, ORGANIZATION: 1}, 3
VALUE_BETA, SURE_VALUE_BETA = 1.3, 0.7  # the rules find many of the values as well
TOPIC_BETA, CATEGORY_BETA = 1.3, 1.5
# The optimum is flat, so there is a choice. A missed name is a leak: people get its lower part.
# Places get the upper end of a wider stretch, or ordinary nouns are taken for them.
FLAT = {PERSON: (0.003, 0.25), LOCATION: (0.008, 1.0), ORGANIZATION: (0.008, 1.0)}  # depth, place
# The corpora leave some names unmarked, which would push the floor up.
HIGHEST_FLOOR = {PERSON: 0.25}
# Dev texts are like the training texts, and show too few false alarms on bare numbers and words.
LOWEST_VALUE_FLOOR = 0.4
_MIDDLE = 0.005, 0.5
_CANDIDATES = np.arange(2, 95) / 100

_LEFT_TO_RULES = (IGNORE, "email", "ip")

Trial = tuple[NDArray[np.bool_], NDArray[np.float32]]  # what is true, and its probabilities


class _Tagged:
    """Dev texts with the model's answers."""

    def __init__(self, cascade: Cascade, examples: list[Example]) -> None:
        gold, labels, topics, is_private = [], [], [], []
        self.values: dict[str, list[tuple[bool, float]]] = defaultdict(list)
        for example in examples:
            words, counted = split_words(example.text), list(gold_words(example))
            indices = np.searchsorted(words.ends, [word.start for word in counted], side="right")
            tags = cascade.tag(words)
            labels.append(tags.labels[indices])
            gold += [word.label for word in counted]
            is_private += [example.topics[0] == 1] * len(counted)
            topics.append(tags.topics)
            for entity_type, first, last, probability in values(example.text, words, tags.labels):
                start, end = words.starts[first], words.ends[last]
                touched = {s.label for s in example.spans() if s.start < end and start < s.end}
                if touched.isdisjoint(_LEFT_TO_RULES):
                    is_true = not touched.isdisjoint(PERSONAL_MARKS)
                    self.values[entity_type].append((is_true, probability))
        self.gold, self.labels = np.array(gold), np.concatenate(labels)  # for each word
        self.in_a_private_text = np.array(is_private, dtype=bool)
        self.gold_topics = np.array([example.topics for example in examples]) == 1
        self.topics = np.array(topics)


def calibrate(cascade: Cascade, corpora: list[Corpus], marked: list[Example]) -> Calibration:
    """Names are fitted on the corpora, each counting the same, and all else on the marked texts."""
    names = [(corpus.annotated, _Tagged(cascade, corpus.examples)) for corpus in corpora]
    own = _Tagged(cascade, marked)
    types = {
        name: _for_names(name, [tagged for known, tagged in names if name in known], own)
        for name in FLAT
    }
    types |= {name: _for_values(name, own) for name in VALUE_LABELS}
    about = _best([(own.gold_topics[:, 0], own.topics[:, 0])], TOPIC_BETA)
    # The categories share a threshold: each alone has too few dev texts.
    category = _best([(own.gold_topics[:, 1:].ravel(), own.topics[:, 1:].ravel())], CATEGORY_BETA)
    return Calibration(types, {PRIVATE: about, **dict.fromkeys(CATEGORIES, category)})


def _for_names(entity_type: str, corpora: list[_Tagged], own: _Tagged) -> Thresholds:
    trials = [(c.gold == entity_type, type_probabilities(c.labels)[entity_type]) for c in corpora]
    candidates = _CANDIDATES[HIGHEST_FLOOR.get(entity_type, 1) >= _CANDIDATES]
    floor = _best(trials, FLOOR_BETA, FLAT[entity_type], candidates[1:])
    noise = _best(trials, NOISE_BETA, FLAT[entity_type], candidates[candidates < floor])
    reported = type_probabilities(own.labels)[entity_type] >= floor
    reported &= ~np.isin(own.gold, _LEFT_TO_RULES)
    true, chances = np.isin(own.gold, PERSONAL_MARKS), private_probabilities(own.labels)
    private = _best([(true[reported], chances[reported])], PRIVATE_BETA[entity_type])
    reported &= own.in_a_private_text  # doubt counts only there
    doubtful = _best([(true[reported], chances[reported])], DOUBTFUL_BETA)
    return Thresholds(noise, floor, min(doubtful, private), private)


def _for_values(entity_type: str, own: _Tagged) -> Thresholds:
    """A type has few dev values, so those of all types together count as much as its own."""
    trials: list[Trial] = [
        (np.array([true for true, _ in found], bool), np.array([p for _, p in found], np.float32))
        for found in (own.values[entity_type], [*chain(*own.values.values())])
    ]
    floor = _best(trials, VALUE_BETA, candidates=_CANDIDATES[_CANDIDATES >= LOWEST_VALUE_FLOOR])
    return Thresholds(PART_OF_A_VALUE, floor, floor, max(floor, _best(trials, SURE_VALUE_BETA)))


def _best(
    trials: list[Trial],
    beta: float,
    flat: tuple[float, float] = _MIDDLE,
    candidates: NDArray[np.float64] = _CANDIDATES,
) -> float:
    mean = np.mean([_f_measure(*trial, beta, candidates) for trial in trials], axis=0)
    depth, place = flat
    return float(np.quantile(candidates[mean >= mean.max() - depth], place, method="lower"))


def _f_measure(
    true: NDArray[np.bool_],
    probabilities: NDArray[np.float32],
    beta: float,
    thresholds: NDArray[np.float64],
) -> NDArray[np.float64]:
    said = probabilities >= thresholds[:, None]
    hits = (said & true).sum(axis=1)
    measure: NDArray[np.float64] = (
        (1 + beta**2) * hits / np.maximum(1, beta**2 * true.sum() + said.sum(axis=1))
    )
    return measure
