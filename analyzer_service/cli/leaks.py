"""What a profile leaves readable in labelled texts, and what it masks without need."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from analyzer_service.cli.curves import IGNORE, Row
from analyzer_service.engine.merge import Ranges

_CONTEXT = 25  # characters on either side of a listed value


@dataclass
class Leaks:
    """A value leaks if one of its letters or digits is outside every span, whatever their types."""

    values: int = 0
    clean_texts: int = 0
    changed_texts: int = 0
    personal_texts: int = 0
    needless_spans: int = 0  # in personal texts
    misses: list[str] = field(default_factory=list)
    false_alarms: list[str] = field(default_factory=list)

    def add(self, number: int, row: Row, results: Sequence[Mapping[str, Any]]) -> None:
        def shown(kind: str, start: int, end: int) -> str:
            left, right = row.text[max(0, start - _CONTEXT) : start], row.text[end:][:_CONTEXT]
            text = f"{left}«{row.text[start:end]}»{right}"
            return f"text {number}, {kind}: " + "".join(c if c.isprintable() else " " for c in text)

        found = [(one["entity_type"], one["start"], one["end"]) for one in results]
        masked = Ranges(span[1:] for span in found)
        labelled = Ranges((span.start, span.end) for span in row.spans)
        values = [span for span in row.spans if span.label != IGNORE]
        for value in values:
            places = (n for n in range(value.start, value.end) if row.text[n].isalnum())
            if not all(masked.contains(place, place + 1) for place in places):
                self.misses.append(shown(value.label, value.start, value.end))
        needless = [shown(*span) for span in found if not labelled.overlaps(*span[1:])]
        self.false_alarms += needless
        self.values += len(values)
        if values:
            self.personal_texts += 1
            self.needless_spans += len(needless)
        else:
            self.clean_texts += 1
            self.changed_texts += bool(needless)

    def lines(self) -> Iterator[str]:
        yield from (f"Missed in {line}" for line in self.misses)
        yield from (f"False alarm in {line}" for line in self.false_alarms)
        yield f"Values leaked: {_share(len(self.misses), self.values)}"
        yield f"Clean texts changed: {_share(self.changed_texts, self.clean_texts)}"
        needless = self.needless_spans / max(1, self.personal_texts)
        yield f"Needless masks in each text with values: {needless:.2f}"


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / whole:.1%})" if whole else "the file has none to count"
