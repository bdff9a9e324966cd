"""Receipts, observing, teams, and a policy file that changes."""

import json
import os
import time

import pytest

from analyzer_service.settings import key_hash
from tests.helpers import eventually
from tests.proxying import MAIL, MASKED, MESSAGES, TEXT, assistant, user

ILL = "Unser einziger Azubi im Lager ist HIV-positiv."
PROFILES = """
profiles:
  staff: {extends: personal, sensitive: {health: block}, types: {IBAN_CODE: block}}
  trial: {extends: staff, mode: observe}
  heir: {extends: trial}
"""
TEAMS = f"""
teams:
  hr: {{key_sha256: [{key_hash("old")}, {key_hash("hr")}], profile: staff}}
  dev: {{key_sha256: {key_hash("dev")}, profile: personal}}
"""


def save(file, content):
    """As Kubernetes does, by swapping a link."""
    (target := file.with_name(f"{time.monotonic_ns()}")).write_text(content)
    os.utime(target, (0, 0))
    (link := file.with_name("link")).symlink_to(target)
    link.replace(file)


@pytest.fixture
def service(api_with, model, tmp_path):
    def start(content, **settings):
        save(tmp_path / "policy.yaml", content)
        model.answer = lambda _: {"content": MASKED}
        return api_with(
            policy_file=tmp_path / "policy.yaml", upstreams={"llm": model.url}, **settings
        )

    return start


def chat(api, messages=MESSAGES, key=None, prefix="", **body):
    data, headers = json.dumps({"messages": messages} | body), {"X-PII-Key": key} if key else {}
    return api.send(f"{prefix}/proxy/llm/v1/chat/completions", data, headers=headers)


def receipt(reply):
    own = {name[6:]: value for name, value in reply.headers if name.startswith("X-PII-")}
    assert own.pop("Request-Id")
    return own


def test_a_receipt_covers_the_turns_that_were_cached(service, caplog):
    api, picture = service(PROFILES), {"type": "image_url", "image_url": {"url": "https://x/a.png"}}
    messages = [user(f"{TEXT}. {ILL}"), assistant("Gut."), user([picture])]
    expected = {
        "Masked": "EMAIL_ADDRESS=1, PERSON=1",
        "Sensitive": "health",
        "Unread": "withheld=1",
    }
    assert receipt(chat(api, messages)) == receipt(chat(api, messages)) == expected
    with caplog.at_level("INFO"):
        (reply := chat(api, messages)).close()
    fields = caplog.records[-1].fields
    assert fields["request_id"] == reply.headers["X-PII-Request-Id"]
    assert fields["masked"] == {"EMAIL_ADDRESS": 1, "PERSON": 1}
    assert (
        'pii_masked_total{profile="personal",team="",type="PERSON"} 3' in api.get("/metrics").text
    )
    assert receipt(chat(api, [user("Hallo")])) == {"Masked": ""}


@pytest.mark.parametrize("is_streamed", [False, True])
def test_a_trial_changes_and_refuses_nothing(service, model, is_streamed):
    api, messages = service(PROFILES), [user(f"{ILL} DE89370400440532013000, [PII-")]
    model.answer = lambda _: {"content": "[PII-PERSON:3fa9c1:9b1d4f7a2c3e] P"}
    reply = chat(api, messages, prefix="/profiles/trial", stream=is_streamed)
    assert model.requests == [{"messages": messages, "stream": is_streamed}]
    assert "[PERSON]" not in reply.text and reply.text.endswith("[DONE]\n\n") == is_streamed
    found = {"Found": "IBAN_CODE=1", "Sensitive": "health", "Would-Block": "IBAN_CODE, health"}
    assert receipt(reply) == found
    stored = api.post("/profiles/trial/proxy/llm/responses", input=TEXT, previous_response_id="r")
    assert stored.status_code == 200
    assert api.post("/profiles/trial/analyze", text=MAIL).json == []
    assert api.post("/profiles/trial/v1/protect", text=MAIL).json["text"] == MAIL


def test_a_trial_goes_on_when_the_scan_fails(service, broken_model):
    reply = chat(service(PROFILES, registry=broken_model), prefix="/profiles/trial")
    assert (reply.status_code, receipt(reply)["Unread"]) == (200, "unavailable=1")


def test_only_the_operator_makes_a_profile_observe(service, model):
    api = service(PROFILES)
    chat(api, mode="observe"), chat(api, profile="heir")
    chat(api, prefix="/profiles/personal", profile="trial")
    assert chat(service(PROFILES, mandate=True), profile="trial").status_code == 404
    assert len(model.requests) == 3 and MAIL not in model.seen


def test_a_team_has_its_key_its_profile_and_its_tokens(service, model):
    api = service(PROFILES + TEAMS, api_key="of-no-team")
    for route in ("/analyze", "/anonymize", "/v1/protect", "/v1/signal", "/playground/inspect"):
        assert api.post(route, text=TEXT).status_code == 401
    keys = [None, key_hash("hr"), "old", "hr", "dev", "of-no-team"]
    assert [chat(api, key=key).status_code for key in keys] == [401, 401, 200, 200, 200, 200]
    assert model.requests[0] == model.requests[1] != model.requests[2] != model.requests[3]
    blocked = chat(api, [user(ILL)], "hr", "/profiles/trial", profile="trial")
    assert blocked.status_code == 422 and "health" in blocked.json["error"]["message"]
    body = json.dumps({"text": ILL, "profile": "classic", "entities": ["URL"]})
    assert api.send("/v1/protect", body, headers={"Authorization": "Bearer hr"}).status_code == 422
    assert 'pii_team_requests_total{profile="personal",team="dev"} 1' in api.get("/metrics").text


def test_a_team_finds_no_record_of_another(service):
    def ask(key, **body):
        data = json.dumps({"input": TEXT} | body)
        return api.send("/proxy/llm/responses", data, headers={"X-PII-Key": key})

    api = service(PROFILES + TEAMS)
    given = ask("hr").json["id"]
    assert [ask(key, previous_response_id=given).status_code for key in ("hr", "dev")] == [200, 400]


def test_a_changed_file_is_in_force_and_a_broken_one_is_not(service, model, tmp_path, caplog):
    def is_masked():
        chat(api, [user("Das Projekt morgenrot läuft.")], profile="own")
        return "morgenrot" not in json.dumps(model.requests[-1])

    def is_broken():
        return "pii_policy_file_broken 1" in api.get("/metrics").text

    api, file = service("profiles: {own: {extends: personal}}"), tmp_path / "policy.yaml"
    assert not is_masked()
    for broken in ("profiles: {own: {deny: [Geheimname", "", "teams: {a: {profile: own}}"):
        save(file, "profiles: {own: {deny: {PROJECT: Morgenrot}}}")
        eventually(lambda: is_masked() and not is_broken(), 10)
        save(file, broken)
        eventually(is_broken, 10)
        assert is_masked()
    assert caplog.text.count("the last one stays in force") == 3 and "Geheim" not in caplog.text


def test_egress_follows_a_changed_file(service, tmp_path):
    def verdict(profile):
        return api.post("/v1/egress", url="https://a.example/?q=Morgenrot", profile=profile).json

    api = service("profiles: {own: {}}")
    assert verdict("own")["allowed"]
    save(tmp_path / "policy.yaml", "profiles: {own: &a {deny: {PROJECT: Morgenrot}}, new: *a}")
    eventually(lambda: not verdict("own")["allowed"], 10)
    assert verdict("own")["types"] == verdict("new")["types"] == ["PROJECT"]


@pytest.mark.parametrize(
    ("entry", "text", "is_masked"),
    [
        ("Konrad", "Konrad hat die Rechnungen exportiert.", False),
        ("Konrad", "Herr Konrad hat gekündigt.", True),
        ("Konrad", "Bitte an Dr. Konrad weiterleiten.", True),
        ("Konrad", "Unser Mieter Konrad zahlt nicht.", True),
        ("Konrad", '{"nachname": "Konrad"}', True),
        ("Konrad", "Jana Konrad hat gekündigt. Konrad geht im Mai.", True),
        ("Jana Konrad", "Frau Jana Konrad hat gekündigt.", False),
    ],
)
@pytest.mark.parametrize("base", ["personal", "classic"])
def test_an_allowed_word_spares_no_private_person(service, base, entry, text, is_masked):
    api = service(f"profiles: {{own: {{extends: {base}, allow: [{entry}]}}}}")
    assert (
        "Konrad" not in api.post("/v1/protect", text=text, profile="own").json["text"]
    ) == is_masked
    assert (
        "Konrad"
        in api.post("/v1/protect", text=text, allow_list=[entry, "Jana Konrad"]).json["text"]
    )


@pytest.mark.parametrize(
    ("rule", "matches"),
    [
        ({}, [True, True]),
        ({"sensitive": ["health"]}, [True, False]),
        ({"sensitive": ["union"]}, [False, False]),
        ({"predicate": {"gte": 0.9}}, [False, True]),
        ({"predicate": {"gte": 0.9}, "sensitive": ["health"]}, [True, True]),
        ({"sensitive": ["helth"]}, [True, True]),
    ],
)
def test_a_signal_rule_matches_special_categories(api, rule, matches):
    answers = [
        api.post("/v1/signal", text=text, rules=[rule]).json["rules"][0] for text in (ILL, MAIL)
    ]
    assert [answer["match"] for answer in answers] == matches
    assert answers[0]["sensitive"] == ["health"] * matches[0]
