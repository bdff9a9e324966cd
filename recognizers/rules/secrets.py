"""How much of a field is its secret, and what only stands in a secret's place."""

import re
from collections.abc import Iterator

from recognizers import lists
from recognizers.block import Block
from recognizers.boundaries import BARRIER
from recognizers.fields import Labelled, is_a_caption, is_a_value
from recognizers.labels import LABELS
from recognizers.rule import FieldForm, Place
from recognizers.structure.values import Notation
from recognizers.text.shapes import is_identifier, is_path
from recognizers.text.spelling import WORD, plain
from recognizers.vocabulary import any_of, word_set

# A random password can start like any of these. So each counts only if it is made of words.
_TEMPLATE = re.compile(
    r"[$%#@]?[{(<\[][^*^~;!#@&`]*[})>\]]s?|\$[A-Za-z_]+(?:_\w+)?|\$\d|%\w|%\w+%|\$env:\w+"
    rf"|(?i:{any_of('your')})[ _-]\D*"
)
_CODE = re.compile(
    r"(?s:(?:\$_|[a-z_]{2,}+)(?:\??\.[A-Za-z_]+(?:\d[A-Z][A-Za-z]+)?)+[),;!]*"
    r"|[A-Za-z_]{3,}[)\]},;:]+"  # an attribute, an argument
    rf"|{any_of('keywords')} .*"
    r"|[!&*:][a-z_]{3,}(?: .*)?)"  # YAML's tags and anchors, and SQL's parameters
)
_COMMANDLET = re.compile(f"{any_of('powershell verbs')}-[A-Z][a-z]")
_SLICE = re.compile(r"[a-z_]+\[-?\d*:-?\d*\]")
_CALL = re.compile(r"(?P<name>[A-Za-z_][\w.]{2,}+)(?:\((?!\d)|\[)[^!#]*", re.DOTALL)
_OPENS_AN_OBJECT = re.compile(r"""[\[{(](?:[\s"'{\[]|[a-z]+(?::|$)|$)|[|>]-?$""")
_SYNTAX = re.compile(
    r"(?=(?:[;&,\n]|[;,.]? +)(?P<key>[\w./-]{2,40})(?: [A-Z]\w{1,20}){0,2} ?(?:=|:\s|:$)"
    r"| +(?:#|--|&&|[|·•]{1,2}|\.?/) ?(?P<word>\w+)|\n(?P<line>\w+)[ ,]"
    r"| # | && | -[A-Za-z] |(?<=\w) \\$|\n\n|</[a-z]+>|<br ?/?>|<[a-z]+ [a-z]+=\")"
)
_PLAIN_WORD = re.compile(r"\(?(?:[^\W\d_][a-zäöüß]*(?:-[^\W\d_]+)*|\d{1,4})[.,!?:)]*")
_SMALL_WORDS = word_set("small")
_SHORTEST = 3


def is_a_placeholder(value: str) -> bool:
    is_a_template = _TEMPLATE.fullmatch(value) and _is_made_of_words(value)
    return (
        bool(is_a_template)
        or len(set(value)) < 2
        or not is_a_value(value)
        or not value.strip("*•.x ")
    )


def is_code(value: str) -> bool:
    if _COMMANDLET.match(value) or _SLICE.fullmatch(value):
        return True
    if call := _CALL.fullmatch(value):
        names = re.findall("[A-Z]?[a-z]{3,}", call["name"])
        return any(name in lists.DICTIONARY for name in names) and 2 * len("".join(names)) > len(
            call["name"]
        )
    return bool(_CODE.fullmatch(value) and _is_made_of_words(value)) or is_path(value)


def is_a_word(value: str) -> bool:
    return bool(_PLAIN_WORD.fullmatch(value)) and not value[0].isdigit()


def _is_made_of_words(value: str) -> bool:
    words = WORD.findall(value)
    are_long = 3 * len(words) <= sum(map(len, words)) or len(words) < 2
    return are_long and all(map(is_identifier, words))


class SecretForm(FieldForm):
    """The value up to its limit, unless what follows its first word is a sentence or a command."""

    def holds(self, field: Labelled) -> bool:
        return self.topic in field.meaning.topics

    def find(self, block: Block) -> Iterator[tuple[Place, str]]:
        for field in filter(self.holds, block.fields_about(self.topic)):
            value = block.source.text[field.start : field.limit or field.end]
            if field.limit and BARRIER in block.text[: field.start].rpartition("\n")[2]:
                value = block.text[field.start : field.limit].partition(BARRIER)[0]  # in a cell
            value = _without_prose(_without_syntax(value), field.notation) if field.limit else value
            if _is_a_secret(value, field) and (not self.check or self.check(value)):
                yield (field.start, field.start + len(value)), ""


def _without_syntax(value: str) -> str:
    """Up to the next key, option, comment or tag. That has to hold a known word."""
    for syntax in _SYNTAX.finditer(value, 1):
        word = re.search("[A-Z]?[a-z]+|[A-Z]+", syntax[syntax.lastgroup or 0])
        if not syntax.lastgroup or (word and _is_known(word[0], syntax[syntax.lastgroup])):
            return value[: syntax.start()]
    return value


def _is_known(word: str, key: str) -> bool:
    is_listed = word in lists.EVERYDAY_WORDS or (
        len(word) > 3 and (word in lists.DICTIONARY or word in lists.PRODUCTS)
    )
    return is_identifier(key) and (
        (len(word) > 2 and is_listed)
        or key.lower() in _SMALL_WORDS - {"a", "i"}
        or bool(re.match("[A-Z]{2,}_[A-Z]{2}", key))
        or (len(key) > 2 and bool(LABELS.named_by(key).types))
    )


def _without_prose(value: str, notation: Notation) -> str:
    first, *rest = value.split(" ")
    if not rest or is_a_placeholder(value) or is_code(value):
        return value
    if is_a_word(first) and len(first) > 3 and len(rest) > 2 and rest[0] in _SMALL_WORDS:
        return first if notation is Notation.ASSIGNED else ""
    words = [plain(word.strip("(.,!?:)")) for word in rest if _PLAIN_WORD.fullmatch(word)]
    is_prose = 3 * len(words) >= 2 * len(rest) and len("".join(words)) > 2
    has_grammar = any(len(word) > 1 and word in _SMALL_WORDS for word in (plain(first), *words))
    is_a_command = (
        notation is Notation.ASSIGNED
        and len(rest[0]) > 2
        and rest[0].isalnum()
        and rest[0] in lists.PRODUCTS
    )
    is_a_remark = (
        has_grammar
        or (rest[0].startswith("(") and ")" in value)
        or (len(rest) == 1 and notation is Notation.STATED and is_a_word(first))
    )
    if (
        is_a_command
        or not is_a_value(first)
        or (_is_made_of_words(value) and (is_a_placeholder(first) or is_code(first)))
        or (is_prose and is_a_remark)
    ):
        is_a_word_too = notation is not Notation.ASSIGNED and _PLAIN_WORD.fullmatch(first)
        return "" if is_a_word_too else first.rstrip(",.")
    return value


def _is_a_secret(value: str, field: Labelled) -> bool:
    if len(value) < _SHORTEST or is_a_placeholder(value) or is_a_placeholder(value.rstrip(",;)")):
        return False
    is_a_phrase = " " in value and value[0].isupper()  # unlike `super-secret-password`
    if (is_a_phrase or value.isalpha()) and is_a_caption(value, field):
        return False
    if field.notation is Notation.DELIMITED:
        return not (field.masked_as and value.isalpha() and value in lists.EVERYDAY_WORDS)
    if value in _SMALL_WORDS or (
        _OPENS_AN_OBJECT.match(value)
        and (field.notation is Notation.EXPRESSION or _is_made_of_words(value))
    ):
        return False
    if re.match(rf"{re.escape(field.key)}(?:$| [-+] )", value):
        return False  # pw = pw + c
    is_a_variable = field.notation is Notation.EXPRESSION and re.fullmatch(
        r"[A-Za-z_. ]+\W*", value
    )
    return not (is_a_variable and _is_made_of_words(value)) and not is_code(value)
