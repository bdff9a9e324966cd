"""The routes of Presidio's analyzer container, with their requests and replies."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Any

from flask import Blueprint, Response, jsonify
from pydantic import BeforeValidator
from typing_extensions import TypedDict

from analyzer_service.api.body import is_batch, json_body, read_texts
from analyzer_service.api.offsets import Offsets
from analyzer_service.api.options import ScanOptions
from analyzer_service.api.views import (
    current_engine,
    current_policy,
    current_profile,
    current_telemetry,
    documented,
)
from analyzer_service.engine.engine import Analysis, Engine
from analyzer_service.engine.policy import Policy
from analyzer_service.engine.profiles import CLASSIC, Profile, decision
from analyzer_service.engine.receipt import receipt_for
from analyzer_service.engine.telemetry import Telemetry
from analyzer_service.settings import OffsetUnit
from recognizers.base import explanation
from recognizers.spans import Span

routes = Blueprint("analyzer", __name__)
_MOST_IN_A_HEADER = 20  # proxies refuse headers of more than a few kilobytes


class AnalyzeOptions(ScanOptions):
    return_decision_process: Annotated[bool, BeforeValidator(bool)] = False
    """Fills `analysis_explanation`, and the header `X-PII-Left-Readable`."""
    offsets: OffsetUnit | None = None
    """What `start` and `end` count."""


class AnalyzeRequest(AnalyzeOptions):
    text: str | list[str]
    """A list is answered with a list of lists."""


class Result(TypedDict):
    analysis_explanation: dict[str, Any] | None
    entity_type: str
    start: int
    end: int
    score: float


def results(analysis: Analysis, unit: OffsetUnit, explain: bool, profile: Profile) -> list[Result]:
    """In Presidio's order: the best score first, then by position."""
    offsets = Offsets(analysis.text, unit)
    return [
        Result(
            analysis_explanation=_explained(span, profile) if explain else None,
            entity_type=span.entity_type,
            start=start,
            end=end,
            score=span.score,
        )
        for span in sorted(analysis.spans, key=lambda span: -span.score)
        for start, end in [offsets.to_unit(span.start, span.end)]
    ]


def _cached_results(
    texts: list[str], unit: OffsetUnit, policy: Policy, engine: Engine, telemetry: Telemetry
) -> list[list[Result]]:
    """Gateways send the whole history again with every turn."""
    key = engine.cache.key("".join(texts), policy.key, unit, [*map(len, texts)])
    if known := engine.cache.get(key):
        replies, telemetry.spans, telemetry.characters, telemetry.floor_off_by_language = known
        telemetry.cache["hit"] += 1
        return [*replies]
    analyses = engine.analyze(texts, policy, telemetry)
    replies = [results(analysis, unit, False, policy.profile) for analysis in analyses]
    if not telemetry.unscanned:
        counts = telemetry.spans, telemetry.characters, telemetry.floor_off_by_language
        engine.cache.put(key, (replies, *counts))
    return replies


def _explained(span: Span, profile: Profile) -> dict[str, Any]:
    """Presidio's fields. The text also says what the profile made of the value."""
    fields = vars(explanation(span))
    if profile is not CLASSIC:
        fields["textual_explanation"] += f". {decision(span, is_masked=True)}"
    return fields


def _left_readable(analyses: list[Analysis], unit: OffsetUnit) -> Iterator[dict[str, Any]]:
    """These go in a header, because a gateway masks whatever the reply's list holds."""
    for number, analysis in enumerate(analyses):
        offsets = Offsets(analysis.text, unit)
        for span in analysis.left_readable():
            start, end = offsets.to_unit(span.start, span.end)
            place = {"text": number, "entity_type": span.entity_type, "start": start, "end": end}
            yield place | {"decision": decision(span, is_masked=False)}


@routes.post("/analyze")
@documented(request=AnalyzeRequest, reply=list[Result] | list[list[Result]])
def analyze() -> Response:
    """Find personal data in a text, or in each of a list of texts."""
    body, engine, telemetry = json_body(), current_engine(), current_telemetry()
    texts = read_texts(body, engine.settings.max_batch)
    options = AnalyzeOptions.read(body, telemetry.warnings)
    unit = options.offsets or engine.settings.offsets
    policy, explain = current_policy(options), options.return_decision_process
    if policy.key and not (explain or policy.profile.observes):
        replies = _cached_results(texts, unit, policy, engine, telemetry)
        telemetry.reported = telemetry.spans
        return jsonify(replies if is_batch(body) else replies[0])
    analyses = engine.analyze(texts, policy, telemetry)
    replies = [results(analysis, unit, explain, policy.profile) for analysis in analyses]
    if policy.profile.observes:  # a gateway masks whatever the reply holds
        types = Counter(span.entity_type for analysis in analyses for span in analysis.spans)
        sensitive = frozenset[str]().union(*(analysis.sensitive for analysis in analyses))
        telemetry.receipt = receipt_for(types, sensitive, (), policy.profile, engine.registry)
        replies = [[] for _ in replies]
    else:
        telemetry.reported = telemetry.spans
    response = jsonify(replies if is_batch(body) else replies[0])
    if explain and any(analysis.readable for analysis in analyses):
        listed = list(islice(_left_readable(analyses, unit), _MOST_IN_A_HEADER))
        response.headers["X-PII-Left-Readable"] = json.dumps(listed)
    return response


@routes.get("/recognizers")
@documented(reply=list[str])
def recognizers() -> Response:
    """The names of the recognizers. All of them run in every language."""
    rules = [*current_engine().registry.recognizers, *current_profile().rules]
    return jsonify(sorted({rule.name for rule in rules}))


@routes.get("/supportedentities")
@documented(reply=list[str])
def supported_entities() -> Response:
    """The types that `entities` may name."""
    own = (rule.supported_entities for rule in current_profile().rules)
    return jsonify(sorted(current_engine().registry.types.union(*own)))
