"""The page at `/`, and the routes that it needs beyond the API."""

import base64
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from flask import Blueprint, Response, jsonify, render_template
from pydantic import ValidationError

from analyzer_service.api.body import json_body
from analyzer_service.api.offsets import Offsets
from analyzer_service.api.options import ScanOptions
from analyzer_service.api.policy import (
    find_profile,
    language_code,
    profile_for_people,
    resolve_policy,
)
from analyzer_service.api.views import (
    current_engine,
    current_profile,
    current_telemetry,
    prefixed_profile,
)
from analyzer_service.documents.isolated import BusyError
from analyzer_service.engine.engine import Analysis, Engine, UnscannedError
from analyzer_service.engine.merge import Ranges
from analyzer_service.engine.policy import Policy
from analyzer_service.engine.policy_file import on_trial
from analyzer_service.engine.profiles import BUILT_IN, PERSONAL, Profile, decision
from analyzer_service.engine.receipt import blocked_by
from analyzer_service.engine.registry import canonical
from analyzer_service.engine.telemetry import Telemetry
from analyzer_service.errors import bad_request
from analyzer_service.masking.routes import protected
from analyzer_service.masking.schemas import ProtectOptions
from analyzer_service.presidio.anonymize import read_text
from analyzer_service.providers.common.fields import string_at
from recognizers.columns import Verdict
from recognizers.spans import Span

_NEAR_MISS = 0.3  # the lowest score that is shown
_SLACK_MS = 10_000  # after the budget of a scan, the page stops waiting
_LANGUAGES = {"auto": "Any", "de": "German", "en": "English"}
routes = Blueprint(
    "playground",
    __name__,
    static_folder="static",
    static_url_path="/playground",
    template_folder="templates",
)


@routes.get("/")
def page() -> str:
    """It offers only the choices that the server would follow, and starts with its defaults."""
    engine = current_engine()
    forced = engine.settings.force_language
    language = language_code(forced or engine.settings.language)
    codes = [language] if forced else [language, *_LANGUAGES]
    return render_template(
        "playground.html",
        profiles=[name for name in engine.profiles if find_profile(name, engine)],
        default_profile=current_profile(
            prefixed_profile() or profile_for_people(engine.settings)
        ).name,
        patience_ms=engine.settings.timeout_ms + _SLACK_MS,
        languages={code: _LANGUAGES.get(code, code) for code in codes},
    )


@routes.post("/playground/inspect")
def inspect() -> Response:
    """What /analyze reports, what it leaves readable and why, and what it made of each column."""
    body, telemetry = json_body(), current_telemetry()
    text, policy = read_text(body), _policy(body, ScanOptions.read(body, telemetry.warnings))
    return jsonify(_inspect(text, current_engine(), policy, telemetry))


@routes.post("/playground/protect")
def protect() -> Response:
    """As /v1/protect, with the lines that are on trial."""
    body = json_body()
    options = ProtectOptions.read(body, current_telemetry().warnings)
    return protected(body, options, _policy(body, options))


@routes.post("/playground/read")
def read() -> Response:
    """The text that a model would get for a file, before it is masked."""
    body, engine = json_body(), current_engine()
    try:
        data, seconds = base64.b64decode(string_at(body, "data")), engine.settings.timeout_ms / 1000
        reading = engine.reader.read(
            string_at(body, "name"), string_at(body, "type"), data, seconds
        )
    except ValueError:
        raise bad_request("data must be base64") from None
    except BusyError:
        raise UnscannedError("overloaded") from None
    return jsonify(text=reading.text, unread=list(map(str, reading.unread)))


def _policy(body: dict[str, Any], options: ScanOptions) -> Policy:
    engine, profile = current_engine(), current_profile(options.profile)
    if trial := body.get("trial"):
        try:
            profile = on_trial(profile, trial, engine.registry)
        except ValidationError:
            raise bad_request(
                "These lines would not load. A type has only A to Z, digits and _"
            ) from None
    return resolve_policy(options, engine, current_telemetry(), profile)


@routes.after_request
def allow_only_own_files(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = "default-src 'self'; frame-ancestors 'none'"
    return response


def _inspect(text: str, engine: Engine, policy: Policy, telemetry: Telemetry) -> dict[str, Any]:
    [analysis] = engine.analyze([text], policy, telemetry)
    offsets = Offsets(text, "utf16")

    def row(span: Span, is_reported: bool, reason: str) -> dict[str, Any]:
        start, end = offsets.to_unit(span.start, span.end)
        scores = {"score": span.score, "floor": _floor(span, policy), "reported": is_reported}
        return {"type": span.entity_type, "start": start, "end": end, **scores, "reason": reason}

    rows = [row(span, True, _reason(span, policy.profile)) for span in analysis.spans]
    rows += [row(span, False, decision(span, is_masked=False)) for span in _readable(analysis)]
    off = engine.registry.types - policy.selection.names.keys()
    usual = {*engine.registry.default_types, *PERSONAL.actions, "ORGANIZATION"}
    near_misses = _near_misses(analysis, engine, policy, telemetry)
    rows += [row(span, False, "Left readable: its score is too low") for span in near_misses]
    return {
        "spans": sorted(rows, key=lambda row: row["start"]),
        "tables": [[_column(verdict, policy) for verdict in table] for table in analysis.tables],
        "unscanned": sorted({gap.kind for gap in analysis.gaps}),
        "off_types": sorted(off & usual),
        "optional_types": sorted(off - usual),
        "sensitive": sorted(analysis.sensitive),
        "profile": policy.profile.name,
        "is_built_in": policy.profile.name in BUILT_IN,
        "observes": policy.profile.observes,
        "has_own_rules": any(rule.reads_numbers for rule in policy.selection.user_rules),
    }


def _reason(span: Span, profile: Profile) -> str:
    if profile.observes:
        return decision(span, is_masked=True).replace("Masked", "Would be masked", 1)
    if blocked_by(profile, [span.entity_type], set()):
        return "Blocked: the profile refuses a request that holds this type"
    if span.source.user_defined:
        return "Masked: one of your terms or patterns matches"
    return decision(span, is_masked=True)


def _floor(span: Span, policy: Policy) -> float:
    return policy.floors.of(canonical(span.entity_type), span.source)


def _readable(analysis: Analysis) -> Iterator[Span]:
    """What the profile left, without the masked parts inside it, such as the key in a link."""
    masked = analysis.spans
    for span in analysis.left_readable():
        first = bisect_right(masked, span.start, key=lambda part: part.end)
        inside = masked[first : bisect_left(masked, span.end, key=lambda part: part.start)]
        starts = [span.start, *(part.end for part in inside)]
        ends = [*(part.start for part in inside), span.end]
        yield from (span.at(a, b) for a, b in zip(starts, ends, strict=True) if a < b)


def _near_misses(
    analysis: Analysis, engine: Engine, policy: Policy, telemetry: Telemetry
) -> list[Span]:
    """What a lower floor would have masked as well."""
    if analysis.gaps:  # time has run out once already
        return []
    lowered = replace(policy, floors=policy.floors.all_at(_NEAR_MISS))
    uncounted = Telemetry(is_abandoned=telemetry.is_abandoned)
    [candidates] = engine.analyze([analysis.text], lowered, uncounted)
    taken = Ranges.of([*analysis.spans, *analysis.readable])
    return [
        span
        for span in candidates.spans
        if span.score < _floor(span, policy) and not taken.overlaps(span.start, span.end)
    ]


def _column(verdict: Verdict, policy: Policy) -> dict[str, Any]:
    """A column is judged without the policy, which may have its type turned off."""
    is_on = verdict.masked_as in policy.selection.names
    return (verdict if is_on else verdict._replace(masked_as=None))._asdict()
