"""Passwords after a label, or in a connection string. Not the code that handles them.

Specimens: Passwort: Sommer2024!, postgres://app:s3cret@db
"""

import re

from recognizers.boundaries import BARRIER, WORD_START
from recognizers.clues import at_one_of
from recognizers.labels import ASSIGNED, FOR_WHAT, IS, LONGEST_LINK, spellings
from recognizers.rule import USUAL, Form, Rule
from recognizers.spans import Rank

_WORDS = spellings("pass(wor[dt]|phrase|code|wd)", "kennwort")
_LABEL = (
    rf"(?:{_WORDS}(?:_(?:PROD|DEV|TEST|STAGING|\d))?|{WORD_START}(?i:pwd?)|_PASS"
    r"|(?:db|user|admin|smtp|mail)_pass)"
)
_URL_USER = r"://[^\s:/@]{0,64}:"
_LONGEST = 400
# It ends at the quote that opened it, and may hold others. A `\n` in it has become a line break.
_QUOTED = (
    rf"""(?:(["'`])|[„“‚])(?P<value>(?!["'`])[^\n{BARRIER}]{{3,{_LONGEST}}}?"""
    rf"""|[^\s"]{{1,60}}\n[^\s"]{{1,60}})"""
    r"""(?(1)\1|[“”‘])(?![\w#$%@])"""
)
# Punctuation at the end belongs to the sentence, but an exclamation mark to the password.
_CHARACTER = r"""[^\s"'`,;.<>&]|[,.&](?=[^\s"'])(?!\w+=)|[;<](?=\d)"""
_BARE = rf"(?P<value>(?>(?:{_CHARACTER}){{3,{_LONGEST}}}))"
_ENDS_THE_PHRASE = rf"(?=[.,;&\"']|[ \t]*(?:$|[\n{BARRIER}]))"

_PLACEHOLDER = re.compile(
    r"[$%]?[{(<\[].*|\$[A-Za-z_]+(?:_\w+)?|%\w|(.)\1*|\W+"  # a variable, or ****
    r"|.*(?:\{\w*\}|%s).*|(?:your|my|the|dein|ihr)[ _-]\D*"  # a template, or your_password
    r"|\D* passwor[dt]\D*|passwor[dt] \D*"  # a message about a password
    r"|(?:new_?|old_?)?(?:pass(?:wor[dt]|wd)?|pwd)|none|null|nil|true|false|undefined|redacted",
    re.IGNORECASE,
)
_CODE = re.compile(
    r"[\w.]+[(\[][^!#]*"  # a call or subscript
    r"|[A-Za-z_]+(?:\.[A-Za-z_]\w*)+\)*"  # an attribute
    r"|[A-Za-z]*(?:_[A-Za-z]+)+\)*|[a-z]+(?:[A-Z][a-z]+)+"  # snake_case, camelCase
    r"|[A-Za-z]+[):\]}]+"  # the last argument
    r"|(?i:str|string|bytes|text|int|bool|any|optional|required|varchar|secretstr|yes)"
    r"|[/~]\S*/.*|/[a-z]+"  # a path
)
_PLAIN_WORD = re.compile(r"[^\W\d_][a-zäöüß]*(?:-[^\W\d_]+)*[!?:)]*")


def _is_a_value(value: str) -> bool:
    return not _PLACEHOLDER.fullmatch(value) and value == value.strip()


def _is_no_code(value: str) -> bool:
    return _is_a_value(value) and not _CODE.fullmatch(value)


def _is_no_word(value: str) -> bool:
    return _is_no_code(value) and not _PLAIN_WORD.fullmatch(value)


class Password(Rule):
    NAME = "PasswordRecognizer"
    ENTITY = "PASSWORD"
    CLUE = at_one_of("pPkK\N{KELVIN SIGN}:", rf"{_WORDS}|(?i:(?<=_)pass|pwd?\b)|{_URL_USER}")
    REACH = LONGEST_LINK + _LONGEST + 32
    FORMS = (
        Form("quoted", f"{_LABEL}(?:{ASSIGNED}|{IS}){_QUOTED}", USUAL, _is_a_value),
        Form("after a label", f"{_LABEL}(?:{ASSIGNED}|{IS}){_BARE}", USUAL, _is_no_word),
        Form(
            "argument",
            f"{_WORDS}{FOR_WHAT}:? (?=\\S{{0,20}}\\d)(?=\\S{{6}}){_BARE}",
            USUAL,
            _is_no_word,
        ),
        Form(
            "a word",
            rf"{_LABEL}(?:=|:\**[ \t]{{0,8}}| lautet:? ){_BARE}{_ENDS_THE_PHRASE}",
            USUAL,
            _is_no_code,
        ),
        Form(
            "a capitalised word",  # "Mein Passwort ist abgelaufen" is none
            rf"{WORD_START}(?i:mein|unser|my|our) (?:\w{{1,20}}[ -]?)?{_WORDS}{IS}"
            rf"(?=[A-ZÄÖÜ][a-zäöü]){_BARE}{_ENDS_THE_PHRASE}",
            USUAL,
            _is_no_code,
        ),
        Form(
            "quoted argument",
            rf"""{_WORDS}[ (]["'](?P<value>[^\s"']{{6,128}})["']""",
            USUAL,
            _is_no_word,
        ),
        Form(
            "own line",
            rf"{_WORDS}: ?\n(?=\S{{0,20}}\d)(?=\S{{6,64}}(?:\n|$)){_BARE}",
            USUAL,
            _is_no_word,
        ),
        Form(
            "words with underscores",
            r"(?:PASSWORD=|(?:Passwort|Kennwort): )(?P<value>[A-Za-z]\w*_\w+)(?=\.?(?:\s|$))",
            USUAL,
            _is_a_value,
        ),
        Form("element", rf"<{_WORDS}>(?P<value>[^<\n]{{3,128}})</", USUAL, _is_a_value),
        Form("connection string", rf"{_URL_USER}(?P<value>[^\s/]{{1,128}})@", USUAL, _is_a_value),
    )
    IN_A_COLUMN = Form("column", r"\S{4,128}", USUAL, _is_no_word)
    rank = Rank.SECRET
