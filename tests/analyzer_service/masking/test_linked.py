"""The `linked` style. In the expected texts, F, M, L and N are short for the four kinds of name."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import Conversation

KINDS = {"F": "FEMALE_NAME", "M": "MALE_NAME", "L": "LAST_NAME", "N": "NAME"}


def spelt_out(short):
    return re.sub(r"<([FMLN])(\d)>", lambda token: f"<{KINDS[token[1]]}_{token[2]}>", short)


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        (
            "Ilse Vogt hat gekündigt. Frau Vogt geht im Mai. Ilses Zeugnis fehlt.",
            "<F1> <L1> hat gekündigt. Frau <L1> geht im Mai. <F1>s Zeugnis fehlt.",
        ),
        (
            "Mein Kollege Dr. Jürgen von der Mark ist krank.",
            "Mein Kollege Dr. <M1> <L1> ist krank.",
        ),
        ("Ruf Sascha Brandt an.", "Ruf <N1> <L1> an."),
        ("Ruf Frau Sascha Brandt an.", "Ruf Frau <F1> <L1> an."),
        ("Ruf Herrn Werner an.", "Ruf Herrn <L1> an."),
        ("Meine Frau Sabine ist krank.", "Meine Frau <F1> ist krank."),
        ("Ruf Andrea Kolb und Andreas Kolb an.", "Ruf <N1> <L1> und <M1> <L1> an."),
        ("Ruf Peter Kolb und Herrn Peters an.", "Ruf <M1> <L1> und Herrn <L2> an."),
        ("Ruf Herrn J&uuml;rgen Br&#252;ggemann an.", "Ruf Herrn <M1> <L1> an."),
        ("Name: Vogt, Ilse", "Name: <L1>, <F1>"),
        ("My tenant Mary O'Brien's rent is late.", "My tenant <F1> <L1>'s rent is late."),
        ("Ilse Vogt, ilse@example.de", "<F1> <L1>, <EMAIL_ADDRESS_1>"),
    ],
)
def test_each_word_of_a_name_has_its_token(api, text, masked):
    chat = Conversation(api, profile="personal")
    assert chat.masked(text) == spelt_out(masked)
    assert chat.restored(spelt_out(masked)) == text


def test_a_word_keeps_its_token_across_turns_and_counts_once_for_each_name(api):
    chat = Conversation(api, style="linked")
    assert chat.protect("Ruf Ilse Vogt an.")["detected"] == {"PERSON": 1}
    assert chat.masked("Herr Vogt kommt mit Ilse.") == spelt_out("Herr <L1> kommt mit <F1>.")


def test_a_name_from_another_style_keeps_its_token(api):
    chat = Conversation(api)
    first = chat.masked("Ruf Ilse Vogt an.", style="numbered")
    assert chat.masked("Ruf Ilse Vogt an.", style="linked") == first == "Ruf <PERSON_1> an."


def test_a_tool_that_may_get_people_gets_every_part(api):
    chat = Conversation(api, style="linked")
    masked = chat.masked("Ruf Ilse Vogt an.")
    allowed = {"tool": "crm", "receives_pii": {"crm": ["PERSON"]}}
    assert chat.restored(masked, **allowed) == "Ruf Ilse Vogt an."


def test_a_participants_name_comes_back(api):
    chat = Conversation(api, style="linked")
    message = {"role": "user", "name": "Ilse_Vogt", "content": "Hier ist Ilse Vogt."}
    [masked] = chat.protect(request={"messages": [message]})["request"]["messages"]
    assert masked["name"] == "FEMALE_NAME_1_LAST_NAME_1"
    response = {"choices": [{"message": {"role": "assistant", "name": masked["name"]}}]}
    [choice] = chat.restore(response=response)["response"]["choices"]
    assert choice["message"]["name"] == "Ilse_Vogt"


WORDS = ["Ilse", "Vogts", "von", "der", "O’Neil’s", "J.", "Dr.", "und", "Jo\u0308rg", "李", "A-B"]


@given(
    st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from([" ", ", ", "_", ""])), max_size=6)
)
def test_the_round_trip_is_exact_and_no_name_is_left(api, parts):
    name = "".join(map("".join, parts)) + "Kolb"
    person = {"supported_entity": "PERSON", "patterns": [{"regex": ".+", "score": 1}]}
    chat = Conversation(api, style="linked", ad_hoc_recognizers=[person])
    masked = chat.masked(name)
    assert re.fullmatch(r"(<\w+>|\W|_|s|Dr|und)+", masked)
    assert chat.restored(masked) == name
