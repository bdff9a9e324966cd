import pytest

from analyzer_service.api.options import ScanOptions
from analyzer_service.api.policy import resolve_policy
from analyzer_service.engine.telemetry import Telemetry

NAME = "Bitte ruf Katharina Brandt an."


def floor(api, kind, **fields):
    engine = api.app.extensions["engine"]
    policy = resolve_policy(ScanOptions.read(fields, set()), engine, Telemetry())
    return policy.floors.of(kind, engine.registry.bundled_ner)


@pytest.mark.parametrize(
    ("kind", "fields", "expected"),
    [
        ("PERSON", {}, 0.6),
        ("LOCATION", {"language": "de-CH"}, 0.6),
        ("PERSON", {"language": "en"}, 0.9),
        ("ORGANIZATION", {}, 0.85),
        ("DATE_TIME", {}, 0.9),
        ("URL", {}, 0.7),
        ("PERSON", {"score_threshold": 0.2}, 0.2),
        ("PERSON", {"score_threshold": 0.2, "entity_score_thresholds": {"PERSON": 0.95}}, 0.95),
        ("PERSON", {"language": "en", "mandate": True}, 0.6),
        ("PERSON", {"score_threshold": 1, "mandate": True}, 0.6),
        ("PERSON", {"score_threshold": 0.2, "mandate": True}, 0.2),
    ],
)
def test_precedence(api, kind, fields, expected):
    assert floor(api, kind, **fields) == expected


def test_settings_move_the_floors(api_with):
    assert floor(api_with(force_language="de"), "PERSON", language="en") == 0.6
    assert floor(api_with(floor_default=0.3), "URL") == 0.3


def test_a_mandate_scans_names_whatever_was_asked_for(api):
    reply = api.post("/analyze", text=NAME, entities=["URL"], mandate=True)
    assert [span["entity_type"] for span in reply.json] == ["PERSON"]
    assert reply.headers["X-PII-Floor-Forced-By-Mandate"] == "true"
    assert (
        "X-PII-Floor-Forced-By-Mandate" not in api.post("/analyze", text=NAME, mandate=True).headers
    )


@pytest.mark.parametrize(
    "fields",
    [
        {"mandate": False, "entities": ["URL"]},
        {"score_threshold": 1},
        {"allow_list": ["Katharina Brandt", "12345678903"]},
        {"de_recognizers": False},
    ],
)
def test_no_request_masks_less_under_the_operators_mandate(api_with, fields):
    found = api_with(mandate=True).found(f"{NAME} Steuer-ID 12345678903", **fields)
    assert found == [("PERSON", "Katharina Brandt"), ("DE_TAX_ID", "12345678903")]


def test_the_header_counts_what_the_german_floor_would_add(api):
    text = (
        "ask mark or will about the bill in reading, rose and may said nice things to sky and hope"
    )
    english = api.post("/analyze", text=text, language="en")
    lower = api.post("/analyze", text=text, language="en", score_threshold=0.6)
    added = int(english.headers["X-PII-Floor-Off-By-Language"])
    assert added == len(lower.json) - len(english.json)
    assert "X-PII-Floor-Off-By-Language" not in api.post("/analyze", text=text).headers
