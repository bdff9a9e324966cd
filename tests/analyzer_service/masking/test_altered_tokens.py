"""Restore reads what models make of a token, whole and in pieces, and nothing else."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analyzer_service.engine.profiles import ToolPolicy
from analyzer_service.masking.grammar import grammar
from analyzer_service.masking.restore import Pieces, Restorer
from analyzer_service.providers.common.fields import Field, Place
from tests.helpers import Conversation
from tests.model_stub import ALTERATIONS

MAIL, FIRM = "ilse@example.de", 'x & "ö"'
STYLES = ["digest", "numbered", "linked"]
LOOKALIKES = [
    *("PERSON_9", "<person_9>", "PERSON_12", "PERSON_1b", "MY_PERSON_1", "SALESPERSON_1"),
    *("my_person_1", "person_1_id", "Person 1", "EMAIL_ADDRESS", "PII-PERSON:3fa9c1:9b1d4f7a2c3e"),
]


@pytest.fixture(scope="module")
def chat(api):
    chat = Conversation(api, style="numbered")
    assert chat.masked(f"Frau Vogt, {MAIL}") == "Frau <PERSON_1>, <EMAIL_ADDRESS_1>"
    assert chat.masked(FIRM, mask=[FIRM]) == "<MANUAL_1>"
    return chat


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("alteration", ALTERATIONS)
def test_an_altered_token_is_restored_and_counted(api, style, alteration):
    chat = Conversation(api, style=style)
    token = chat.masked("Frau Vogt").removeprefix("Frau ")
    altered = ALTERATIONS[alteration](token)
    reply = chat.restore(f"An Frau {altered}, danke. {token}s Brief")
    assert reply["text"] == "An Frau Vogt, danke. Vogts Brief"
    assert (reply["repaired_tokens"], reply["unknown_tokens"]) == (altered != token, 0)


@pytest.mark.parametrize(
    ("answer", "restored"),
    [
        ("<p>&lt;MANUAL_1&gt;</p>", "<p>x &amp; &quot;ö&quot;</p>"),
        ("?q=%3CMANUAL_1%3E&x=1", "?q=x%20%26%20%22%C3%B6%22&x=1"),
        (r'"\u003cMANUAL_1\u003e"', r'"x & \"ö\""'),
        ("[PERSON_1](mailto:EMAIL_ADDRESS_1)", f"[Vogt](mailto:{MAIL})"),
        ("Zeugnis_PERSON_1.pdf (PERSON_1), PERSON_1s", "Zeugnis_Vogt.pdf (Vogt), Vogts"),
        (r"C:\Users\<PERSON_1>\x <<PERSON_1>>", r"C:\Users\Vogt\x <Vogt>"),
        ("cut off at <PERSON_1", "cut off at <PERSON_1"),
    ],
)
def test_a_value_fits_in_where_its_token_stood(chat, answer, restored):
    assert chat.restored(answer) == restored


@pytest.mark.parametrize("text", [*LOOKALIKES, "salesperson_1"])
def test_what_only_looks_like_a_token_stays(chat, text):
    reply = chat.restore(f"a {text} b")
    assert (reply["text"], reply["repaired_tokens"]) == (f"a {text} b", 0)


@pytest.mark.parametrize("typed", ["person_1", "PERSON_1", "&lt;PERSON_1&gt;", "[Person 1]"])
@pytest.mark.parametrize("is_first", [True, False])
def test_a_spelling_from_the_input_comes_back_as_it_was_typed(api, typed, is_first):
    chat = Conversation(api, style="numbered", entities=["PERSON"], allow_list=[typed])
    turns = [f"x = {typed};", "Frau Vogt"][:: 1 if is_first else -1]
    masked = " ".join(map(chat.masked, turns))
    assert "Vogt" not in masked
    assert chat.restored(masked) == " ".join(turns)


def test_the_models_own_spelling_in_the_history_is_still_restored(api):
    chat = Conversation(api, style="numbered")
    chat.protect("Frau Vogt")
    assert chat.masked("Hallo PERSON_1", source={"role": "assistant"}) == "Hallo PERSON_1"
    assert chat.restored("PERSON_1") == "Vogt"


def test_an_altered_token_follows_the_tool_policy(chat):
    arguments = r'{"q": "\u003cMANUAL_1\u003e and <MANUAL\\_1>"}'
    denied = chat.restore(arguments, tool="search")
    assert (denied["text"], denied["restore_skipped"][0]["count"]) == (arguments, 2)
    allowed = chat.restored(arguments, tool="search", restore="all")
    assert json.loads(allowed) == {"q": f"{FIRM} and {FIRM}"}


def cut(data, text):
    cuts = sorted(data.draw(st.lists(st.integers(0, len(text)), max_size=12)))
    return [text[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]


def answers(tokens, gaps):
    altered = [alter(token) for token in tokens for alter in ALTERATIONS.values()]
    part = st.tuples(st.sampled_from([*altered, *LOOKALIKES]), st.sampled_from(gaps))
    return st.lists(part.map("".join), max_size=5).map("".join)


@pytest.fixture(scope="module")
def mixed(api):
    chat = Conversation(api)
    tokens = [chat.masked(MAIL), chat.masked("Frau Vogt", style="numbered")[5:]]
    return chat, tokens, api.app.extensions["sealer"].open([chat.fields["vault"]], "tenant:1")


@given(st.data())
def test_the_clue_hides_no_token(mixed, data):
    _, tokens, vault = mixed
    text = data.draw(answers([*tokens, "<OTHER_7>"], ["", " ", "\n", "wort " * 39, "x" * 450]))
    rules = grammar(frozenset(vault.prefixes), vault.numbered_types())
    assert list(rules.find(text)) == list(rules.find_between(text, 0, len(text)))


@given(st.data())
def test_any_cut_gives_the_whole_result_on_the_route(mixed, data):
    chat, tokens, _ = mixed
    text = data.draw(answers(tokens, [" ", "s ", "_", "(", "\\n", "%2C", "<", ". "]))
    streamed, carry, repaired = "", "", 0
    for piece in [*cut(data, text), None]:
        reply = chat.restore(piece, carry=carry, final=piece is None)
        streamed, carry = streamed + reply["text"], reply["carry"]
        repaired += reply["repaired_tokens"]
    whole = chat.restore(text)
    assert (streamed, repaired) == (whole["text"], whole["repaired_tokens"])


@given(st.data())
def test_every_cut_gives_the_whole_result_for_a_caller_with_state(mixed, data):
    _, tokens, vault = mixed
    text = data.draw(answers(tokens, ["", " ", "s", "x", "7", "_", "(", "\\", "%2C", "<", "}"]))
    restorer, place = Restorer(vault, ToolPolicy(), 10**9), Place((), "assistant")
    whole = restorer.restored(Field(text, place))
    for pieces in (list(text), *([text[:at], text[at:]] for at in range(len(text)))):
        stream = Pieces(restorer, place)
        assert "".join(map(stream.push, pieces)) + stream.finish() == whole
