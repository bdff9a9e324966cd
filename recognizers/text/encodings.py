"""Encodings that hold only in some stretches of a text: `=FC` is a letter in a mail alone."""

import base64
import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple
from urllib.parse import unquote, unquote_plus

from recognizers.entity_types import SECRET_TYPES
from recognizers.labels import LABELS
from recognizers.vocabulary import any_of

_Stretches = Iterable[tuple[int, int]]


class Encoding(NamedTuple):
    clue: str  # a quick regex, without which a text has nothing to read
    stretches: str | Callable[[str], _Stretches]  # a regex for them, or a function
    escape: str
    read: Callable[[str], str]

    def readings(self, text: str) -> Iterator[tuple[int, int, str]]:
        find, escape = self.stretches, re.compile(self.escape)
        for stretch in (
            find(text) if callable(find) else map(re.Match.span, re.finditer(find, text))
        ):
            yield from ((*e.span(), self.read(e[0])) for e in escape.finditer(text, *stretch))


_ALL = r"(?s).+"

# \n, \r and \t are escapes in a quoted string, and in a line that was plainly cut out of one.
# Elsewhere they belong to a password, a path or a login: `CORP\tkrause`.
_SIGN_OF_ESCAPING = (
    r'\\(?:"|u[0-9a-fA-F]{4}'
    r"|n.*?\\n"  # several lines
    r"|n(?<=[.,:]..)"  # the end of a phrase
    r"|[nrt](?:[A-ZÄÖÜ][a-zäöü]{2}|\d{3}|[\s\\+(*-]|$))"  # no word goes on like this
)
_ESCAPED = rf"""(?m)^(?=.*{_SIGN_OF_ESCAPING}).*|"(?<!\w")[^"\n]*+"?|'(?<!\w\w')[^'\n]*+'?"""


def unescape_json(escape: str) -> str:
    """JSON inside JSON doubles the backslashes."""
    character: str = json.loads('"\\' + escape.lstrip("\\") + '"')
    return character


# A request's target or a form's body. A link with its host stays one word, for the URL rule.
_PARAMETER = r"[\w.%\[\]-]{1,64}+=[\w.,:~*%+@/-]*+"
_PARAMETERS = rf"(?>{_PARAMETER}(?:&(?:amp;)?{_PARAMETER})*)"
_QUERY = re.compile(
    r"""(?<![^\s"'`>])"""
    rf"(?:(?P<path>/(?!/)[\w.,~%/-]*+)?(?:\?{_PARAMETERS})?|(?=[^\s&%\"'`>]*+[&%]){_PARAMETERS})"
    r"""(?<=[^\s"'`>])(?![^\s"'`<])"""
)
_ENCODED_PARAMETER = re.compile(r"(?<![^?&\s\"'`>])([^?&=]++)=(?=[^&]*[%+])([^&]*+)")
_ONE_WORD = re.compile(
    r".*?(?:://|%3A%2F|www\.)"  # a link
    r"|.*?(?=[a-z]{0,9}\d[a-z\d]{0,9}[a-z]\d)[a-z\d]{12}"  # a token
    r"|[^+@%]*+\+[^+@%]*+(?:@|%40)[^+]*+$",  # jana+news@example.de
    re.IGNORECASE,
)


def _query_values(text: str) -> _Stretches:
    for query in _QUERY.finditer(text):
        if query["path"]:
            yield query.span("path")
        start = max(query.end("path"), query.start())
        for parameter in _ENCODED_PARAMETER.finditer(text, start, query.end()):
            is_secret = LABELS.named_by(parameter[1]).mentions.intersection(SECRET_TYPES)
            if not is_secret and not _ONE_WORD.match(parameter[2]):
                yield parameter.span(2)


# Quoted-printable (RFC 2045) in a mail's part, or in a paragraph that plainly has it.
_LETTER = r"=C[2-5]=[89AB][0-9A-F]"
_SOFT_BREAK = r"=(?:\r?\n|(?:\\r)?\\n)"
_FULL_LINE = r"=(?<=[^\n]{70}[a-zA-Z\d@. ]=)(?<![^\n]{77})\r?\n"
_SIGN_OF_QUOTING = rf"{_LETTER}|=(?<=[a-z]=)(?:[EF][4C6]|DF)[a-z]|{_FULL_LINE}"
_QUOTED_PRINTABLE = (
    r"(?s)(?i:quoted-printable)(?=\r?\n|\\[rn]|[:;]).*?(?=\n--\S{8}|\Z)"
    rf"|(?<![^\n])(?=(?:[^\n ]*+ ){{2}}[^\W\d])(?![^\n]* [=:] )"  # a line of prose
    rf"(?=[^\n]*?(?:{_SIGN_OF_QUOTING})).*?(?=\n\r?\n|\Z)"
)
_NEXT_BYTE = rf"(?:{_SOFT_BREAK})?=[89AB][0-9A-F]"
_SEQUENCE = rf"=[CD][0-9A-F]{_NEXT_BYTE}|=E[0-9A-F](?:{_NEXT_BYTE}){{2}}"
_BYTE = "=[0-9A-F]{2}"
# Nothing says where a pasted mail ends, so `card=41…` and `IBAN=DE89…` keep their signs. Encoders
# escape what they must, or every byte.
_NEEDED_BYTE = (
    rf"=3D|=0[AD]|=(?:09|2[0CE]|40)(?!\d)|=[89A-F][0-9A-F](?![A-Za-z]*\.?\d)|=A0"
    rf"|{_BYTE}(?={_BYTE}|{_SOFT_BREAK})|(?<={_BYTE}){_BYTE}"
)
_CHARSET = r"=\?[\w-]{1,20}\?"  # it opens an encoded word in a mail's header (RFC 2047)


def _text(data: bytes) -> str:
    """A byte that is no UTF-8 is left for the cleaning, which reads it as Latin-1."""
    return data.decode(errors="surrogateescape")


def _unquote(escape: str) -> str:
    if "?" in escape or escape == "_":
        return " " * (escape == "_")
    return _text(bytes.fromhex(re.sub(f"{_SOFT_BREAK}|=", "", escape)))


def _from_base64(written: str) -> str:
    """A photo stays as it is."""
    data = re.sub(rf"{_CHARSET}.\?|[^\w+/]", "", written, flags=re.ASCII)
    text = _text(base64.b64decode(data[: len(data) - (len(data) % 4 == 1)] + "=="))
    is_text = not re.search(r"[\0-\x08\x0e-\x1f\udc80-\udcbf]", text)
    return " " * written.startswith(":") + text if is_text else written


_RTF_FORMAT = (
    r"a?fs?|b|i|ul(?:none)?|c[fb]|lang(?:fe)?(?:np)?|plain|pard|(?:ltr|rtl|lo|hi|db)ch|fcs|uc"
    r"|(?:ins|char)rsid|highlight|kerning|expnd(?:tw)?|s[ab]|sl(?:mult)?|q[lrcj]|intbl"
)
_RTF = (
    r"\\{1,2}(?:'[0-9a-f]{2}|u-?[1-9]\d{1,4} ?(?:\?|\\{1,2}'[0-9a-f]{2})?|~"
    rf"|(?:par|line|row|tab|cell|{_RTF_FORMAT})-?\d{{0,9}}(?![a-z])(?: |\r?\n)?)|[{{}}]"
)
_SIGN_OF_RTF = (
    rf"\\(?:rtf1|pard\b|fs[1-9]\d(?= |\\{{1,2}}(?:{_RTF_FORMAT})\d*\b)"  # not the server \\fs01
    r"|(?<=[^\W\d]\\)(?:'[c-f][0-9a-f]|u\d{3}\?))"
)


def _from_rtf(control: str) -> str:
    word = control.strip("\\ \r\n")
    if word[0] == "'":
        return bytes.fromhex(word[1:]).decode("cp1252", "replace")
    if code := re.match(r"u(-?\d+)", word):
        return chr(int(code[1]) % 0x10000)
    return {"par": "\n", "line": "\n", "row": "\n", "tab": "\t", "cell": "\t", "~": " "}.get(
        word, ""
    )


# A bank statement's details (MT940) are cut into lines, and into subfields of 27 characters.
_DETAILS = (
    r":86:(?<![\dA-Fa-f]:86:)"  # not in a MAC address
    r"(?:\d{3}\?|/|[^\r\n]{61})(?s:.*?)(?=\r?\n(?::\d\d\w?:|-|\r?\n)|\\n:|\Z)"
)
_WRAPPED = r"(?<=[^\n]{64})\r?\n|\r?\n(?=[\d/]|.*\?\d\d)"
_NEXT_SUBFIELD = r"\?(?:2[1-9]|33|6[0-3])"
_FOLDED = r"(?:BEGIN:V[A-Z]++|(?<![a-z] )\bdn::? )(?s:.*?)(?:END:V(?:CARD|CALENDAR)|\n\r?\n|\Z)"
_FOLD = r"\r?\n[ \t](?![ \t]*+(?:[A-Z-]{1,20}[:;]|\w+: ))"
_HYPHENATION = (
    rf"-(?<=[^\W\d_][a-zäöüß]-)\r?\n(?!{any_of('conjunctions')}\b)"  # not "Vor- und Nachname"
    r"(?=[a-zäöüß]{2,30}+(?:[.,!?)]?(?:\s|$)|[\w.]{0,30}@))(?!\w+ =)"  # no key, and no cell
)

PERCENT_ENCODING = Encoding("%", _ALL, "%[2-7][0-9A-F]", unquote)
ENCODINGS = (
    Encoding(r"\\[nrt]", _ESCAPED, r"(?<!\\)(?:\\\\){1,4}[nrt]|\\[nrt]", unescape_json),
    Encoding(  # a query's spaces and punctuation, but for the & that would end the value
        r"[%+](?<!\s\+)[\w%]",
        _query_values,
        r"\+(?<=[\w.,].)(?=[\w%])|(?i:%0D%0A|%(?!26)(?:0[9AD]|[2-7][0-9A-F]))",
        unquote_plus,
    ),
    PERCENT_ENCODING._replace(  # between words, outside any link
        clue="%20", stretches=r"""(?<![^\s"'])(?=(?:\S{1,99}?%20){2})[\w.,%-]++(?![^\s"'])"""
    ),
    Encoding(
        r"[=-](?:[C-F\r\n]|(?i:printable))",
        _QUOTED_PRINTABLE,
        f"{_SEQUENCE}|{_NEEDED_BYTE}|{_SOFT_BREAK}",
        _unquote,
    ),
    Encoding(
        r"=\?",
        rf"(?:{_CHARSET}[Qq]\?[^?\s]{{1,200}}\?=(?:\s{{1,4}}(?==\?))?)",
        rf"{_CHARSET}.\?|\?=\s*|{_SEQUENCE}|{_BYTE}|_",
        _unquote,
    ),
    Encoding(r"=\?", _ALL, rf"{_CHARSET}[Bb]\?[A-Za-z\d+/]{{2,200}}=*\?=", _from_base64),
    Encoding(  # LDIF (RFC 2849)
        ":: ", _ALL, r":(?<=\w::) (?:[A-Za-z\d+/]|\r?\n ){7,400}={0,2}(?![^\r\n\\])", _from_base64
    ),
    Encoding(_SIGN_OF_RTF, rf"(?s)\\?{_SIGN_OF_RTF}.*", _RTF, _from_rtf),
    Encoding(":86:", _DETAILS, rf"{_WRAPPED}|{_NEXT_SUBFIELD}(?<=[^?]{{27}}...)", lambda _: ""),
    Encoding(":86:", _DETAILS, _NEXT_SUBFIELD, lambda _: " "),
    Encoding(  # in vCard, iCalendar and LDIF. An indented property is no fold.
        ":(?:V|(?<=dn:))", _FOLDED, _FOLD, lambda _: ""
    ),
    Encoding(r"-\r?\n", _ALL, _HYPHENATION, lambda _: ""),
)
