"""Hardware addresses (IEEE 802), in pairs or in Cisco's groups of four."""

import re

from recognizers.boundaries import END, START
from recognizers.rule import PLAUSIBLE, USUAL, Form, Rule

_HEX = "[0-9A-Fa-f]"
_START, _END = rf"{START}(?<!\b{_HEX}{{2}}[:-])(?<!\d\.)", rf"{END}(?![:.-]{_HEX}{{2,4}}\b)"
_PAIRS = rf"{_START}{_HEX}{{2}}([:-])(?:{_HEX}{{2}}\1){{4}}{_HEX}{{2}}{_END}"
_FOURS = rf"{_START}{_HEX}{{4}}\.{_HEX}{{4}}\.{_HEX}{{4}}{_END}"


def _is_a_device(value: str) -> bool:
    return not re.fullmatch(r"[0:.-]+|[fF:.-]+", value)


def _is_no_plain_number(value: str) -> bool:
    return _is_a_device(value) and bool(re.search("[A-Fa-f:]", value))


class MacAddress(Rule):
    NAME = "MacAddressRecognizer"
    ENTITY = "MAC_ADDRESS"
    CLUE = r"[:.-][0-9A-Fa-f]{2,4}[:.-][0-9A-Fa-f]{2}[0-9A-Fa-f:-]"
    STEMS = (":", ".", "-")
    FORMS = (
        Form("usual", f"{_PAIRS}|{_FOURS}", USUAL, _is_no_plain_number),
        Form("digits only", f"{_PAIRS}|{_FOURS}", PLAUSIBLE, _is_a_device),
    )
    SAMPLES = ("«00:1B:44:11:3A:B7»", "00:00:00:00:00:00")
