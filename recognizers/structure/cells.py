"""The shape of what a cell holds."""

import re

_CURRENCY = r"(?:[€$£¥]|EUR|USD|CHF|GBP)"
_DIGITS = r"(?:\d{1,3}(?:[.,' ’]\d{3})+|\d+)(?:[.,](?:\d+|--?))?|[.,]\d+"
_PHONE_NUMBER = r"\+[1-9]\d{9,14}$"
_IP_ADDRESS = r"(?:\d{1,3}\.){3}\d\d?$|192\.168\.\d+\.\d+$"
_PLAIN_NUMBER = re.compile(
    rf"(?!{_PHONE_NUMBER}|{_IP_ADDRESS})[-+(]? ?(?:{_CURRENCY} ?-?)?(?:{_DIGITS})(?:[eE][-+]?\d+)?"
    rf"[-)]?(?: ?(?:%|{_CURRENCY}))?"
)
_DATE = re.compile(r"(?:\d\d?([./-])\d\d?\1\d\d(?:\d\d)?|\d{4}-\d\d-\d\d)(?:[ T][\d:.+Z-]+)?")
_WORD = re.compile(r"[a-zäöü]{2}|[A-ZÄÖÜ]{4} ")
_SHORTEST_ID = 7


def is_plain_number(value: str) -> bool:
    return bool(_PLAIN_NUMBER.fullmatch(value))


def could_be_an_id(value: str) -> bool:
    long_enough = sum(map(str.isalnum, value)) >= _SHORTEST_ID
    return long_enough and any(map(str.isdigit, value)) and not _DATE.fullmatch(value)


def is_data(value: str) -> bool:
    """A number, a date or a code: nothing that a header holds."""
    if is_plain_number(value) or _DATE.fullmatch(value):
        return True
    return could_be_an_id(value) and not _WORD.search(value)
