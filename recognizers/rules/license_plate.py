"""Number plates: German, Austrian, Swiss and British ones, and any other after a label."""

import re
from collections.abc import Callable

from recognizers.boundaries import END, START
from recognizers.rule import PLAUSIBLE, USUAL, Form, LabelledForm, Rule
from recognizers.text.clues import DIGITS
from recognizers.text.spelling import plain
from recognizers.vocabulary import any_of, word_set

# Not part of a longer code, a version or an amount.
_START = rf"(?=[A-ZÄÖÜ]){START}(?<!\w[/-])"
_END = rf"{END}(?![./-]\d|,\d\d?\b|-\w| ?[%€])"
_DISTRICT = "[A-ZÄÖÜ]{1,3}"
_GERMAN_NUMBER = r"[1-9]\d{0,3}(?: ?[EH]\b)?"  # electric or historic
_NO_STANDARD = rf"(?!DIN|E[UGN]-|\w+-{any_of('kinds of regulation')}\b)"  # "EU-VO 679"

_GERMAN = rf"{_NO_STANDARD}{_DISTRICT}-[A-Z]{{1,2}} {_GERMAN_NUMBER}"
_AUSTRIAN = r"[A-Z]{1,2}-[1-9]\d{2,4} [A-Z]{1,2}"
_SWISS = r"(?!AG)[A-Z]{2} [1-9]\d{1,2}[ '’](?!000)\d{3}(?! \d{3})"  # "AG" ends a firm's name
_BRITISH = r"(?![FC]Y)[A-HK-PR-WY][A-HJ-PR-Y][0-25-7]\d [A-HJ-PR-Z]{3}"  # no fiscal year

_LOOSE_GERMAN = rf"{_DISTRICT}(?:[ :-]| - )[A-Z]{{1,2}}[ -]?{_GERMAN_NUMBER}"
_LOOSE_AUSTRIAN = r"[A-Z]{1,2}[ -][1-9]\d{1,4}[ -]?[A-Z]{1,3}"
_LOOSE_SWISS = r"[A-Z]{2}[ -]?[1-9]\d{1,2}[ '’]?\d{3}"
_LOOSE_BRITISH = r"[A-Z]{2}\d\d[A-Z]{3}|[A-Z]\d{1,3} [A-Z]{3}"

_GROUP = r"[A-ZÄÖÜ\d]{1,8}"
_IN_CAPITALS = rf"{_GROUP}(?:(?:[ ·:-]| - ){_GROUP}{END}){{0,3}}"
_IN_LOWER_CASE = r"[a-zäöü]{1,3}[ -][a-z]{1,2}[ -]?\d{1,4}[eh]?|[a-z]{2}\d\d ?[a-z]{3}"
_ANY_PLATE = rf"{START}(?:{_IN_CAPITALS}|{_IN_LOWER_CASE}){END}"
_FIRST_LETTERS = re.compile(r"[^\W\d]+")


def _starts_with(districts: frozenset[str]) -> Callable[[str], bool]:
    return lambda value: plain(_FIRST_LETTERS.findall(value)[0]) in districts


def _is_a_plate(value: str) -> bool:
    characters = list(filter(str.isalnum, value))
    is_mixed = any(map(str.isalpha, characters)) and any(map(str.isdigit, characters))
    return is_mixed and 3 <= len(characters) <= 10


_IS_GERMAN = _starts_with(word_set("german districts"))
_IS_AUSTRIAN = _starts_with(word_set("austrian districts"))
_IS_SWISS = _starts_with(word_set("swiss districts"))


def _form(name: str, regex: str, score: float, check: Callable[[str], bool] | None = None) -> Form:
    return Form(name, f"{_START}(?:{regex}){_END}", score, check)


class LicensePlate(Rule):
    NAME = "LicensePlateRecognizer"
    ENTITY = "LICENSE_PLATE"
    # A digit after one or two capitals, or between capitals as in "A123 BCD".
    CLUE = (
        r"\d(?:(?<=[A-Z][ -].)|(?<=[A-Z]{2}[ -].)|(?<=[A-Z]{2}.)|(?<=[ :-][A-Z].)(?<=[A-ZÄÖÜ -]...)"
        r"|(?<=[A-Z].)\d{0,2} [A-Z]{3})"
    )
    STEMS = DIGITS
    REACH = 24
    FORMS = (
        LabelledForm("labelled", _ANY_PLATE, USUAL, _is_a_plate, may_overshoot=True, topic=ENTITY),
        _form("German", _GERMAN, USUAL, _IS_GERMAN),
        _form("Austrian", _AUSTRIAN, USUAL, _IS_AUSTRIAN),
        _form("Swiss", _SWISS, USUAL, _IS_SWISS),
        _form("British", _BRITISH, USUAL),
        _form("loosely German", _LOOSE_GERMAN, PLAUSIBLE, _IS_GERMAN),
        _form("loosely Austrian", _LOOSE_AUSTRIAN, PLAUSIBLE, _IS_AUSTRIAN),
        _form("loosely Swiss", _LOOSE_SWISS, PLAUSIBLE, _IS_SWISS),
        _form("loosely British", _LOOSE_BRITISH, PLAUSIBLE),
    )
    SAMPLES = (
        "«KI-NA 2041», «GU-482 AB», «ZH 482 193», «LD68 XKP», Kennzeichen: «m-ab 123»",
        "USB-C 65, EU-VO 679, DIN-EN 1090, FY24 EPS, Muster AG 250 300, a plate of 12",
    )
