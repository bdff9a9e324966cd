"""Find each key and its value.

It reads JSON, YAML, .env, XML, SQL's WHERE, LDIF, vCard, forms, query strings and command lines.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from recognizers.boundaries import BARRIER
from recognizers.fields.values import is_vague, parts_of_field
from recognizers.tables.cells import Cell
from recognizers.tables.headers import AMOUNT, Topic, is_personal, topic_of_whole

_SIGN = re.compile(
    r"[:=>\n-](?:(?<=[:=])(?![:/])[=>]?"  # key: value, key = value
    r"|(?<=[\w\"']>)(?=\s*[^\s<])"  # <key>value
    r"|(?<=\s-)(?:-|(?=[A-Z][a-z]))[\w-]{2,40} (?=[^\s-])"  # --key value, -Key value
    r"|(?<=[a-z.]\n)(?=[A-Z]{0,3}-?\d[\d./-]{3}))"  # a column that was copied from a PDF
)
_LINE = re.compile(r"(?P<value>[A-Z]{0,3}-?\d[\w./ -]{3,30})(?:\n|\Z)")
_LONGEST_KEY, _LONGEST_VALUE, _RECORD = 60, 200, 250
# The key before a sign. It is matched on the reversed text, so that a regex can start at the sign.
_KEY = re.compile(
    r"""[ \t]{0,24}[\]*]{0,2}(?:["'`](?P<quoted>[\w .$/-]{1,50})["'`]"""
    r"|(?:[^\s:;]{1,40}=[A-Z]{2,12};)*"  # a vCard's parameters
    r"(?P<bare>\.?\w[\w./-]*(?: \.?\w[\w./-]*){0,3}))"
)
_REST_OF_A_KEY = re.compile(r"""(\w{0,40})["'*]{0,2} ?[:=>]""")
_TAG = re.compile(r"<(?:\w+:)?(?P<name>[\w.-]+)(?: [^<>]*)?(?<!/)\Z")
_QUOTED = re.compile(
    r"""[ \t]{0,24}(?P<list>\[\s*)?[uf]?(?P<quote>["'„“])"""
    rf"""(?P<value>(?:(?!(?P=quote))[^\n“”]|''?(?=\w)){{0,{_LONGEST_VALUE}}})["'“”]"""
)
_NEXT_IN_A_LIST = re.compile(rf"""\s*,\s*["'](?P<value>[^"'\n]{{1,{_LONGEST_VALUE}}})["']""")
_ELEMENT = re.compile(
    rf"\s*(?:<!\[CDATA\[)?(?P<value>[^<>\]]{{1,{_LONGEST_VALUE}}}?)\s*(?:\]\]>)?</"
)
# In a form, a value ends with its line, or where the next label starts.
_REST_OF_LINE = re.compile(
    rf"\*{{0,2}}[ \t]{{0,40}}(?P<value>\S[^\n\t{BARRIER}]{{0,{_LONGEST_VALUE}}}?)"
    rf"(?=[ \t]*(?:\Z|[\n\t{BARRIER}}}])|  | #| [|·•] |[,;.]? [^\W\d][\w./-]{{1,24}}:(?:\s|\Z))"
)
_WORDS = re.compile(  # `city=Bad Tölz&…`, `CN=Ole Brandt,OU=…`
    rf"(?P<value>[^\s&;,:\"'<>(){BARRIER}]+(?: [^\s&;,:\"'<>()={BARRIER}]+){{1,4}}"
    rf"(?=[&;,:]\w+[=:]|\n|\Z)"
    rf"|[^\s&;,\"'<>(){BARRIER}]+)(?P<in_code>[(,)](?!\w+=))?"
)
_INI_LINES = re.compile(r"^\[[\w .-]+\]\n(?:[\w.-]+ = .*\n)*[\w.-]+ \Z", re.MULTILINE)
_NEXT_PAIR = re.compile(r"[ &][\w.-]+=")
_NUMBER = re.compile(r" *(-?\d[\d.]*)")
_BEFORE_A_NUMBER = re.compile(r"""[:=>](?=[ \t]?["']?-?\Z)""")
_FIGURE = re.compile(r"[\d.,]+")
_PART = re.compile(r"[^;\s][^;]*(?<=\S)")
_VCARD = {"N": Topic.PERSON, "FN": Topic.PERSON, "NICKNAME": Topic.PERSON, "ADR": Topic.STREET}
_VCARD_VALUE = re.compile(r":(?:[^\W\d]|;)")
_CODE = re.compile(
    r"[$%{<\[(*&!?#|>-].*|.*[{}=;,]"  # a variable, a template, or a line that goes on
    r"|[\w.]+[(\[].*|[a-z_]+(?:_[a-z]+|[A-Z][a-z]+)+|[A-Z]+(?:_[A-Z]+)+"  # a call, or an identifier
    r"|(?:self|this|\w*(?:user|data|req|request|row|form|props|args|config|env|model))s?\.\w.*"
)


class _Field(NamedTuple):
    start: int
    end: int
    key: str
    topic: Topic


def read_fields(text: str) -> list[Cell]:
    """The values whose key we know, disjoint and in order."""
    fields = list(_fields(text))
    starts = [field.start for field in fields]
    cells: list[Cell] = []
    for start, end, key, topic in fields:
        record = fields[bisect_left(starts, start - _RECORD) : bisect_left(starts, end + _RECORD)]
        others = [other.topic for other in record if other.key not in (key, "id", "Id", "ID")]
        cells += (
            Cell(start + left, start + right, key, masked_as)
            for left, right, masked_as in parts_of_field(key, topic, text[start:end], others)
        )
    return cells


def is_a_key(text: str, start: int, end: int) -> bool:
    """Whether this stretch begins a key that we know, such as `street` in `street: Am Hang`."""
    rest = _REST_OF_A_KEY.match(text, end)
    return bool(rest and topic_of_whole(text[start : rest.end(1)]))


def is_an_amount(text: str, start: int, end: int) -> bool:
    """Whether this is a number under a key such as `salary`, which a table would keep too."""
    sign = _BEFORE_A_NUMBER.search(text, max(0, start - 4), start)
    key = _key_before(sign) if sign and _FIGURE.fullmatch(text, start, end) else ""
    return bool(AMOUNT.search(key.rpartition(" ")[2]))


def _fields(text: str) -> Iterator[_Field]:
    topics: dict[str, tuple[str, Topic | None]] = {}  # records repeat their keys
    end = 0
    for sign in _SIGN.finditer(text):
        written = _key_before(sign) if sign.start() >= end else ""
        if written not in topics:
            topics[written] = _known_end_of(written)
        key, topic = topics[written]
        for start, end in _values_after(sign, key) if topic else ():
            assert topic is not None
            if key in _VCARD:
                parts = _PART.finditer(text, start, end)
                yield from (_Field(*part.span(), key, topic) for part in parts)
            else:
                yield _Field(start, end, key, topic)


def _key_before(sign: re.Match[str]) -> str:
    if sign[0].startswith("-"):
        return sign[0].strip("- ")
    before = sign.string[max(0, sign.start() - _LONGEST_KEY) : sign.start()]
    if sign[0] == "\n":
        line = before.rpartition("\n")[2]
        return "" if " " in line else line
    if sign[0] == ">":
        return tag["name"] if (tag := _TAG.search(before)) else ""
    key = _KEY.match(before[::-1])
    written = (key["quoted"] or key["bare"])[::-1] if key else ""
    # In a vCard, the value follows at once, and parts of a name or an address have semicolons.
    is_no_vcard = written in _VCARD and not _VCARD_VALUE.match(sign.string, sign.start())
    is_a_type = written == "str" and key and key["bare"]  # and not the street
    return "" if is_no_vcard or is_a_type else written


def _known_end_of(written: str) -> tuple[str, Topic | None]:
    """A label may follow other words: "Bitte ändern, Nachname: …", `WHERE last_name = …`."""
    words = written.split()
    if written.lower() == "id":  # it counts only in a person's record
        return written, Topic.PERSONAL_ID
    for first in range(len(words)):
        if 0 < first < len(words) - 2:
            continue
        key = " ".join(words[first:])
        topic = _VCARD.get(written) or topic_of_whole(key)
        # "Name" alone says little after another word, as in "file name" or "IP address".
        is_weak = first and topic in (Topic.NAME, Topic.STREET) and not words[first - 1].isupper()
        if topic and not (is_weak and is_vague(key)):
            return key, topic
    return written, Topic.PERSONAL if is_personal(written) else None


def _values_after(sign: re.Match[str], key: str) -> Iterator[tuple[int, int]]:
    text, position = sign.string, sign.end()
    if sign[0] == ">":
        if element := _ELEMENT.match(text, position):
            yield element.span("value")
    elif sign[0] == "\n":
        while line := _LINE.match(text, position):
            yield line.span("value")
            position = line.end()
    elif value := _QUOTED.match(text, position):
        is_a_list = value["list"]
        while value:
            yield value.span("value")
            value = _NEXT_IN_A_LIST.match(text, value.end()) if is_a_list else None
    elif sign[0] == ":" and text[sign.start() - 1] in "\"'":  # JSON, so a number or a constant
        if number := _NUMBER.match(text, position):
            yield number.span(1)
    elif sign[0] == ":":
        value = _REST_OF_LINE.match(text, position)
        if value and (key in _VCARD or not _CODE.fullmatch(value["value"])):
            yield value.span("value")
    elif value := _WORDS.match(text, position + text.startswith(" ", position)):
        is_spaced = sign[0] in ("==", "=>") or text.startswith(" ", position)
        is_a_variable = (is_spaced or value["in_code"]) and not value["value"][0].isdigit()
        if is_spaced and _INI_LINES.search(text, max(0, sign.start() - _RECORD), sign.start()):
            is_a_variable = False
        is_in_a_log = _NEXT_PAIR.match(text, value.end()) and value["value"].isidentifier()
        if not is_a_variable and (is_in_a_log or not _CODE.fullmatch(value["value"])):
            yield value.span("value")
