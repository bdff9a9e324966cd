"""Join labelled words into entities."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from models.calibration import Calibration, Thresholds
from models.cascade import Tags
from models.entities import LOCATION, ORGANIZATION, PERSON, Prediction
from models.words import Words

# What may stand between two words of one entity: never a line break or a table's delimiter.
_GAPS = {
    PERSON: re.compile(r" {1,2}|[-'’_]|\. ?|\.-"),
    LOCATION: re.compile(r" {1,2}|[-'’/]| - |\.?, |\. ?|\.-"),
    ORGANIZATION: re.compile(r" {1,2}|[-'’/]| ?[&+] ?|\.?, |\. ?"),
}
_NAME_START = 0.5  # the probability above which a word starts another name


@dataclass
class _Run:
    first: int
    last: int
    sure: bool
    probability: float


def type_probabilities(labels: NDArray[np.float32]) -> dict[str, NDArray[np.float32]]:
    """Per entity type, the probability that each word should be masked as that type.

    A word that is surely a person or a place must be masked even if it is unclear which. So the
    likelier of the two gets the probability of both.
    """
    _, person, location, organization = labels.T
    either = person + location
    return {
        PERSON: np.where(person >= location, either, 0),
        LOCATION: np.where(person < location, either, 0),
        ORGANIZATION: organization,
    }


def entities(text: str, words: Words, tags: Tags, calibration: Calibration) -> Iterator[Prediction]:
    for entity_type, probabilities in type_probabilities(tags.labels).items():
        if entity_type == PERSON:
            probabilities = _with_given_names(words, probabilities, calibration[PERSON])
        for run in _runs(entity_type, text, words, probabilities, calibration[entity_type]):
            firsts = _name_starts(run, words, tags) if entity_type == PERSON else [run.first]
            for first, after in pairwise([*firsts, run.last + 1]):
                start, end = int(words.starts[first]), int(words.ends[after - 1])
                if sum(map(str.isalpha, text[start:end])) > 1:  # a lone letter names nobody
                    yield Prediction(entity_type, start, end, run.probability)


def _with_given_names(
    words: Words, probabilities: NDArray[np.float32], thresholds: Thresholds
) -> NDArray[np.float32]:
    """A capitalised word in doubt right before a sure name is taken for its given name."""
    sure = probabilities >= thresholds.floor
    doubted = (probabilities >= thresholds.noise) & ~sure
    firsts = [n for n in np.flatnonzero(doubted[:-1] & sure[1:]) if words.texts[n].istitle()]
    raised = probabilities.copy()
    raised[firsts] = probabilities[1:][firsts]
    return raised


def _name_starts(run: _Run, words: Words, tags: Tags) -> list[int]:
    """The first word of each name in a run, such as "Jana Roth Tobias Brandt".

    Every name keeps at least two words, so that a double given name or surname stays whole.
    """
    firsts = [run.first]
    for index in range(run.first + 2, run.last):
        if (
            tags.name_starts[index] > _NAME_START
            and index - firsts[-1] > 1
            and all(len(word) > 1 for word in words.texts[index - 1 : index + 1])
        ):
            firsts.append(index)
    return firsts


def _runs(
    entity_type: str,
    text: str,
    words: Words,
    probabilities: NDArray[np.float32],
    thresholds: Thresholds,
) -> list[_Run]:
    """Words above and below the floor stay apart, so that a threshold can take either."""
    runs: list[_Run] = []
    stretch_start = previous = -1  # of the words and marks above the noise, without a hole
    for index in np.flatnonzero(probabilities >= thresholds.noise).tolist():
        if index != previous + 1:
            stretch_start = index
        previous = index
        if not words.texts[index][0].isalnum():
            continue
        probability = float(probabilities[index])
        sure = probability >= thresholds.floor
        if (
            runs
            and (run := runs[-1]).sure == sure
            and run.last >= stretch_start
            and _GAPS[entity_type].fullmatch(text, words.ends[run.last], words.starts[index])
        ):
            run.last, run.probability = index, max(run.probability, probability)
        else:
            runs.append(_Run(index, index, sure, probability))
    return runs
