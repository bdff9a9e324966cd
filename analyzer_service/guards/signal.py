"""Tell a router whether a prompt holds personal data, within its deadline."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from analyzer_service.engine.engine import Analysis, Engine
from analyzer_service.engine.merge import merged
from analyzer_service.engine.policy import Policy
from analyzer_service.engine.registry import canonical
from analyzer_service.engine.telemetry import Telemetry
from analyzer_service.guards.schemas import PARTS, Reason, SignalRule
from analyzer_service.masking.conversation import Part, parts_of
from analyzer_service.masking.records import Record, records_of
from analyzer_service.providers.common.fields import Field, Unread
from models.labels import CATEGORIES
from recognizers.spans import Span
from recognizers.text.blocks import SHORTEST, cut, with_margins

_MEDIA_SIZE = 1000  # what a picture or a file counts for in the coverage


class Window(NamedTuple):
    """A block of a record, as a text of its own. So blocks can be read in any order."""

    record: Record
    start: int
    end: int
    offset: int  # where `text` starts
    text: str


@dataclass(frozen=True)
class Verdict:
    match: bool
    reason: Reason
    coverage: float
    spans: Sequence[tuple[Field, Span]] = ()
    sensitive: Sequence[str] = ()


@dataclass
class Reading:
    """What was read of each part of a conversation, whatever the score."""

    size: Counter[Part] = field(default_factory=Counter)
    read: Counter[Part] = field(default_factory=Counter)
    found: dict[tuple[Part, Field], list[Span]] = field(default_factory=lambda: defaultdict(list))
    sensitive: dict[Part, set[str]] = field(default_factory=lambda: defaultdict(set))
    has_failed: bool = False

    def add(self, part: Part, window: Window, analysis: Analysis) -> None:
        spans = (span.shifted(window.offset) for span in analysis.found)
        inside = (span for span in spans if span.start < window.end and window.start < span.end)
        for number, span in window.record.split(inside):
            self.found[part, window.record.by_number[number]].append(span)
        self.sensitive[part] |= analysis.sensitive
        self.read[part] += 0 if analysis.gaps else window.end - window.start
        self.has_failed |= any(gap.kind != "too_large" for gap in analysis.gaps)


def signal(
    content: Sequence[Field | Unread],
    rules: Sequence[SignalRule],
    engine: Engine,
    policy: Policy,
    telemetry: Telemetry,
) -> list[Verdict]:
    """`content` is in the order of the conversation."""
    wanted = {part for rule in rules for part in rule.input.parts}
    reading = Reading()
    by_part: dict[Part, list[Window]] = defaultdict(list)
    parts = parts_of([item.place for item in content])
    for part in wanted:
        own = [(number, item) for number, item in enumerate(content) if parts[number] == part]
        records = list(records_of((n, item) for n, item in own if isinstance(item, Field)))
        media = sum(isinstance(item, Unread) for _, item in own)
        reading.size[part] = sum(record.length for record in records) + media * _MEDIA_SIZE
        by_part[part] = [window for record in records for window in _windows(record)]
    queue = [(part, window) for part in PARTS for window in tail_head_halves(by_part[part])]

    everything = replace(
        policy,
        floors=policy.floors.all_at(0),
        german_floors=None,
        on_unscanned="withhold",
        reads_every_cell=True,
    )
    texts = (window.text for _, window in queue)
    with closing(engine.one_by_one(texts, reading.size.total(), everything, telemetry)) as analyses:
        for (part, window), analysis in zip(queue, analyses, strict=False):
            reading.add(part, window, analysis)
            if any(gap.kind != "unavailable" for gap in analysis.gaps):
                break
    return [_verdict(rule, reading, policy) for rule in rules]


def _windows(record: Record) -> Iterator[Window]:
    places = list(cut(record.text))
    if len(places) > 1 and places[-1][0] > record.length - SHORTEST // 2:
        places[-2:] = [(places[-2][0], record.length)]  # the last is read first: not a scrap
    for start, end in places:
        left, right = with_margins(record.text, start, end)
        yield Window(record, start, end, left, record.text[left:right])


def tail_head_halves(windows: Sequence[Window]) -> Iterator[Window]:
    """The order that finds the most when time is short."""
    yield from windows[-1:]
    yield from windows[:-1][:1]
    middles = deque([(1, len(windows) - 1)])
    while middles:
        start, end = middles.popleft()
        if start < end:
            half = (start + end) // 2
            yield windows[half]
            middles += (half + 1, end), (start, half)


def _verdict(rule: SignalRule, reading: Reading, policy: Policy) -> Verdict:
    parts = rule.input.parts
    size, read = (sum(counts[part] for part in parts) for counts in (reading.size, reading.read))
    coverage = read / size if size else 1
    floors = policy.floors.all_at(rule.predicate.floor) if rule.predicate else policy.floors
    ignored = set(map(canonical, rule.ignore_labels))
    spans = [
        (one, span)
        for (part, one), found in reading.found.items()
        if part in parts and (rule.predicate or not rule.sensitive)
        for span in merged(
            f for f in found if floors.are_cleared_by(f) and canonical(f.entity_type) not in ignored
        )
    ]
    wanted = rule.sensitive or (() if rule.predicate else CATEGORIES)
    sensitive = sorted(
        {name for part in parts for name in reading.sensitive[part] if name in wanted}
    )
    if spans or sensitive:
        return Verdict(True, "found", coverage, spans, sensitive)
    if coverage == 1:
        return Verdict(False, "clean", coverage)
    if reading.has_failed and not read:
        return Verdict(rule.on_unknown == "match", "unavailable", coverage)
    answer: str = rule.on_unscanned
    if answer == "best_effort":
        answer = "no_match" if read and coverage >= rule.min_coverage else "unknown"
    answer = rule.on_unknown if answer == "unknown" else answer
    return Verdict(answer == "match", "unscanned", coverage)
