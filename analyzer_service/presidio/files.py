"""Read Presidio's three configuration files. Unlike Presidio, a broken one stops the start."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from presidio_analyzer.input_validation import ConfigurationValidator
from presidio_analyzer.nlp_engine import NerModelConfiguration

from analyzer_service.api.policy import language_code
from analyzer_service.errors import blaming
from analyzer_service.settings import Settings
from models.spacy_pipeline import SpacyPipeline
from recognizers.model import NerRecognizer


@dataclass(frozen=True)
class PresidioFiles:
    analyzer: dict[str, Any]
    nlp: dict[str, Any] | None
    registry: dict[str, Any] | None


def read_presidio_files(settings: Settings) -> PresidioFiles:
    """As in Presidio, sections of the analyzer file override the other two files."""
    with blaming("ANALYZER_CONF_FILE"):
        analyzer = read_yaml(settings.analyzer_conf_file) or {}
        nlp, registry = (
            analyzer.pop(k, None) for k in ("nlp_configuration", "recognizer_registry")
        )
        ConfigurationValidator.validate_analyzer_configuration(analyzer)
    with blaming("NLP_CONF_FILE"):
        nlp = nlp or read_yaml(settings.nlp_conf_file)
    with blaming("RECOGNIZER_REGISTRY_CONF_FILE"):
        registry = registry or read_yaml(settings.recognizer_registry_conf_file)
    return PresidioFiles(analyzer, nlp, registry)


def read_yaml(path: Path | None) -> dict[str, Any] | None:
    if path is None:
        return None
    with path.open("rb") as file:
        content = yaml.load(file, yaml.CSafeLoader)
    if not isinstance(content, dict):
        raise ValueError("the file must hold a YAML mapping")
    return content


_WITHOUT_NER = ("slim", "no_op")


def load_pipelines(config: dict[str, Any]) -> dict[str, NerRecognizer]:
    ConfigurationValidator.validate_nlp_configuration(config)
    if config["nlp_engine_name"] in _WITHOUT_NER:
        return {}
    if config["nlp_engine_name"] != "spacy":
        raise ValueError("nlp_engine_name must be spacy, slim or no_op")

    fields = dict(config.get("ner_model_configuration") or {})
    # Presidio's own file has an empty entry here.
    fields["low_score_entity_names"] = [*filter(None, fields.get("low_score_entity_names") or ())]
    ner = NerModelConfiguration(**fields)
    # A pipeline's dates include "tomorrow" and "3 days"; the rule finds calendar dates.
    ignored = {"DATE_TIME", *(ner.labels_to_ignore or ())}
    type_of_label = {
        label: entity_type
        for label, entity_type in (ner.model_to_presidio_entity_mapping or {}).items()
        if ignored.isdisjoint((label, entity_type))
    }
    factor = min(1.0, ner.low_confidence_score_multiplier or 0.0)
    factors = dict.fromkeys(ner.low_score_entity_names or (), factor)
    return {
        language_code(model["lang_code"]): NerRecognizer(
            SpacyPipeline(model["model_name"], type_of_label, factors)
        )
        for model in config["models"]
    }
