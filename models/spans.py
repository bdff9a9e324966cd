"""Join labelled words into entities."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from models.calibration import Thresholds
from models.entities import LOCATION, ORGANIZATION, PERSON, Prediction
from models.words import Words

# What may stand between two words of one entity: never a line break or a table's delimiter.
_GAPS = {
    PERSON: re.compile(r" {1,2}|[-'’_]|\. ?|\.-"),
    LOCATION: re.compile(r" {1,2}|[-'’/]| - |\.?, |\. ?|\.-"),
    ORGANIZATION: re.compile(r" {1,2}|[-'’/]| ?[&+] ?|\.?, |\. ?"),
}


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


def entities_of_type(
    entity_type: str,
    text: str,
    words: Words,
    probabilities: NDArray[np.float32],
    thresholds: Thresholds,
) -> Iterator[Prediction]:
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

    for run in runs:
        start, end = int(words.starts[run.first]), int(words.ends[run.last])
        if sum(map(str.isalpha, text[start:end])) > 1:  # a number or a letter alone names nobody
            yield Prediction(entity_type, start, end, run.probability)
