"""The one path that every text takes: detect, apply the policy, merge overlaps."""

import math
from collections.abc import Generator, Iterable, Iterator, Sequence

from analyzer_service.api.options import ScanOptions
from analyzer_service.engine.analysis import Analysis, Gap, Span, Withheld
from analyzer_service.engine.budget import Budget, Cause
from analyzer_service.engine.cache import Cache
from analyzer_service.engine.copies import copies
from analyzer_service.engine.detection import Detection, Detector
from analyzer_service.engine.floors import Floors
from analyzer_service.engine.merge import merged, split_at_breaks
from analyzer_service.engine.policy import Policy, resolve_policy
from analyzer_service.engine.ranges import Ranges
from analyzer_service.engine.registry import Registry
from analyzer_service.engine.scheduler import Scheduler
from analyzer_service.engine.telemetry import Observer, Telemetry, unobserved
from analyzer_service.errors import ApiError
from analyzer_service.settings import Settings
from recognizers.base import Finding, Scan
from recognizers.document import Document
from recognizers.user_regex import RegexBudget

_WITHHELD = Withheld()
_REFUSALS: dict[Cause, str] = {
    "overloaded": "The service is too busy to scan the text in time",
    "too_large": "The text cannot be scanned within its time budget",
    "unavailable": "A recognizer failed",
}


class Engine:
    def __init__(
        self, settings: Settings, registry: Registry, on_queue: Observer = unobserved
    ) -> None:
        self.settings = settings
        self.registry = registry
        self._cache = Cache(settings.cache_bytes, settings.cache_seconds)
        self._scheduler = Scheduler(settings.cores, settings.max_queue, on_queue)

    def policy(self, options: ScanOptions, telemetry: Telemetry) -> Policy:
        return resolve_policy(options, self.settings, self.registry, telemetry)

    def analyze(
        self,
        texts: Sequence[str],
        policy: Policy,
        telemetry: Telemetry,
        on_progress: Observer = unobserved,
    ) -> list[Analysis]:
        """The texts are read in the order given, and share one budget."""
        return list(self.one_by_one(texts, sum(map(len, texts)), policy, telemetry, on_progress))

    def one_by_one(
        self,
        texts: Iterable[str],
        characters: int,
        policy: Policy,
        telemetry: Telemetry,
        on_progress: Observer = unobserved,
    ) -> Generator[Analysis, None, None]:
        """For a caller that may stop early. It holds a place in the queue until it is closed."""
        telemetry.characters += characters
        budget = Budget(
            policy.timeout_seconds, characters, policy.on_unscanned == "fail", on_progress
        )
        regex_seconds = self.settings.regex_timeout_seconds * math.ceil(characters / 1e6)
        regex_budget = RegexBudget(min(regex_seconds, policy.timeout_seconds))
        if policy.german_floors:
            telemetry.floor_off_by_language = 0

        with self._scheduler.admission() as admitted:
            detector = Detector(
                selection=policy.selection,
                german=policy.german,
                rules_outlast_budget=policy.on_unscanned == "rules_only",
                admitted=admitted,
                budget=budget,
                scheduler=self._scheduler,
                cache=self._cache,
                telemetry=telemetry,
            )
            for text in texts:
                document = Document(text, policy.strict_tables)
                scan = Scan(document, policy.context, self.registry.context_rules, regex_budget)
                detection = detector.detect(scan)
                _account_for(detection.gaps, policy, telemetry)
                yield self._judge(scan, detection, policy, telemetry)

    def _judge(
        self, scan: Scan, detection: Detection, policy: Policy, telemetry: Telemetry
    ) -> Analysis:
        document = scan.document
        found = _reported(scan, detection.findings, policy, policy.floors)
        disjoint = list(split_at_breaks(document, merged(found)))
        if policy.german_floors and telemetry.floor_off_by_language is not None:
            telemetry.floor_off_by_language += _added_by(
                policy.german_floors, scan, detection, policy
            )

        withheld = [
            g for g in detection.gaps if policy.on_unscanned == "withhold" or not g.rules_ran
        ]
        if withheld:
            disjoint = list(merged([*disjoint, *map(_WITHHELD.over, withheld)]))
        known = self.registry.types
        telemetry.spans.update(
            f.entity_type if f.entity_type in known else "OTHER" for f in disjoint
        )

        def spans(findings: Iterable[Finding]) -> Iterator[Span]:
            for finding in findings:
                place = document.original_span(finding.start, finding.end)
                yield Span(policy.selection.name_of(finding), *place, finding)

        gaps = [Gap(*document.original_span(g.start, g.end), *g[2:]) for g in detection.gaps]
        return Analysis(document.original, list(spans(disjoint)), list(spans(found)), gaps)


def _account_for(gaps: list[Gap], policy: Policy, telemetry: Telemetry) -> None:
    for gap in gaps:
        telemetry.unscanned[gap.cause] += gap.end - gap.start
        telemetry.warnings.add(f"unscanned: {gap.cause}")
    if gaps and policy.on_unscanned == "fail":
        raise ApiError(503, gaps[0].cause, _REFUSALS[gaps[0].cause])


def _reported(scan: Scan, findings: list[Finding], policy: Policy, floors: Floors) -> list[Finding]:
    """Those that were asked for, clear their floor and are not allowed, with their copies."""
    document, allow_list = scan.document, policy.allow_list
    sure = [f for f in findings if policy.selection.includes(f) and floors.are_cleared_by(f)]
    if not sure:
        return []
    kept = allow_list.filter(document.text, sure, scan.regex_budget)
    kept = list(split_at_breaks(document, kept))
    return kept + allow_list.filter(document.text, copies(document.prose, kept), scan.regex_budget)


def _added_by(lower: Floors, scan: Scan, detection: Detection, policy: Policy) -> int:
    """How many more spans the lower floors would give."""
    floors = policy.floors
    sure = Ranges((f.start, f.end) for f in detection.findings if floors.are_cleared_by(f))
    between = (
        finding
        for finding in detection.findings
        if lower.are_cleared_by(finding)
        and policy.selection.includes(finding)
        and not sure.contains(finding.start, finding.end)
    )
    allowed = policy.allow_list.filter(scan.document.text, between, scan.regex_budget)
    return sum(1 for _ in merged(allowed))
