"""The format of Presidio's registry file, and the recognizer that each entry stands for."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from presidio_analyzer import EntityRecognizer, PatternRecognizer, predefined_recognizers
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from analyzer_service.api.ad_hoc import RecognizerDefinition
from analyzer_service.settings import Score
from recognizers.base import Recognizer
from recognizers.presidio import PresidioRecognizer
from recognizers.rules import RULES
from recognizers.user_regex import DEFAULT_FLAGS, BadRegexError


def _shorthand_for(field: str) -> BeforeValidator:
    return BeforeValidator(lambda value: {field: value} if isinstance(value, str) else value)


class LanguageEntry(BaseModel):
    language: str
    context: list[str] | None = None


class Entry(BaseModel):
    model_config = ConfigDict(extra="allow")

    name: str
    class_name: str | None = None
    type: Literal["predefined", "custom"] | None = None
    enabled: bool = True
    country_code: str | None = None
    supported_entity: str | None = None
    supported_languages: list[Annotated[LanguageEntry, _shorthand_for("language")]] | None = None
    context: list[str] | None = None
    score_thresholds: dict[str, Score] | None = None

    @property
    def kind(self) -> str:
        return self.class_name or self.name

    @property
    def is_custom(self) -> bool:
        return self.type == "custom" or bool(
            {"patterns", "deny_list"} & {*(self.model_extra or ())}
        )

    @property
    def context_words(self) -> list[str]:
        by_language = (entry.context or () for entry in self.supported_languages or ())
        return [*(self.context or ()), *(word for words in by_language for word in words)]

    def speaks_any(self, languages: Sequence[str]) -> bool:
        own = self.supported_languages
        return not own or any(entry.language in languages for entry in own)

    def build(self, regex_flags: int) -> Recognizer:
        recognizer = self._custom(regex_flags) if self.is_custom else self._predefined()
        recognizer.score_thresholds = self.score_thresholds or {}
        return recognizer

    def _custom(self, regex_flags: int) -> Recognizer:
        fields = {**self.model_dump(), "context": None, "global_regex_flags": regex_flags}
        try:
            return RecognizerDefinition.model_validate(fields).build(self.context_words)
        except BadRegexError as error:
            raise ValueError(f"a regex of {self.name} {error}") from None

    def _predefined(self) -> Recognizer:
        if self.kind in RULES:
            rule = RULES[self.kind]()
            rule.name = self.name
            rule.supported_entities[0] = self.supported_entity or rule.ENTITY
            rule.add_context(self.context_words)
            return rule
        presidio_class = presidio_rule(self.kind)
        if presidio_class is None:
            raise ValueError(f"{self.kind} is no recognizer that runs here")
        wrapped: EntityRecognizer = presidio_class()
        return PresidioRecognizer(wrapped, self.name, self.context_words or wrapped.context)


class RegistryFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    supported_languages: list[str] | None = None
    supported_countries: list[str] | None = None
    global_regex_flags: int = DEFAULT_FLAGS
    recognizers: list[Annotated[Entry, _shorthand_for("name")]] = Field(min_length=1)

    def allows_country(self, entry: Entry) -> bool:
        if self.supported_countries is None or entry.country_code is None:
            return True
        return entry.country_code.lower() in map(str.lower, self.supported_countries)


def presidio_rule(name: str) -> Any:
    """The class of that name, unless it needs a model or a remote service."""
    found = getattr(predefined_recognizers, name, None)
    runs_alone = (PatternRecognizer, predefined_recognizers.PhoneRecognizer)
    return found if isinstance(found, type) and issubclass(found, runs_alone) else None
