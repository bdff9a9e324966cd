"""Run the engine over a body's fields.

The fields of one record are read as one text: data as the JSON that it is, and other fields each
after its key. So a tool's result gives the findings that a user's text would, in one scan.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, groupby

from analyzer_service.engine.engine import Analysis, Engine
from analyzer_service.engine.policy import Policy
from analyzer_service.engine.telemetry import Telemetry
from analyzer_service.errors import too_large
from analyzer_service.masking.conversation import parts_of
from analyzer_service.providers.common.fields import Field, escaped
from recognizers.spans import Span


@dataclass
class Record:
    """Fields that are read as one text, and where each stands in it."""

    pieces: list[str] = field(default_factory=list)
    fields: list[tuple[int, Field]] = field(default_factory=list)  # each with its number
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    length: int = 0
    _offsets: dict[int, Sequence[int]] = field(default_factory=dict)

    @cached_property
    def text(self) -> str:
        return "".join(self.pieces)

    @cached_property
    def by_number(self) -> dict[int, Field]:
        return dict(self.fields)

    def add(self, number: int, item: Field) -> None:
        before, after = (item.syntax, "") if item.syntax else item.frame
        self.pieces += before, (text := escaped(item.text, item.depth)), after
        self.fields.append((number, item))
        self.starts.append(self.length + len(before))
        self.ends.append(self.starts[-1] + len(text))
        self.length = self.ends[-1] + len(after)

    def split(self, spans: Iterable[Span]) -> Iterator[tuple[int, Span]]:
        """The parts of the spans that lie in fields, counted from each field's start."""
        for span in spans:
            index = bisect_right(self.ends, span.start)
            while index < len(self.ends) and (start := self.starts[index]) < span.end:
                if not (offsets := self._offsets.get(index)):
                    offsets = self._offsets[index] = _offsets(self.fields[index][1])
                first = bisect_right(offsets, max(0, span.start - start)) - 1
                last = bisect_left(offsets, min(span.end, self.ends[index]) - start)
                if first < last:
                    yield self.fields[index][0], span.at(first, last)
                index += 1


def _offsets(item: Field) -> Sequence[int]:
    """Where each character starts once the text is escaped, and where the last one ends."""
    if len(escaped(item.text, item.depth)) == len(item.text):
        return range(len(item.text) + 1)
    lengths = {sign: len(escaped(sign, item.depth)) for sign in set(item.text)}
    return array("i", accumulate(map(lengths.__getitem__, item.text), initial=0))


def analyze_fields(
    fields: Sequence[Field], skipped: Set[int], engine: Engine, policy: Policy, telemetry: Telemetry
) -> list[Analysis]:
    """One analysis for each field, without copies. Those with a `skipped` number are not read."""
    records = list(records_of((n, item) for n, item in enumerate(fields) if n not in skipped))
    if len(records) > (limit := engine.settings.max_batch):
        raise too_large(f"A request may hold {limit} texts at most")
    records = _most_needed_first(records, fields)
    texts = [record.text for record in records]
    of_records = engine.analyze(texts, replace(policy, finds_copies=False), telemetry)

    analyses = [Analysis(item.text, [], [], []) for item in fields]
    for record, analysis in zip(records, of_records, strict=True):
        for name in ("spans", "found", "gaps", "readable"):
            for number, span in record.split(getattr(analysis, name)):
                getattr(analyses[number], name).append(policy.selection.as_asked(span))
        for number, _ in record.fields:
            analyses[number].is_about_a_person = analysis.is_about_a_person
            analyses[number].sensitive = analysis.sensitive
    return analyses


def records_of(fields: Iterable[tuple[int, Field]]) -> Iterator[Record]:
    for _, members in groupby(fields, lambda numbered: numbered[1].place.record or numbered[0]):
        record = Record()
        for number, item in members:
            if item.text.strip() or item.syntax:
                record.add(number, item)
        if any(item.text.strip() for _, item in record.fields):
            yield record


def _most_needed_first(records: list[Record], fields: Sequence[Field]) -> list[Record]:
    """If time runs out, the oldest history is lost, and the question is the last thing to go."""
    parts = parts_of([item.place for item in fields])

    def urgency(record: Record) -> tuple[int, int]:
        number = record.fields[-1][0]
        if parts[number] == "request":
            return 0, record.length  # a question comes before the document that it is about
        return (1, number) if fields[number].place.role == "system" else (2, -number)

    return sorted(records, key=urgency)
