"""A request's options and the operator's settings, resolved into what the engine acts on."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from analyzer_service.api.options import ScanOptions
from analyzer_service.engine.allow_list import AllowList
from analyzer_service.engine.floors import NAME_TYPES, Floors
from analyzer_service.engine.language import has_german_floor, language_code
from analyzer_service.engine.registry import Registry, canonical
from analyzer_service.engine.selection import Selection, select
from analyzer_service.engine.telemetry import Telemetry
from analyzer_service.settings import MAX_TIMEOUT_MS, OnUnscanned, Settings
from recognizers.clean_text import clean
from recognizers.user_regex import BadRegexError, compile_regex


@dataclass(frozen=True)
class Policy:
    selection: Selection
    german: bool
    floors: Floors
    german_floors: Floors | None  # only where the language has raised a floor
    allow_list: AllowList
    context: tuple[str, ...]
    strict_tables: bool
    mandate: bool
    timeout_seconds: float
    on_unscanned: OnUnscanned


def resolve_policy(
    options: ScanOptions, settings: Settings, registry: Registry, telemetry: Telemetry
) -> Policy:
    language = language_code(settings.force_language or options.language or settings.language)
    german = has_german_floor(language)
    mandate = options.mandate or settings.mandate
    selection = select(options, language, settings, registry, telemetry)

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
    telemetry.correlation_id = options.correlation_id
    return Policy(
        selection=selection,
        german=german,
        floors=floors,
        german_floors=german_floors if is_raised else None,
        allow_list=_allow_list(options, settings, telemetry),
        context=(" ; ".join(options.context),) if options.context else (),
        strict_tables=_strict_tables(options, settings),
        mandate=mandate,
        timeout_seconds=min(options.timeout_ms or settings.timeout_ms, MAX_TIMEOUT_MS) / 1000,
        on_unscanned=on_unscanned,
    )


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
