"""The one path that every text takes: detect, apply the policy, merge overlaps."""

import math
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from analyzer_service.documents.isolated import Reader
from analyzer_service.engine.cache import Cache
from analyzer_service.engine.copies import SHORTEST, Copies
from analyzer_service.engine.detection import WITHHELD, Detection, Detector
from analyzer_service.engine.merge import (
    Ranges,
    bounded_by_rules,
    merged,
    precedence,
    split_at_breaks,
)
from analyzer_service.engine.policy import Policy
from analyzer_service.engine.policy_watch import PolicyWatch
from analyzer_service.engine.profiles import Profile, is_about_a_person, is_personal
from analyzer_service.engine.registry import Registry
from analyzer_service.engine.scheduler import Scheduler, Ticket
from analyzer_service.engine.telemetry import Observer, Telemetry, unobserved
from analyzer_service.settings import Settings
from models.labels import CATEGORIES
from recognizers.columns import Verdict
from recognizers.kinds import with_kinds
from recognizers.spans import Kind, Span
from recognizers.text.blocks import LONGEST_WORD, MARGIN
from recognizers.user_regex import RegexBudget

_LONGEST_COPY = 256


@dataclass
class Analysis:
    """What the engine makes of one text. Offsets count code points of the text as it was sent."""

    text: str
    spans: list[Span]  # disjoint and in order, with each type by the name that was asked for
    found: list[Span]  # before overlaps were merged
    gaps: list[Span]  # stretches that were not read in full; their `kind` is the cause
    tables: list[list[Verdict]] = field(default_factory=list)
    readable: list[Span] = field(default_factory=list)  # what the profile did not find personal
    is_about_a_person: bool = False
    sensitive: frozenset[str] = frozenset()  # the special categories that it reveals

    def left_readable(self) -> list[Span]:
        """What was found and shows in the masked text, disjoint and in order."""
        masked = Ranges.of(self.spans)
        return [span for span in merged(self.readable) if not masked.contains(span.start, span.end)]


class UnscannedError(Exception):
    """Some text was not read, and the policy says to fail."""

    def __init__(self, cause: str) -> None:
        self.cause = cause


class Engine:
    def __init__(
        self, settings: Settings, registry: Registry, on_queue: Observer = unobserved
    ) -> None:
        self.settings = settings
        self.registry = registry
        self.policies = PolicyWatch(settings, registry)
        self.reader = Reader()
        self.cache = Cache(settings.cache_bytes, settings.cache_seconds)
        self.resolved: dict[bytes, tuple[Policy, Telemetry]] = {}  # see api/policy.py
        self._scheduler = Scheduler(settings.cores, settings.max_queue, on_queue)

    @property
    def profiles(self) -> Mapping[str, Profile]:
        return self.policies.current.profiles

    def analyze(self, texts: Sequence[str], policy: Policy, telemetry: Telemetry) -> list[Analysis]:
        """The texts are read in the order given, and share one budget."""
        return list(self.one_by_one(texts, sum(map(len, texts)), policy, telemetry))

    def one_by_one(
        self, texts: Iterable[str], characters: int, policy: Policy, telemetry: Telemetry
    ) -> Generator[Analysis, None, None]:
        """For a caller that may stop early. It holds a place in the queue until it is closed."""
        telemetry.characters += characters
        if policy.german_floors:
            telemetry.floor_off_by_language = 0
        regex_seconds = self.settings.regex_timeout_seconds * math.ceil(characters / 1e6)
        regex_budget = RegexBudget(min(regex_seconds, policy.timeout_seconds))
        ticket = Ticket(
            characters, policy.timeout_seconds, policy.on_unscanned == "fail", telemetry
        )
        detector = Detector(
            policy,
            self.registry.context_rules,
            regex_budget,
            ticket,
            self._scheduler,
            self.cache,
            telemetry,
        )
        with self._scheduler.place_for(ticket):
            for text in texts:
                detection = detector.detect(text) if text.strip() else None
                if isinstance(detection, Detection):
                    analysis = _judged(detection, policy, regex_budget, telemetry)
                else:
                    gaps = [detection] if detection else []
                    analysis = Analysis(text, gaps, [], gaps)
                for gap in analysis.gaps:
                    telemetry.unscanned[gap.kind] += gap.end - gap.start
                    telemetry.warnings.add(f"unscanned: {gap.kind}")
                if analysis.gaps and policy.on_unscanned == "fail":
                    raise UnscannedError(analysis.gaps[0].kind)
                types = (span.entity_type for span in analysis.spans)
                telemetry.spans.update(map(self.registry.metric_label, types))
                yield analysis


def _judged(
    detection: Detection, policy: Policy, regex_budget: RegexBudget, telemetry: Telemetry
) -> Analysis:
    document, floors = detection.document, policy.floors
    # The rest is withheld, and to search it would outlast the budget.
    text = document.text[: detection.end + MARGIN + LONGEST_WORD]
    prose = document.prose(0, len(text))

    def allowed(spans: Iterable[Span]) -> list[Span]:
        return policy.allow_list.filter(text, spans, regex_budget)

    judged_types = policy.profile.types_with("personal")
    sure = [
        span
        for span in filter(floors.are_cleared_by, detection.spans)
        # Without a judgement, any pair of decimal numbers would be masked.
        if span.kind != Kind.POSITION or span.entity_type in judged_types
    ]
    # Whom a text is about also shows in the types that were not asked for.
    candidates = sure if judged_types else filter(policy.selection.includes, sure)
    found = list(split_at_breaks(text, prose, allowed(candidates)))
    readable, about_a_person = list[Span](), False
    if judged_types:
        candidates, found = list(with_kinds(prose, found)), []
        is_unjudged = bool(detection.gaps) or not policy.selection.ner
        # Every topic implies a private person.
        about_a_person = is_unjudged or bool(detection.topics) or is_about_a_person(candidates)
        for span in filter(policy.selection.includes, candidates):
            if span.entity_type not in judged_types or span.source.user_defined:
                found.append(span._replace(kind=""))
            else:
                (found if is_personal(span, about_a_person) else readable).append(span)
    found = list(bounded_by_rules(text, found))
    if policy.finds_copies and found:
        found += allowed(_copies(text, prose, found))
    if policy.german_floors and telemetry.floor_off_by_language is not None:
        taken = Ranges.of(filter(policy.selection.includes, sure))
        selected = filter(policy.selection.includes, detection.spans)
        lower = filter(policy.german_floors.are_cleared_by, selected)
        lost = allowed(span for span in lower if not taken.contains(span.start, span.end))
        telemetry.floor_off_by_language += sum(1 for _ in merged(lost))

    gaps = list(_joined(detection.gaps))
    spans = list(split_at_breaks(text, prose, merged(found)))
    if withheld := [gap for gap in gaps if gap.source is WITHHELD]:
        spans = list(merged([*spans, *withheld]))
    spans = list(map(policy.selection.as_asked, spans))
    spans, found, gaps, readable = map(document.original_spans, (spans, found, gaps, readable))
    spans = list(merged(spans))  # two of them may lie in one encoded word
    sensitive = frozenset(detection.topics.intersection(CATEGORIES))
    return Analysis(
        document.original, spans, found, gaps, document.tables, readable, about_a_person, sensitive
    )


def _copies(text: str, prose: str, spans: list[Span]) -> Iterator[Span]:
    copies = Copies()
    for span in sorted(spans, key=precedence, reverse=True):
        if SHORTEST <= span.end - span.start <= _LONGEST_COPY:
            copies.add(text[span.start : span.end], span)
    known = Ranges.of(spans)
    return (c for c in copies.find(prose, spans) if not known.contains(c.start, c.end))


def _joined(gaps: list[Span]) -> Iterator[Span]:
    """Neighbouring gaps of one cause become one."""
    last = None
    for gap in sorted(gaps, key=lambda gap: gap.start):
        if last and (last.end, last.kind, last.source) == (gap.start, gap.kind, gap.source):
            gap = gap.at(last.start, gap.end)
        elif last:
            yield last
        last = gap
    if last:
        yield last
