"""What some kinds of text look like. The rules and the judge of columns share these."""

import re

from stdnum import luhn

from recognizers.vocabulary import any_of

COMPANY = re.compile(rf"\b{any_of('companies')}\b")
HANDLE = re.compile(r"(?:@|\w+\\)?(?P<name>[^\W\d_][\w.-]{1,39})")
NO_STREET = re.compile(r"[@=\[{]|;;|\w\(|://|^0x|^[\d.:]{7,}$|^www\.")

# One number in ten passes Luhn, so prefix and length have to fit a network too (ISO/IEC 7812).
_ISSUED = re.compile(
    r"4\d{12}(?:\d{3}){0,2}"  # Visa
    r"|(?:5\d{3}|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720|220[0-4])\d{12}"  # Mastercard, Mir
    r"|3[47]\d{13}|3[0689]\d{12}|35\d{14}"  # American Express, Diners, JCB
    r"|6\d{15}|6[27]\d{15,17}"  # Discover, Maestro, UnionPay
)

_HUMP = r"[A-Z](?:(?<=[AEIOU])|(?=[a-z]*[aeiouy]))[a-z]{2,18}+"  # it has a vowel
_WORD = re.compile(
    r"(?:[a-z]{0,18}|[A-Z]{1,18})(?:\d{1,4}[a-z]?)?"  # secret, SECRET, sha256, k8s
    rf"|[a-z]{{0,18}}(?:{_HUMP})+\d{{0,4}}"  # camelCase
)
_JOINT = re.compile(r"[_./~:-]")
_ROOT = re.compile(rf"(?:~|/{any_of('system folders')})(?:/[\w./-]*)?")


def is_card_number(digits: str) -> bool:
    return bool(_ISSUED.fullmatch(digits)) and luhn.is_valid(digits)


def is_identifier(value: str) -> bool:
    """Nothing but words and short numbers: `hf_hub_download`, `sk-your-key-here`."""
    return all(map(_WORD.fullmatch, _JOINT.split(value)))


def is_path(value: str) -> bool:
    """A secret may start with a slash too, as one in 64 in base64 does."""
    return bool(_ROOT.fullmatch(value)) or (bool(re.match("/.+/", value)) and is_identifier(value))
