"""A user's own recognizer, as a request or a registry file defines it."""

from collections.abc import Sequence
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from analyzer_service.api.lenient import Text
from analyzer_service.errors import bad_request, first_fault
from analyzer_service.settings import Score
from recognizers.custom import CustomRecognizer, DenyList, UserPattern
from recognizers.user_regex import DEFAULT_FLAGS

EntityType = Annotated[str, Field(min_length=1, max_length=200)]
# Presidio knows these too. Every recognizer runs in every language here.
_WITHOUT_EFFECT = {"supported_language", "supported_languages", "version", "country_code"}


class PatternDefinition(BaseModel):
    name: str = Field(default="pattern", max_length=200)
    regex: Text
    score: Score


class RecognizerDefinition(BaseModel):
    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    name: str = Field(default="PatternRecognizer", max_length=200)
    supported_entity: EntityType | None = None
    supported_entities: list[EntityType] = []
    patterns: list[PatternDefinition] = Field(default=[], fail_fast=True)
    deny_list: list[str] = Field(default=[], fail_fast=True)
    deny_list_score: Score = 1
    context: list[str] = Field(default=[], max_length=1000)
    global_regex_flags: int = Field(default=DEFAULT_FLAGS, ge=0)

    @model_validator(mode="before")
    @classmethod
    def _without_absent(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            return fields
        return {name: value for name, value in fields.items() if value not in (None, {})}

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not self.supported_entity and not self.supported_entities:
            raise ValueError("supported_entity is required")
        if not self.patterns and not any(self.deny_list):
            raise ValueError("patterns or deny_list is required")
        return self

    @property
    def has_unknown_fields(self) -> bool:
        return not _WITHOUT_EFFECT.issuperset(self.model_extra or ())

    def build(self, more_context: Sequence[str] = ()) -> CustomRecognizer:
        """Raises BadRegexError."""
        patterns = [UserPattern(p.name, p.regex, p.score) for p in self.patterns]
        flags = self.global_regex_flags
        deny_list = (
            DenyList(self.deny_list, self.deny_list_score, flags) if self.deny_list else None
        )
        entity_type = self.supported_entity or self.supported_entities[0]
        context = [*self.context, *more_context]
        return CustomRecognizer(self.name, entity_type, patterns, deny_list, context, flags)


def _or_refuse(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    """There is no safe reading of a broken recognizer: to skip it would leak what it is for."""
    try:
        return validate([value] if isinstance(value, dict) else value)
    except ValidationError as error:
        raise bad_request(f"Invalid ad_hoc_recognizers: {first_fault(error)}") from None


AdHocRecognizers = Annotated[
    list[RecognizerDefinition], Field(fail_fast=True), WrapValidator(_or_refuse)
]
