"""Find tokens in a text, as we wrote them and as models alter them.

Specimens: <PERSON_1>, PERSON_1, [person 1], <PERSON\\_1>, &lt;PERSON_1&gt;, %3CPERSON_1%3E
"""

import html
import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from html.entities import html5
from typing import NamedTuple
from urllib.parse import unquote

import regex

from analyzer_service.masking.tokens import (
    DIGEST_DIGITS,
    KEYED_DIGITS,
    NUMBERED,
    SALT_DIGITS,
    digest_pattern,
)
from recognizers.text.clues import Index

# A word keeps its digits when another request takes it for another part of a name.
_KEYED_NAME = re.compile(rf"^(?:(?:FEMALE|MALE|LAST) NAME|PERSON)(?= \d{{{KEYED_DIGITS},}}$)")
_PARTS = re.compile("[A-Z]+|[0-9]+")
_LONGEST = 200  # of an altered token
_SHORT_TEXT = 40  # which is searched sooner than all stems are
LOOKS_BEHIND = 6


def _escapable(signs: str) -> str:
    """A regex for one of these signs, also as HTML or a URL spells it."""
    codes = [ord(sign) for sign in signs]
    names = [name for name, sign in html5.items() if sign in signs and name.endswith(";")]
    entities = [*names, *(f"#0?{code};" for code in codes), *(f"#x{code:x};" for code in codes)]
    percent = "|".join(f"{code:x}" for code in codes)
    return rf"(?:[{re.escape(signs)}]|(?i:&(?:{'|'.join(entities)})|%(?:{percent})))"


_SPACE = "(?: |%20)?"
_UNDERSCORE = rf"\\{{0,2}}{_escapable('_')}"  # in JSON, Markdown's backslash is doubled
_JOINT = rf"(?: ?{_UNDERSCORE} ?|\\{{0,2}}-| |%20)"
_COLON = rf"(?:{_SPACE}{_escapable(':')}{_SPACE}|-)"
_OPEN = rf"(?:\{{\{{?|[«‹⟨〈＜]|{_escapable('<[')}|(?<=\\)u00(?i:3c|5b))"
_CLOSE = rf"(?:\}}\}}?|[»›⟩〉＞]|{_escapable('>]')}|(?<=\\)u00(?i:3e|5d))"
_NO_LINK = r"(?!(?<=\])\()"  # a Markdown link needs its brackets

# Without brackets, a numbered token has to stand as a word of its own.
_LETTER = "[A-Za-z0-9À-ÖØ-öø-ɏ]"
_AFTER_AN_ESCAPE = r"(?<=\\[nrt])|(?<=%[0-9A-F]{2})|(?<=\\u00[0-9A-Fa-f]{2})"
# One in capitals may be part of a file's name, but `my_name_1` is code.
_CAPITALS_START = rf"(?:(?<![A-Z])(?<![A-Z]_)|{_AFTER_AN_ESCAPE})"
_CAPITALS_END = rf"(?=s?(?!{_LETTER}))"
_WORD_START = rf"(?:(?<!{_LETTER}|_)|{_AFTER_AN_ESCAPE})"
_WORD_END = rf"(?=s?(?!{_LETTER}|_))"
_IDENTIFIER_END = regex.compile(r"(?r)(?:%\d?)?[A-Z_]*\Z")
_NUMBER = "[1-9][0-9]{0,8}"


class Found(NamedTuple):
    """Something that looks like a token."""

    start: int
    end: int
    written: str
    core: str | None  # without its brackets, if it is altered


class Grammar:
    """The digest tokens with these prefixes, and the numbered ones if there are any types."""

    def __init__(self, prefixes: frozenset[str], types: frozenset[str]) -> None:
        exact = [*map(digest_pattern, sorted(prefixes)), *([NUMBERED] if types else [])]
        digest = (
            rf"(?i:{_one_of(prefixes, _JOINT)}(?:{_JOINT}[A-Z0-9]{{1,32}}){{1,8}}?{_COLON}"
            rf"[0-9a-f]{{{SALT_DIGITS}}}{_COLON}[0-9a-f]{{{DIGEST_DIGITS}}})"
        )
        names = _one_of(types, _JOINT)
        inside = rf"{digest}|(?i:{names}){_JOINT}?{_NUMBER}" if types else digest
        forms = [
            f"(?P<exact>{'|'.join(exact)})",
            rf"(?P<slashes>\\{{0,2}}){_OPEN}{_SPACE}(?P<core>{inside}){_SPACE}"
            rf"(?P=slashes){_CLOSE}{_NO_LINK}",
            digest,
        ]
        if types:
            in_any_case = f"(?i:{_one_of(types, _UNDERSCORE)}){_UNDERSCORE}{_NUMBER}"
            forms += [
                rf"(?P<cut_off><{names}{_JOINT}{_NUMBER}\Z)",  # more digits may be missing
                f"{_CAPITALS_START}{names}{_JOINT}{_NUMBER}{_CAPITALS_END}",
                f"{_WORD_START}{in_any_case}{_WORD_END}",
            ]
        self._source = "|".join(forms)
        self._has_bare_words = bool(types)
        self._exact = re.compile("|".join(exact))
        self._any = re.compile(self._source)
        last_words = frozenset(name.rstrip("_").rpartition("_")[2] for name in types) - {""}
        first_words = frozenset(prefix.partition("_")[0] for prefix in prefixes)
        self._stems = ("<", *sorted(last_words | first_words))
        # Neither is found inside base64, which would be searched to its end.
        number = rf"{_one_of(last_words, '')}(?:{_JOINT}{{1,32}}[1-9]|\d{{1,9}}[^A-Z\d+/])"
        self._clue = re.compile(f"{NUMBERED}|(?i:{_one_of(first_words, '')}{_JOINT}|{number})")

    @cached_property
    def _beginning(self) -> regex.Pattern[str]:
        """It never matches in full, so it matches in part wherever more text could matter."""
        return regex.compile(rf"(?:{self._source})\U0010ffff{{{_LONGEST}}}")

    def find(self, text: str, start: int = 0) -> Iterator[Found]:
        stems = self._stems if len(text) > _SHORT_TEXT else ()
        for left, right in Index(text).around(self._clue, _LONGEST, stems):
            yield from self.find_between(text, max(start, left), right)

    def find_between(self, text: str, start: int, end: int) -> Iterator[Found]:
        for match in self._any.finditer(text, start, end):
            if match.lastgroup != "cut_off":
                core = None if match["exact"] else match["core"] or match[0]
                yield Found(*match.span(), match[0], core)

    def half_token_start(self, text: str, start: int = 0) -> int:
        """Where the text breaks off inside what may become a token; else its length."""
        match = self._beginning.search(text, max(start, len(text) - _LONGEST), partial=True)
        return match.start() if match and not self._exact.fullmatch(match[0]) else len(text)

    def identifier_start(self, text: str) -> int:
        """Where the text ends in capitals or underscores, after which `PERSON_1` is no token."""
        end = _IDENTIFIER_END.search(text, max(0, len(text) - _LONGEST))
        return end.start() if end and self._has_bare_words else len(text)


grammar = lru_cache(maxsize=64)(Grammar)


def plain_form(token: str) -> str:
    """What all spellings of a token have in common, given its core or its exact form."""
    if "&" in token or "%" in token:
        token = unquote(html.unescape(token))
    return _KEYED_NAME.sub("NAME", " ".join(_PARTS.findall(token.upper())))


def _one_of(names: frozenset[str], joint: str) -> str:
    return f"(?:{'|'.join(name.replace('_', joint) for name in sorted(names))})"
