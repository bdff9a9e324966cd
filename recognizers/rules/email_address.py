"""E-mail addresses whose domain has a public suffix, or one that is usual in private networks."""

import re
from collections.abc import Callable, Iterator

from recognizers.block import Block
from recognizers.rule import PLAUSIBLE, PROVEN, USUAL, Form, Rule, WordForm
from recognizers.rules.url import has_known_suffix
from recognizers.spans import Rank, Span
from recognizers.vocabulary import any_of, words

# RFC 5322 also allows =, /, |, { and more, but in a prompt those separate a key from an address.
_LOCAL = r"(?<!\w)\w(?>(?:[\w+%-]|['&](?=\w)|\.(?!\.)){0,127})"
_NO_CALL = "|".join([*(rf"(?<=\.{s})" for s in words("common suffixes")), r"(?!\()"])  # a@b.dot(c)
_ADDRESS = (
    rf"{_LOCAL}@(?:[^\W_][\w-]{{0,62}}+\.){{1,8}}[^\W\d_]{{2,24}}+(?:--\w{{1,59}})?(?:{_NO_CALL})"
)

# An address that is spelt out, for a listener or against harvesters.
_OPEN, _CLOSE = r" ?[(\[{<] ?", r" ?[)\]}>] ?"
_AT_IN_BRACKETS = rf"{_OPEN}(?i:{any_of('at')}|@){_CLOSE}"
_AT_AS_A_WORD = rf" (?:{any_of('at')}|AT|@) "
_SPELT_DOT = rf"(?i:{_OPEN}(?:{any_of('dot')}|\.){_CLOSE}| {any_of('dot')} )"
_DOT = rf"(?:\.|{_SPELT_DOT})"
_JOINT = rf"(?:{_DOT}| (?i:{any_of('joints')}) )"
_PART = r"\w[\w+-]{0,23}+"
_NO_PRONOUN = rf"(?!(?i:{any_of('no mailbox')}) )"
_NAME = rf"(?<![\w.+-]){_NO_PRONOUN}{_PART}(?:{_JOINT}{_PART}){{0,3}}"
_SUFFIX = rf"{_DOT}[A-Za-z]{{2,12}}\b"
_HOST = rf"{_PART}(?:{_JOINT}{_PART}){{0,2}}{_SUFFIX}"
_MAIL_PROVIDER = f"(?i:{any_of('mail providers')})"
_FILE_NAME = re.compile(rf"\.{any_of('file extensions')}$")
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
    rest, stems = _AT_AS_A_WORD + _HOST, tuple(f" {at} " for at in (*words("at"), "@"))
    return WordForm(name, _NAME + rest, score, check, clue=rest, stems=stems, lead=_LONGEST_NAME)


def _is_address(value: str) -> bool:
    return "@" in value and has_known_suffix(value.rpartition("@")[2])


class EmailAddress(Rule):
    NAME = "EmailRecognizer"
    ENTITY = "EMAIL_ADDRESS"
    CLUE = "@"
    REACH = 1  # an address is one word
    FORMS = (
        Form("known suffix", _ADDRESS, PROVEN, _is_address, may_overshoot=True),
        Form("other suffix", rf"{_ADDRESS}(?!\w)", PLAUSIBLE),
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
    SAMPLES = (
        "«jana@example.de», «ute (at) example.de», «p dot dunn at gmail dot com»",
        "Look at example.com, npm i lodash@latest, icon@2x.png, postgres://app:pw@db.example.de",
    )
    rank = Rank.EMAIL

    def find(self, block: Block) -> Iterator[Span]:
        """In a link, a password and the host after it only look like an address."""
        passwords = block.fields_about("PASSWORD")
        for span in super().find(block):
            if not any(one.start <= span.start <= one.end < span.end for one in passwords):
                yield span
