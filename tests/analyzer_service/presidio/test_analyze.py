import json
import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import unmarked

MAIL = "jana.roth@example.de"
TICKET = {
    "name": "ticket",
    "supported_entity": "TICKET",
    "patterns": [{"name": "t", "regex": r"T-\d{4}", "score": 0.1}],
    "context": ["vorgang"],
}


def test_a_result_has_presidios_shape(api):
    assert api.post("/analyze", text=f"An {MAIL}", language="de").json == [
        {
            "analysis_explanation": None,
            "entity_type": "EMAIL_ADDRESS",
            "start": 3,
            "end": 23,
            "score": 1.0,
        }
    ]


def test_a_batch_is_answered_in_order(api):
    replies = api.post("/analyze", text=[MAIL, "", None, 4111111111111111]).json
    types = [[span["entity_type"] for span in reply] for reply in replies]
    assert types == [["EMAIL_ADDRESS"], [], [], ["CREDIT_CARD"]]


@pytest.mark.parametrize("language", [None, "", "auto", "de_AT", "EN-us", "fr", "tlh", 7, "d\ne"])
def test_every_language_is_scanned(api, language):
    text = "Bitte schick Katharina Brandt die Nummer 86095742719."
    expected = [("PERSON", "Katharina Brandt"), ("DE_TAX_ID", "86095742719")]
    assert api.found(text, language=language) == expected


@pytest.mark.parametrize(
    "field",
    [
        {"entities": "PERSON"},
        {"entities": ["NO_SUCH_TYPE"]},
        {"score_threshold": "high"},
        {"score_threshold": 7},
        {"allow_list": [None, 3]},
        {"allow_list": ["("], "allow_list_match": "regex"},
        {"entity_score_thresholds": {"EMAIL_ADDRESS": "never"}},
        {"timeout_ms": -1},
        {"on_unscanned": "ignore"},
        {"offsets": 8},
    ],
)
def test_a_malformed_field_is_named_and_masks_no_less(api, field):
    reply = api.post("/analyze", text=MAIL, **field)
    assert [span["entity_type"] for span in reply.json] == ["EMAIL_ADDRESS"]
    assert reply.headers["X-PII-Warning"].startswith(next(iter(field)))


def test_luas_empty_table_means_absent(api):
    reply = api.post("/analyze", text=MAIL, entities={}, allow_list={}, ad_hoc_recognizers={})
    assert len(reply.json) == 1
    assert "X-PII-Warning" not in reply.headers


@pytest.mark.parametrize(
    ("data", "status", "code"),
    [
        ('{"text": "secret', 400, "invalid_json"),
        ('["secret"]', 400, "invalid_request"),
        ('{"language": "secret"}', 400, "invalid_request"),
        ('{"text": {"secret": 1}}', 400, "invalid_request"),
        ('{"text": "a", "x": ' + "[" * 100 + "]" * 100 + "}", 413, "too_large"),
        (json.dumps({"text": ["secret"] * 10_001}), 413, "too_large"),
        (
            json.dumps({"text": "a", "ad_hoc_recognizers": [{"name": "secret"}]}),
            400,
            "invalid_request",
        ),
        (
            json.dumps({"text": "a", "ad_hoc_recognizers": [TICKET]}).replace("T-", "(secret"),
            400,
            "invalid_request",
        ),
    ],
    ids=range(8),
)
def test_a_refusal_names_its_cause_and_quotes_nothing(api, data, status, code):
    reply = api.send("/analyze", data)
    assert (reply.status_code, reply.json["code"]) == (status, code)
    assert "secret" not in reply.text


def test_unknown_routes_and_methods_answer_in_json(api):
    assert api.get("/nowhere").json["code"] == "not_found"
    assert api.get("/analyze").json["code"] == "method_not_allowed"


def test_bytes_that_are_no_utf8_keep_their_offsets(api):
    before = b"gr\xfc\xdfe \xff "
    data = b'{"offsets": "utf8", "entities": ["EMAIL_ADDRESS"], "text": "%s%s"}'
    [span] = api.send("/analyze", data % (before, MAIL.encode())).json
    assert span["start"] == len(before)


@pytest.mark.parametrize(("unit", "start"), [("codepoints", 4), ("utf16", 5), ("utf8", 10)])
def test_offsets(api, unit, start):
    text = f"🎉ä\ud800 {MAIL}"
    [span] = api.spans(text, offsets=unit, entities=["EMAIL_ADDRESS"])
    assert (span["start"], span["end"]) == (start, start + len(MAIL))
    reply = api.post("/anonymize", text=text, analyzer_results=[span], offsets=unit)
    assert reply.json["text"] == "🎉ä\ud800 <EMAIL_ADDRESS>"


def test_ad_hoc_recognizers_run_in_any_language_and_heed_context(api):
    def score(text, **fields):
        fields |= {"ad_hoc_recognizers": [TICKET], "entities": ["TICKET"], "language": "de"}
        return api.spans(text, **fields)[0]["score"]

    assert score("siehe t-1234") == 0.1
    assert score("Vorgang T-1234") == score("T-1234", context=["Vorgang"]) == pytest.approx(0.45)


def test_a_deny_list_matches_whole_words(api):
    recognizer = {"supported_entity": "PROJECT", "deny_list": ["Orion", "C++"]}
    example = "«orion» und «C++», nicht Orionnebel"
    assert (
        api.marked(unmarked(example), ad_hoc_recognizers=[recognizer], entities=["PROJECT"])
        == example
    )


@pytest.mark.parametrize(
    "fields",
    [{"allow_list": ["info@example.de"]}, {"allow_list": ["^INFO@"], "allow_list_match": "regex"}],
)
def test_allow_list(api, fields):
    assert api.found(f"info@example.de, {MAIL}", **fields) == [("EMAIL_ADDRESS", MAIL)]


def test_an_allowed_value_covers_what_lies_inside_it(api):
    text = "Bitte ruf Katharina Brandt aus der Buchhaltung an."
    assert api.found(text) == [("PERSON", "Katharina Brandt")]
    assert api.found(text, allow_list=["Katharina Brandt aus der Buchhaltung"]) == []


def test_a_reply_uses_the_name_that_was_asked_for(api):
    assert api.found("86095742719", entities=["DE_STEUER_ID"]) == [("DE_STEUER_ID", "86095742719")]


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("ORG", "She works for Microsoft Corporation."),
        ("UUID", "f81d4fae-7dec-11d0-a765-00a0c91e6bf6"),
        ("NRP", "er ist katholisch"),
        ("DE_KFZ", "Kennzeichen B AB 1234"),
    ],
)
def test_some_types_are_found_only_when_named(api, kind, text):
    assert kind in dict(api.found(text, entities=[kind], score_threshold=0.3))
    assert not {kind, "ORGANIZATION"} & {*dict(api.found(text, score_threshold=0.3))}


def test_overlaps_merge_under_the_strongest_type(api):
    url = f"https://example.org/?to={MAIL}&x=1"
    assert api.found(url) == [("EMAIL_ADDRESS", url)]


def test_every_copy_of_a_found_value_is_reported(rules_alone):
    example = (
        "Telefon «4710815».\n\nDann steht da noch 14710815 und einmal, viel weiter, «4710815»."
    )
    assert rules_alone.marked(unmarked(example), entities=["PHONE_NUMBER"]) == example


def test_the_decision_process(api, rules_alone):
    def explanation(api, text):
        [span] = api.spans(text, return_decision_process=1)
        return span["analysis_explanation"]

    name = explanation(api, "Bitte ruf Katharina Brandt an.")
    phone = explanation(rules_alone, "Telefon 4710815")
    assert "probability" in name["textual_explanation"]
    assert (phone["supportive_context_word"], phone["original_score"]) == ("telefon", 0.05)


def test_the_listings(api):
    assert api.get("/health").text == "Presidio Analyzer service is up"
    assert {"PERSON", "DE_TAX_ID", "JWT"} <= {*api.get("/supportedentities?language=de").json}
    assert "IbanRecognizer" in api.get("/recognizers").json


FRAGMENTS = [
    *(MAIL, "Katharina Brandt", "86095742719", "Steuer-ID", "0171 3920047", "Name", "Köln", "12,5"),
    *'\n\t;,|" \ufeff\u00ad\u0308\ud800\x1f',
    *("\r\n", "\\n", "\\u00fc", "&amp;", "https://", "password="),
]


@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=5), max_size=40).map("".join))
def test_spans_are_in_range_and_disjoint_and_hold_no_line_break(api, text):
    spans = api.spans(text, score_threshold=0)
    assert all(0 <= span["start"] < span["end"] <= len(text) for span in spans)
    assert all(left["end"] <= right["start"] for left, right in pairwise(spans))
    assert not any("\n" in text[span["start"] : span["end"]] for span in spans)
    assert all(span["entity_type"] != "UNSCANNED" for span in spans)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3)
    ),
    max_leaves=6,
)
FIELDS = [
    "language",
    "entities",
    "score_threshold",
    "entity_score_thresholds",
    "mandate",
    "context",
    "allow_list",
    "allow_list_match",
    "regex_flags",
    "de_recognizers",
    "strict_tables",
    "on_unscanned",
    "correlation_id",
    "offsets",
    "return_decision_process",
]


@given(st.dictionaries(st.sampled_from(FIELDS), JSON))
def test_no_optional_field_fails_a_request(api, fields):
    assert api.post("/analyze", text=MAIL, **fields).status_code == 200


def test_the_german_ids_join_a_gateways_list_once_the_operator_asks_for_them(api, api_with):
    text, asked = "Steuer-ID 86095742719", api_with(de_recognizers=True)
    assert api.found(text, entities=["PERSON"]) == []
    assert asked.found(text, entities=["PERSON"]) == [("DE_TAX_ID", "86095742719")]
    assert asked.found(text, entities=["PERSON"], de_recognizers=False) == []


def deny(terms, **fields):
    definition = {"supported_entity": "X", "deny_list": terms, **fields}
    return {"entities": ["X"], "ad_hoc_recognizers": [definition]}


def test_a_deny_list_may_be_long(api):
    names = [f"Kunde {number} GmbH" for number in range(50_000)]
    assert (
        api.marked("An kunde 49999 gmbh, Kunde 5", **deny(names))
        == "An «kunde 49999 gmbh», Kunde 5"
    )


@given(st.lists(st.text("abÄ1 .+-", min_size=1, max_size=4), min_size=1), st.text("abäÄ1 .+-_"))
def test_a_deny_list_covers_all_that_presidios_regex_matches(api, terms, text):
    terms = [term for term in terms if term == term.strip()] or ["a"]
    pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, terms))})(?!\w)"
    covered = {i for s in api.spans(text, **deny(terms)) for i in range(s["start"], s["end"])}
    assert covered >= {i for m in re.finditer(pattern, text, re.I) for i in range(*m.span())}
