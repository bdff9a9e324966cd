"""The labelled file: one JSON object in each line."""

import gzip
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from pydantic import AliasChoices, BaseModel, Field, ValidationError, model_validator

from analyzer_service.errors import first_fault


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
