"""The operator's own profiles and teams, from `PII_POLICY_FILE`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Annotated, Any, Literal

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from analyzer_service.engine.profiles import BUILT_IN, Action, Media, Profile, Reveal, ToolPolicy
from analyzer_service.engine.registry import Registry, canonical
from analyzer_service.errors import ConfigurationError, blaming
from analyzer_service.settings import PROFILE_NAME, RestoreMode, Settings, TokenStyle
from models.labels import CATEGORIES
from recognizers.base import Recognizer
from recognizers.custom import CustomRecognizer, TermRecognizer, UserPattern
from recognizers.text.cleaning import clean
from recognizers.text.whole_words import folded
from recognizers.user_regex import BadRegexError

_Name = Annotated[str, Field(pattern=PROFILE_NAME)]
_Hash = Annotated[str, Field(pattern=r"^[0-9a-fA-F]{64}$")]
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


class _WordLists(_Section):
    deny: dict[_TypeName, _Words] = {}
    allow: _Words = []


class _Definition(_WordLists):
    extends: str = "classic"
    types: dict[str, Action] = {}
    patterns: dict[_TypeName, _Words] = {}
    style: TokenStyle | None = None
    reveal: Annotated[list[Reveal], _ONE_OR_MORE] = []
    note: Annotated[bool | _Text | None, Field(union_mode="left_to_right")] = None
    tools: _Tools = _Tools()
    media: Media | None = None
    sensitive: dict[str, Literal["flag", "block"]] = {}
    mode: Literal["enforce", "observe"] = (
        "enforce"  # not inherited, so that nobody observes by chance
    )


class _Team(_Section):
    key_sha256: Annotated[list[_Hash], _ONE_OR_MORE]
    profile: str


class _PolicyFile(_Section):
    profiles: dict[_Name, _Definition] = {}
    teams: dict[_Name, _Team] = {}


@dataclass(frozen=True)
class Policies:
    """One state of the file."""

    profiles: Mapping[str, Profile]  # with the built-in ones
    teams: Mapping[str, str]  # by the hash of a key
    profiles_by_team: Mapping[str, Profile]


class _Loader(yaml.CBaseLoader):
    """Every scalar is a string, so that `NO` and `0123` stay what they are in a deny list."""

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:  # YAML would let the second replace the first in silence
                raise ValueError(f"line {key.start_mark.line + 1}: this key is there twice")
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_policy_file(settings: Settings) -> bytes | None:
    with blaming("PII_POLICY_FILE"):
        return settings.policy_file.read_bytes() if settings.policy_file else None


def load_policies(content: bytes | None, settings: Settings, registry: Registry) -> Policies:
    """Raises ConfigurationError."""
    profiles, teams = dict(BUILT_IN), dict[str, str]()
    with blaming("PII_POLICY_FILE"):
        file = _PolicyFile() if content is None else _parsed(content)
        for name in file.profiles:
            resolved = _resolved(name, file.profiles, profiles, registry)
            profiles[name] = replace(resolved, version=sha256(content or b"").hexdigest())
        for name, team in file.teams.items():
            if team.profile not in profiles:
                raise ValueError(f"teams.{name}.profile: it must be one of {', '.join(profiles)}")
            if any(teams.setdefault(key.lower(), name) != name for key in team.key_sha256):
                raise ValueError(f"teams.{name}.key_sha256: another team has this key")
    if settings.profile not in profiles:
        raise ConfigurationError(f"PII_PROFILE: it must be one of {', '.join(profiles)}")
    by_team = {name: profiles[team.profile] for name, team in file.teams.items()}
    return Policies(profiles, teams, by_team)


def on_trial(base: Profile, lines: object, registry: Registry) -> Profile:
    """A profile with more words to deny or allow. Raises ValidationError."""
    own = _Definition(**dict(_WordLists.model_validate(lines)))
    return replace(_extended(base, base.name, own, registry), observes=base.observes)


def _parsed(content: bytes) -> _PolicyFile:
    try:
        file = _PolicyFile.model_validate(yaml.load(content, _Loader) or {})
    except yaml.MarkedYAMLError as error:  # its own message quotes the line, which may hold a name
        line = mark.line + 1 if (mark := error.context_mark or error.problem_mark) else 1
        raise ValueError(f"line {line}: {error.problem}") from None
    if not file.model_fields_set:
        raise ValueError("it has neither profiles nor teams")
    if taken := file.profiles.keys() & BUILT_IN:
        raise ValueError(f"profiles.{min(taken)}: this name is built in. Extend it under another")
    return file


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
    if unknown := own.sensitive.keys() - CATEGORIES:
        raise ValueError(
            f"profiles.{name}.sensitive.{min(unknown)}: it is none of {', '.join(CATEGORIES)}"
        )
    blocked = (category for category, action in own.sensitive.items() if action == "block")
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
        blocked_categories=base.blocked_categories.difference(own.sensitive).union(blocked),
        observes=own.mode == "observe",
    )


def _pattern_rule(profile: str, entity_type: str, regexes: list[str]) -> Recognizer:
    patterns = [UserPattern(entity_type, regex, 1.0) for regex in regexes]
    try:
        rule = CustomRecognizer("PolicyPatterns", entity_type, patterns)
    except BadRegexError as error:
        raise ValueError(f"profiles.{profile}.patterns.{entity_type}: a regex {error}") from None
    rule.reads_numbers = True
    return rule
