import importlib.util

import pytest
import spacy
import yaml
from spacy.training import Example

from analyzer_service.errors import ConfigurationError
from models.bundled import BundledModel
from models.entities import Reading


@pytest.fixture
def file(tmp_path):
    def write(content):
        path = tmp_path / "conf.yaml"
        path.write_text(content if isinstance(content, str) else yaml.safe_dump(content))
        return path

    return write


def nlp_file(file, language, model):
    return file(
        {"nlp_engine_name": "spacy", "models": [{"lang_code": language, "model_name": model}]}
    )


def test_a_registry_file_of_custom_recognizers_adds_to_the_defaults(api, api_with, file, caplog):
    recognizers = [{"name": "Codes", "supported_entity": "CODE", "deny_list": ["orion"]}]
    extended = api_with(recognizer_registry_conf_file=file({"recognizers": recognizers}))
    text = "a@example.de, 203.0.113.7, 030 23125481, www.example.de, 01.03.2027, "
    assert extended.found(text + "orion") == [*api.found(text), ("CODE", "orion")]
    assert "turns off" not in caplog.text


def test_another_registry_file_replaces_presidios_list_and_warns(api_with, file, caplog):
    recognizers = [
        {"name": "EmailRecognizer", "type": "predefined"},
        {"name": "DeVatIdRecognizer", "type": "predefined", "enabled": False},
        {"name": "Codes", "type": "custom", "supported_entity": "CODE", "deny_list": ["orion"]},
    ]
    api = api_with(recognizer_registry_conf_file=file({"recognizers": recognizers}))
    found = api.found("a@example.de, 203.0.113.7, 86095742719, DE136695976, orion")
    assert [kind for kind, _ in found] == ["EMAIL_ADDRESS", "DE_TAX_ID", "CODE"]
    [warning] = [message for message in caplog.messages if "turns off" in message]
    assert all(kind in warning for kind in ("DE_VAT_ID", "IBAN_CODE", "IP_ADDRESS", "URL"))
    assert "EMAIL_ADDRESS" not in warning


def test_the_analyzer_files_threshold_replaces_the_floors(rules_alone, api_with, file, monkeypatch):
    monkeypatch.setattr(BundledModel, "find", lambda *_: Reading([], frozenset()))
    lenient = api_with(analyzer_conf_file=file({"default_score_threshold": 0.3}))
    assert rules_alone.found("siehe 2125550147") == []
    assert lenient.found("siehe 2125550147") == [("PHONE_NUMBER", "2125550147")]


@pytest.mark.parametrize(
    ("setting", "content"),
    [
        ("analyzer_conf_file", "a: [unclosed"),
        ("analyzer_conf_file", {"no_such_key": 1}),
        ("recognizer_registry_conf_file", {"recognizers": [{"name": "NoSuchRecognizer"}]}),
        ("recognizer_registry_conf_file", "- a list"),
        (
            "nlp_conf_file",
            {"nlp_engine_name": "spacy", "models": [{"lang_code": "de", "model_name": "absent"}]},
        ),
    ],
)
def test_a_broken_file_stops_the_start_by_name(api_with, file, setting, content):
    with pytest.raises(ConfigurationError, match=setting.upper()):
        api_with(**{setting: file(content)})


def test_a_trained_spacy_pipeline_reads_its_own_language_only(api_with, file, tmp_path):
    text = "le robot table arrive"
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("fr")
    nlp.add_pipe("ner")
    examples = [Example.from_dict(nlp.make_doc(text), {"entities": [(9, 14, "PER")]})]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(30):
        nlp.update(examples, sgd=optimizer)
    nlp.to_disk(tmp_path / "pipeline")

    api = api_with(nlp_conf_file=nlp_file(file, "fr", str(tmp_path / "pipeline")))
    [span] = api.spans(text, language="fr_FR")
    assert (span["entity_type"], span["start"], span["end"], span["score"]) == (
        "PERSON",
        9,
        14,
        0.9,
    )
    assert ("PERSON", "table") not in api.found(text, language="en")


@pytest.mark.skipif(not importlib.util.find_spec("de_core_news_sm"), reason="needs de_core_news_sm")
def test_a_published_spacy_pipeline(api_with, file):
    api = api_with(nlp_conf_file=nlp_file(file, "de", "de_core_news_sm"))
    text = "Gestern war Angela Schneider in Hamburg."
    assert api.found(text, language="de") == [
        ("PERSON", "Angela Schneider"),
        ("LOCATION", "Hamburg"),
    ]
    assert {span["score"] for span in api.spans(text, language="de")} == {0.9}
