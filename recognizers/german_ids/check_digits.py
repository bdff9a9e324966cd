"""What several identifiers share, and python-stdnum does not have."""

from collections.abc import Sequence
from itertools import cycle

DOCUMENT_CHARACTER = "[0-9CFGHJKLMNPRTVWXYZ]"
# Any nine characters with a digit among them, and perhaps the check digit.
LABELLED_DOCUMENT = r"(?=[A-Z]{0,8}\d)[A-Z\d]{9}(?:\dD?| \d(?![.,:/-]\d))?"


def passes_digit_sum_check(number: str, weights: Sequence[int]) -> bool:
    """A letter counts as two digits, its place in the alphabet. Products add up by digit sum."""
    digits = "".join(f"{ord(c) - 64:02}" if c.isalpha() else c for c in number[:-1])
    products = (int(digit) * weight for digit, weight in zip(digits, cycle(weights)))
    return sum(sum(divmod(product, 10)) for product in products) % 10 == int(number[-1])


def passes_icao_check(number: str) -> bool:
    """ICAO 9303: the tenth character checks the first nine. The nationality may follow."""
    products = (int(c, 36) * weight for c, weight in zip(number[:9], cycle((7, 3, 1))))
    return sum(products) % 10 == int(number[9])
