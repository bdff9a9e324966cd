"""A clean text as the readers of structure see it. Every character keeps its place."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from recognizers.text.cleaning import CleanText

Edit = tuple[int, str]  # a position, and what is written over the text from there on
Checkpoint = Callable[[], object]

# An escaped sign closes nothing, so it gets a stand-in: one for each depth of strings in strings.
DOUBLE_QUOTES, BREAKS, ESCAPED_OPENING = '"\ue001\ue002', "\n\r\f", "\ue003"
QUOTES = f"{DOUBLE_QUOTES}'`"
_STAND_INS = {
    '"': DOUBLE_QUOTES[1:],
    "\n": BREAKS[1:],
    "\t": "\v",
    "<": ESCAPED_OPENING,
    "\\": "\ue004",
}
_AS_MEANT = str.maketrans(
    {stand_in: sign for sign, stand_ins in _STAND_INS.items() for stand_in in stand_ins}
    | dict.fromkeys("│┃║┆", "|")  # box drawing
)
_DIFFERS = re.compile(f"[{''.join(map(chr, _AS_MEANT))}]")
_STRINGS_OF_LINES = [
    re.compile(
        rf"{quote}(?:(?<![^:=(\[\s].)(?<![\w-] .))[^{quote}\n{line}]*+{line}[^{quote}\n]*+{quote}"
    )
    for quote, line in ('"\r', "'\r", "\ue001\f")
]

# What a tool or a mail program puts before each line.
_PREFIX = re.compile(
    r"\n(?P<prefix>(?:"
    r" {0,8}(?P<counter>\d{1,6})(?:\t| ?\| ?)"  # cat -n
    r"|(?P<sign>[+-])(?!-)"  # diff
    r"| {0,8}[1-9]\d{0,5}(?:→|: ?(?!\d\d[: ])|-(?!\d))"  # grep -n
    r"|[\w./-]{1,200}[./]\w{1,9}(?:[:-]\d{1,3}[:-]|[:-]\d{4,6}[:-](?![\w*.-]+:[\w*.@-]+:))"
    r"|[\w./-]{1,200}\.[ct]sv:| {0,8}(?:> ?|# |// )"
    r"|\[?\d{4}-\d\d-\d\d[ T][\d:.,]{8,18}Z?\]? +(?:\[?[A-Z]{4,7}\]?:? +)?"  # a log
    r"|[\w.-]{1,60}[_-]\d +\| "  # docker compose
    r"){1,6})"
)
_NEXT_COUNTER = re.compile(r".*\n+ *(\d+)")
_EDITS_PER_STEP = 500


class Source(NamedTuple):
    text: str
    lines: str  # a file inside a string has lines of its own, and no line has a prefix
    exact: str  # without prefixes too, and with stand-ins for the signs that were escaped

    @classmethod
    def of(cls, clean: CleanText, checkpoint: Checkpoint) -> "Source":
        exact = lines = overwritten(clean.text, _stand_ins(clean), checkpoint)
        if _DIFFERS.search(exact):
            for strings in _STRINGS_OF_LINES:
                lines = strings.sub(lambda string: f"\n{string[0][1:-1]}\n", lines)
            lines = lines.translate(_AS_MEANT)
        prefixes = list(_stepwise(_prefixes(lines), checkpoint))
        return cls(
            clean.text, *(overwritten(view, prefixes, checkpoint) for view in (lines, exact))
        )

    def between(self, start: int, end: int) -> "Source":
        return Source(*(view[start:end] for view in self))


def overwritten(text: str, edits: Iterable[Edit], checkpoint: Checkpoint) -> str:
    """Of two edits that overlap, the first counts."""
    pieces, position = list[str](), 0
    for start, new in sorted(_stepwise(edits, checkpoint)):
        if new and start >= position:
            pieces += text[position:start], new
            position = start + len(new)
    return "".join([*pieces, text[position:]]) if pieces else text


def _stepwise(edits: Iterable[Edit], checkpoint: Checkpoint) -> Iterator[Edit]:
    for number, edit in enumerate(edits, 1):
        if not number % _EDITS_PER_STEP:
            checkpoint()
        yield edit


def _stand_ins(clean: CleanText) -> Iterator[Edit]:
    for position, written in clean.escapes():
        if (sign := clean.text[position]) in _STAND_INS and written[0] in "\\&%":
            yield position, _STAND_INS[sign][-written.startswith("\\\\")]


def _prefixes(lines: str) -> Iterator[Edit]:
    """A counter may be a table's first cell, and a sign a number's or a list's."""
    text, hunk, end_of_last = "\n" + lines, lines.find("@@ -"), -1
    for found in _PREFIX.finditer(text):
        start, end = found.span("prefix")
        goes_on = end_of_last >= 0 and not text[end_of_last:start][:_EDITS_PER_STEP].strip()
        if found["counter"] and not goes_on:
            above = text[max(0, start - 2000) : start].rstrip("\n").rpartition("\n")[2]
            below = _NEXT_COUNTER.match(text, start)
            counts = below and below[1] == str(int(found["counter"]) + 1)
            if not counts or ("\t" if "\t" in found[0] else "|") in above:
                continue
        is_doubtful = found["sign"] and not text[end : end + 1].isalpha()
        if is_doubtful and not (0 <= hunk < start or (goes_on and text[end : end + 1] != " ")):
            continue
        end_of_last = text.find("\n", start)
        yield start - 1, " " * (end - start)
