"""Which recognizers a request runs, and which of their types it is told about."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from analyzer_service.api.options import ScanOptions
from analyzer_service.engine.floors import NAME_TYPES
from analyzer_service.engine.registry import Registry, canonical
from analyzer_service.engine.telemetry import Telemetry
from analyzer_service.errors import bad_request, too_large
from analyzer_service.settings import Settings
from recognizers.base import Finding, Recognizer
from recognizers.german_ids import GERMAN_TYPES
from recognizers.ner import NerRecognizer
from recognizers.user_regex import BadRegexError


@dataclass(frozen=True)
class Selection:
    names: Mapping[str, str]  # for each type, the name by which it was asked for
    rules: Sequence[Recognizer]
    user_rules: Sequence[Recognizer]
    ner: NerRecognizer | None

    def includes(self, finding: Finding) -> bool:
        return finding.entity_type in self.names or finding.recognizer.user_defined

    def name_of(self, finding: Finding) -> str:
        own = finding.entity_type
        return own if finding.recognizer.user_defined else self.names.get(own, own)


def select(
    options: ScanOptions,
    language: str,
    settings: Settings,
    registry: Registry,
    telemetry: Telemetry,
) -> Selection:
    user_rules = [*registry.user_rules, *_ad_hoc_rules(options, settings, telemetry)]
    known = registry.types.union(*(rule.supported_entities for rule in user_rules))
    asked = [name for name in options.entities if name in known or canonical(name) in known]
    if len(asked) < len(options.entities):
        telemetry.warnings.add("entities: unknown names")

    names = _by_type(asked)
    if asked and not settings.mandate:
        wanted = {*asked, *names}
        user_rules = [r for r in user_rules if not wanted.isdisjoint(r.supported_entities)]
    else:
        names = _by_type(settings.entities or registry.default_types) | names

    if options.de_recognizers:
        names = _by_type(GERMAN_TYPES) | names
    elif not settings.de_recognizers or (options.de_recognizers is False and not settings.mandate):
        names = {kind: name for kind, name in names.items() if kind not in GERMAN_TYPES}

    mandate = options.mandate or settings.mandate
    if mandate and not (registry.ner_enabled and names.keys() >= {*NAME_TYPES}):
        telemetry.floor_forced_by_mandate = True
        names = _by_type(NAME_TYPES) | names

    ner = registry.ner_for(language)
    reads_names = (registry.ner_enabled or mandate) and names.keys() & ner.supported_entities
    rules = registry.rules_for(names.keys())
    return Selection(names, rules, user_rules, ner if reads_names else None)


def _by_type(names: Iterable[str]) -> dict[str, str]:
    return {canonical(name): name for name in names}


def _ad_hoc_rules(
    options: ScanOptions, settings: Settings, telemetry: Telemetry
) -> list[Recognizer]:
    definitions = options.ad_hoc_recognizers
    if sum(len(d.patterns) + bool(d.deny_list) for d in definitions) > settings.max_patterns:
        raise too_large(f"ad_hoc_recognizers may hold {settings.max_patterns} patterns at most")
    if any(definition.has_unknown_fields for definition in definitions):
        telemetry.warnings.add("ad_hoc_recognizers: unknown fields")
    rules: list[Recognizer] = []
    for index, definition in enumerate(definitions):
        try:
            rules.append(definition.build())
        except BadRegexError as error:
            raise bad_request(f"Invalid ad_hoc_recognizers: {index}: a regex {error}") from None
    return rules
