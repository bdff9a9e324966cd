"""A labelled file, and precision and recall against the threshold on it.

Words are counted, so half a name counts half.
"""

import gzip
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic import AliasChoices, BaseModel, Field, ValidationError, model_validator

from analyzer_service.engine.merge import Ranges
from analyzer_service.errors import first_fault
from models.marks import IGNORED, PUBLIC_MARKS, read_marked_texts

IGNORE = "IGNORE"


class Label(BaseModel):
    start: int = Field(ge=0)
    end: int
    label: str = Field(validation_alias=AliasChoices("label", "entity_type"))


class Row(BaseModel):
    text: str
    spans: list[Label]
    language: str | None = None

    @model_validator(mode="after")
    def _spans_fit(self) -> Self:
        if not all(span.start < span.end <= len(self.text) for span in self.spans):
            raise ValueError("a span is empty, or lies outside the text")
        return self


def read_rows(file: Path) -> Iterator[Row]:
    """Raises ValueError."""
    with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    yield Row.model_validate_json(line)
            except ValidationError as error:
                raise ValueError(f"line {number}: {first_fault(error)}") from None


def read_marked_rows(file: Path) -> Iterator[Row]:
    """Raises ValueError."""
    for language, _, parts in read_marked_texts(file):
        spans, start = [], 0
        for text, mark in parts:
            if text and mark and mark not in PUBLIC_MARKS:
                label = IGNORE if mark == IGNORED else mark
                spans.append(Label(start=start, end=start + len(text), label=label))
            start += len(text)
        yield Row(text="".join(text for text, _ in parts), spans=spans, language=language)


THRESHOLDS = [step / 100 for step in range(5, 101)]
_WORD = re.compile(r"\w+")


class Point(NamedTuple):
    threshold: float
    precision: float
    recall: float

    @property
    def f2(self) -> float:
        """Recall weighs more than precision, since a miss is a leak."""
        return 5 * self.precision * self.recall / ((4 * self.precision + self.recall) or 1)


@dataclass
class Curve:
    """One type in one language."""

    entity_type: str
    true_scores: list[float] = field(default_factory=list)  # of the labelled words; 0 if missed
    false_scores: list[float] = field(default_factory=list)

    def add(self, row: Row, results: Iterable[Mapping[str, Any]]) -> None:
        scores = [0.0] * len(row.text)
        for result in results:
            start, end = result["start"], result["end"]
            if result["entity_type"] == self.entity_type:
                scores[start:end] = [max(old, result["score"]) for old in scores[start:end]]
        labelled, ignored = (
            Ranges((span.start, span.end) for span in row.spans if span.label == label)
            for label in (self.entity_type, IGNORE)
        )
        for word in _WORD.finditer(row.text):
            if ignored.overlaps(*word.span()):
                continue
            score = min(scores[word.start() : word.end()])
            if labelled.overlaps(*word.span()):
                self.true_scores.append(score)
            elif score:
                self.false_scores.append(score)

    def at(self, threshold: float) -> Point:
        hits = sum(score >= threshold for score in self.true_scores)
        alarms = sum(score >= threshold for score in self.false_scores)
        precision = hits / (hits + alarms) if hits + alarms else 1
        return Point(threshold, precision, hits / (len(self.true_scores) or 1))

    def best(self) -> Point:
        """Of equally good thresholds, the middle one."""
        points = list(map(self.at, THRESHOLDS))
        top = max(point.f2 for point in points)
        equals = [point for point in points if point.f2 == top]
        return equals[len(equals) // 2]
