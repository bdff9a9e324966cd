"""Payment card numbers (ISO/IEC 7812): an issuer's prefix, and Luhn's check digit at the end."""

import re

from stdnum import luhn

# One number in ten passes Luhn, so prefix and length have to fit a network too.
_ISSUED = re.compile(
    r"4\d{12}(?:\d{3}){0,2}"  # Visa
    r"|(?:5\d{3}|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720|220[0-4])\d{12}"  # Mastercard, Mir
    r"|3[47]\d{13}|3[0689]\d{12}|35\d{14}"  # American Express, Diners, JCB
    r"|6\d{15}|6[27]\d{15,17}"  # Discover, Maestro, UnionPay
)


def is_card_number(digits: str) -> bool:
    return bool(_ISSUED.fullmatch(digits)) and luhn.is_valid(digits)
