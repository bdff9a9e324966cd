import logging
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analyzer_service.masking.masker import WITHHELD_TEXT
from tests.helpers import Conversation

MAIL = "jana.roth@example.de"
LOOKALIKES = [
    *("<PERSON_1>", "<EMAIL_ADDRESS_1>", "<MANUAL_1>", "<PII_1>", "<PII_2>", "<PERSON_", "<", "["),
    *("[PII-PERSON:3fa9c1:9b1d4f7a2c3e]", "[PII-PE", "[PERSON]", "]", ">"),
]
VALUES = [MAIL, "Jana Roth", "Jana\xa0Roth", "Ju\u0308rgen Weiß", "M\\u00fcller", "Falke", "Köln"]
texts = st.lists(
    st.sampled_from([*LOOKALIKES, *VALUES, " ", " ", "\r\n", "\ud83d.", "\\"]) | st.text(max_size=6)
).map("".join)
styles = st.sampled_from(["digest", "numbered"])


def test_the_reply(api):
    reply = Conversation(api).protect("Schreib an Jana Roth.")
    assert re.fullmatch(r"Schreib an \[PII-PERSON:[0-9a-f]{6}:[0-9a-f]{12}\]\.", reply.pop("text"))
    assert reply.pop("vault")
    assert reply == {
        "detected": {"PERSON": 1},
        "sensitive": [],
        "foreign_tokens": 0,
        "unscanned": [],
    }


@pytest.mark.parametrize("profile", ["classic", "personal"])
@pytest.mark.parametrize(
    ("text", "categories"),
    [
        ("Unsere einzige Buchhalterin hat Brustkrebs und beginnt die Chemotherapie.", ["health"]),
        ("My brother was convicted of fraud and is on probation.", ["criminal"]),
        ("Mein Kollege ist Mitglied der IG Metall.", ["union"]),
        ("How is breast cancer treated?", []),
        ("Was glauben Buddhisten?", []),
    ],
)
def test_special_categories_are_reported_and_not_masked(api, profile, text, categories):
    reply = api.post("/v1/protect", text=text, profile=profile).json
    assert (reply["sensitive"], reply["text"]) == (categories, text)


def test_the_categories_of_every_message_count_also_from_the_cache(api):
    texts = ["I have type 1 diabetes.", "Thanks.", "My sister is a practising Muslim."]
    request = {"messages": [{"role": "user", "content": text} for text in texts]}
    for _ in range(2):
        assert api.post("/v1/protect", request=request).json["sensitive"] == ["health", "religion"]


@given(st.lists(texts, min_size=1, max_size=3), styles)
def test_restore_undoes_protect_in_every_turn(api, turns, style):
    chat = Conversation(api, style=style, mask=["Falke"])
    for text in turns:
        assert chat.restored(chat.masked(text)) == text


@given(st.lists(st.tuples(texts, st.sampled_from(["user", "system", "assistant", "tool"]))), styles)
def test_a_masked_value_never_stands_in_a_later_request(api, turns, style):
    chat = Conversation(api, style=style, skip_system_messages=True, return_mapping=True)
    known = chat.protect(f"Jana Roth aus Köln, {MAIL}, Falke", mask=["Falke"])["mapping"]
    for text, role in turns:
        reply = chat.protect(text, source={"role": role}, entities=["IBAN_CODE"])
        for value in {entry["value"] for entry in known} - set(LOOKALIKES):
            assert not re.search(rf"(?<!\w){re.escape(value)}(?!\w)", reply["text"])
        known = reply["mapping"]


def test_each_value_keeps_one_token(chat):
    assert chat.masked(["a@example.de b@example.de", "b@example.de"]) == [
        "<EMAIL_ADDRESS_1> <EMAIL_ADDRESS_2>",
        "<EMAIL_ADDRESS_2>",
    ]
    assert chat.masked("c@example.de a@example.de") == "<EMAIL_ADDRESS_3> <EMAIL_ADDRESS_1>"
    assert chat.masked("a@example.de", style="digest") == "<EMAIL_ADDRESS_1>"


def test_a_scope_decides_the_tokens_of_a_new_vault(api):
    def token(scope):
        return Conversation(api, scope=scope).masked(MAIL)

    assert token("a") == token("a") != token("b")
    assert token(None) != token(None)


@pytest.mark.parametrize("copy", ["Rote Möwe", "Rote\xa0Mo\u0308we", "Rote M\\u00f6we"])
def test_a_value_stays_masked_however_it_is_typed(chat, copy):
    chat.protect("Rote Möwe", mask=["Rote Möwe"], entities=["URL"])
    assert re.fullmatch(r"zu <MANUAL_\d>!", chat.masked(f"zu {copy}!", entities=["URL"]))


def test_a_value_found_in_one_text_is_masked_in_the_others(chat):
    masked = chat.masked(["es war tr0ub4dor", "password: tr0ub4dor"], entities=["PASSWORD"])
    assert masked == ["es war <PASSWORD_1>", "password: <PASSWORD_1>"]


def test_own_tokens_are_kept_whole(api):
    chat = Conversation(api)
    token = chat.masked(MAIL)
    greedy = {"supported_entity": "line", "patterns": [{"regex": "von .*", "score": 1}]}
    reply = chat.protect(f"von {token}, bis morgen", ad_hoc_recognizers=[greedy])
    assert re.fullmatch(rf"\[PII-PII:\S+ {re.escape(token)}, \[PII-PII:\S+", reply["text"])
    assert reply["foreign_tokens"] == 0
    assert chat.restored(reply["text"]) == f"von {MAIL}, bis morgen"


def test_numbers_that_the_input_holds_are_skipped_for_good(chat):
    assert chat.protect("Vorlage: <EMAIL_ADDRESS_1>")["foreign_tokens"] == 1
    assert chat.masked(MAIL) == "<EMAIL_ADDRESS_2>"


@pytest.mark.parametrize("role", ["user", "tool"])
def test_a_guessed_token_never_comes_back_as_a_value(chat, role):
    token = chat.masked(MAIL)
    assert chat.masked(token, source={"role": "assistant"}) == token
    reply = chat.protect(token, source={"role": role})
    assert reply["foreign_tokens"] == 1
    echo = chat.restored(reply["text"])
    assert echo == token
    assert chat.restored(chat.masked(echo, source={"role": "assistant"})) == token


def test_mask_wins_over_unmask_and_allow_list(chat):
    fields = {"mask": ["Falke"], "unmask": ["Falke"], "allow_list": ["Falke"]}
    assert chat.masked("x Falke y", entities=["URL"], **fields) == "x <MANUAL_1> y"


@pytest.mark.parametrize("override", ["unmask", "allow_list"])
def test_an_override_counts_for_one_call(chat, override):
    token = chat.masked(MAIL)
    assert chat.masked(MAIL, **{override: [MAIL]}) == MAIL
    assert chat.masked(MAIL) == token


def test_unmask_is_audited_and_takes_whole_values_only(chat, caplog):
    with caplog.at_level(logging.WARNING, "audit"):
        assert chat.masked(MAIL, unmask=["example.de"]) == "<EMAIL_ADDRESS_1>"
        chat.protect(f"{MAIL} und {MAIL}", unmask=[MAIL], correlation_id="c1")
    audited = [record.fields for record in caplog.records if record.name == "audit"]
    assert audited == [{"unmasked": {"EMAIL_ADDRESS": 2}, "correlation_id": "c1"}]


def test_the_excess_of_mask_is_dropped_with_a_warning(chat):
    words = [f"w{number}x" for number in range(65)]
    masked = chat.masked("w63x w64x", mask=["ü" * 257, *words], entities=["URL"])
    assert masked == "<MANUAL_1> w64x"
    assert chat.headers["X-PII-Warning"] == "mask: too many or too long"


def test_the_mapping(chat):
    expected = [{"token": "<EMAIL_ADDRESS_1>", "type": "EMAIL_ADDRESS", "value": MAIL}]
    assert chat.protect(MAIL, return_mapping=True)["mapping"] == expected


def test_a_mandate_denies_unmask_mapping_and_skipping(chat):
    loosening = {"unmask": [MAIL], "return_mapping": True, "skip_system_messages": True}
    reply = chat.protect(MAIL, mandate=True, source={"role": "system"}, **loosening)
    assert (reply["text"], reply["mapping"]) == ("<EMAIL_ADDRESS_1>", [])
    assert "unmask: denied" in chat.headers["X-PII-Warning"]


def test_score_threshold_replaces_only_the_default_floor(chat):
    masked = chat.masked("Frau Jana Roth, 030 23125481", score_threshold=1)
    assert masked == "Frau <PERSON_1>, 030 23125481"


def test_withheld_text_keeps_its_own_tokens(api):
    chat = Conversation(api)
    token = chat.masked(MAIL)
    reply = chat.protect([f"Jana an {token} heute"], timeout_ms=1e-6)
    assert reply["text"] == [WITHHELD_TEXT + token + WITHHELD_TEXT]
    assert reply["unscanned"] == [{"path": "/text/0", "cause": "too_large"}]


@pytest.mark.parametrize(
    "body",
    [{}, {"text": "a", "request": {}}, {"request": "a"}, {"text": [[]]}, {"text": "a", "scope": 7}],
)
def test_a_malformed_body_is_refused(api, body):
    reply = api.post("/v1/protect", **body)
    assert (reply.status_code, reply.json["code"]) == (400, "invalid_request")


@pytest.mark.parametrize("mask", ["Seeadler", ["Seeadler", None], [4711, "Seeadler"]])
def test_a_malformed_mask_still_masks(chat, mask):
    assert chat.masked("Projekt Seeadler", mask=mask, entities=["URL"]) == "Projekt <MANUAL_1>"
    assert chat.headers["X-PII-Warning"] == "mask: malformed"


def test_over_budget_the_question_is_kept_and_the_oldest_history_is_lost(api_with, slow_model):
    history = [
        {"role": ("user", "assistant")[number % 2], "content": f"Das ist Nachricht {number}."}
        for number in range(100)
    ]
    document = {"type": "text", "text": "".join(f"Absatz {n}.\n" for n in range(1000))}
    question = {"role": "user", "content": [document, {"type": "text", "text": "Was fehlt?"}]}
    request = {"messages": [{"role": "system", "content": "Sei knapp."}, *history, question]}
    reply = api_with(slow_model).post("/v1/protect", request=request, timeout_ms=3000).json
    system, oldest, *_, newest, current = reply["request"]["messages"]
    assert (system, newest, current) == (request["messages"][0], history[-1], question)
    assert oldest["content"].startswith("[content withheld")
