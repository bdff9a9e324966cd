"""Text that is cut into pieces: by markup in the middle of a value, or word by word."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from recognizers.structure.source import QUOTES, Source
from recognizers.vocabulary import any_of, word_set


class Piece(NamedTuple):
    start: int
    end: int
    joint: str  # what follows it when the pieces are put together


_TAG = rf"</?{any_of('inline tags')}(?: [^<>]{{0,300}})?/?>|<!-- ?-->|<[\d:.]{{9,12}}>"
_RUN_FORMAT = r"<\w:rPr\b(?:[^<>]{0,300}/>|(?s:.{0,600}?)</\w:rPr>)|<w:(?:proofErr|bookmark)[^<>]*>"
_MARKUP = re.compile(rf"(?>(?:(?:{_RUN_FORMAT}|{_TAG})(?:\n *(?=<))?|\*\*|~~|`)+)")
_CUT_WORD = re.compile(r"[^\W_]\0[.@+/#$%!-]?[^\W_]|[^\W_][.@+/-]\0[^\W_]|\d ?\0 ?\d")
_BREAK = re.compile(r"\n|<[^<>]*>")

_WORD_IN_JSON = re.compile(
    rf"[{QUOTES}](?P<key>(?i:{any_of('transcript keys')}))[{QUOTES}]: ?"
    rf"(?P<quote>[{QUOTES}]) ?(?P<word>(?:(?!(?P=quote))\S){{1,60}}) ?(?P=quote)"
)
_TIME = r"(?:\d\d?:){0,2}\d{1,5}[.,]\d{1,3}s?"
_TIMES = rf"(?P<time>{_TIME})(?:[ \t,;|]+|\s*-+>?\s*){_TIME}"
_TIMED = re.compile(r"[.,](?<=\d.)\d{1,3}s?[\s,;|>-]+\d")  # the clue to two times
_WORD_IN_A_LINE = re.compile(  # in CTM or in subtitles
    rf"(?m)(?<![\d:.,]){_TIMES}\]?(?:[ \t,;|]+|[^\n]{{0,40}}\n)(?P<word>[^\s;|]+?)"
    rf"(?:[ \t,;|]+(?:[01]\.\d+|(?i:spk|speaker)\w*))*[ |]*$"
)
_KEYS, _FEWEST_WORDS = word_set("transcript keys"), 3


def read_passages(source: Source, cells: Iterable[tuple[int, int, str]]) -> list[Piece]:
    """`cells` are those of tables, each with its header."""
    return [*_between_markup(source.lines), *_spoken(source, cells)]


def _between_markup(text: str) -> Iterator[Piece]:
    """The text around each cut, without its markup."""
    marks = list(_MARKUP.finditer(text)) if re.search("[<*`~]", text) else []
    cuts = [
        mark
        for mark in marks
        if _CUT_WORD.search(f"{text[: mark.start()][-2:]}\0{text[mark.end() :][:2]}")
        or (mark[0].count("<") > 2 and mark[0].startswith("</") and text[mark.end() :][:1] != "<")
    ]
    edges = [0, *(edge for mark in marks for edge in mark.span()), len(text)] if cuts else []
    lines: list[list[Piece]] = [[]]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        for line_break in _BREAK.finditer(text, start, end):
            lines[-1].append(Piece(start, line_break.start(), "\n"))
            lines.append([])
            start = line_break.end()
        lines[-1].append(Piece(start, end, ""))
    starts = {cut.start() for cut in cuts}
    is_cut = [any(piece.end in starts for piece in line) for line in lines]
    yield from (
        piece for line, wanted in zip(lines, is_cut, strict=True) if wanted for piece in line
    )


def _spoken(source: Source, cells: Iterable[tuple[int, int, str]]) -> Iterator[Piece]:
    """The words of a transcript that gives each its time."""
    by_key: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for word in _WORD_IN_JSON.finditer(source.exact) if ":" in source.exact else ():
        by_key[word["key"]].append(word.span("word"))
    for start, end, header in cells:
        if start >= 0 and header.lower() in _KEYS and " " not in source.text[start:end]:
            by_key[header].append((start, min(end, len(source.text))))
    lines = list(_WORD_IN_A_LINE.finditer(source.lines)) if _TIMED.search(source.lines) else []
    times = [(len(line["time"]), line["time"]) for line in lines]
    if 4 * sum(earlier < later for earlier, later in pairwise(times)) > 3 * (len(times) - 1):
        by_key[""] = [line.span("word") for line in lines]
    for places in by_key.values():
        if len(places) >= _FEWEST_WORDS:
            yield from (Piece(*place, " ") for place in places[:-1])
            yield Piece(*places[-1], "\n")
