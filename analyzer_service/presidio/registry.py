"""Put the registry together from our rules, Presidio's list and the operator's files."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import presidio_analyzer

from analyzer_service.engine.registry import Registry, canonical
from analyzer_service.errors import ConfigurationError, blaming
from analyzer_service.presidio.entries import Entry, RegistryFile, presidio_rule
from analyzer_service.presidio.files import load_pipelines, read_presidio_files, read_yaml
from analyzer_service.settings import Settings
from models.bundled import BundledModel
from recognizers.base import Recognizer
from recognizers.entity_types import NAME_TYPES, Trait, types_with
from recognizers.labels import ContextRules
from recognizers.model import NerRecognizer
from recognizers.rules import RULES

ONLY_WHEN_NAMED = frozenset(types_with(Trait.OPTIONAL))
_PRESIDIO_LIST = Path(presidio_analyzer.__file__).parent / "conf" / "default_recognizers.yaml"
_NER_NAMES = ("SpacyRecognizer", BundledModel.name)

logger = logging.getLogger(__name__)


def load_registry(settings: Settings) -> Registry:
    files = read_presidio_files(settings)
    with blaming("NLP_CONF_FILE"):
        pipelines = load_pipelines(files.nlp) if files.nlp else {}
    defaults = RegistryFile.model_validate(read_yaml(_PRESIDIO_LIST))
    with blaming("RECOGNIZER_REGISTRY_CONF_FILE"):
        listed = RegistryFile.model_validate(files.registry) if files.registry else defaults
        if all(entry.is_custom for entry in listed.recognizers):
            listed = listed.model_copy(
                update={"recognizers": [*listed.recognizers, *_on(defaults)]}
            )
        languages = listed.supported_languages or files.analyzer.get("supported_languages", ["en"])
        on, spare = _rules(listed, defaults, languages)

    bundled = NerRecognizer(BundledModel(settings.ner_mode))
    ner_entry = next((e for e in listed.recognizers if e.kind in _NER_NAMES), Entry(name="NER"))
    for model in (bundled, *pipelines.values()):
        model.score_thresholds = ner_entry.score_thresholds or {}
    # A file that turns off a type's rule means the type, so our model adds only names.
    of_models = _types(pipelines.values()) | {*NAME_TYPES} if ner_entry.enabled else set()
    built_in = [rule for rule in on if not rule.user_defined]
    registry = Registry(
        rules=[*on, *spare],
        bundled_ner=bundled,
        ner_by_language=pipelines,
        ner_enabled=ner_entry.enabled,
        default_types=(_types(built_in) | of_models) - ONLY_WHEN_NAMED,
        context_rules=ContextRules(**_given(files.analyzer.get("context_aware_enhancer") or {})),
        default_threshold=files.analyzer.get("default_score_threshold"),
    )
    if files.registry:
        usual = _types(_rules(defaults, defaults, languages)[0]) | {*NAME_TYPES}
        if lost := sorted(usual - ONLY_WHEN_NAMED - registry.default_types):
            logger.warning("RECOGNIZER_REGISTRY_CONF_FILE turns off %s", ", ".join(lost))
    if registry.default_threshold == 0:
        logger.warning("default_score_threshold is 0, so even bare numbers are reported")
    _check_types(settings, registry)
    registry.warm_up()
    return registry


def _on(defaults: RegistryFile) -> list[Entry]:
    return [entry for entry in defaults.recognizers if entry.enabled]


def _rules(
    listed: RegistryFile, defaults: RegistryFile, languages: list[str]
) -> tuple[list[Recognizer], list[Recognizer]]:
    """The rules that are on, and those that run only when their type is named.

    As in Presidio, a file replaces the default list. Our additions stay unless it disables them.
    """
    default_on = {entry.kind for entry in _on(defaults)}
    mentioned = {entry.kind for entry in listed.recognizers}
    on = [Entry(name=name) for name in RULES if name not in default_on | mentioned]
    spare = [e for e in defaults.recognizers if e.kind not in default_on | mentioned | {*RULES}]
    for entry in listed.recognizers:
        is_ours = entry.kind in RULES
        if entry.kind in _NER_NAMES or not listed.allows_country(entry):
            continue
        if (entry.enabled and (is_ours or entry.is_custom or entry.speaks_any(languages))) or (
            is_ours and listed is defaults
        ):
            on.append(entry)
        elif not is_ours and (entry.enabled or entry.kind not in default_on):
            spare.append(entry)

    order = {name: index for index, name in enumerate(RULES)}
    on.sort(key=lambda entry: order.get(entry.kind, -1))
    rules = [entry.build(listed.global_regex_flags) for entry in on]
    spares = (
        entry.build(listed.global_regex_flags) for entry in spare if presidio_rule(entry.kind)
    )
    served = _types(rules)
    return rules, [rule for rule in spares if served.isdisjoint(rule.supported_entities)]


def _check_types(settings: Settings, registry: Registry) -> None:
    def unknown(names: Iterable[str]) -> str:
        return ", ".join(n for n in names if registry.types.isdisjoint((n, canonical(n))))

    if names := unknown(settings.entities):
        raise ConfigurationError(f"PII_ENTITIES: no recognizer finds {names}")
    if names := unknown(settings.entity_score_thresholds):  # may be meant for ad-hoc recognizers
        logger.warning("PII_ENTITY_SCORE_THRESHOLDS: no recognizer finds %s", names)


def _types(recognizers: Iterable[Recognizer]) -> frozenset[str]:
    return frozenset(name for recognizer in recognizers for name in recognizer.supported_entities)


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
