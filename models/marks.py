"""Texts whose values are marked «person:like this», for training and for `evaluate`."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from models.labels import CATEGORIES, Label

IGNORED, PUBLIC_MARKS = "ignore", ("public", "place", "org")
_MARKS = {*(label.name.lower() for label in Label if label), "email", "ip", IGNORED}
_LANGUAGES = {"de", "en"}
_HEADING = re.compile(r"^=== (?=[a-z]{2}(?: [a-z ]*)?$)", re.MULTILINE)
_MARK = re.compile(r"«([a-z]+):([^«»\n]*)»")


class MarkedText(NamedTuple):
    language: str
    categories: list[str]
    parts: list[tuple[str, str]]  # each piece of the text with its mark, if it has one


def read_marked_texts(path: Path) -> Iterator[MarkedText]:
    """Raises ValueError."""
    before, *texts = _HEADING.split(path.read_text(encoding="utf-8-sig"))
    if before.strip():
        raise ValueError(f"{path} must start with a line such as '=== en'")
    for number, entry in enumerate(texts, start=1):
        heading, _, text = entry.partition("\n")
        language, *categories = heading.split()
        marks = {mark for mark, _ in _MARK.findall(text)}
        if unknown := ({language} - _LANGUAGES) | ({*categories} - {*CATEGORIES}):
            raise ValueError(f"{path}, text {number}: no language or category: {min(unknown)}")
        if unknown := marks - _MARKS:
            raise ValueError(f"{path}, text {number}: no such label: {min(unknown)}")
        if unclosed := re.search(rf"«(?:{'|'.join(_MARKS)}):.{{,30}}", _MARK.sub("", text)):
            raise ValueError(f"{path}, text {number}: this mark does not close: {unclosed[0]}")
        if text.strip():
            yield MarkedText(language, categories, list(_parts(text.strip("\n"))))


def _parts(text: str) -> Iterator[tuple[str, str]]:
    position = 0
    for mark in _MARK.finditer(text):
        yield from ((text[position : mark.start()], ""), (mark[2], mark[1]))
        position = mark.end()
    yield text[position:], ""
