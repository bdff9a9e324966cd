import dataclasses
import json
import logging
import secrets

import pytest
import yaml
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from analyzer_service.cli import main
from analyzer_service.errors import ConfigurationError
from models.bundled import BundledModel
from models.entities import LOCATION, PERSON, Prediction, Privacy, Reading
from recognizers.model import NerRecognizer
from tests.helpers import ROOT, Conversation, unmarked

EXAMPLE = ROOT / "examples" / "policy.yaml"
QUESTION = "Wo liegt Portugal?"
IMAGE = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}


@pytest.fixture(scope="module")
def staff(api_with):
    return api_with(policy_file=EXAMPLE, profile="staff")


@pytest.fixture
def api_for(api_with, tmp_path):
    def make(content, **settings):
        text = content if isinstance(content, str) else yaml.safe_dump({"profiles": content})
        (tmp_path / "policy.yaml").write_text(text)
        return api_with(policy_file=tmp_path / "policy.yaml", **settings)

    return make


def a_key():
    return f"ghp_{secrets.token_hex(9)}Zq{secrets.token_hex(8)}"


@pytest.mark.parametrize(
    ("setting", "prefix", "field", "is_personal"),
    [
        ("classic", "", None, False),
        ("personal", "", None, True),
        ("classic", "/profiles/personal", None, True),
        ("personal", "/profiles/classic/", None, False),
        ("classic", "/profiles/classic", "personal", True),
    ],
)
def test_the_field_comes_before_the_prefix_and_the_setting(
    api_with, setting, prefix, field, is_personal
):
    reply = api_with(profile=setting).post(f"{prefix}/analyze", text=QUESTION, profile=field)
    assert (reply.json == []) == is_personal
    assert "X-PII-Warning" not in reply.headers


def test_every_route_is_also_under_the_prefix(staff):
    assert staff.get("/profiles/agents/health").status_code == 200
    assert "PROJECT" in staff.get("/profiles/staff/supportedentities").json
    assert "PROJECT" not in staff.get("/profiles/agents/supportedentities").json
    assert staff.post("/profiles/x/anonymize", text="a", analyzer_results=[]).json["text"] == "a"


@pytest.mark.parametrize(("settings", "name"), [({}, "nobody"), ({"mandate": True}, "personal")])
def test_a_name_that_cannot_be_chosen_gets_the_default_and_a_warning(api_with, settings, name):
    reply = api_with(**settings).post("/analyze", text=QUESTION, profile=name)
    assert reply.json[0]["entity_type"] == "LOCATION"
    assert reply.headers["X-PII-Warning"].startswith("profile:")


def test_a_mandate_lets_a_request_choose_the_operators_profiles(api_with):
    assert api_with(policy_file=EXAMPLE, mandate=True).found(QUESTION, profile="agents") == []


def test_the_actions(api_for):
    types = {"DATE_TIME": "mask", "UUID": "mask", "EMAIL_ADDRESS": "keep", "PERSON": "keep"}
    api = api_for({"own": {"extends": "personal", "types": types}}, profile="own")
    text = (
        "Bitte schreib Ole Brandt unter ob@example.de, dass der Auftrag "
        f"«123e4567-e89b-12d3-a456-426614174000» am «01.03.2027» endet. {QUESTION}"
    )
    assert api.marked(unmarked(text)) == text
    assert ("PERSON", "Ole Brandt") in api.found(unmarked(text), mandate=True)


def test_a_block_is_refused_by_type_and_counted_without_its_value(staff, caplog):
    key = a_key()
    with caplog.at_level(logging.INFO):
        reply = staff.post("/v1/protect", text=f"Token {key}", entities=["PERSON"], unmask=[key])
        reply.close()
    assert (reply.status_code, reply.json["code"]) == (422, "blocked")
    assert "API_KEY" in reply.json["error"]
    fields = caplog.records[-1].fields
    assert (fields["profile"], fields["blocked"]) == ("staff", ["API_KEY"])
    metrics = staff.get("/metrics").text
    assert 'pii_blocked_total{profile="staff",type="API_KEY"} 1' in metrics
    assert key not in reply.text + metrics + str(fields)
    assert staff.found(f"Token {key}") == [("API_KEY", key)]


@pytest.mark.parametrize(
    "text",
    [
        "«SEEADLER»_API, «blue-harbor», get«BlueHarbor»Url, «Seeadler»s, «Seeadler»projekt",
        "Der See, ein Steinadler, a blue sky, the harbor",
        "Die Schrauben «E-204417» und e-204418 sind nicht lieferbar.",
        "Siehe https://wiki.docs.nordlicht.example/team/ilse-vogt der NORDLICHT GMBH",
    ],
)
def test_the_example_file(staff, text):
    assert staff.marked(unmarked(text)) == text


def test_deny_lists_and_patterns_read_a_tables_numbers(api_for):
    profile = "profiles: {own: {deny: {COST: [0815, NO]}, patterns: {STAFF: '77\\d{4}'}}}"
    text = "Konto;Betrag\n«0815»;4100\n«770012»;3900\n4711;5200\n\n«no»"
    assert api_for(profile, profile="own").marked(unmarked(text)) == text


def test_a_long_deny_list_spares_words_that_only_start_like_a_term(api_for):
    terms = ["Anna", "Mark", *(f"Kunde{number}x" for number in range(100_000))]
    api = api_for(json.dumps({"profiles": {"own": {"deny": {"X": terms}}}}), profile="own")
    text = "Annahme am Markt: «Anna»s Konto, «kunde99999x»"
    assert api.marked(unmarked(text), entities=["X"]) == text


def test_a_profile_closes_the_egress_gate_further(staff):
    def types(**fields):
        return staff.post("/v1/egress", url="https://example.org/?q=seeadler", **fields).json[
            "types"
        ]

    assert (types(), types(profile="agents")) == (["PROJECT"], [])


def test_the_profiles_tools_and_media(staff):
    chat = Conversation(staff, profile="agents", style="numbered")
    token = chat.masked("ob@example.de")
    assert chat.restored(token, tool="Write") == "ob@example.de"
    assert chat.restored(token, tool="WebSearch", restore="all") == token
    assert chat.restored(token, tool="Write", restore="none") == token
    request = {"messages": [{"role": "user", "content": [IMAGE]}]}
    assert chat.protect(request=request)["unscanned"]
    assert staff.post("/v1/protect", request=request).json["code"] == "media_refused"


@pytest.mark.parametrize(
    ("content", "place"),
    [
        ({"a": {"types": {"PERSON": "hide"}}}, "profiles.a.types.PERSON"),
        ({"a": {"types": {"PERSONN": "mask"}}}, "profiles.a.types.PERSONN"),
        ({"a": {"patterns": {"X": "(unclosed"}}}, "profiles.a.patterns.X"),
        ({"a": {"denny": {}}}, "profiles.a.denny"),
        ({"a": {"extends": "b"}, "b": {"extends": "a"}}, "profiles.b.extends"),
        ({"personal": {}}, "profiles.personal"),
        ("profiles:\n  a:\n    allow: [x]\n    allow: [y]", "line 4"),
        ("profiles:\n  a: [unclosed", "line 2"),
    ],
)
def test_a_fault_in_the_file_stops_the_start_with_its_place(api_for, content, place):
    with pytest.raises(ConfigurationError, match=f"(?s)PII_POLICY_FILE.*{place}"):
        api_for(content)


def test_an_unknown_default_stops_the_start(api_with):
    with pytest.raises(ConfigurationError, match="PII_PROFILE"):
        api_with(profile="persona")


def test_whom_a_text_is_about_is_decided_for_each_message(api_with, registry):
    class UnsureOfPlaces:
        name, entity_types = "UnsureOfPlaces", BundledModel.entity_types

        def find(self, text):
            known = [
                (PERSON, "Ole Brandt", Privacy.PRIVATE),
                (LOCATION, "Lyon", Privacy.DOUBTFUL),
                (LOCATION, "Celle", Privacy.DOUBTFUL),
            ]
            found = [
                Prediction(kind, start, start + len(value), privacy=privacy)
                for kind, value, privacy in known
                if (start := text.find(value)) >= 0
            ]
            return Reading(found, frozenset())

        def score(self, prediction, german):
            return 0.95

    def part(text):
        return {"type": "text", "text": text}

    messages = [
        {"role": "user", "content": "Was gibt es in Lyon zu sehen?"},
        {"role": "user", "content": [part("Ole Brandt hat gekündigt."), part("Büro in Celle")]},
    ]
    api = api_with(dataclasses.replace(registry, bundled_ner=NerRecognizer(UnsureOfPlaces())))
    reply = Conversation(api, profile="personal", style="numbered").protect(
        request={"messages": messages}
    )
    first, second = reply["request"]["messages"]
    assert (first, second["content"][1]) == (messages[0], part("Büro in <LOCATION_1>"))


TURNS = [
    "Was gibt es in Celle zu sehen?",
    "Ole Brandt wohnt in Celle.",
    "Wer war Angela Merkel?",
    "Frau Merkel aus der Buchhaltung, Tel. 030 23125481",
    "brandt und <PERSON_1> und <LOCATION_2>",
    "Passwort: Lindenblatt",
    "Ein Lindenblatt fällt.",
]


@given(st.lists(st.sampled_from(TURNS), min_size=3, max_size=7), st.sampled_from(TURNS))
def test_each_request_starts_with_the_one_before(api, texts, system):
    def masked(count):
        roles = ["user", "assistant"] * count
        messages = [{"role": r, "content": t} for r, t in zip(roles, texts[:count], strict=False)]
        request = {"messages": messages, "system": system}
        reply = api.post("/v1/protect", request=request, profile="personal", style="numbered").json
        return [reply["request"]["system"], *reply["request"]["messages"]]

    whole = masked(len(texts))
    for count in range(1, len(texts)):
        assert masked(count) == whole[: count + 1]


def test_a_value_is_copied_forward_and_a_sent_vault_everywhere(api):
    chat = Conversation(api, profile="personal", style="numbered")
    roles = ["user", "assistant", "user", "assistant", "user"]
    texts = [TURNS[0], "Das Schloss.", TURNS[1], "Gut.", TURNS[0]]
    request = {"messages": [{"role": r, "content": t} for r, t in zip(roles, texts, strict=True)]}

    def readable():
        messages = chat.protect(request=request)["request"]["messages"]
        return [number for number, message in enumerate(messages) if "Celle" in message["content"]]

    assert (readable(), readable()) == ([0], [])


def test_analyze_explains_without_changing_its_list(api):
    body = {"text": "Frau Rehder fliegt nach Peru.", "profile": "personal"}
    reply = api.post("/analyze", **body, return_decision_process=True)
    [masked] = reply.json
    assert (
        "Masked: a private person's name" in masked["analysis_explanation"]["textual_explanation"]
    )
    [left] = json.loads(reply.headers["X-PII-Left-Readable"])
    assert (left["start"], left["decision"]) == (
        24,
        "Left readable: a place that is not given as anybody's home",
    )


def test_scan_takes_a_profile():
    flags = ["scan", "--mask", "--policy-file", EXAMPLE, "--profile", "staff"]
    done = CliRunner().invoke(main, flags, input=f"Das Projekt Seeadler beginnt. {QUESTION}")
    assert done.stdout == f"Das Projekt <PROJECT> beginnt. {QUESTION}"
