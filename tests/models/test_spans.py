import numpy as np
import pytest

from models.calibration import Thresholds
from models.cascade import Tags
from models.entities import LABELS
from models.spans import entities
from models.words import split_words

CALIBRATION = dict.fromkeys(LABELS[1:], Thresholds(noise=0.1, floor=0.3))


@pytest.mark.parametrize(
    ("text", "starting", "names"),
    [
        ("Jana Roth Tobias Brandt", {"Tobias"}, ["Jana Roth", "Tobias Brandt"]),
        ("Jana Maria Roth Brandt", set(), ["Jana Maria Roth Brandt"]),
        ("Jana Maria Roth", {"Maria", "Roth"}, ["Jana Maria Roth"]),
        ("Jana Roth-Brandt Okafor", {"Brandt"}, ["Jana Roth-Brandt Okafor"]),
        ("Jana M. Roth Brandt", {"Roth"}, ["Jana M. Roth Brandt"]),
    ],
)
def test_a_run_of_name_words_is_cut_where_another_full_name_starts(text, starting, names):
    words = split_words(text)
    labels = np.tile(np.float32([0, 1, 0, 0]), (len(words), 1))
    tags = Tags(labels, np.float32([word in starting for word in words.texts]))
    assert [text[p.start : p.end] for p in entities(text, words, tags, CALIBRATION)] == names


@pytest.mark.parametrize(
    ("text", "first", "names"),
    [
        ("Thirunavukkarasu Roth", 0.15, ["Thirunavukkarasu Roth"]),
        ("Geschäftsführerin Roth", 0.05, ["Roth"]),
        ("frag Roth", 0.15, ["frag", "Roth"]),
    ],
)
def test_a_capitalised_word_in_doubt_joins_the_name_after_it(text, first, names):
    labels = np.float32([[1 - first, first, 0, 0], [0, 1, 0, 0]])
    found = entities(text, split_words(text), Tags(labels, np.zeros(2, np.float32)), CALIBRATION)
    assert [text[p.start : p.end] for p in found] == names
