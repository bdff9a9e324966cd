"""Payment card numbers (ISO/IEC 7812): an issuer's prefix, and Luhn's check digit at the end.

Specimen: 4111 1111 1111 1111
"""

import re

from stdnum import luhn

from recognizers.boundaries import END, START
from recognizers.rule import BARE, PLAUSIBLE, PROVEN, Form, Rule, digits
from recognizers.spans import Rank

# One number in ten passes Luhn, so prefix and length have to fit a network too.
_ISSUED = re.compile(
    r"4\d{12}(?:\d{3}){0,2}"  # Visa
    r"|(?:5\d{3}|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720|220[0-4])\d{12}"  # Mastercard, Mir
    r"|3[47]\d{13}|3[0689]\d{12}|35\d{14}"  # American Express, Diners, JCB
    r"|6\d{15}|6[27]\d{15,17}"  # Discover, Maestro, UnionPay
)
_START, _END = rf"{START}(?<!\d\.)(?<!\b0,)(?<!\+)", rf"{END}(?!\.\d)"
_GROUPED = rf"{_START}\d{{4}}( {{1,2}}|[.-]| - )\d{{4,6}}(?:\1\d{{1,5}}){{1,3}}{END}"
_UNBROKEN = rf"{_START}(?<![^\W_]-)\d{{13,19}}{_END}"


def _passes_luhn(value: str) -> bool:
    number = digits(value)
    return 13 <= len(number) <= 19 and luhn.is_valid(number)


def _is_card(value: str) -> bool:
    return bool(_ISSUED.fullmatch(digits(value))) and _passes_luhn(value)


class CreditCard(Rule):
    NAME = "CreditCardRecognizer"
    ENTITY = "CREDIT_CARD"
    CLUE = r"\d\d{3}[ .-]{0,3}\d{4}"
    FORMS = (
        Form("grouped", _GROUPED, PROVEN, _is_card, may_overshoot=True),
        Form("unbroken", _UNBROKEN, PROVEN, _is_card),
        Form("unknown issuer", _UNBROKEN, PLAUSIBLE, _passes_luhn),
        Form("failed check", rf"{_START}[2-6]\d{{3}}([ -]?)\d{{4}}(?:\1\d{{4}}){{2}}{_END}", BARE),
    )
    CONTEXT = (
        *("credit card", "debit card", "card", "visa", "mastercard", "amex", "maestro", "diners"),
        *("jcb", "cc", "karte"),
    )
    rank = Rank.CHECKSUM
