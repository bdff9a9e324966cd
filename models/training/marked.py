"""Read texts in which every personal value is marked. docs/training.md describes the formats."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from models.marks import read_marked_texts
from models.training.corpora import is_kept_back, read_rows
from models.training.examples import IGNORE, MARKS, OUTSIDE, UNMARKED, Example, Part, Span

TEXTS = Path(__file__).with_name("texts")
_DEV_EVERY = 12  # of the texts of a file
_LABELS = {**{mark: mark for mark in (*MARKS, "email", "ip")}, "ignore": IGNORE}
_WRITTEN_LABELS = {
    "PERSON": "person",
    "PUBLIC_PERSON": "public",
    "LOCATION": "home",
    "ID": "id",
    "USERNAME": "user",
    "SECRET": "secret",
    "DATE_OF_BIRTH": "born",
    "PHONE_NUMBER": "phone",
    "EMAIL_ADDRESS": "email",
    "IP_ADDRESS": "ip",
    "LICENSE_PLATE": "plate",
    "IGNORE": IGNORE,
}


class Marked(NamedTuple):
    language: str
    example: Example


def read_folder(folder: Path, split: str, raw: Mapping[str, Sequence[str]]) -> list[Marked]:
    """The `train` or `dev` texts of a folder. `raw` has the rows that its labels refer to."""
    is_dev, texts = split == "dev", list[Marked]()
    for path in sorted(folder.glob("*.txt")):
        numbered = enumerate(read_marked(path), start=1)
        texts += (text for number, text in numbered if (number % _DEV_EVERY == 0) == is_dev)
    for path in sorted(folder.glob("*.jsonl")):
        texts += _read_labels(path, raw[path.stem], is_dev)
    for path in sorted(folder.glob(f"*-{split}.jsonl.gz")):
        texts += _read_written(path)
    return texts


def read_marked(path: Path) -> Iterator[Marked]:
    for language, categories, own in read_marked_texts(path):
        parts = (Part(text, _LABELS[mark] if mark else OUTSIDE) for text, mark in own)
        yield Marked(language, Example.of(parts).revealing(categories))


def _read_labels(path: Path, rows: Sequence[str], kept_back: bool) -> Iterator[Marked]:
    """Our labels on rows of a raw file, which is not ours to copy."""
    for labels in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        if is_kept_back(labels["row"]) == kept_back:
            spans = (Span(start, end, _LABELS[mark]) for start, end, mark in labels["spans"])
            example = Example.from_spans(rows[labels["row"]], spans, OUTSIDE)
            yield Marked(path.name[:2], example.revealing(labels["sensitive"]))


def _read_written(path: Path) -> Iterator[Marked]:
    for row in read_rows(path):
        spans = (Span(s["start"], s["end"], _WRITTEN_LABELS[s["label"]]) for s in row["spans"])
        example = Example.from_spans(row["text"], spans, UNMARKED)
        yield Marked(row["language"], example.revealing(row["sensitive"]))
