"""E-mail addresses whose domain has a public suffix, or one that is usual in private networks.

Specimens: jana.roth@example.de, jana.roth (at) example.de, p dot dunn at gmail dot com
"""

import re
from collections.abc import Callable, Iterator

from recognizers.clues import Index
from recognizers.formats.domains import has_known_suffix
from recognizers.rule import PLAUSIBLE, PROVEN, USUAL, Form
from recognizers.rules.password import is_in_a_connection_string
from recognizers.spans import Rank, Span
from recognizers.word_rule import WordForm, WordRule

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
_FILE_NAME = re.compile(r"\.(?:py|js|ts|md|txt|pdf|html|json|ya?ml|exe)$")
_LONGEST_NAME = 144


def _is_spelt_address(value: str) -> bool:
    host = re.split(f"{_AT_IN_BRACKETS}|{_AT_AS_A_WORD}|@", value)[-1]
    return has_known_suffix(re.sub(_JOINT, ".", host))


def _count_of_signs(value: str) -> int:
    """How much speaks for an address and against "look at example.com"."""
    name, host = re.split(_AT_AS_A_WORD, value, maxsplit=1)
    is_spoken = re.search(_SPELT_DOT, host)
    is_a_login = not _FILE_NAME.search(name) and re.search(rf"{_JOINT}|_|\w\d", name)
    is_a_provider = re.match(_MAIL_PROVIDER + _DOT, host)
    signs = bool(is_spoken) + bool(is_a_login) + 2 * bool(is_a_provider)
    return signs if _is_spelt_address(value) else 0


def _spoken(name: str, score: float, check: Callable[[str], bool]) -> WordForm:
    rest, stems = _AT_AS_A_WORD + _HOST, (" at ", " ät ", " @ ")
    return WordForm(name, _NAME + rest, score, check, clue=rest, stems=stems, lead=_LONGEST_NAME)


def _is_address(value: str) -> bool:
    return "@" in value and has_known_suffix(value.rpartition("@")[2])


class EmailAddress(WordRule):
    NAME = "EmailRecognizer"
    ENTITY = "EMAIL_ADDRESS"
    CLUE = "@"
    REACH = 1  # an address is one word
    FORMS = (
        Form("known suffix", _ADDRESS, PROVEN, _is_address, may_overshoot=True),
        Form("other suffix", rf"{_ADDRESS}(?!\w)", PLAUSIBLE),
    )
    WORD_FORMS = (
        WordForm(
            "at in brackets",
            _NAME + _AT_IN_BRACKETS + _HOST,
            USUAL,
            _is_spelt_address,
            clue=_AT_IN_BRACKETS,
            stems=tuple("([{<"),
            lead=_LONGEST_NAME,
        ),
        _spoken("spoken", USUAL, lambda value: _count_of_signs(value) > 1),
        _spoken("perhaps spoken", PLAUSIBLE, lambda value: _count_of_signs(value) == 1),
    )
    CONTEXT = ("email", "e mail", "mail", "mailto", "contact", "kontakt")
    rank = Rank.EMAIL

    def _matches(self, index: Index) -> Iterator[Span]:
        """A password and the host after it only look like an address."""
        spans = super()._matches(index)
        return (span for span in spans if not is_in_a_connection_string(index.text, span.start))
