import numpy as np
import pytest
from hypothesis import given, strategies

from models.bundled import BundledModel
from models.calibration import Calibration, Thresholds
from models.cascade import Tags
from models.entities import Privacy
from models.labels import Label
from models.spans import entities
from models.words import split_words

THRESHOLDS = Thresholds(noise=0.1, floor=0.3, doubtful=0.1, private=0.5)
CALIBRATION = Calibration(dict.fromkeys(BundledModel.entity_types, THRESHOLDS), {})


def found(text, chances, starting=(), renowned=True):
    """`chances` has each word's probabilities, by label."""
    words = split_words(text)
    labels = np.float32([[of_word.get(label, 0) for label in Label] for of_word in chances])
    starts = np.float32([word in starting for word in words.texts])
    tags = Tags(labels, starts, np.zeros(0, np.float32), "de", np.full(len(words), renowned))
    return {text[p.start : p.end]: p for p in entities(text, words, tags, CALIBRATION)}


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
    assert [*found(text, [{Label.PERSON: 1}] * len(split_words(text)), starting)] == names


@pytest.mark.parametrize(
    ("text", "first", "names"),
    [
        ("Thirunavukkarasu Roth", 0.15, ["Thirunavukkarasu Roth"]),
        ("Geschäftsführerin Roth", 0.05, ["Roth"]),
        ("frag Roth", 0.15, ["frag", "Roth"]),
    ],
)
def test_a_capitalised_word_in_doubt_joins_the_name_after_it(text, first, names):
    assert [*found(text, [{Label.PERSON: first}, {Label.PERSON: 1}])] == names


@pytest.mark.parametrize(
    ("private", "privacy"),
    [(0.02, Privacy.PUBLIC), (0.2, Privacy.DOUBTFUL), (0.7, Privacy.PRIVATE)],
)
def test_a_name_is_as_private_as_its_most_private_word(private, privacy):
    chances = [{Label.PUBLIC: 1}, {Label.PERSON: private, Label.PUBLIC: 1 - private}]
    assert found("Ada Roth", chances)["Ada Roth"].privacy is privacy


def test_a_capitalised_word_in_doubt_joins_the_name_before_it():
    assert [*found("Jana Winter", [{Label.PERSON: 1}, {Label.PERSON: 0.15}])] == ["Jana Winter"]


def test_a_name_that_nobody_knows_is_never_surely_public():
    names = found("Ada Roth", [{Label.PUBLIC: 1}] * 2, renowned=False)
    assert names["Ada Roth"].privacy is Privacy.DOUBTFUL


def test_a_home_town_is_parted_from_its_country():
    places = found("Celle, Germany", [{Label.HOME: 1}, {Label.PLACE: 0.8}, {Label.PLACE: 1}])
    privacies = {name: place.privacy for name, place in places.items()}
    assert privacies == {"Celle": Privacy.PRIVATE, "Germany": Privacy.PUBLIC}


def test_a_value_is_taken_whole_though_its_type_and_its_end_are_unclear():
    chances = [{}, {Label.ID: 0.5, Label.PHONE: 0.4}, {Label.ID: 0.3}, {Label.PHONE: 0.2}, {}]
    (value,) = found("Nr 4471/08.", chances).values()
    assert value[:4] == ("PERSONAL_ID", 3, 10, pytest.approx(0.9))


@pytest.mark.parametrize(("mark", "secret"), [(0.9, "Regen24!"), (0.2, "Regen24")])
def test_a_mark_may_belong_to_a_password(mark, secret):
    assert [*found("Regen24!", [{Label.SECRET: 1}, {Label.SECRET: mark}])] == [secret]


def test_a_password_beside_a_user_name_is_found_as_a_password():
    values = found("j.roth regen", [{Label.USER: 1}] * 3 + [{Label.SECRET: 0.9}])
    assert values["regen"].entity_type == "PASSWORD"


@given(strategies.text("aB1 ,.-|\n", min_size=1), strategies.randoms())
def test_no_entity_is_empty_or_crosses_a_line_or_a_cell(text, rng):
    chances = [{rng.choice(list(Label)): rng.random()} for _ in split_words(text).texts]
    for value in found(text, chances) if chances else ():
        assert value == value.strip() != "" and not {*"|\n"} & {*value}
