"""How the model's findings meet the rules', with a back end that says what a test tells it to."""

import dataclasses

import pytest

from models.bundled import BundledModel
from models.entities import Prediction, Privacy, Reading
from recognizers.model import NerRecognizer
from tests.helpers import unmarked


@pytest.fixture
def masked(api_with, registry):
    def mask(example, said, topics=()):
        text = unmarked(example)

        class Scripted:
            name, entity_types = "Scripted", BundledModel.entity_types

            def find(self, _):
                places = ((text.index(value), value, *rest) for value, *rest in said)
                found = [Prediction(t, at, at + len(v), 0.9, p) for at, v, t, p in places]
                return Reading(found, frozenset(topics))

            def score(self, prediction, german):
                return 0.95

        api = api_with(dataclasses.replace(registry, bundled_ner=NerRecognizer(Scripted())))
        return api.marked(text, profile="personal")

    return mask


def test_no_list_overrules_the_model(masked):
    example = "«Albert Einstein» und «Jenkins» wohnen in «Frankreich»."
    said = [("Albert Einstein", "PERSON"), ("Jenkins", "PERSON"), ("Frankreich", "LOCATION")]
    assert masked(example, [(*one, Privacy.PRIVATE) for one in said]) == example


def test_the_model_takes_no_rules_mask_away(masked):
    example = '{"nachname": "«Einstein»"}'
    assert masked(example, [("Einstein", "PERSON", Privacy.PUBLIC)]) == example


@pytest.mark.parametrize(
    ("example", "topics"),
    [
        ("Kafka war in Peru.", []),
        ("«Kafka» war in Peru.", ["private"]),
        ("«Kafka» war in Peru: «ute@example.de»", []),
    ],
)
def test_doubt_is_masked_in_a_text_about_a_private_person(masked, example, topics):
    said = [("Kafka", "PERSON", Privacy.DOUBTFUL), ("Peru", "LOCATION", Privacy.PUBLIC)]
    assert masked(example, said, topics) == example


def test_what_a_back_end_cannot_judge_is_masked(masked):
    assert masked("in «Peru»", [("Peru", "LOCATION", None)]) == "in «Peru»"


def test_a_labelled_birth_date_is_history_only_beside_a_public_figure(masked):
    assert masked("Kahlo, born «6 July 1907»", []) == "Kahlo, born «6 July 1907»"
    public = [("Kahlo", "PERSON", Privacy.PUBLIC)]
    assert masked("Kahlo, born 6 July 1907", public) == "Kahlo, born 6 July 1907"
    later = "I like Kahlo. I was born «6 July 1987»"
    assert masked(later, public) == later


def test_only_a_whole_cell_in_a_column_of_things_is_a_thing(masked):
    table = "Titel;Preis\nEmma Lind;499\nRückruf Frau «Kortmann»;0\nLampe;12"
    said = [(name, "PERSON", Privacy.PRIVATE) for name in ("Emma Lind", "Kortmann")]
    assert masked(table, said) == table


@pytest.mark.parametrize(
    ("example", "value", "entity_type"),
    [
        ("Tel «030 23125481» today", "Tel 030 23125481 today", "PHONE_NUMBER"),
        ("«030 23125481» / «0171 3920047»", "030 23125481 / 0171 3920047", "PHONE_NUMBER"),
        ("Tel «030 23125481 x 17»", "030 23125481 x 17", "PHONE_NUMBER"),
        ("Karte «KXT-4111111111111111-ab»", "KXT-4111111111111111-ab", "PERSONAL_ID"),
        ("«14. März 1987» kam sie", "März", "DATE_TIME"),
        ("ab «Ulmenweg 2, 06108 Halle»", "ab Ulmenweg 2, 06108 Halle", "LOCATION"),
        ("«Hof Sonnenschein Ulmenweg 2»", "Hof Sonnenschein Ulmenweg 2", "LOCATION"),
        ("SMTP_PASS=«rad7! und klingel»", "PASS=rad7! und klingel", "PASSWORD"),
    ],
)
def test_a_rule_bounds_a_value_but_no_part_of_it_is_lost(masked, example, value, entity_type):
    assert masked(example, [(value, entity_type, Privacy.PRIVATE)]) == example


@pytest.mark.parametrize(
    "example",
    [
        '{"gehalt": 58400}',
        "Amount=58400",
        '<path d="M3.58400 2l4 1z"/>',
        "A\n7;58400\n8;900",
        "PIN\n«58400»,",
        "salary card code: «58400»",
        '{"spind": «58400»}',
    ],
)
def test_a_number_under_the_key_of_an_amount_or_in_a_row_of_numbers_is_kept(masked, example):
    assert masked(example, [("58400", "PERSONAL_ID", Privacy.PRIVATE)]) == example


@pytest.mark.parametrize("example", ["[Page 12]\n\nText", "[«Page» called]", "Ms «Page» 12"])
def test_the_marker_of_a_page_is_nobody(masked, example):
    assert masked(example, [("Page", "PERSON", Privacy.PRIVATE)]) == example
