"""Join labelled words into entities."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.calibration import Calibration, Thresholds
from models.cascade import Tags
from models.entities import LOCATION, ORGANIZATION, PERSON, VALUE_LABELS, Prediction, Privacy
from models.labels import PRIVATELY_NAMED, VALUES, Label
from models.words import Words

# What may stand between two words of one entity: never a line break or a table's delimiter.
_GAPS = {
    PERSON: re.compile(r" {1,2}|[-'’_]|\. ?|\.-"),
    LOCATION: re.compile(r" {1,2}|[-'’/]| - |\.?, |\. ?|\.-"),
    ORGANIZATION: re.compile(r" {1,2}|[-'’/]| ?[&+] ?|\.?, |\. ?"),
}
_ABOUT_AS_LIKELY = 0.3  # as a ratio
PART_OF_A_VALUE = 0.12  # the probability from which a word belongs to the value beside it
_SHORTEST_VALUE = 3  # characters
_OWN_MARK = 0.4  # the probability above which a mark at a value's end belongs to it
_NAME_START = 0.5  # the probability above which a word starts another name


@dataclass
class _Run:
    first: int
    last: int
    sure: bool
    probability: float


class Found(NamedTuple):
    """An entity, by its first and last word."""

    entity_type: str
    first: int
    last: int
    probability: float


def type_probabilities(labels: NDArray[np.float32]) -> dict[str, NDArray[np.float32]]:
    """Per type of name, the probability that each word should be masked as that type.

    A word that is surely a person or a place must be masked even if it is unclear which. So the
    likelier of the two gets the probability of both.
    """
    person = labels[:, Label.PERSON] + labels[:, Label.PUBLIC]
    location = labels[:, Label.HOME] + labels[:, Label.PLACE]
    either = person + location
    return {
        PERSON: np.where(person >= location, either, 0),
        LOCATION: np.where(person < location, either, 0),
        ORGANIZATION: labels[:, Label.ORG],
    }


def private_probabilities(labels: NDArray[np.float32]) -> NDArray[np.float32]:
    """That each word is a private person's name, home or value."""
    return np.asarray(labels[:, PRIVATELY_NAMED + VALUES].sum(axis=1))


def entities(text: str, words: Words, tags: Tags, calibration: Calibration) -> Iterator[Prediction]:
    private = private_probabilities(tags.labels)
    found = *_names(text, words, tags, calibration), *values(text, words, tags.labels)
    for entity_type, first, last, probability in found:
        if probability >= (thresholds := calibration.types[entity_type]).noise:
            privacy = thresholds.privacy(private[first : last + 1].max())
            # A stranger's biography reads like a public figure's.
            if entity_type == PERSON and not tags.renowned[first : last + 1].any():
                privacy = max(privacy, Privacy.DOUBTFUL)
            start, end = int(words.starts[first]), int(words.ends[last])
            yield Prediction(entity_type, start, end, probability, privacy, tags.language)


def _names(text: str, words: Words, tags: Tags, calibration: Calibration) -> Iterator[Found]:
    for entity_type, probabilities in type_probabilities(tags.labels).items():
        thresholds = calibration.types[entity_type]
        if entity_type == PERSON:
            probabilities = _with_neighbours(words, probabilities, thresholds)
        for run in _runs(entity_type, text, words, probabilities, thresholds):
            firsts = [run.first]
            if entity_type == PERSON:
                firsts = _name_starts(run, words, tags)
            elif entity_type == LOCATION:
                firsts = _place_starts(run, words, tags, thresholds)
            for first, after in pairwise([*firsts, run.last + 1]):
                last = after - 1 - (words.texts[after - 1] == ",")
                name = text[words.starts[first] : words.ends[last]]
                is_postcode = entity_type == LOCATION and sum(map(str.isdigit, name)) > 3
                if is_postcode or sum(map(str.isalpha, name)) > 1:  # a lone letter names nobody
                    yield Found(entity_type, first, last, run.probability)


def values(text: str, words: Words, labels: NDArray[np.float32]) -> Iterator[Found]:
    """A value is of no use in part, so its surest word speaks for all that hangs together."""
    probabilities = labels[:, VALUES].sum(axis=1)
    for stretch in _stretches(text, words, probabilities):
        if own := [index for index in stretch if words.texts[index][0].isalnum()]:
            totals, probability = labels[stretch].sum(axis=0), float(probabilities[own].max())
            entity_type = max(VALUE_LABELS, key=lambda name: totals[VALUE_LABELS[name]])
            if entity_type in ("PASSWORD", "PHONE_NUMBER"):  # "Sommer24!", "+49 30 1234"
                own += (index for index in stretch if probabilities[index] > _OWN_MARK)
            if words.ends[max(own)] - words.starts[min(own)] >= _SHORTEST_VALUE:
                yield Found(entity_type, min(own), max(own), probability)
            # In "jroth hasenfuss", the password counts also for a caller who wants no user names.
            secret = [index for index in stretch if labels[index, Label.SECRET] > 0.5]
            if secret and entity_type != "PASSWORD":
                yield Found("PASSWORD", secret[0], secret[-1], float(probabilities[secret].max()))


def _stretches(text: str, words: Words, probabilities: NDArray[np.float32]) -> list[list[int]]:
    """Words and marks in a row that may be a value. A space joins only what is about as likely."""
    tokens: list[list[int]] = []
    for index in np.flatnonzero(probabilities >= PART_OF_A_VALUE).tolist():
        if words.texts[index][0] in "\n|":
            continue
        if tokens and words.ends[tokens[-1][-1]] == words.starts[index]:
            tokens[-1].append(index)
        else:
            tokens.append([index])
    stretches = [list(token) for token in tokens[:1]]
    for before, token in pairwise(tokens):
        lower, higher = sorted(probabilities[part].max() for part in (before, token))
        gap = text[words.ends[before[-1]] : words.starts[token[0]]]
        is_listed = words.texts[before[-1]] in ",;" and probabilities[before[-1]] < _OWN_MARK
        if gap in (" ", "  ") and lower >= higher * _ABOUT_AS_LIKELY and not is_listed:
            stretches[-1] += token
        else:
            stretches.append(list(token))
    return stretches


def _place_starts(run: _Run, words: Words, tags: Tags, thresholds: Thresholds) -> list[int]:
    """The first word of each place in a run. In "Uelzen, Germany", only the town is a home."""
    firsts = [run.first]
    for index in range(run.first + 2, run.last + 1):
        if words.texts[index - 1] == ",":
            before, own = tags.labels[[index - 2, index], Label.HOME] >= thresholds.doubtful
            if before != own:
                firsts.append(index)
    return firsts


def _with_neighbours(
    words: Words, probabilities: NDArray[np.float32], thresholds: Thresholds
) -> NDArray[np.float32]:
    """A capitalised word in doubt right beside a sure name is taken for a part of it."""
    beside = np.maximum(np.append(probabilities[1:], 0), np.append(0, probabilities[:-1]))
    doubted = (probabilities >= thresholds.noise) & (probabilities < thresholds.floor)
    joined = np.flatnonzero(doubted & (beside >= thresholds.floor))
    parts = [index for index in joined if words.texts[index].istitle()]
    raised = probabilities.copy()
    raised[parts] = beside[parts]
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
