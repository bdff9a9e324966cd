"""Read the data folder. docs/training.md describes its layout."""

import gzip
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

from models.entities import LOCATION, ORGANIZATION, PERSON
from models.training.examples import (
    IGNORE,
    NOT_PERSONAL,
    OUTSIDE,
    PROBABLY_OUTSIDE,
    Example,
    Part,
    Span,
)

LANGUAGES = ("de", "en")
# The files in prompts/ that serve as raw text.
REQUESTS = (
    "de-oasst",
    "en-oasst",
    "en-oasst-short",
    "en-dolly",
    "en-dolly-context",
    "en-hr-tickets",
)
_HONORIFIC = re.compile(r"(?:(?:mr|mrs|ms|miss|dr|prof|herrn?|frau|sir)\b\.? )+", re.IGNORECASE)


@dataclass(frozen=True)
class Corpus:
    name: str
    annotated: frozenset[str]
    examples: list[Example]

    @property
    def language(self) -> str:
        return self.name[:2]


def read_corpora(data: Path, split: str) -> list[Corpus]:
    """The `train` or `dev` corpora, with their labels as published."""
    suffix = f"-{split}.jsonl.gz"
    corpora = []
    for file, annotated in sorted(json.loads((data / "labels.json").read_bytes()).items()):
        if file.endswith(suffix):
            background = OUTSIDE if ORGANIZATION in annotated else NOT_PERSONAL
            examples = [
                Example.from_spans(row["text"], (Span(**s) for s in row["spans"]), background)
                for row in read_rows(data / file)
            ]
            corpora.append(Corpus(file.removesuffix(suffix), frozenset(annotated), examples))
    return corpora


def read_raw_text(data: Path) -> dict[str, list[str]]:
    """The rows of each unlabelled file."""
    paths = sorted((data / "unlabelled").glob("*.jsonl.gz"))
    paths += (data / "prompts" / f"{name}.jsonl.gz" for name in REQUESTS)
    return {p.name.removesuffix(".jsonl.gz"): [row["text"] for row in read_rows(p)] for p in paths}


def is_kept_back(row: int) -> bool:
    """Every fifth row of an unlabelled file is not trained on, to try the model on it."""
    return row % 5 == 0


def first_texts(texts: list[str], characters: int) -> list[str]:
    before = accumulate(map(len, texts), initial=0)
    return [text for text, size in zip(texts, before, strict=False) if size < characters]


def read_list(data: Path, *names: str) -> list[str]:
    paths = (data / "lists" / f"{name}.txt.gz" for name in names)
    return [line for path in paths for line in _read_lines(path)]


def read_table(data: Path, name: str) -> list[list[str]]:
    """The rows of a list in `prompts/`, without its header."""
    return [line.split("\t") for line in _read_lines(data / "prompts" / f"{name}.tsv.gz")[1:]]


def relabelled(corpus: Corpus) -> Corpus:
    """The corpus with the labels that we train on."""
    # Where organisations are not annotated, IGNORE also covers artists and businesses.
    ignored = PROBABLY_OUTSIDE if ORGANIZATION in corpus.annotated else IGNORE
    examples = [
        Example.of(new for part in example.parts for new in _relabel(part, ignored))
        for example in corpus.examples
    ]
    return Corpus(corpus.name, corpus.annotated, examples)


def without_honorific(part: Part) -> Iterator[Part]:
    if part.label in (PERSON, "person") and (honorific := _HONORIFIC.match(part.text)):
        yield from (Part(honorific[0], OUTSIDE), Part(part.text[honorific.end() :], part.label))
    else:
        yield part


def _relabel(part: Part, ignored: str) -> Iterator[Part]:
    text, label = part
    if label in (PERSON, LOCATION, ORGANIZATION):
        yield from without_honorific(part)
    elif label == IGNORE:
        may_hold_a_name = "@" in text or "-" in text  # handles, "Merkel-Besuch"
        yield Part(text, IGNORE if may_hold_a_name else ignored)
    else:
        yield part if label == NOT_PERSONAL else Part(text, OUTSIDE)


def read_rows(path: Path) -> list[dict[str, Any]]:
    return [row for row in map(json.loads, _read_lines(path)) if row["text"].strip()]


def _read_lines(path: Path) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [line.rstrip("\n") for line in lines]
