"""Read text as it was meant, however it was typed, pasted or escaped, and find the way back.

Every recognizer reads the clean text. So none has to know of no-break spaces, soft hyphens,
decomposed umlauts or JSON escapes, and no span can end in the middle of one.
"""

import html
import json
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from itertools import count
from operator import attrgetter
from typing import NamedTuple
from urllib.parse import unquote

from recognizers.spans import Span

_Reading = Callable[[str], str]

# What to look for, and how to read it: at the same length, as one character, or as none.
_READINGS: list[tuple[str, _Reading]] = [
    # A Windows path, in which \n is no escape. In JSON its own backslashes are doubled.
    (r'\\(?<=\b[C-H]:\\)(?:\\(?:[^\s"\\]|\\\\)*|[^\s"]*)', lambda path: _ascii_digits(path)),
    (r"(?:\x1b|\\u001[bB]|\\x1[bB]|\\033)\[[\d;]{0,16}m", lambda _: ""),  # a terminal's colours
    (r"\\r\\n|\r\n?|[\x0b\x0c\x85\u2028\u2029]", lambda _: "\n"),
    # JSON inside JSON doubles the backslashes.
    (r'\\{1,8}(?:u[0-9a-fA-F]{4}|[nrt"/])|\\\\', lambda escape: _unescape_json(escape)),
    (r"%(?:40|2[BF]|3[AD])", unquote),  # not %20, which would cut a URL in two
    (r"&#?\w{2,8};", lambda entity: _unescape_html(entity)),
    (r"[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]", lambda _: " "),
    (r"[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]", lambda _: ""),
    (r"[\u2010-\u2012\u2212]|\u2013(?<=\d.)(?=\d)", lambda _: "-"),
    (r"[\uff01-\uff5e]", lambda full_width: unicodedata.normalize("NFKC", full_width)),
    (r"[^\D0-9]", lambda digit: _ascii_digits(digit)),
    # A byte that is no UTF-8 is most often a Latin-1 letter, and must not cut a name in two.
    (r"[\udcc0-\udcff]", lambda byte: chr(ord(byte) - 0xDC00)),
    (r"[\ud800-\udfff]", lambda _: "\ufffd"),
    (r"[^\W\d][\u0300-\u036f]+", lambda letter: unicodedata.normalize("NFC", letter[:4])[0]),
]
# Each reading needs a character outside plain Latin text and its punctuation, or one of % & \.
# Most text has none, and one class is much quicker than all the readings.
_SUSPECT = re.compile(r"[^\t\n -$'-\[\]-~\xa1-\xac\xae-\u02ff\u2014-\u2027€]")
_ANY_READING = "|".join(f"({pattern})" for pattern, _ in _READINGS)
_UNCLEAN = re.compile(rf"(?={_SUSPECT.pattern}|.[\u0300-\u036f])(?:{_ANY_READING})")
_READINGS_PER_STEP = 2000


def carry_on() -> None:
    pass


class _Edit(NamedTuple):
    start: int
    end: int
    original_start: int
    original_end: int


class CleanText:
    def __init__(self, original: str, checkpoint: Callable[[], object] = carry_on) -> None:
        """`checkpoint` is called now and then in a long text, and may raise to stop the work."""
        self.original = original
        self._edits: list[_Edit] = []
        self.text = self._read(checkpoint) if _SUSPECT.search(original) else original

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """Where a span of the clean text stands in the original."""
        if not self._edits:
            return start, end
        before_start = bisect_right(self._edits, start, key=attrgetter("end"))
        before_end = bisect_left(self._edits, end, key=attrgetter("start"))
        return self._shifted(start, before_start), self._shifted(end, before_end)

    def original_spans(self, spans: list[Span]) -> list[Span]:
        return [s.at(*self.original_span(s.start, s.end)) for s in spans] if self._edits else spans

    def clean_span(self, start: int, end: int) -> tuple[int, int]:
        """The reverse. A span that ends inside an escape takes all of it."""
        return self._clean_position(start, "start"), self._clean_position(end, "end")

    def _clean_position(self, position: int, side: str) -> int:
        before = bisect_left(self._edits, position, key=attrgetter("original_start"))
        if not before:
            return position
        edit = self._edits[before - 1]
        if position < edit.original_end:
            return edit.start if side == "start" else edit.end
        return edit.end + position - edit.original_end

    def _shifted(self, position: int, edits_before: int) -> int:
        if not edits_before:
            return position
        edit = self._edits[edits_before - 1]
        return edit.original_end + position - edit.end

    def _read(self, checkpoint: Callable[[], object]) -> str:
        shift, numbers = 0, count(1)

        def replace(match: re.Match[str]) -> str:
            nonlocal shift
            if not next(numbers) % _READINGS_PER_STEP:
                checkpoint()
            assert match.lastindex is not None
            reading = _READINGS[match.lastindex - 1][1](match[0])
            if len(reading) != len(match[0]):
                start = match.start() + shift
                self._edits.append(_Edit(start, start + len(reading), *match.span()))
                shift += len(reading) - len(match[0])
            return reading

        return _UNCLEAN.sub(replace, self.original)


def clean(text: str) -> str:
    return CleanText(text).text


def _ascii_digits(text: str) -> str:
    return re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), text)


def _unescape_json(escape: str) -> str:
    code = escape.lstrip("\\") or "\\"
    return clean(json.loads(f'"\\{code}"'))


def _unescape_html(entity: str) -> str:
    character = html.unescape(entity)
    return clean(character) if len(character) == 1 else entity
