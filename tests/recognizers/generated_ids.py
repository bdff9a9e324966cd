"""Valid identifiers, computed from the published rules and not with the product's code."""

import string
from itertools import cycle

DOCUMENT_CHARACTERS = "0123456789CFGHJKLMNPRTVWXYZ"


def _digits(rng, count):
    return "".join(rng.choices(string.digits, k=count))


def _with_mod_11_10(body):
    product = 10
    for digit in body:
        product = 2 * ((int(digit) + product) % 10 or 10) % 11
    return f"{body}{(11 - product) % 10}"


def _with_digit_sums(body, weights):
    digits = "".join(
        c if c.isdigit() else f"{string.ascii_uppercase.index(c) + 1:02}" for c in body
    )
    products = "".join(str(int(d) * w) for d, w in zip(digits, cycle(weights)))
    return f"{body}{sum(map(int, products)) % 10}"


def _document(rng, first_letters):
    body = (
        rng.choice(first_letters)
        + rng.choice("CFGH")
        + "".join(rng.choices(DOCUMENT_CHARACTERS, k=7))
    )
    return f"{body}{sum(int(c, 36) * w for c, w in zip(body, cycle((7, 3, 1)))) % 10}"


def tax_id(rng):
    while True:
        digits = rng.sample(string.digits, 9)
        digits.insert(rng.randrange(10), rng.choice(digits))
        if digits[0] != "0":
            return _with_mod_11_10("".join(digits))


GENERATORS = {
    "DE_TAX_ID": tax_id,
    "DE_VAT_ID": lambda rng: "DE" + _with_mod_11_10(str(rng.randrange(10**7, 10**8))),
    "DE_SOCIAL_SECURITY": lambda rng: _with_digit_sums(
        _digits(rng, 8) + rng.choice(string.ascii_uppercase) + _digits(rng, 2),
        (2, 1, 2, 5, 7, 1, 2, 1, 2, 1, 2, 1),
    ),
    "DE_HEALTH_INSURANCE": lambda rng: _with_digit_sums(
        rng.choice(string.ascii_uppercase) + _digits(rng, 8), (1, 2)
    ),
    "DE_ID_CARD": lambda rng: _document(rng, "LMNPRTVWXY"),
    "DE_PASSPORT": lambda rng: _document(rng, "CFGHJK"),
}
