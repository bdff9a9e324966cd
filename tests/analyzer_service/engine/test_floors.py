import dataclasses

import pytest

from analyzer_service.api.options import ScanOptions
from analyzer_service.api.policy import resolve_policy
from analyzer_service.engine.telemetry import Telemetry
from models.entities import PERSON, Prediction, Reading
from recognizers.model import NerRecognizer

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


def test_the_header_counts_what_the_german_floor_would_add(api_with, registry):
    scores = {"Mary Miller": 0.95, "John Carter": 0.8, "Susan Clark": 0.7, "Peter Walsh": 0.5}
    text = f"Please call {' and '.join(scores)}."

    class Scripted:
        name, entity_types = "Scripted", frozenset({PERSON})

        def find(self, text):
            starts = {name: text.index(name) for name in scores if name in text}
            return Reading(
                [Prediction(PERSON, s, s + len(n), scores[n]) for n, s in starts.items()]
            )

        def score(self, prediction, german):
            return prediction.probability

    api = api_with(dataclasses.replace(registry, bundled_ner=NerRecognizer(Scripted())))
    english = api.post("/analyze", text=text, language="en")
    lower = api.post("/analyze", text=text, language="en", score_threshold=0.6)
    assert (len(english.json), len(lower.json)) == (1, 3)
    assert english.headers["X-PII-Floor-Off-By-Language"] == "2"
    assert "X-PII-Floor-Off-By-Language" not in api.post("/analyze", text=text).headers
