"""Passwords after a label, or in a connection string. Not the code that handles them.

Specimens: Passwort: Sommer2024!, postgres://app:s3cret@db
"""

import re

from recognizers.base import Rank
from recognizers.boundaries import BARRIER, WORD_START
from recognizers.rule import USUAL, Form, Rule

_WORDS = r"(?i:pass(?:wor[dt]|phrase|code|wd)|kennwort)"
_LABEL = rf"(?:{_WORDS}|{WORD_START}(?i:pwd?)|_PASS)"
_FOR_WHAT = r"(?: (?:für|for|zum?|zur|von|to|of)(?: [^\s:]{1,30}){1,4}?)?"
_IS = rf"{_FOR_WHAT} (?:is|ist|was|war|lautet)(?: (?:now|jetzt|nun))?:? "
_ASSIGNED = r"""["'\]*]{0,2} {0,8}(?::=|=>|[:=](?!=))\**[ \t]{0,8}"""
# It ends at the quote that opened it, and may hold others. A `\n` in it has become a line break.
_QUOTED = (
    rf"""(?:(["'`])|[„“‚])(?P<value>(?!["'`])[^\n{BARRIER}]{{3,400}}?|[^\s"]{{1,60}}\n[^\s"]{{1,60}})"""
    r"""(?(1)\1|[“”‘])(?![\w#$%@])"""
)
# Punctuation at the end belongs to the sentence, but an exclamation mark to the password.
_BARE = r"""(?P<value>(?:[^\s"'`,;.<>&]|[,.&](?=[^\s"'])(?!\w+=)){3,400}+)"""
_ENDS_THE_PHRASE = rf"(?=[.,;&\"']|[ \t]*(?:$|[\n{BARRIER}]))"

_PLACEHOLDER = re.compile(
    r"[$%]?[{(<\[].*|\$[A-Za-z_]+|%\w|(.)\1*|\W+|.*(?:\{\w*\}|%s).*|(?:your|my|the|dein|ihr)[ _-].*"
    r"|(?:new_?|old_?)?(?:pass(?:wor[dt]|wd)?|pwd)|none|null|nil|true|false|undefined|redacted",
    re.IGNORECASE,
)
_CODE = re.compile(
    r"[\w.]+[(\[].*|[A-Za-z_]+(?:\.[A-Za-z_]\w*)+\)*|[A-Za-z]*(?:_[A-Za-z]+)+\)*|[A-Za-z]+[):\]}]+"
    r"|(?i:str|string|bytes|text|int|bool|any|optional|required|varchar|secretstr|yes)|[/~]\S*/.*"
    r"|[a-z]+(?:[A-Z][a-z]+)+"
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
    CLUE = r"[PpKk@](?:ass[WwPpc]|ASS|[Ww][Dd]?\b|ennw|ENNW|(?<=@))"
    REACH = 130
    FORMS = (
        Form("quoted", f"{_LABEL}(?:{_ASSIGNED}|{_IS}){_QUOTED}", USUAL, _is_a_value),
        Form("after a label", f"{_LABEL}(?:{_ASSIGNED}|{_IS}){_BARE}", USUAL, _is_no_word),
        Form(
            "argument",
            f"{_WORDS}{_FOR_WHAT}:? (?=\\S{{0,20}}\\d)(?=\\S{{6}}){_BARE}",
            USUAL,
            _is_no_word,
        ),
        Form(
            "a word",
            rf"{_LABEL}(?:=|:\**[ \t]{{0,8}}| lautet:? ){_BARE}{_ENDS_THE_PHRASE}",
            USUAL,
            _is_no_code,
        ),
        Form("element", rf"<{_WORDS}>(?P<value>[^<\n]{{3,128}})</", USUAL, _is_a_value),
        Form(
            "connection string", r"://[^\s:/@]{0,64}:(?P<value>[^\s/]{1,128})@", USUAL, _is_a_value
        ),
    )
    rank = Rank.SECRET
