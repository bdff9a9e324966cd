"""The recognizers that the service has, and which of them a request gets."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

from recognizers.base import Recognizer
from recognizers.document import Document
from recognizers.entity_types import ALIASES
from recognizers.labels import ContextRules
from recognizers.model import NerRecognizer

_SAMPLE = (
    "Name;Ort\nJana Roth;Ulm\n\nAm 1. Mai 2024 an jana@example.de, www.example.de, 030 23125481,"
    " Lindenstraße 1, 50674 Köln, Steuer-ID 86095742719, IBAN DE89 3704 0044 0532 0130 00"
)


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

    def metric_label(self, entity_type: str) -> str:
        """A caller's own type names would let it multiply a metric's series."""
        entity_type = entity_type if entity_type in self.types else canonical(entity_type)
        return entity_type if entity_type in self.types else "OTHER"

    def rules_for(self, types: Set[str]) -> list[Recognizer]:
        """The built-in rules that find any of these types."""
        return [r for r in self.built_in_rules if not types.isdisjoint(r.supported_entities)]

    def warm_up(self) -> None:
        """Word lists, suffix lists and phone plans load on first use. Workers should share them."""
        for recognizer in (*self.built_in_rules, self.bundled_ner):
            if not self.default_types.isdisjoint(recognizer.supported_entities):
                list(recognizer.read(Document(_SAMPLE)))

    def ner_for(self, language: str) -> NerRecognizer:
        return self.ner_by_language.get(language, self.bundled_ner)


def canonical(entity_type: str) -> str:
    return ALIASES.get(entity_type, entity_type)
