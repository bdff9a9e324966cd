"""The recognizers that the service has, and which of them a request gets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from recognizers.base import Recognizer
from recognizers.context import ContextRules
from recognizers.ner import NerRecognizer

ALIASES = {"ORG": "ORGANIZATION", "DE_STEUER_ID": "DE_TAX_ID"}


@dataclass(frozen=True)
class Registry:
    rules: Sequence[Recognizer]
    bundled_ner: NerRecognizer
    ner_by_language: Mapping[str, NerRecognizer]
    ner_enabled: bool  # if not, only a mandate runs it
    default_types: frozenset[str]
    context_rules: ContextRules
    default_threshold: float | None

    @cached_property
    def recognizers(self) -> list[Recognizer]:
        models = [self.bundled_ner, *self.ner_by_language.values()]
        return [*self.rules, *(models if self.ner_enabled else ())]

    @cached_property
    def built_in_rules(self) -> list[Recognizer]:
        return [rule for rule in self.rules if not rule.user_defined]

    @cached_property
    def user_rules(self) -> list[Recognizer]:
        return [rule for rule in self.rules if rule.user_defined]

    @cached_property
    def types(self) -> frozenset[str]:
        return frozenset(name for r in self.recognizers for name in r.supported_entities)

    def ner_for(self, language: str) -> NerRecognizer:
        return self.ner_by_language.get(language, self.bundled_ner)


def canonical(entity_type: str) -> str:
    return ALIASES.get(entity_type, entity_type)
