"""Phone numbers: international, national with a leading 0, and North American.

Regexes find the few candidates and `phonenumbers` judges them, in place of Presidio's eight
passes over the whole text.
"""

import re
from dataclasses import replace

import phonenumbers

from recognizers.block import Block
from recognizers.boundaries import END, START
from recognizers.labels import ContextRules
from recognizers.rule import (
    BARE,
    PLAUSIBLE,
    USUAL,
    ColumnForm,
    FieldForm,
    Form,
    LabelledForm,
    Rule,
    digits,
)
from recognizers.spans import Span
from recognizers.text.clues import DIGITS
from recognizers.vocabulary import any_of

_TRUNK_ZERO_REGIONS = ("DE", "AT", "CH", "GB", "FR")
# Not inside a date, a time, a decimal number or a sum, and not before a unit.
_START = rf"(?=[\d(+]){START}(?:(?=\+)|(?<!\d[./:-]))(?<!\b0,)(?<![\d+]\+)(?<!\+)"
_END = rf"{END}(?![.:]\d|,\d\d?(?![\d,])| ?[%€$])"
_GAP = r"(?: ?[/–-] ?|[ .])"
# After ten characters, an area code with five more digits starts the next number.
_NO_NEW_NUMBER = r"(?!(?<=[\d /()-]{10})[ /]+0[1-9]\d{1,4}[ /-]{1,3}\d[\d ]{3}\d)"
_MORE_GROUPS = rf"(?:{_NO_NEW_NUMBER}{_GAP}\d{{1,10}}+|[ -]?\(\d{{1,5}}\)[ -]?\d{{1,10}}+){{0,7}}"
_OPENING = rf"(?:\(\+?\d[\d ]{{0,7}}\){_GAP}?|\+ ?)?"  # "(030) " or a plus
_NUMBER = rf"{_OPENING}\d{{1,15}}+{_MORE_GROUPS}{_END}"
_COUNTRY_CODE = r"\(?(?:\+ ?[1-9]|00 ?[1-9]\d{0,2}\D|004[139])"
_AREA_CODE = (
    r"\(?0[1-9]\d{0,4}[ /)-]|0[1-9]\d{1,4}\.\d+\."  # 030 …, 030.2312.5481
    r"|\(0 ?\d|0 \d\d "  # in pairs: (0 89), 0 89
)
_SURE_AREA_CODE = r"0[1-9]\d{1,4}[ /-]{1,3}\d{5}|01[5-7]\d "  # even after another number
_NORTH_AMERICAN = r"(?:1[ .-])?(?:\([2-9]\d\d\)[ -]?\d{3}[ .-]|[2-9]\d\d([.-])\d{3}\1)\d{4}"

# A number at the end of a line of prose, and its rest: no postcode, and no item of a list.
_WRAPPED = (
    rf"{_START}(?<=[^\d\s] )(?=\(?[0+]){_OPENING}\d{{1,6}}+{_MORE_GROUPS}(?: ?[/-]|\))? ?\n {{0,8}}"
    rf"(?!\d{{4,5}} [A-ZÄÖÜ]|\d\d?[.)] )\d{{2,10}}+{_MORE_GROUPS}{_END}"
)
_EXTENSION = rf"[-–]?(?!(?:19|20)\d\d)\d{{3,5}}{_END}(?![ /-]\d| {any_of('units')})|[-–]\d\d{_END}"

_DATE_OR_TIMES = re.compile(
    r"\d\d?([./-]) ?\d\d?\1 ?(?:\d\d|\d{4})(?!\d|\1\d)|\d{4}-\d\d-\d\d"  # a date
    r"|\d\d?\.\d\d ?[–-] ?\d\d?\.\d\d"  # 08.30-12.00
    r"|\d\d?[./](?:19|20)\d\d\b"  # 03/2024
    r"|(?!0\d\d)\d+\.\d+$|\d{1,3}(?:\.\d{3})+$"  # an amount
    r"|(?:19|20)\d\d ?[/–-] ?(?:19|20)\d\d$"  # 2019/2020
)
# After a whole number, these open the next one, a date or a time.
_NEXT_VALUE = re.compile(r"[ /]+(?:0[1-9]\d{1,4}[ /-]|0\d{9}|\d\d?\.\d)")


def _is_one_number(value: str) -> bool:
    if not 7 <= len(digits(value)) <= 15 or _DATE_OR_TIMES.match(value):
        return False
    return all(len(digits(value[: gap.start()])) < 9 for gap in _NEXT_VALUE.finditer(value))


def _is_valid_in(value: str, *regions: str) -> bool:
    try:
        return any(phonenumbers.is_valid_number(phonenumbers.parse(value, r)) for r in regions)
    except phonenumbers.NumberParseException:
        return False


def _is_international(value: str) -> bool:
    """Unassigned ranges count: a plus and a country code seldom come by chance."""
    if value.lstrip("(").startswith("00"):
        return _is_one_number(value) and _is_valid_in(value, "DE")
    possible = phonenumbers.is_possible_number_string(value, "DE")
    return possible and len(digits(value)) >= 9 and _is_one_number(value)


def _is_national(value: str) -> bool:
    long_enough = len(digits(value)) >= 8
    return long_enough and _is_one_number(value) and _is_valid_in(value, *_TRUNK_ZERO_REGIONS)


def _is_valid_somewhere(value: str) -> bool:
    if value.startswith("0"):
        return _is_national(value)
    return len(digits(value)) in (10, 11) and _is_one_number(value) and _is_valid_in(value, "US")


def _is_wrapped(value: str) -> bool:
    """The first line alone is too short for a number, and both together are one."""
    joined, count = " ".join(value.split()), len(digits(value.partition("\n")[0]))
    if value.lstrip("(").startswith(("+", "00")):
        return count < 11 and _is_international(joined)
    return count < 9 and _is_national(joined)


class PhoneNumber(Rule):
    NAME = "PhoneRecognizer"
    ENTITY = "PHONE_NUMBER"
    CLUE = r"\d(?:[ ./()\n–-]{0,16}+\d){6}"  # seven digits
    STEMS = DIGITS
    REACH = 64
    FORMS = (
        Form(
            "international",
            rf"{_START}(?={_COUNTRY_CODE}){_NUMBER}",
            USUAL,
            _is_international,
            may_overshoot=True,
        ),
        Form(
            "national",
            rf"{_START}(?:(?<!\d )(?={_AREA_CODE})|(?={_SURE_AREA_CODE})){_NUMBER}",
            USUAL,
            _is_national,
            may_overshoot=True,
        ),
        Form("German mobile", rf"{_START}01[5-7]\d{{8,9}}{_END}", USUAL, _is_national),
        Form("wrapped", _WRAPPED, USUAL, _is_wrapped, clue=r"\n *\d"),
        Form(
            "North American",
            rf"{_START}{_NORTH_AMERICAN}(?: ?(?:x|ext\.?) ?\d{{1,5}})?{END}(?![.-]\d)",
            USUAL,
        ),
        Form(
            "North American, spaced",
            rf"{_START}(?<!\d )[2-9]\d\d \d{{3}} \d{{4}}{_END}(?! \d)",
            USUAL,
            _is_valid_somewhere,
        ),
        Form("valid", rf"{_START}(?<!\d ){_NUMBER}", PLAUSIBLE, _is_valid_somewhere),
        Form("bare", rf"{_START}(?<!\d ){_NUMBER}", BARE, _is_one_number, may_overshoot=True),
        ColumnForm("column", r"\d{7,15}", USUAL, topic=ENTITY),
        FieldForm(
            "under a key", r"[+(]?\d(?:[ ^()/-]{0,3}\d){6,14}", USUAL, _is_one_number, topic=ENTITY
        ),
        LabelledForm(
            "extension", _EXTENSION, USUAL, topic="PHONE_NUMBER/extension", only_in_prose=True
        ),
    )
    SAMPLES = (
        "«+49 (0)30 2312-5481», «0171 / 392 00 47», «(212) 555-0147», DW «-4417»",
        "Umsatz 2.125.550.147 Euro, Auftrag 4155550132, Hotline 08.30 – 12.00 Uhr",
    )

    def _boosted(self, span: Span, block: Block, rules: ContextRules | None = None) -> Span:
        """In German, a label may also follow the number."""
        span = super()._boosted(span, block)
        if span.score == PLAUSIBLE and block.text[span.start] == "0":
            rules = replace(block.context_rules, context_suffix_count=2)
            return super()._boosted(span, block, rules)
        return span
