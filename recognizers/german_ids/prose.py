"""Find German identifiers in running text, and give each value one type."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from recognizers.boundaries import BARRIER, END, START
from recognizers.clues import DIGITS, Index, around
from recognizers.german_ids import GERMAN_IDS, LABEL, labelled_by
from recognizers.german_ids.german_id import GermanId, compact
from recognizers.german_ids.passport import FIRST_LETTERS, PASSPORT
from recognizers.german_ids.tax_id import TAX_ID
from recognizers.german_ids.tax_number import TAX_NUMBER
from recognizers.german_ids.vat_id import VAT_ID

_LONGEST_GAP, _LONGEST_VALUE, _LONGEST_LABEL = 30, 50, 55
_REACH = _LONGEST_LABEL + _LONGEST_GAP + 10  # the clue is in a value's first ten characters
# Every value holds seven digits, or a digit among eight letters and digits.
_AMONG_EIGHT = "|".join(rf"(?<=[^\W_]{{{n}}})[^\W_]{{{8 - n}}}" for n in range(1, 9))
_CLUE = re.compile(
    rf"\d(?:(?:[ ./-]{{0,3}}\d){{6}}|(?:(?=\w{{4}})|(?<=\w{{5}}))(?:{_AMONG_EIGHT}))", re.ASCII
)
_GAP = re.compile(rf"[^\d\n{BARRIER}]*(?:\n[ \t]*)?")
_DIRECT_GAP = re.compile(r"(?:[\W_]|ist|lautet|is)*", re.IGNORECASE)
_MOSTLY_DIGITS = re.compile(rf"{START}(?=[A-Za-z]{{0,2}}\d)(?:\d*+[A-Za-z]){{0,3}}\d*+{END}")

_NUMBER_RUN = re.compile(r"\d+(?:[.,]\d+)*")
_IN_A_LIST, _LIST_GOES_ON = re.compile(r"(?<=[^\s\d],)|(?<=\[)"), re.compile(r",[^\s\d]")
_UUID_START = re.compile(r"(?i:-[0-9a-f]{4}){3}-\Z")


class IdMatch(NamedTuple):
    kind: GermanId
    start: int
    end: int
    label: str = ""


def find_ids(index: Index, context: Iterable[str] = ()) -> Iterator[IdMatch]:
    """Disjoint matches. A label decides the type if the value has that identifier's shape.

    A label in the `context` counts for every such value that nothing in the text has claimed.
    """
    text = index.text
    labels_of_all = [label for words in context for label in LABEL.finditer(words)]
    for start, end in around(_CLUE, index, _REACH, DIGITS):
        labels = list(LABEL.finditer(text, start, end))
        candidates = chain(
            _after_labels(text, labels, _well_formed),
            _valid(text, start, end),
            _after_labels(text, labels, _mistyped),
            _of_labelled_shape(text, start, end, labels_of_all),
        )
        taken = bytearray(end + _LONGEST_VALUE - start)
        for match in candidates:
            place = slice(match.start - start, match.end - start)
            if not any(taken[place]) and not _is_part_of_a_number(text, match):
                taken[place] = b"\1" * (match.end - match.start)
                yield match


def _valid(text: str, start: int, end: int) -> Iterator[IdMatch]:
    for kind in GERMAN_IDS:
        position = start
        while match := kind.unlabelled_pattern.search(text, position, end):
            if kind.is_valid(compact(match[0])):
                yield IdMatch(kind, *match.span())
            position = match.start() + 1


def _of_labelled_shape(
    text: str, start: int, end: int, labels: list[re.Match[str]]
) -> Iterator[IdMatch]:
    for label in labels:
        for value in labelled_by(label).labelled_pattern.finditer(text, start, end):
            if kind := _kind(label, value[0]):
                yield IdMatch(kind, *value.span(), label[0].lower())


def _after_labels(
    text: str,
    labels: list[re.Match[str]],
    value_after: Callable[[re.Match[str]], re.Match[str] | None],
) -> Iterator[IdMatch]:
    for label, following in pairwise([*labels, None]):
        assert label is not None
        last_start = min(label.end() + _LONGEST_GAP, following.start() if following else len(text))
        value = value_after(label)
        if not value or value.start() > last_start:
            continue
        kind = _kind(label, value[0])
        if kind and _GAP.fullmatch(text, label.end(), value.start()):
            yield IdMatch(kind, *value.span(), label[0].lower())


def _first(pattern: re.Pattern[str], label: re.Match[str]) -> re.Match[str] | None:
    return pattern.search(label.string, label.end(), label.end() + _LONGEST_GAP + _LONGEST_VALUE)


def _well_formed(label: re.Match[str]) -> re.Match[str] | None:
    return _first(labelled_by(label).labelled_pattern, label)


def _mistyped(label: re.Match[str]) -> re.Match[str] | None:
    """A wrong character; or, right after the label, one too few or too many."""
    kind, value = labelled_by(label), _first(_MOSTLY_DIGITS, label)
    if not value or not kind.length or (kind is TAX_ID and value[0].startswith("0")):
        return None
    length = len(value[0].upper().removeprefix("DE") if kind is VAT_ID else value[0])
    is_direct = _DIRECT_GAP.fullmatch(label.string, label.end(), value.start())
    return value if abs(length - kind.length) <= bool(is_direct) else None


def _kind(label: re.Match[str], value: str) -> GermanId | None:
    kind = labelled_by(label)
    if kind is TAX_NUMBER and TAX_ID.fills(value):
        return TAX_ID  # people mix the two names up
    if kind is PASSPORT and label[0].lower().startswith("passport"):
        return kind if value[0].upper() in FIRST_LETTERS else None  # else another country's
    return kind


def _is_part_of_a_number(text: str, match: IdMatch) -> bool:
    """Of a phone number, a UUID or a decimal number. A list of numbers is none of these."""
    _, start, end, label = match
    left, right = max(0, start - _LONGEST_VALUE), end + _LONGEST_VALUE
    if _UUID_START.search(text, left, start) and end - start == 12:
        return True
    if text[start - 1 : start] == "+" and text[start].isdigit():
        return True
    if any(map(str.isalpha, text[start:end])):
        return False
    for run in _NUMBER_RUN.finditer(text, left, right):
        before = text[run.start() : start] if run.start() < start < run.end() else ""
        after = text[end : run.end()] if run.start() < end < run.end() else ""
        if before.endswith(".") or (
            after.startswith(".") and not (label and after == ".0")
        ):  # pandas writes an ID so
            return True
        if _IN_A_LIST.match(text, run.start()) or _LIST_GOES_ON.match(text, run.end()):
            continue
        neighbour = (before + after).strip(",")
        if (before + after).count(",") == 1 and len(neighbour) != len(compact(text[start:end])):
            return True
    return False
