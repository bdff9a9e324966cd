"""Stock's NLP file: spaCy pipelines that take the bundled model's place, by language."""

from typing import Any

from presidio_analyzer.input_validation import ConfigurationValidator
from presidio_analyzer.nlp_engine import NerModelConfiguration

from analyzer_service.engine.language import language_code
from models.spacy_pipeline import SpacyPipeline
from recognizers.ner import NerRecognizer

_WITHOUT_NER = ("slim", "no_op")


def load_pipelines(config: dict[str, Any]) -> dict[str, NerRecognizer]:
    ConfigurationValidator.validate_nlp_configuration(config)
    if config["nlp_engine_name"] in _WITHOUT_NER:
        return {}
    if config["nlp_engine_name"] != "spacy":
        raise ValueError("nlp_engine_name must be spacy, slim or no_op")

    fields = dict(config.get("ner_model_configuration") or {})
    # Stock's own file has an empty entry here.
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
