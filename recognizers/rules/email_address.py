"""E-mail addresses whose domain has a public suffix, or one that is usual in private networks.

Specimens: jana.roth@example.de, jana.roth (at) example.de, p dot dunn at gmail dot com
"""

import re
from collections.abc import Callable

from recognizers.clues import any_of
from recognizers.domains import has_known_suffix
from recognizers.rule import PLAUSIBLE, PROVEN, USUAL, Form, Rule
from recognizers.spans import Rank

# RFC 5322 also allows =, /, |, { and more, but in a prompt those separate a key from an address.
_LOCAL = r"(?<!\w)\w(?>(?:[\w+%-]|['&](?=\w)|\.(?!\.)){0,127})"
_NO_CALL = r"(?:(?<=\.(?:de|at|ch|eu|uk))|(?<=\.(?:com|org|net))|(?!\())"  # `a@b.dot(c)`
_ADDRESS = (
    rf"{_LOCAL}@(?:[^\W_][\w-]{{0,62}}+\.){{1,8}}[^\W\d_]{{2,24}}+(?:--\w{{1,59}})?{_NO_CALL}"
)

# An address that is spelt out, for a listener or against harvesters.
_OPEN, _CLOSE = r" ?[(\[{<] ?", r" ?[)\]}>] ?"
_AT_IN_BRACKETS = rf"{_OPEN}(?i:at|ät|@){_CLOSE}"
_AT_AS_A_WORD = r" (?:at|AT|ät|@) "
_SPELT_DOT = rf"(?i:{_OPEN}(?:dot|punkt|\.){_CLOSE}| (?:dot|punkt) )"
_DOT = rf"(?:\.|{_SPELT_DOT})"
_JOINT = rf"(?:{_DOT}| (?i:underscore|unterstrich|dash|hyphen|minus|bindestrich) )"
_PART = r"\w[\w+-]{0,23}+"
_NO_PRONOUN = r"(?!(?i:me|us|him|her|them|you|it|is|are|one|account|address|e?mail) )"
_NAME = rf"(?<![\w.+-]){_NO_PRONOUN}{_PART}(?:{_JOINT}{_PART}){{0,3}}"
_SUFFIX = rf"{_DOT}[A-Za-z]{{2,12}}\b"
_HOST = rf"{_PART}(?:{_JOINT}{_PART}){{0,2}}{_SUFFIX}"
_MAIL_PROVIDER = (
    r"(?i:gmail|googlemail|gmx|web|outlook|hotmail|yahoo|icloud|t-online|posteo|proton(?:mail)?"
    r"|bluewin|freenet|aol|aon|btinternet)"
)
_SPELT_AT = rf"[tT](?<=[aAäÄ].)(?:{_CLOSE}|(?<= ..) (?u:{_PART}{_JOINT}\w))"


def _is_spelt_address(value: str) -> bool:
    host = re.split(f"{_AT_IN_BRACKETS}|{_AT_AS_A_WORD}|@", value)[-1]
    return has_known_suffix(re.sub(_JOINT, ".", host))


def _count_of_signs(value: str) -> int:
    """How much speaks for an address and against "look at example.com"."""
    name, host = re.split(_AT_AS_A_WORD, value, maxsplit=1)
    is_spoken = re.search(_SPELT_DOT, host)
    is_a_login = re.search(rf"{_JOINT}|_|\w\d", name)
    is_a_provider = re.match(_MAIL_PROVIDER + _DOT, host)
    signs = bool(is_spoken) + bool(is_a_login) + 2 * bool(is_a_provider)
    return signs if _is_spelt_address(value) else 0


def _spelt(name: str, at: str, score: float, check: Callable[[str], bool]) -> Form:
    return Form(name, f"{_NAME}{at}{_HOST}", score, check, clue=at)


def _is_address(value: str) -> bool:
    return "@" in value and has_known_suffix(value.rpartition("@")[2])


class EmailAddress(Rule):
    NAME = "EmailRecognizer"
    ENTITY = "EMAIL_ADDRESS"
    CLUE = any_of("[@]", _SPELT_AT)
    REACH = 160
    FORMS = (
        Form("known suffix", _ADDRESS, PROVEN, _is_address, may_overshoot=True, clue="@"),
        Form("other suffix", rf"{_ADDRESS}(?!\w)", PLAUSIBLE, clue="@"),
        _spelt("at in brackets", _AT_IN_BRACKETS, USUAL, _is_spelt_address),
        _spelt("spoken", _AT_AS_A_WORD, USUAL, lambda value: _count_of_signs(value) > 1),
        _spelt("perhaps spoken", _AT_AS_A_WORD, PLAUSIBLE, lambda v: _count_of_signs(v) == 1),
    )
    CONTEXT = ("email", "e mail", "mail", "mailto", "contact", "kontakt")
    rank = Rank.EMAIL
