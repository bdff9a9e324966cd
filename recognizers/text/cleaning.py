"""Read text as it was meant, however it was typed, pasted or escaped, and find the way back.

Every recognizer reads the clean text. So none has to know of no-break spaces, soft hyphens,
decomposed umlauts, escapes or folded lines, and no span can end in the middle of one.
"""

import heapq
import html
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from operator import attrgetter
from typing import NamedTuple
from urllib.parse import unquote

from recognizers.spans import Span
from recognizers.text.encodings import ENCODINGS, PERCENT_ENCODING, Encoding, unescape_json

_Reading = Callable[[str], str]

# What to look for, and how to read it: at the same length, as one character, or as none.
_READINGS: list[tuple[str, _Reading]] = [
    # A Windows path, in which \n is no escape. In JSON its own backslashes are doubled.
    (r'\\(?<=\b[C-H]:\\)(?:\\(?:[^\s"\\]|\\\\)*|[^\s"]*)', lambda path: _ascii_digits(path)),
    (r"(?:\x1b|\\u001[bB]|\\x1[bB]|\\033)\[[\d;]{0,16}m", lambda _: ""),  # a terminal's colours
    (r"\\r\\n|\r\n?|[\x0b\x0c\x85\u2028\u2029]", lambda _: "\n"),
    # JSON inside JSON doubles the backslashes.
    (r'\\{1,8}(?:u[0-9a-fA-F]{4}|/)|(?:\\{7}|\\{3}|\\)"', lambda s: _character(unescape_json(s))),
    (r'\\{4}(?=\\{1,7}")|\\\\', lambda _: "\\"),
    # Percent-encoding that cuts no URL in two: the signs @ + / : = and letters in UTF-8.
    (r"%(?:40|2[BFbf]|3[ADad])", unquote),
    (r"(?i:%(?:[CD][0-9A-F]|E[0-9A-F]%[89AB][0-9A-F])%[89AB][0-9A-F])", lambda s: _letter(s)),
    (r"&#?\w{2,8};", lambda entity: _unescape_html(entity)),
    (r"[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]", lambda _: " "),
    (r"[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]", lambda _: ""),
    (r"[\u2010-\u2012\u2212]|\u2013(?<=\d.)(?=\d)", lambda _: "-"),
    (r"[\uff01-\uff5e]", lambda full_width: unicodedata.normalize("NFKC", full_width)),
    (r"[^\D0-9]", lambda digit: _ascii_digits(digit)),
    # A letter in UTF-8 that was read as Latin-1 or Windows-1252, as in MÃ¼ller.
    (r"[ÃÄÅ][\x80-\xbf]", lambda pair: pair.encode("latin-1").decode()),
    (r"[ÃÄÅ][€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]", lambda pair: pair.encode("cp1252").decode()),
    # A byte that is no UTF-8 is most often a Latin-1 letter, and must not cut a name in two.
    (r"[\udcc0-\udcff]", lambda byte: chr(ord(byte) - 0xDC00)),
    (r"[\ud800-\udfff]", lambda _: "\ufffd"),
    (r"[^\W\d][\u0300-\u036f]+", lambda letter: unicodedata.normalize("NFC", letter[:4])[0]),
]
# Each reading needs a character outside plain Latin text and its punctuation, or one of % & \.
# Most text has none, and one class is much quicker than all the readings.
_SUSPECT = re.compile(r"[^\t\n -$'-\[\]-~\xa1-\xac\xae-\xc2\xc6-\u02ff\u2014-\u2027€]")
_ANY_READING = "|".join(f"({pattern})" for pattern, _ in _READINGS)
_UNCLEAN = re.compile(rf"(?={_SUSPECT.pattern}|.[\u0300-\u036f])(?:{_ANY_READING})")
_IN_ANY_ENCODING = re.compile(r"[\\%+=:-]")
_READINGS_PER_STEP = 2000
_compiled = cache(re.compile)  # several times as quick as the cache in `re`


def _readings(text: str, encodings: Iterable[Encoding]) -> Iterator[tuple[int, int, str]]:
    """Each place that is to be read otherwise: in order, and at one start the longer first."""

    def everywhere() -> Iterator[tuple[int, int, str]]:
        for match in _UNCLEAN.finditer(text):
            assert match.lastindex is not None
            yield *match.span(), _READINGS[match.lastindex - 1][1](match[0])

    def encoded(encoding: Encoding) -> Iterator[tuple[int, int, str]]:
        return ((start, end, _character(read)) for start, end, read in encoding.readings(text))

    readers = [everywhere()] if _SUSPECT.search(text) else []
    if _IN_ANY_ENCODING.search(text):
        readers += [encoded(one) for one in encodings if _compiled(one.clue).search(text)]
    if len(readers) > 1:
        return heapq.merge(*readers, key=lambda found: (found[0], -found[1]))
    return readers[0] if readers else iter(())


def carry_on() -> None:
    pass


class _Edit(NamedTuple):
    start: int
    end: int
    other_start: int  # in the other text
    other_end: int


def _moved(start: int, end: int, edits: Sequence[_Edit]) -> tuple[int, int]:
    """A span's place in the other text."""
    before = bisect_right(edits, start, key=attrgetter("end"))
    if before < len(edits) and edits[before].start < start:
        start = edits[before].other_start
    elif before:
        start += edits[before - 1].other_end - edits[before - 1].end
    if begun := bisect_left(edits, end, key=attrgetter("start")):
        end = edits[begun - 1].other_end + max(0, end - edits[begun - 1].end)
    return start, end


class CleanText:
    ENCODINGS: Sequence[Encoding] = ENCODINGS

    def __init__(self, original: str, checkpoint: Callable[[], object] = carry_on) -> None:
        """`checkpoint` is called now and then in a long text, and may raise to stop the work."""
        self.original = original
        self._edits: list[_Edit] = []
        self.text = self._read(checkpoint)

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """Where a span of the clean text stands in the original. It takes an escape whole."""
        return _moved(start, end, self._edits) if self._edits else (start, end)

    def original_spans(self, spans: list[Span]) -> list[Span]:
        return [s.at(*self.original_span(s.start, s.end)) for s in spans] if self._edits else spans

    def clean_span(self, start: int, end: int) -> tuple[int, int]:
        """The reverse."""
        return _moved(start, end, self._reversed_edits)

    @cached_property
    def _reversed_edits(self) -> list[_Edit]:
        return [_Edit(*edit[2:], *edit[:2]) for edit in self._edits]

    def escapes(self) -> Iterator[tuple[int, str]]:
        """Where a character of the clean text stands for several, and how it was written."""
        for start, end, *original in self._edits:
            if end == start + 1:
                yield start, self.original[slice(*original)]

    def _read(self, checkpoint: Callable[[], object]) -> str:
        pieces, position, shift = [], 0, 0
        for number, (start, end, reading) in enumerate(_readings(self.original, self.ENCODINGS), 1):
            if not number % _READINGS_PER_STEP:
                checkpoint()
            if start < position:
                continue
            if len(reading) != end - start:
                self._edits.append(_Edit(start + shift, start + shift + len(reading), start, end))
                shift += len(reading) - (end - start)
            pieces += [self.original[position:start], reading]
            position = end
        return "".join([*pieces, self.original[position:]]) if pieces else self.original


class DecodedText(CleanText):
    """All percent-encoding is read too. That cuts links in two, but shows the values in them."""

    ENCODINGS = (*ENCODINGS, PERCENT_ENCODING)


def clean(text: str) -> str:
    return CleanText(text).text


def _character(decoded: str) -> str:
    """What an escape stands for may itself need cleaning."""
    return clean(decoded) if _SUSPECT.search(decoded) else decoded


def _letter(encoded: str) -> str:
    letter = unquote(encoded)
    return _character(letter) if letter.isalpha() else encoded


def _ascii_digits(text: str) -> str:
    return re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), text)


def _unescape_html(entity: str) -> str:
    character = html.unescape(entity)
    return _character(character) if len(character) == 1 else entity
