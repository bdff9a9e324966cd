"""Tell a router whether a prompt holds personal data, within its deadline."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

from analyzer_service.engine.analysis import Analysis
from analyzer_service.engine.engine import Engine
from analyzer_service.engine.merge import merged
from analyzer_service.engine.policy import Policy
from analyzer_service.engine.registry import canonical
from analyzer_service.engine.telemetry import Telemetry
from analyzer_service.guards.schemas import PARTS, Part, Reason, SignalRule
from analyzer_service.guards.windows import SIZE, Window, tail_head_halves, windows
from analyzer_service.masking.bodies.fields import Field, Unread
from analyzer_service.masking.bodies.protocol import CONVERSATION
from recognizers.base import Finding

_MEDIA_SIZE = SIZE // 2  # what a picture or a file counts for in the coverage


@dataclass(frozen=True)
class Verdict:
    match: bool
    reason: Reason
    coverage: float
    findings: list[tuple[Field, Finding]]


@dataclass
class Reading:
    """What was read of each part of a conversation, whatever the score."""

    size: Counter[Part] = field(default_factory=Counter)
    read: Counter[Part] = field(default_factory=Counter)
    found: dict[tuple[Part, Field], list[Finding]] = field(
        default_factory=lambda: defaultdict(list)
    )
    has_failed: bool = False

    def add(self, part: Part, window: Window, analysis: Analysis) -> None:
        for span in analysis.found:
            start = max(0, span.start + window.offset)
            end = min(len(window.field.text), span.end + window.offset)
            if start < window.end and window.start < end:
                self.found[part, window.field].append(span.finding._replace(start=start, end=end))
        self.read[part] += 0 if analysis.gaps else window.end - window.start
        self.has_failed |= any(gap.cause != "too_large" for gap in analysis.gaps)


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
    for part, item in _in_parts(content):
        reading.size[part] += len(item.text) if isinstance(item, Field) else _MEDIA_SIZE
        if part in wanted and isinstance(item, Field):
            by_part[part] += windows(item)
    queue = [(part, window) for part in PARTS for window in tail_head_halves(by_part[part])]

    no_floors = policy.floors.all_at(0)
    everything = replace(policy, floors=no_floors, german_floors=None, on_unscanned="withhold")
    texts = (window.text for _, window in queue)
    with closing(engine.one_by_one(texts, reading.size.total(), everything, telemetry)) as analyses:
        for (part, window), analysis in zip(queue, analyses, strict=False):
            reading.add(part, window, analysis)
            if any(gap.cause != "unavailable" for gap in analysis.gaps):
                break
    return [_verdict(rule, reading, policy) for rule in rules]


def _in_parts(content: Sequence[Field | Unread]) -> list[tuple[Part, Field | Unread]]:
    """The current turn is what the user last wrote without an assistant's turn between."""
    items = [item for item in content if not item.place.is_key]
    conversation = [item for item in items if item.place.path[0] in CONVERSATION]
    parts: list[tuple[Part, Field | Unread]] = []
    turn: Part | None = None
    for item in reversed(conversation or items):  # a body of unknown shape is read whole
        if item.place.role == "user":
            turn = turn or "request"
            parts.append((turn, item))
        elif item.place.role == "tool":
            parts.append(("tool_results", item))
        elif item.place.role == "assistant" and turn:
            turn = "history"
    return parts[::-1]


def _verdict(rule: SignalRule, reading: Reading, policy: Policy) -> Verdict:
    parts = rule.input.parts
    size, read = (sum(counts[part] for part in parts) for counts in (reading.size, reading.read))
    coverage = read / size if size else 1
    floors = policy.floors.all_at(rule.predicate.floor) if rule.predicate else policy.floors
    ignored = set(map(canonical, rule.ignore_labels))
    findings = [
        (one, finding)
        for (part, one), found in reading.found.items()
        if part in parts
        for finding in merged(
            f for f in found if floors.are_cleared_by(f) and canonical(f.entity_type) not in ignored
        )
    ]
    if findings or coverage == 1:
        return Verdict(bool(findings), "found" if findings else "clean", coverage, findings)
    if reading.has_failed and not read:
        return Verdict(rule.on_unknown == "match", "unavailable", coverage, [])
    answer: str = rule.on_unscanned
    if answer == "best_effort":
        answer = "no_match" if read and coverage >= rule.min_coverage else "unknown"
    answer = rule.on_unknown if answer == "unknown" else answer
    return Verdict(answer == "match", "unscanned", coverage, [])
