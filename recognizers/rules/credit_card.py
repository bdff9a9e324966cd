"""Payment card numbers: whole, partly hidden, or by their last digits."""

from stdnum import luhn

from recognizers.boundaries import END, START
from recognizers.rule import BARE, PLAUSIBLE, PROVEN, USUAL, Form, Rule, digits
from recognizers.spans import Rank
from recognizers.text.clues import DIGITS
from recognizers.text.shapes import is_card_number
from recognizers.vocabulary import any_of, words

_START, _END = rf"{START}(?<!\d\.)(?<!\b0,)(?<!\+)", rf"{END}(?!\.\d)"
_GROUPED = rf"{_START}\d{{4}}( {{1,2}}|[.-]| - )\d{{4,6}}(?:\1\d{{1,5}}){{1,3}}{END}"
_UNBROKEN = rf"{_START}(?<![^\W_]-)\d{{13,19}}{_END}"

_HIDDEN = "[Xx*•●#]"
_PARTLY_HIDDEN = (
    rf"(?<![\w*•●#])(?<![\w*•●#]{{4}}-)(?<![\dXx*•●#]{{4}} )"  # no later part of a longer number
    rf"(?:[2-6]\d{{3}}|{_HIDDEN}{{4}})[ -]?(?:\d\d{_HIDDEN}{{2}}|{_HIDDEN}{{4}})"  # the issuer
    rf"[ -]?{_HIDDEN}{{2,4}}[ -]?{_HIDDEN}?\d{{4,5}}{_END}"
)
_LAST_DIGITS = (
    rf"(?:(?<!{_HIDDEN}){_HIDDEN}{{2,12}}[ -]?|\.\.\.|…"  # ****4417
    rf"|\b(?i:{any_of('last digits')}):? )"
    rf"(?P<value>\d{{4}}){_END}"
)


def _passes_luhn(value: str) -> bool:
    number = digits(value)
    return 13 <= len(number) <= 19 and luhn.is_valid(number)


def _is_card(value: str) -> bool:
    return is_card_number(digits(value))


class CreditCard(Rule):
    NAME = "CreditCardRecognizer"
    ENTITY = "CREDIT_CARD"
    # Two groups of digits, or one after a hidden digit or the end of a word of _LAST_DIGITS.
    CLUE = (
        r"\d\d{3}(?:[ .-]{0,3}\d{4}|(?<=[Xx*•●#.…]....)|(?<=[Xx*•●#:][ -]....)"
        rf"|(?ui:(?<=(?:{'|'.join(word[-2:] for word in words('last digits'))}) ....)))"
    )
    STEMS = DIGITS
    FORMS = (
        Form("grouped", _GROUPED, PROVEN, _is_card, may_overshoot=True),
        Form("unbroken", _UNBROKEN, PROVEN, _is_card),
        Form("partly hidden", _PARTLY_HIDDEN, USUAL, clue=f"{_HIDDEN}{{2}}"),
        Form("last digits", _LAST_DIGITS, BARE),
        Form("unknown issuer", _UNBROKEN, PLAUSIBLE, _passes_luhn),
        Form("failed check", rf"{_START}[2-6]\d{{3}}([ -]?)\d{{4}}(?:\1\d{{4}}){{2}}{_END}", BARE),
    )
    SAMPLES = (
        "«4111 1111 1111 1111» 12/27, «5232 XXXX XXXX 4417», card ending in «0932»",
        "id 4111111111111112, ts 1718031234563, the lease ending in 2027",
    )
    rank = Rank.CHECKSUM
