"""Resolve a request's options and the operator's settings into the engine's policy."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from analyzer_service.api.options import ScanOptions
from analyzer_service.engine.engine import Engine
from analyzer_service.engine.policy import AllowList, Floors, Policy, Selection
from analyzer_service.engine.profiles import BUILT_IN, PERSONAL, Profile
from analyzer_service.engine.registry import Registry, canonical
from analyzer_service.engine.telemetry import Telemetry
from analyzer_service.errors import bad_request, too_large
from analyzer_service.settings import MAX_TIMEOUT_MS, Settings
from recognizers.base import Recognizer
from recognizers.entity_types import GERMAN_TYPES, NAME_TYPES
from recognizers.text.cleaning import clean
from recognizers.user_regex import BadRegexError, compile_regex

_MOST_POLICIES = 64
_WITH_FREE_TEXT = "context", "allow_list", "ad_hoc_recognizers", "entity_score_thresholds"
_IN_A_POLICY = sorted(ScanOptions.model_fields.keys() - {"correlation_id"})
_LANGUAGE_CODES = {
    **dict.fromkeys(("deu", "ger", "german", "deutsch", "gsw"), "de"),
    **dict.fromkeys(("eng", "english"), "en"),
    "": "auto",
}


def find_profile(name: str, engine: Engine) -> Profile | None:
    """Under the operator's mandate, only their own profiles that mask can be chosen."""
    profile = engine.profiles.get(name)
    if not (profile and engine.settings.mandate) or name == engine.settings.profile:
        return profile
    return None if name in BUILT_IN or profile.observes else profile


def profile_for_people(settings: Settings) -> str:
    """The default of the proxy and the playground, which need not behave as Presidio does."""
    is_operators = "profile" in settings.model_fields_set or settings.mandate
    return settings.profile if is_operators else PERSONAL.name


def choose_profile(name: str | None, engine: Engine, telemetry: Telemetry) -> Profile:
    profile: Profile | None
    if telemetry.team:
        profile = engine.policies.current.profiles_by_team[telemetry.team]
        if name and name != profile.name:
            telemetry.warnings.add("profile: a team cannot choose another")
    elif not (profile := find_profile(name or engine.settings.profile, engine)):
        telemetry.warnings.add("profile: unknown, or not allowed under the mandate")
    profile = profile or engine.profiles[engine.settings.profile]
    telemetry.profile = profile.name
    return profile


def resolve_policy(
    options: ScanOptions, engine: Engine, telemetry: Telemetry, profile: Profile | None = None
) -> Policy:
    """Built once for each set of options, unless they hold a caller's own words."""
    profile = profile or choose_profile(options.profile, engine, telemetry)
    telemetry.correlation_id = options.correlation_id
    is_listed = profile is engine.profiles.get(profile.name)  # the playground makes its own
    if not is_listed or any(getattr(options, name) for name in _WITH_FREE_TEXT):
        return _policy(options, engine, telemetry, profile)
    fields = [getattr(options, name) for name in _IN_A_POLICY]
    key = engine.cache.key("", type(options), profile.name, profile.version, fields)
    if not (resolved := engine.resolved.get(key)):
        if len(engine.resolved) >= _MOST_POLICIES:
            engine.resolved.clear()
        remarks = Telemetry()
        policy = replace(_policy(options, engine, remarks, profile), key=key)
        resolved = engine.resolved[key] = policy, remarks
    policy, remarks = resolved
    telemetry.warnings |= remarks.warnings
    telemetry.floor_forced_by_mandate |= remarks.floor_forced_by_mandate
    return policy


def _policy(options: ScanOptions, engine: Engine, telemetry: Telemetry, profile: Profile) -> Policy:
    settings, registry = engine.settings, engine.registry
    language = language_code(settings.force_language or options.language or settings.language)
    german = language in ("auto", "de")
    mandate = options.mandate or settings.mandate
    selection = _selection(options, profile, language, settings, registry, telemetry)

    floors = _floors(options, german, settings, registry)
    german_floors = _floors(options, True, settings, registry)
    if mandate:
        ceiling = _floors(ScanOptions(), german, settings, registry) if settings.mandate else None
        mandated = replace(floors, name_cap=settings.floor_german, ceiling=ceiling)
        telemetry.floor_forced_by_mandate |= _is_higher_for_names(floors, mandated, selection)
        floors = mandated
    is_raised = _is_higher_for_names(floors, german_floors, selection)

    on_unscanned = options.on_unscanned or settings.on_unscanned
    if mandate and on_unscanned == "rules_only":
        on_unscanned = "withhold"
    return Policy(
        selection=selection,
        profile=profile,
        german=german,
        floors=floors,
        german_floors=german_floors if is_raised else None,
        allow_list=replace(_allow_list(options, settings, telemetry), profile=profile),
        context=(" ; ".join(options.context),) if options.context else (),
        strict_tables=_strict_tables(options, settings),
        mandate=mandate,
        timeout_seconds=min(options.timeout_ms or settings.timeout_ms, MAX_TIMEOUT_MS) / 1000,
        on_unscanned=on_unscanned,
    )


def language_code(language: str) -> str:
    """`de_AT` and `German` both give `de`. It chooses floors and a back end, never the rules."""
    code = re.split("[-_.@]", language.strip().lower())[0]
    return _LANGUAGE_CODES.get(code, code)


def _floors(options: ScanOptions, german: bool, settings: Settings, registry: Registry) -> Floors:
    name_floor = settings.floor_german if german else settings.floor_other_language
    replaces_floors = options.THRESHOLD_REPLACES_FLOORS or options.score_threshold is None
    return Floors(
        requested_by_type=_with_canonical(settings.entity_score_thresholds)
        | _with_canonical(options.entity_score_thresholds),
        requested=options.score_threshold if replaces_floors else None,
        configured=registry.default_threshold,
        by_type={
            **dict.fromkeys(NAME_TYPES, name_floor),
            "ORGANIZATION": settings.floor_organization,
            "DATE_TIME": settings.floor_date_time,
        },
        otherwise=settings.floor_default if replaces_floors else options.score_threshold or 0,
    )


def _with_canonical(thresholds: Mapping[str, float]) -> dict[str, float]:
    return {canonical(name): value for name, value in thresholds.items()} | dict(thresholds)


def _is_higher_for_names(floors: Floors, other: Floors, selection: Selection) -> bool:
    ner = selection.ner
    return ner is not None and any(
        floors.of(kind, ner) > other.of(kind, ner) for kind in NAME_TYPES if kind in selection.names
    )


def _strict_tables(options: ScanOptions, settings: Settings) -> bool:
    if options.strict_tables is None or (settings.mandate and settings.strict_tables):
        return settings.strict_tables
    return options.strict_tables


def _allow_list(options: ScanOptions, settings: Settings, telemetry: Telemetry) -> AllowList:
    terms = [term for term in options.allow_list if term]
    if terms and settings.mandate:
        telemetry.warnings.add("allow_list: ignored under the mandate")
        terms = []
    if options.allow_list_match == "exact":
        return AllowList(frozenset(map(clean, [*settings.allow_list, *terms])))

    patterns = []
    if len(terms) > settings.max_patterns:
        telemetry.warnings.add("allow_list: too many regexes")
    for term in terms[: settings.max_patterns]:
        try:
            patterns.append(compile_regex(term, options.regex_flags))
        except BadRegexError:
            telemetry.warnings.add("allow_list: malformed")
    return AllowList(frozenset(map(clean, settings.allow_list)), patterns)


def _selection(
    options: ScanOptions,
    profile: Profile,
    language: str,
    settings: Settings,
    registry: Registry,
    telemetry: Telemetry,
) -> Selection:
    user_rules = [
        *registry.user_rules,
        *profile.rules,
        *_ad_hoc_rules(options, settings, telemetry),
    ]
    known = registry.types.union(*(rule.supported_entities for rule in user_rules))
    asked = [name for name in options.entities if name in known or canonical(name) in known]
    if len(asked) < len(options.entities):
        telemetry.warnings.add("entities: unknown names")

    # A gateway's list of types must not switch off what the operator blocks.
    names = _by_type(profile.types_with("block")) | _by_type(asked)
    if asked and not settings.mandate:
        wanted = {*asked, *names}
        user_rules = [r for r in user_rules if not wanted.isdisjoint(r.supported_entities)]
    else:
        added = profile.types_with("mask", "personal")
        if settings.entities:  # `personal` stays within the operator's list, unlike their own file
            added -= {kind for kind, _ in profile.actions.items() & PERSONAL.actions.items()}
        names = _by_type([*(settings.entities or registry.default_types), *added]) | names

    # On by default, they stay out of a gateway's own list until somebody asks for them.
    is_asked_for = settings.de_recognizers and "de_recognizers" in settings.model_fields_set
    if options.de_recognizers or (is_asked_for and options.de_recognizers is None):
        names = _by_type(GERMAN_TYPES) | names
    elif not settings.de_recognizers or (options.de_recognizers is False and not settings.mandate):
        off = {*GERMAN_TYPES} - profile.types_with("block")
        names = {kind: name for kind, name in names.items() if kind not in off}

    kept = profile.types_with("keep")
    names = {kind: name for kind, name in names.items() if kind not in kept}
    user_rules = [rule for rule in user_rules if not kept.issuperset(rule.supported_entities)]

    mandate = options.mandate or settings.mandate
    if mandate and not (registry.ner_enabled and names.keys() >= {*NAME_TYPES}):
        telemetry.floor_forced_by_mandate = True
        names = _by_type(NAME_TYPES) | names

    ner = registry.ner_for(language)
    is_wanted = names.keys() & ner.supported_entities or profile.blocked_categories
    runs_model = (registry.ner_enabled or mandate) and is_wanted
    rules = [*registry.rules_for(names.keys()), *user_rules]
    return Selection.of(names, rules, ner if runs_model else None)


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
