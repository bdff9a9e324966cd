"""Each key with its value: in JSON, YAML, .env, XML, SQL, LDIF, forms, queries and commands."""

import re
from collections.abc import Callable, Iterator
from itertools import chain

from recognizers.structure.source import ESCAPED_OPENING, QUOTES, Source
from recognizers.structure.values import LONGEST_VALUE, Field, Notation, value_at
from recognizers.text.spelling import plain_words
from recognizers.vocabulary import any_of, words

NEXT_ARGUMENT = r"""(?:["']?,\s*+|["']?\n *- | (?:\\\n *)?)"""  # in a list, or in a shell
_SIGN = re.compile(
    r"[:=\n-](?:(?<=[:=])(?:=(?= )|(?<=[ \"']=)>|(?<==)|(?<!::)(?!:\w|//|[?-]\S))"
    rf"""|(?<=[\s"']-)(?P<option>-[a-z][\w.-]{{1,40}}|[A-Z][a-z]\w{{1,40}}){NEXT_ARGUMENT}"""
    r"""(?=\S)(?!["']?--?[a-z][a-z-]*(?:[\s=]|["']?(?:[\s,\]]|\Z)))"""
    r"|(?<=[a-z.]\n)(?=[A-Z]{0,3}-?\d[\d./-]{3}))"  # a column that was copied from a PDF
)
# The key before a sign. It is matched on the reversed text, so that a regex can start at the sign.
_WORD = r"\.?[\w#][\w./'-]*(?<!')"
_KEY = re.compile(
    r"""(?: [\w\[\]|]{3,20} :(?=\w))?[ \t]{0,24}[\]*]{0,2}"""  # a type hint, or Markdown
    r"""(?:["'`](?P<quoted>[\w .$/:#()-]{1,60})["'`]"""
    r"|(?:[^\s:;]{1,40}=[A-Za-z]{2,12};)*"  # a vCard's parameters
    rf"(?P<words>(?:\)[^()\n]{{1,24}}\( ?)?(?P<word>{_WORD})(?: {_WORD}){{0,3}}))"
    r"""(?P<opening>(?:-{1,2}|D-)?["']|[;&?]| *(?:- *)?(?:tropxe|tes|VNE)? *$)?""",
    re.MULTILINE,
)
_NUMBER = re.compile(r" *(-?\d[\d.]*)(?![^\s,\]}])")
_SECTION = re.compile(
    r"^ *\[[\w .\"-]+\]\n(?:(?: *[\w.-]+ *=.*| *#.*|)\n)*[\w. -]+\Z", re.MULTILINE
)
_IN_A_CALL = re.compile(r"[\w.]+(?:[()\[]|,(?!\w+=))")
# The lines below a key: items of a list, a block of text, or numbers.
_BELOW = re.compile(
    r"""(?: *[|>]-?\n +| *\n *- +)(?![\w.-]+:\s)|:? ?\n(?=[A-Z]{0,3}-?\d[\w./ -]{3,30}$)""",
    re.MULTILINE,
)

_OPEN = f"[<{ESCAPED_OPENING}]"
_ELEMENT = re.compile(
    rf"{_OPEN}(?=(?:\w+:)?(?P<tag>[\w.-]++)(?P<attributes> [^<>]{{1,300}})?>\s*+"
    rf"(?:<!\[CDATA\[(?P<data>.{{1,{LONGEST_VALUE}}}?)\]\]>|(?P<text>[^<]{{1,{LONGEST_VALUE}}}?))"
    rf"\s*{_OPEN}/(?:\w+:)?(?P=tag)>)"
)
_NAMING_ATTRIBUTE = re.compile(rf" (?i:{any_of('pair names')})=[{QUOTES}]([^{QUOTES}]+)")
# `define('KEY', 'value')` and the like, where the key is an argument too
_TUPLE = re.compile(r"""[(\[] ?["']([\w. -]{2,60})["'], ?(?=["'][^\n]{1,200}?["'] ?[)\]])""")
_OUTER_KEY = re.compile(  # `"passport": {"number"`
    r"""\b([\w.-]{2,60}+)["']?: ?(?:\[?\s*\{[^{}]{0,200}?|\n +)["']?\w+["']?\Z"""
)
_NAMES, _VALUES, _VAGUE = (
    {"".join(plain_words(word)) for word in words(name)}
    for name in ("pair names", "pair values", "vague keys")
)
_IN_PAIRS = _NAMES | _VALUES
_ALWAYS_READ = _IN_PAIRS | _VAGUE
_NEW_RECORD = re.compile(r"[{}]|/>|<\w+ |\n *- |\n\n|(?s:.{300})")


def read_keys(source: Source, is_label: Callable[[str], bool]) -> list[Field]:
    """Values under other keys than labels may be left out."""

    def matters(key: str) -> bool:
        return _plain(key) in _ALWAYS_READ or is_label(key)

    readers = _after_signs(source, matters), _in_elements(source), _in_tuples(source)
    fields = sorted(chain(*readers), key=lambda field: field.start)
    return [*fields, *_paired(source, fields)]


def _plain(key: str) -> str:
    return key.lower() if key.isascii() and key.isalnum() else re.sub(r"[\W_]", "", key.lower())


def _after_signs(source: Source, matters: Callable[[str], bool]) -> Iterator[Field]:
    text = source.lines
    for sign in _SIGN.finditer(text):
        if option := sign["option"]:
            if matters(option) and (
                field := value_at(source, sign.end(), option, Notation.ASSIGNED)
            ):
                yield field
            continue
        before = text[max(0, sign.start() - 100) : sign.start()]
        if not (written := _KEY.match(before[::-1])):
            continue
        is_first = written["opening"] is not None
        part = "words" if sign[0] == ":" or is_first else "word"
        key = (written["quoted"] or written[part])[::-1]
        if (sign[0] == "\n" and (" " in key or not is_first)) or not matters(key):
            continue
        above = text[max(0, sign.start() - 260) : sign.start()] if _plain(key) in _VAGUE else ""
        if outer := _OUTER_KEY.search(above):
            yield from _values(source, sign, f"{outer[1]} {key}", written)
        yield from _values(source, sign, key, written)


def _values(
    source: Source, sign: re.Match[str], key: str, written: re.Match[str]
) -> Iterator[Field]:
    text, position = source.lines, sign.end() - (sign[0] == "\n")
    if sign[0] in ":\n" and _BELOW.match(text, position):
        while (line := _BELOW.match(text, position)) and (
            field := value_at(source, line.end(), key, Notation.STATED, "\n")
        ):
            yield field
            position = text.find("\n", field.end) % (len(text) + 1)
        return
    is_spaced = sign[0] != "=" or text.startswith(" ", position)
    if sign[0] == ":":
        notation = Notation.EXPRESSION if written["quoted"] else Notation.STATED
    elif is_spaced and _SECTION.search(text, max(0, sign.start() - 600), sign.start()):
        notation = Notation.STATED
    else:
        is_code = is_spaced or _IN_A_CALL.match(text, position)
        notation = Notation.EXPRESSION if is_code else Notation.ASSIGNED
    if written["quoted"] and (number := _NUMBER.match(text, position)):
        yield Field(*number.span(1), key)
    elif sign[0] != "\n":
        opening = " " if written["opening"] is None and sign[0] != ":" else "\n"
        after = {";": ";", "&": "&", "?": "&"}.get(written["opening"], opening)
        if field := value_at(source, position, key, notation, after):
            yield field


def _in_elements(source: Source) -> Iterator[Field]:
    for element in _ELEMENT.finditer(source.exact):
        named = _NAMING_ATTRIBUTE.search(element["attributes"] or "")
        place = element.span("data" if element["data"] else "text")
        yield Field(*place, named[1] if named else element["tag"])


def _in_tuples(source: Source) -> Iterator[Field]:
    for key in _TUPLE.finditer(source.lines):
        if field := value_at(source, key.end(), key[1], Notation.EXPRESSION):
            yield field if key[1].isupper() else field._replace(notation=Notation.EXPRESSION)


def _paired(source: Source, fields: list[Field]) -> Iterator[Field]:
    """In `{"name": "DB_PASSWORD", "value": …}`, the key of one value is another value."""
    records, end = [dict[str, Field]()], 0
    for field in fields:
        if (key := _plain(field.key)) in _IN_PAIRS:
            if key in records[-1] or _NEW_RECORD.search(source.lines, end, field.start):
                records.append({})
            records[-1][key], end = field, field.limit or field.end
    for record in records:
        names = [source.text[record[key].start : record[key].end] for key in record.keys() & _NAMES]
        for key in record.keys() & _VALUES:
            yield from (record[key]._replace(key=name) for name in sorted(names))
