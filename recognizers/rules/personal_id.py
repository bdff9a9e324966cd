"""Numbers that an employer, a firm or an authority has given to one person, or to their vehicle.

They have no common form, so this rule needs a label. The model finds them without one.

Specimens: Personalnummer 00482913, member ID WQX448120973, FIN WVWZZZ3CZLE045871
"""

import re

from recognizers.boundaries import END, NUMBER_END, START, WORD_START
from recognizers.clues import DIGITS
from recognizers.labels import ANSWER, label_pattern
from recognizers.rule import USUAL, Form, Rule
from recognizers.spans import Kind
from recognizers.tables.headers import PERSONAL_NUMBERS

_LABEL = label_pattern(*PERSONAL_NUMBERS, ending="( (#|id|code))?[ns]?")
# Between label and value: `": "`, " lautet ", " der Polizei: ", " est le "
_LINK = (
    r"\.?(?: (?:de[rs]|vom?|von|bei|of|for) [^\s\d]{1,20}(?: [^\s\d]{1,20})?)?"
    r"(?:'s|,| (?:ist|is|lautet|war|was|est le|es|to)(?: (?:still|now|jetzt|weiterhin))?)?"
    r"[ \t:=#*\"'`(>]{1,6}"
)
# It rules out most places quickly.
_BEFORE_A_NUMBER = rf"(?=[A-Za-zÄÖÜäöüſ]){WORD_START}(?=[^0-9]{{0,64}}+[0-9]|[^?\n]{{0,48}}+\?)"
_AS_A_PAIR = r"""["'], ?["']value["']: ?["']"""  # {"system": "nhs-number", "value": "…"}
_GROUP = r"[A-Za-z]{0,5}\d[A-Za-z\d]{0,19}+|[A-Z]{1,4}(?![a-z])"
# After a space, only what looks like more of the number: not a year, and not a word.
_NEXT_GROUP = (
    rf"(?:[./-]|//)(?:{_GROUP})| (?!(?:19|20)\d\d\b|\d\d?\.\d)(?:\d{{1,10}}+|[A-Z](?![\w']))"
)
_VALUE = (
    rf"(?P<value>(?:[A-Za-z]{{1,4}}[/-](?=\d)|)(?:{_GROUP})(?:{_NEXT_GROUP}){{0,7}}){NUMBER_END}"
)
# A digit among other characters of a number.
_PART_OF_A_NUMBER = re.compile(
    r"\d(?:[ ./-]?[A-Z\d][ ./-]?[A-Z\d]|[./-]?[A-Za-z]|(?<=[A-Za-z].)|(?<=[A-Za-z][./-].))"
)
_DATE = re.compile(r"\d\d?([./])\d\d?\1(?:19|20)?\d\d|\d{4}-\d\d-\d\d|(?:19|20)\d\d")


def _is_a_number(value: str) -> bool:
    characters = [character for character in value if character.isalnum()]
    is_long_enough = len(characters) >= 4 and _PART_OF_A_NUMBER.search(value)
    return bool(is_long_enough) and not _DATE.fullmatch(value)


def _is_a_vin(value: str) -> bool:
    return sum(map(str.isalpha, value)) >= 4 and bool(re.search("[G-Z]", value))


class PersonalId(Rule):
    NAME = "PersonalIdRecognizer"
    ENTITY = "PERSONAL_ID"
    CLUE = _PART_OF_A_NUMBER.pattern
    STEMS = DIGITS
    REACH = 200
    FORMS = (
        Form(
            "labelled",
            rf"{_BEFORE_A_NUMBER}{_LABEL}(?:{_LINK}|{ANSWER}|{_AS_A_PAIR}){_VALUE}",
            USUAL,
            _is_a_number,
            clue=r"\d(?<!\d\d)(?!(?<=\s[12])[09]\d\d(?![\w./ -]?[\dA-Z]|[./-]?\w))",  # no year
        ),
        Form(
            "file reference",
            rf"Aktenzeichen{_LINK}(?P<value>(?=[\w./-]{{0,12}}\d\d\d)"
            r"[A-Za-z\d](?:[\w/-]|\.(?=\d)){5,40})",
            USUAL,
        ),
        Form(
            "court file",
            rf"\b(?:Az|Aktenzeichen){_LINK}"
            rf"(?P<value>\d{{1,3}} [A-Z][A-Za-z]{{0,3}} \d{{1,5}}/\d\d){END}",
            USUAL,
            clue=r"\d/\d\d",
            kind=Kind.PERHAPS_PERSONAL_NUMBER,  # in a text about nobody, it is a citation
        ),
        Form(
            "vehicle identification number",  # ISO 3779 leaves out I, O and Q
            rf"{START}[A-HJ-NPR-Z1-9][A-HJ-NPR-Z\d]{{11}}\d{{5}}{END}",
            USUAL,
            _is_a_vin,
            clue=r"\d{5}",
        ),
        Form(
            "British National Insurance number",
            rf"{START}[A-CEGHJ-PR-TW-Z]{{2}}( ?)\d\d\1\d\d\1\d\d\1[A-D]{END}",
            USUAL,
            clue=r"\d ?[A-D]",
        ),
    )
    IN_A_COLUMN = Form("column", r"(?=.{0,40}\d).{1,40}", USUAL)
    reads_numbers = True  # a table's staff numbers are hidden from the other rules
