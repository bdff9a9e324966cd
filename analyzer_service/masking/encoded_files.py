"""Files in base64 inside a text. One that is binary or holds a value becomes one token."""

import base64
import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from analyzer_service.engine.engine import Analysis, Engine
from analyzer_service.engine.merge import merged
from analyzer_service.engine.policy import Policy
from analyzer_service.engine.telemetry import Telemetry
from analyzer_service.masking.records import analyze_fields
from analyzer_service.providers.common.fields import Field
from analyzer_service.providers.common.files import DATA_URL, SIGNATURES
from analyzer_service.providers.common.restoring import Moves, Replacement, replaced
from recognizers.entity_types import FILE
from recognizers.spans import Rank, Source, Span

_SOURCE = Source("EncodedFile", Rank.MANUAL)
_KIND = "a file in base64 that is binary or holds a personal value"
_BREAK = r"(?:\r?\n|(?:\\+r)?\\+n)"
_STANDARD, _URL_SAFE = r"[A-Za-z\d+/]", r"[A-Za-z\d_-]"
_SHORTEST, _SHORTEST_ANNOUNCED = 24, 8
_CLUE = re.compile(rf"base64|[\w+/-]{{{_SHORTEST}}}", re.ASCII)
_NO_DATA = re.compile(r"\\+[rn]|[^\w+/-]")
_STARTS_LIKE_A_FILE = re.compile(SIGNATURES)
_ANNOUNCED = re.compile(r"""(?i)["' ]base64["'\\\r\n]|(?:mime|media|content)[_-]?type""")
_CONTROL = re.compile(r"[\0-\x08\x0e-\x1a]|[\udc80-\udcbf]")
_NEAR, _SHORTEST_BINARY = 200, 64


class Encoded(NamedTuple):
    start: int
    end: int
    text: str | None  # None if it is binary


@cache
def _runs_of(letter: str, shortest: int) -> re.Pattern[str]:
    """Perhaps in a data URL, or in lines. Some encoders of JSON escape the slash."""
    sign = rf"(?:{letter}|\\/)"
    return re.compile(
        rf"(?P<url>{DATA_URL})?(?P<data>(?<!{letter})(?<!\\)|(?<=\\n))(?(url)|(?={sign}{{{shortest}}}))"
        rf"(?:{letter}++|\\/|(?<={letter}{{40}}){_BREAK}"
        rf"(?={sign}{{40}}|{sign}++={{0,2}}(?:{_BREAK}|[\"']|$)))++={{0,2}}",
        re.ASCII,
    )


def files_in(field: Field) -> list[Encoded]:
    """One in the alphabet for URLs looks like several standard ones, so the longest wins."""
    if not _CLUE.search(field.text):
        return []
    found = [one for letter in (_STANDARD, _URL_SAFE) for one in _written_in(letter, field)]
    files: list[Encoded] = []
    for one in sorted(found, key=lambda one: (one.start, -one.end)):
        if not files or one.start >= files[-1].end:
            files.append(one)
    return files


def _written_in(letter: str, field: Field) -> Iterator[Encoded]:
    """Binary data counts only if something says that it is a file. A hash or a key is none."""
    text = field.text
    for run in _runs_of(letter, _SHORTEST_ANNOUNCED if "base64" in text else _SHORTEST).finditer(
        text
    ):
        (start, end), written = run.span(), text[run.start("data") : run.end()]
        is_marked = run["url"] or field.place.is_encoded or _STARTS_LIKE_A_FILE.match(written)
        if letter is _URL_SAFE and "-" not in written and "_" not in written:
            continue
        if (decoded := _as_text(written)) is not None:
            counts = is_marked or end - start >= _SHORTEST or _is_announced(text, start, end)
        else:
            is_long = (
                end - start >= _SHORTEST_BINARY and letter is _STANDARD and not written.isalnum()
            )
            counts = is_marked or (is_long and _is_announced(text, start, end))
        if counts:
            yield Encoded(start, end, decoded)


def _is_announced(text: str, start: int, end: int) -> bool:
    return bool(_ANNOUNCED.search(text[max(0, start - _NEAR) : start] + text[end : end + _NEAR]))


def _as_text(written: str) -> str | None:
    """A letter of Latin-1 is allowed for, as in a table that Excel has saved."""
    if _STARTS_LIKE_A_FILE.match(written):
        return None
    data = _NO_DATA.sub("", written)
    text = base64.urlsafe_b64decode(data[: len(data) - (len(data) % 4 == 1)] + "==").decode(
        errors="surrogateescape"
    )
    return None if _CONTROL.search(text) else text


def analyze_with_files(
    fields: Sequence[Field], skipped: Set[int], engine: Engine, policy: Policy, telemetry: Telemetry
) -> list[Analysis]:
    """As `analyze_fields`, with a span for each file to mask. Binary data is not scanned."""
    files = {n: own for n, one in enumerate(fields) if n not in skipped and (own := files_in(one))}
    scanned, back = list(fields), dict[int, Moves]()
    for number, own in files.items():
        scanned[number], back[number] = _without_binaries(fields[number], own)
    for number, own in files.items():
        place = fields[number].place._replace(label="", record=None)
        scanned += (Field(one.text, place) for one in own if one.text is not None)
    analyses = analyze_fields(scanned, skipped, engine, policy, telemetry)

    of_texts = iter(analyses[len(fields) :])
    for number, own in files.items():
        analysis = _moved(analyses[number], back[number], fields[number].text)
        for one in own:
            inner = None if one.text is None else next(of_texts)
            if inner is None or inner.spans:
                analysis.spans.append(Span(FILE, one.start, one.end, _SOURCE, kind=_KIND))
            if inner:
                analysis.gaps += (gap.at(one.start, one.end) for gap in inner.gaps)
                analysis.sensitive |= inner.sensitive
                # Only their types count, for a profile that blocks them.
                analysis.found += (span.at(one.start, one.start) for span in inner.found)
        analyses[number] = replace(analysis, spans=list(merged(analysis.spans)))
    return analyses[: len(fields)]


def _without_binaries(field: Field, files: list[Encoded]) -> tuple[Field, Moves]:
    """Each is one space. Also returns the way back to the field's own offsets."""
    spaces = [Replacement(one.start, one.end, " ") for one in files if one.text is None]
    return field._replace(text=replaced(field.text, spaces)), Moves(field.text, spaces).back()


def _moved(analysis: Analysis, move: Moves, text: str) -> Analysis:
    def moved(spans: list[Span]) -> list[Span]:
        return [span.at(move(span.start), move(span.end, is_end=True)) for span in spans]

    spans, found, gaps = map(moved, (analysis.spans, analysis.found, analysis.gaps))
    readable = moved(analysis.readable)
    return replace(analysis, text=text, spans=spans, found=found, gaps=gaps, readable=readable)
