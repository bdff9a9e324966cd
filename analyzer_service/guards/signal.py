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
from analyzer_service.masking.bodies.fields import Field, Unread
from analyzer_service.masking.conversation import Part, parts_of
from recognizers.spans import Span
from recognizers.text.blocks import SHORTEST, cut, with_margins

_MEDIA_SIZE = 1000  # what a picture or a file counts for in the coverage


class Window(NamedTuple):
    """A block of a field, as a text of its own. So blocks can be read in any order."""

    field: Field
    start: int
    end: int
    offset: int  # where `text` starts; in the first window, the label comes before the field
    text: str


@dataclass(frozen=True)
class Verdict:
    match: bool
    reason: Reason
    coverage: float
    spans: list[tuple[Field, Span]]


@dataclass
class Reading:
    """What was read of each part of a conversation, whatever the score."""

    size: Counter[Part] = field(default_factory=Counter)
    read: Counter[Part] = field(default_factory=Counter)
    found: dict[tuple[Part, Field], list[Span]] = field(default_factory=lambda: defaultdict(list))
    has_failed: bool = False

    def add(self, part: Part, window: Window, analysis: Analysis) -> None:
        for span in analysis.found:
            start = max(0, span.start + window.offset)
            end = min(len(window.field.text), span.end + window.offset)
            is_inside = start < window.end and window.start < end
            if is_inside and window.field.can_hold(span.at(start, end)):
                self.found[part, window.field].append(span.at(start, end))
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
    for part, item in zip(parts_of([item.place for item in content]), content, strict=True):
        if part in wanted:
            size = sum(map(len, item.spellings)) if isinstance(item, Field) else _MEDIA_SIZE
            reading.size[part] += size
            by_part[part] += _windows(item) if isinstance(item, Field) else ()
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


def _windows(item: Field) -> Iterator[Window]:
    places = list(cut(item.text))
    if len(places) > 1 and places[-1][0] > len(item.text) - SHORTEST // 2:
        places[-2:] = [(places[-2][0], len(item.text))]  # the last is read first: not a scrap
    label, after = item.frame
    for start, end in places:
        left, right = with_margins(item.text, start, end)
        before = "" if left else label
        for text in item.spellings:
            yield Window(item, start, end, left - len(before), before + text[left:right] + after)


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
        if part in parts
        for span in merged(
            f for f in found if floors.are_cleared_by(f) and canonical(f.entity_type) not in ignored
        )
    ]
    if spans or coverage == 1:
        return Verdict(bool(spans), "found" if spans else "clean", coverage, spans)
    if reading.has_failed and not read:
        return Verdict(rule.on_unknown == "match", "unavailable", coverage, [])
    answer: str = rule.on_unscanned
    if answer == "best_effort":
        answer = "no_match" if read and coverage >= rule.min_coverage else "unknown"
    answer = rule.on_unknown if answer == "unknown" else answer
    return Verdict(answer == "match", "unscanned", coverage, [])
