"""Read text as it was meant, however it was typed, pasted or escaped, and find the way back.

Every recognizer reads the clean text. So none has to know of no-break spaces, soft hyphens,
decomposed umlauts, escapes or folded lines, and no span can end in the middle of one.
"""

import heapq
import html
import json
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple
from urllib.parse import unquote, unquote_plus

from recognizers.spans import Span

_Reading = Callable[[str], str]

# What to look for, and how to read it: at the same length, as one character, or as none.
_READINGS: list[tuple[str, _Reading]] = [
    # A Windows path, in which \n is no escape. In JSON its own backslashes are doubled.
    (r'\\(?<=\b[C-H]:\\)(?:\\(?:[^\s"\\]|\\\\)*|[^\s"]*)', lambda path: _ascii_digits(path)),
    (r"(?:\x1b|\\u001[bB]|\\x1[bB]|\\033)\[[\d;]{0,16}m", lambda _: ""),  # a terminal's colours
    (r"\\r\\n|\r\n?|[\x0b\x0c\x85\u2028\u2029]", lambda _: "\n"),
    # JSON inside JSON doubles the backslashes.
    (r'\\{1,8}(?:u[0-9a-fA-F]{4}|["/])|\\\\', lambda escape: _unescape_json(escape)),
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
_READINGS_PER_STEP = 2000

# \n, \r and \t are escapes in a quoted string, and in a line that was plainly cut out of one.
# Elsewhere they belong to a password, a path or a login: `CORP\tkrause`.
_SIGN_OF_ESCAPING = (
    r'\\(?:"|u[0-9a-fA-F]{4}'
    r"|n.*?\\n"  # several lines
    r"|n(?<=[.,:]..)"  # the end of a phrase
    r"|[nrt](?:[A-ZÄÖÜ][a-zäöü]{2}|\d{3}|[\s\\+(*-]|$))"  # no word goes on like this
)
_ESCAPED = re.compile(
    rf"""^(?=.*{_SIGN_OF_ESCAPING}).*|"(?<!\w")[^"\n]*+"?|'(?<!\w\w')[^'\n]*+'?""", re.MULTILINE
)

# A request's target or a form's body. A link with its host stays one word, for the URL rule.
_PARAMETER = r"[\w.%\[\]-]{1,64}+=[\w.,:~*%+@/-]*+"
_PARAMETERS = rf"(?>{_PARAMETER}(?:&(?:amp;)?{_PARAMETER})*)"
_QUERY = re.compile(
    r"""(?<![^\s"'`>])"""
    rf"(?:(?P<path>/(?!/)[\w.,~%/-]*+)?(?:\?{_PARAMETERS})?|(?=[^\s&%\"'`>]*+[&%]){_PARAMETERS})"
    r"""(?<=[^\s"'`>])(?![^\s"'`<])"""
)
_KEY_AND_VALUE = re.compile(r"([^?&=]++)=([^&]*+)")
_SECRET_KEY = re.compile(
    r"pass|pw|kennwort|secret|token|key|sig|auth|sess|sid|cookie", re.IGNORECASE
)
_ONE_WORD = re.compile(
    r".*?(?:://|%3A%2F|www\.)"  # a link
    r"|.*?(?=[a-z]{0,9}\d[a-z\d]{0,9}[a-z]\d)[a-z\d]{12}"  # a token
    r"|[^+@%]*+\+[^+@%]*+(?:@|%40)[^+]*+$",  # jana+news@example.de
    re.IGNORECASE,
)

_PERCENT_ESCAPE = re.compile("%[2-7][0-9A-F]")
_ENCODED_PHRASE = re.compile(r"""(?<![^\s"'])(?=(?:\S{1,99}?%20){2})[\w.,%-]++(?![^\s"'])""")

_CARD_OR_EVENT = re.compile(r"BEGIN:V[A-Z]++(?s:.*?)(?:END:V(?:CARD|CALENDAR)|\n\r?\n|\Z)")
_HYPHENATION = (
    r"-(?<=[^\W\d_][a-zäöüß]-)\r?\n"
    r"(?!(?:und|oder|bzw|sowie|bis|and|or|to)\b)"  # "Vor- und Nachname"
    r"(?=[a-zäöüß]{2,30}+(?:[.,!?)]?(?:\s|$)))(?!\w+ =)"  # the rest of a word, not a key or a cell
)

_Stretches = Iterable[tuple[int, int]]


class _Notation(NamedTuple):
    """A reading that holds only in some stretches of a text."""

    clue: re.Pattern[str]  # a quick regex, without which a text has nothing to read
    stretches: Callable[[str], _Stretches]
    pattern: re.Pattern[str]
    read: _Reading

    def readings(self, text: str) -> Iterator[tuple[int, int, str]]:
        if self.clue.search(text):
            for stretch in self.stretches(text):
                for match in self.pattern.finditer(text, *stretch):
                    yield *match.span(), self.read(match[0])


def _query_values(text: str) -> _Stretches:
    for query in _QUERY.finditer(text):
        if query["path"]:
            yield query.span("path")
        parameters = _KEY_AND_VALUE.finditer(
            text, max(query.end("path"), query.start()), query.end()
        )
        for parameter in parameters:
            if not _SECRET_KEY.search(parameter[1]) and not _ONE_WORD.match(parameter[2]):
                yield parameter.span(2)


_NOTATIONS = [
    _Notation(  # JSON's line breaks and tabs
        re.compile(r"\\[nrt]"),
        lambda text: map(re.Match.span, _ESCAPED.finditer(text)),
        re.compile(r"\\{1,8}[nrt]"),
        lambda escape: _unescape_json(escape),
    ),
    _Notation(  # a query's spaces and punctuation, but for the & that would end the value
        re.compile(r"[%+](?<!\s\+)[\w%]"),
        _query_values,
        re.compile(r"\+(?<=[\w.,].)(?=[\w%])|(?i:%0D%0A|%(?!26)(?:0[9AD]|[2-7][0-9A-F]))"),
        lambda escape: _character(unquote_plus(escape)),
    ),
    _Notation(  # words with percent-encoding between them, outside any link
        re.compile("%20"),
        lambda text: map(re.Match.span, _ENCODED_PHRASE.finditer(text)),
        _PERCENT_ESCAPE,
        unquote,
    ),
    _Notation(  # folded lines in vCard and iCalendar (RFC 6350, RFC 5545)
        re.compile("BEGIN:V"),
        lambda text: map(re.Match.span, _CARD_OR_EVENT.finditer(text)),
        re.compile(r"\r?\n[ \t](?![ \t]*+[A-Z-]{1,20}[:;])"),  # an indented property is no fold
        lambda _: "",
    ),
    _Notation(  # a word that is hyphenated at the end of a line
        re.compile(r"-\r?\n"),
        lambda text: [(0, len(text))],
        re.compile(_HYPHENATION),
        lambda _: "",
    ),
]


def _readings(text: str, notations: Iterable[_Notation]) -> Iterator[tuple[int, int, str]]:
    """Each place that is to be read otherwise: in order, and at one start the longer first."""

    def everywhere() -> Iterator[tuple[int, int, str]]:
        for match in _UNCLEAN.finditer(text) if _SUSPECT.search(text) else ():
            assert match.lastindex is not None
            yield *match.span(), _READINGS[match.lastindex - 1][1](match[0])

    here_and_there = (notation.readings(text) for notation in notations)
    return heapq.merge(everywhere(), *here_and_there, key=lambda found: (found[0], -found[1]))


def carry_on() -> None:
    pass


class _Edit(NamedTuple):
    start: int
    end: int
    original_start: int
    original_end: int


class CleanText:
    NOTATIONS: Sequence[_Notation] = _NOTATIONS

    def __init__(self, original: str, checkpoint: Callable[[], object] = carry_on) -> None:
        """`checkpoint` is called now and then in a long text, and may raise to stop the work."""
        self.original = original
        self._edits: list[_Edit] = []
        self.text = self._read(checkpoint)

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
        pieces, position, shift = [], 0, 0
        for number, (start, end, reading) in enumerate(_readings(self.original, self.NOTATIONS), 1):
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

    NOTATIONS = (
        *_NOTATIONS,
        _Notation(re.compile("%"), lambda text: [(0, len(text))], _PERCENT_ESCAPE, unquote),
    )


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


def _unescape_json(escape: str) -> str:
    code = escape.lstrip("\\") or "\\"
    return _character(json.loads(f'"\\{code}"'))


def _unescape_html(entity: str) -> str:
    character = html.unescape(entity)
    return _character(character) if len(character) == 1 else entity
