"""The operator's own profiles, from `PII_POLICY_FILE`."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from analyzer_service.engine.profiles import BUILT_IN, Action, Profile, Reveal, ToolPolicy
from analyzer_service.engine.registry import Registry, canonical
from analyzer_service.errors import ConfigurationError, blaming
from analyzer_service.settings import PROFILE_NAME, RestoreMode, Settings, TokenStyle
from recognizers.base import Recognizer
from recognizers.custom import CustomRecognizer, TermRecognizer, UserPattern
from recognizers.text.cleaning import clean
from recognizers.text.whole_words import folded
from recognizers.user_regex import BadRegexError

_TypeName = Annotated[str, Field(pattern=r"^[A-Z][A-Z0-9_]{0,31}$")]
_ONE_OR_MORE = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
_Text = Annotated[str, Field(pattern=r"\S")]
_Words = Annotated[list[_Text], _ONE_OR_MORE]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Tools(_Section):
    restore: RestoreMode | None = None
    receives_pii: dict[str, bool | list[str]] = {}
    never: _Words = []


class _Definition(_Section):
    extends: str = "classic"
    types: dict[str, Action] = {}
    deny: dict[_TypeName, _Words] = {}
    patterns: dict[_TypeName, _Words] = {}
    allow: _Words = []
    style: TokenStyle | None = None
    reveal: Annotated[list[Reveal], _ONE_OR_MORE] = []
    note: Annotated[bool | _Text | None, Field(union_mode="left_to_right")] = None
    tools: _Tools = _Tools()
    media: Literal["pass", "refuse"] | None = None


class _PolicyFile(_Section):
    profiles: dict[Annotated[str, Field(pattern=PROFILE_NAME)], _Definition]


class _Loader(yaml.CBaseLoader):
    """Every scalar is a string, so that `NO` and `0123` stay what they are in a deny list."""

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:  # YAML would let the second replace the first in silence
                raise ValueError(f"line {key.start_mark.line + 1}: this key is there twice")
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def load_profiles(settings: Settings, registry: Registry) -> dict[str, Profile]:
    """The built-in profiles and the file's. Raises ConfigurationError."""
    profiles = dict(BUILT_IN)
    if settings.policy_file:
        with blaming("PII_POLICY_FILE"):
            definitions = _read(settings.policy_file)
            for name in definitions:
                profiles[name] = _resolved(name, definitions, profiles, registry)
    if settings.profile not in profiles:
        raise ConfigurationError(f"PII_PROFILE: it must be one of {', '.join(profiles)}")
    return profiles


def _read(path: Path) -> dict[str, _Definition]:
    with path.open("rb") as file:
        definitions = _PolicyFile.model_validate(yaml.load(file, _Loader) or {}).profiles
    if taken := definitions.keys() & BUILT_IN:
        raise ValueError(f"profiles.{min(taken)}: this name is built in. Extend it under another")
    return definitions


def _resolved(
    name: str,
    definitions: Mapping[str, _Definition],
    profiles: dict[str, Profile],
    registry: Registry,
    heirs: tuple[str, ...] = (),
) -> Profile:
    """A profile may extend one that stands further down."""
    if name not in profiles:
        parent = definitions[name].extends
        if parent in (name, *heirs) or parent not in {*definitions, *profiles}:
            raise ValueError(f"profiles.{name}.extends: {parent} is unknown, or extends this one")
        base = _resolved(parent, definitions, profiles, registry, (name, *heirs))
        profiles[name] = _extended(base, name, definitions[name], registry)
    return profiles[name]


def _extended(base: Profile, name: str, own: _Definition, registry: Registry) -> Profile:
    rules = [*base.rules, *(TermRecognizer(kind, terms) for kind, terms in own.deny.items())]
    rules += (_pattern_rule(name, kind, regexes) for kind, regexes in own.patterns.items())
    known = registry.types.union(*(rule.supported_entities for rule in rules))
    actions = {kind if kind in known else canonical(kind): do for kind, do in own.types.items()}
    if unknown := actions.keys() - known:
        raise ValueError(f"profiles.{name}.types.{min(unknown)}: no recognizer finds this type")
    return replace(
        base,
        name=name,
        actions={**base.actions, **actions},
        rules=tuple(rules),
        allow=base.allow | {folded(clean(value)).strip() for value in own.allow},
        style=own.style or base.style,
        reveal=base.reveal.union(own.reveal),
        note=base.note if own.note is None else own.note,
        tools=ToolPolicy(
            own.tools.restore or base.tools.restore,
            {**base.tools.receives_pii, **own.tools.receives_pii},
            base.tools.never.union(own.tools.never),
        ),
        media=own.media or base.media,
    )


def _pattern_rule(profile: str, entity_type: str, regexes: list[str]) -> Recognizer:
    patterns = [UserPattern(entity_type, regex, 1.0) for regex in regexes]
    try:
        rule = CustomRecognizer("PolicyPatterns", entity_type, patterns)
    except BadRegexError as error:
        raise ValueError(f"profiles.{profile}.patterns.{entity_type}: a regex {error}") from None
    rule.reads_numbers = True
    return rule
