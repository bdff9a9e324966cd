"""US Social Security numbers: area, group and serial, none of them all zeros. No check digit."""

from recognizers.boundaries import NUMBER_END, NUMBER_START
from recognizers.rule import BARE, PLAUSIBLE, USUAL, Form, Rule
from recognizers.text.clues import DIGITS

_ISSUABLE = r"(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}"


class UsSsn(Rule):
    NAME = "UsSsnRecognizer"
    ENTITY = "US_SSN"
    CLUE = r"\d\d\d[ .-]?\d\d[ .-]?\d{4}"
    STEMS = DIGITS
    FORMS = (
        Form("hyphenated", rf"{NUMBER_START}{_ISSUABLE}{NUMBER_END}", USUAL),
        Form("grouped", rf"{NUMBER_START}\d{{3}}([ .-])\d\d\1\d{{4}}{NUMBER_END}", PLAUSIBLE),
        Form("bare", rf"{NUMBER_START}\d{{3}}-?\d\d-?\d{{4}}{NUMBER_END}", BARE),
    )
    SAMPLES = ("«536-90-4399», SSN «536904399»", "order 536904399, part 12-536-90-4399")
