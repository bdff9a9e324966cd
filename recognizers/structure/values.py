"""A field, and how far its value goes in each notation."""

import re
from enum import Enum, auto
from typing import NamedTuple

from recognizers.structure.source import BREAKS, DOUBLE_QUOTES, QUOTES, Source
from recognizers.vocabulary import any_of

LONGEST_VALUE = 400


class Notation(Enum):
    DELIMITED = auto()  # by quotes, tags or the signs of a format
    ASSIGNED = auto()  # key=value
    STATED = auto()  # key: value
    EXPRESSION = auto()  # key = value, which may be a variable


class Field(NamedTuple):
    """Without delimiters, a name ends early, and a password may go on up to the `limit`."""

    start: int
    end: int
    key: str
    notation: Notation = Notation.DELIMITED
    limit: int = 0


# A quote closes a string only if a separator follows. Inside, it is doubled or escaped.
_CLOSES = rf"(?![^\s,;:.?!)\]}}<>/&|+*@{QUOTES}])"
_ESCAPED_QUOTE = rf"""'"'"'|'\\''|(?P=quote){{2}}|\\'(?!"'"|'(?!{_CLOSES}))"""
QUOTED = (
    rf"(?P<quote>[{QUOTES}])(?P<quoted>"
    rf"(?>(?:{_ESCAPED_QUOTE}|(?!(?P=quote){_CLOSES}).){{0,{LONGEST_VALUE}}})"
    r"|(?:(?!(?P=quote)).){1,99}\\)(?P=quote)"  # or the last backslash escapes nothing
)
_STRING = re.compile(
    rf"[ \t]{{0,40}}(?:(?:[ubrNE]|\$(?='))?{QUOTED}|[„“‚](?P<typeset>[^\n“”‘]{{1,200}})[“”‘]"
    rf'|"(?P<unclosed>[^\n"]{{1,200}}{DOUBLE_QUOTES[1]}))'
)
_IN_BRACES = re.compile(r"\{(?P<braced>(?:[^}\n]|\}\}){1,200})\}")  # in a connection string
_SPACE = re.compile(rf"(?:\*\*(?= )|</\w+>)?[ \t]{{0,40}}(?:<{any_of('inline tags')}>(?=.*</))?")

# Where a bare value ends at the latest, by what its key follows; and where it most likely does.
_NEXT_KEY = r"[\w.-]{1,40}(?: \w{1,20}){0,2}="
_LIMITS = {
    "\n": re.compile(r"\t"),
    ";": re.compile(rf"\t|; ?{_NEXT_KEY}"),
    "&": re.compile(rf"\t|&{_NEXT_KEY}| HTTP/"),
    " ": re.compile(r"(?<!\\) |\t|<[a-z]+ [a-z]+=\""),
}
_OTHER_SYNTAX = r"\n| #| [|·•] | (?:&&|--?[a-z]+\b)|</?[a-z]|[,;.]? +[^\W\d][\w./-]{1,24} ?:(?!\S)"
_ENDS = {
    Notation.STATED: re.compile(rf"  |[\t}}]|{_OTHER_SYNTAX}|[;,] {_NEXT_KEY}"),
    Notation.ASSIGNED: re.compile(rf"""[\t&;,"'<>()]|[: ][\w.-]+=|:\w+:|{_OTHER_SYNTAX}"""),
    Notation.EXPRESSION: re.compile(r"""[\s&;,"'<>()]"""),
}
_APOSTROPHE = re.compile(r"(?<=\w)'(?=\w)")


def value_at(
    source: Source, position: int, key: str, notation: Notation, after: str = " "
) -> Field | None:
    """The quoted or bare value that starts here. `after` is the sign before its key."""
    exact = source.exact
    if source.lines[position - 2 : position] in (" \n", ",\n") and exact[position - 1] in QUOTES:
        position -= 1  # the quote was taken for a line break
    in_braces = _IN_BRACES.match(exact, position)
    is_braced = in_braces and (after == ";" or exact.startswith(";", in_braces.end()))
    if string := in_braces if is_braced else _STRING.match(exact, position):
        start, end = string.span(string.lastgroup or 0)
        return Field(start, end, key) if start < end else None
    start = space.end() if (space := _SPACE.match(source.lines, position)) else position
    limit = _end_of_line(exact, start)
    limit = (
        stop.start()
        if (stop := _LIMITS[after].search(exact, start, limit + 40)) and stop.start() < limit
        else limit
    )
    limit = start + len(exact[start:limit].rstrip(" "))
    early = _ENDS[notation].search(source.lines, start, limit)
    end = start + len(exact[start : early.start() if early else limit].rstrip(" "))
    return Field(start, end, key, notation, limit) if start < limit else None


def _end_of_line(exact: str, start: int) -> int:
    """Or of the string or the braces that are open here. In a string, escaped breaks count too."""
    left = max(0, start - LONGEST_VALUE)
    line, depth = max((exact.rfind(sign, left, start), n) for n, sign in enumerate(BREAKS))
    before = _APOSTROPHE.sub("", exact[max(left, line + 1) : start])
    depth = depth if line >= 0 else 0
    ends = [*DOUBLE_QUOTES[:depth], r"'(?=, '|[}\])]+(?!\S))"] if depth else []
    for quote in (quote for quote in QUOTES if before.count(quote) % 2):
        ends.append(rf"{quote}(?!\w)")
        depth = max(depth, DOUBLE_QUOTES.find(quote) + 1, 1)
    if re.search(rf"(?<!\$)\{{(?>(?:[^}}{QUOTES}]|([{QUOTES}]).*?\1)*)\Z", before):
        ends.append(r"\}(?![^\s,\]])")
    end = re.compile("|".join([*ends, *BREAKS[: depth + 1]])).search(
        exact, start, start + LONGEST_VALUE
    )
    return end.start() if end else min(len(exact), start + LONGEST_VALUE)
