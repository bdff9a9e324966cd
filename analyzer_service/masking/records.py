"""Run the engine over a body's fields.

The fields of one record are read as one text, each after its key. So a key labels its value, and
a tool result with a thousand values costs one scan.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from itertools import groupby

from analyzer_service.engine.engine import Analysis, Engine
from analyzer_service.engine.policy import Policy
from analyzer_service.engine.telemetry import Telemetry
from analyzer_service.errors import too_large
from analyzer_service.masking.bodies.fields import Field, Message
from analyzer_service.masking.conversation import parts_of
from recognizers.spans import Span


@dataclass
class Record:
    """Fields that are read as one text, and where each stands in it."""

    pieces: list[str] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)  # of the fields
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    length: int = 0

    def add(self, number: int, item: Field) -> None:
        before, after = item.frame
        for spelling in item.spellings:
            self.pieces += before, spelling, after
            self.numbers.append(number)
            self.starts.append(self.length + len(before))
            self.ends.append(self.starts[-1] + len(spelling))
            self.length = self.ends[-1] + len(after)

    def split(self, spans: Iterable[Span]) -> Iterator[tuple[int, Span]]:
        """The parts of the spans that lie in fields, counted from each field's start."""
        for span in spans:
            index = bisect_right(self.ends, span.start)
            while index < len(self.ends) and (start := self.starts[index]) < span.end:
                end = min(span.end, self.ends[index])
                yield self.numbers[index], span.at(max(0, span.start - start), end - start)
                index += 1


def analyze_fields(
    fields: Sequence[Field], skipped: Set[int], engine: Engine, policy: Policy, telemetry: Telemetry
) -> list[Analysis]:
    """One analysis for each field, without copies. Those with a `skipped` number are not read."""
    wanted = [(n, f) for n, f in enumerate(fields) if n not in skipped and f.text.strip()]
    records = list(_records((n, f) for n, f in wanted if not f.is_plain_key))
    if len(records) > (limit := engine.settings.max_batch):
        raise too_large(f"A request may hold {limit} texts at most")
    # A message's plain keys are one more record, with each key once: rows repeat them.
    first_of: dict[tuple[Message | None, str], int] = {}
    firsts = {
        n: first_of.setdefault((f.place.message, f.text), n) for n, f in wanted if f.is_plain_key
    }
    keys: dict[Message | None, Record] = defaultdict(Record)
    for (message, _), number in first_of.items():
        keys[message].add(number, fields[number])
    records = _most_needed_first([*records, *keys.values()], fields)
    texts = ["".join(record.pieces) for record in records]
    of_records = engine.analyze(texts, replace(policy, finds_copies=False), telemetry)

    analyses = [Analysis(item.text, [], [], []) for item in fields]
    for record, analysis in zip(records, of_records, strict=True):
        for name in ("spans", "found", "gaps", "readable"):
            for number, span in record.split(getattr(analysis, name)):
                if name == "gaps" or fields[number].can_hold(span):
                    getattr(analyses[number], name).append(policy.selection.as_asked(span))
        for number in record.numbers:
            analyses[number].is_about_a_person = analysis.is_about_a_person
            analyses[number].sensitive = analysis.sensitive
    return [analyses[firsts.get(number, number)] for number in range(len(fields))]


def _records(fields: Iterable[tuple[int, Field]]) -> Iterator[Record]:
    for _, members in groupby(fields, lambda numbered: numbered[1].place.record or numbered[0]):
        record = Record()
        for number, item in members:
            record.add(number, item)
        yield record


def _most_needed_first(records: list[Record], fields: Sequence[Field]) -> list[Record]:
    """If time runs out, the oldest history is lost, and the question is the last thing to go."""
    parts = parts_of([item.place for item in fields])

    def urgency(record: Record) -> tuple[int, int]:
        number = record.numbers[-1]
        if parts[number] == "request":
            return 0, record.length  # a question comes before the document that it is about
        return (1, number) if fields[number].place.role == "system" else (2, -number)

    return sorted(records, key=urgency)
