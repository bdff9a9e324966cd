"""A field, and how far its value goes in each notation."""

import re
from enum import Enum, auto
from typing import NamedTuple

from recognizers.structure.source import ESCAPED_BREAK, QUOTES, Source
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


# A quote closes a string only if a separator follows. It is escaped by doubling or as a shell does.
_AFTER_A_STRING = rf"(?![^\s,;:.?!)\]}}<>/&|+*@{QUOTES}])"
QUOTED = (
    rf"(?P<quote>[{QUOTES}])(?P<quoted>(?:'\"'\"'|'\\''|(?P=quote){{2}}|\\'"
    rf"|(?!(?P=quote){_AFTER_A_STRING})[^\n]){{0,{LONGEST_VALUE}}}+|(?:(?!(?P=quote)).){{1,99}}\\)"
    r"(?P=quote)"
)
_STRING = re.compile(
    rf"[ \t]{{0,40}}(?:(?:[ubrNE]|\$(?='))?{QUOTED}|[„“‚](?P<typeset>[^\n“”‘]{{1,200}})[“”‘]"
    r"|(?<==)\{(?P<braced>(?:[^{}\n]|\}\}|(?<!=\{)\{){1,200})\}(?=;|$))",  # as in ODBC
    re.MULTILINE,
)
_SPACE = re.compile(rf"(?:\*\*(?= )|</\w+>)?[ \t]{{0,40}}(?:<{any_of('inline tags')}>(?=.*</))?")
_NEXT_PAIR = r"(?:[A-Za-z_][a-z_]|[A-Z_]{2})[\w.-]{0,40}(?: [A-Z]\w{1,20}){0,2}="
_TAG = r"</[a-z][\w:]*>|<(?:br|p|td|div|li) ?/?>|<[a-z]+ [a-z]+="
# Not even a secret goes on past these.
_STOP = (
    rf"[ \t]*(?:\n|\Z)|\t| +#(?!\S{{1,20}}$)| [|·•] | (?:&&|\|\||\\$|--?[a-z]+\b|\.?/[a-z])|{_TAG}"
    rf"|(?:[;&,] ?| +|{ESCAPED_BREAK}){_NEXT_PAIR}|[,;.]? +[^\W\d][\w./-]{{1,24}} ?:(?:\s|\Z)"
    rf"|{ESCAPED_BREAK}(?:{ESCAPED_BREAK}|[^\W\d][a-zäöüß]+[ ,:])"
)
_LIMITS = {
    True: re.compile(_STOP, re.MULTILINE),
    False: re.compile(rf"(?<!\\) |{_STOP}", re.MULTILINE),
}
_ENDS = {
    Notation.STATED: re.compile(r"  |\}"),
    Notation.ASSIGNED: re.compile(r"""[&;,"'<>()]|:\w+[=:]"""),
    Notation.EXPRESSION: re.compile(r"""[\s&;,"'<>()]"""),
}
# Each is open at the end of the text that it matches.
_OPEN = [
    *((re.compile(rf"[^{q}]*(?:{q}[^{q}]*{q}[^{q}]*)*{q}[^{q}]*"), rf"{q}(?!\w)") for q in QUOTES),
    (re.compile(r".*\{[^}]*"), r" ?\}(?![^\s,\]])"),
]
_APOSTROPHE = re.compile(r"(?<=\w)'(?=\w)")


def value_at(
    source: Source, position: int, key: str, notation: Notation, has_spaces: bool = False
) -> Field | None:
    """The quoted or bare value that starts here."""
    if string := _STRING.match(source.exact, position):
        start, end = string.span(string.lastgroup or 0)
        return Field(start, end, key) if start < end else None
    start = space.end() if (space := _SPACE.match(source.lines, position)) else position
    line = source.lines.rfind("\n", 0, start) + 1
    # In a line that is not part of a string, what looks like an escaped break may be just text.
    text = source.lines if line and source.exact[line - 1] != "\n" else source.exact
    stop = _LIMITS[has_spaces].search(text, start, start + LONGEST_VALUE)
    limit = stop.start() if stop else start
    before = _APOSTROPHE.sub("", source.exact[max(line, start - LONGEST_VALUE) : start])
    for opened, closing in _OPEN:
        if opened.fullmatch(before) and (closed := re.search(closing, source.exact[start:limit])):
            limit = start + closed.start()
    early = _ENDS[notation].search(source.lines, start, limit)
    end = min(early.start() if early else limit, (source.lines + "\n").find("\n", start))
    return Field(start, end, key, notation, limit) if start < limit else None
