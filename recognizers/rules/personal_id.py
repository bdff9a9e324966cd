"""Numbers that an employer, a firm or an authority has given to one person, or to their vehicle.

They have no common form, so this rule needs a label. The model finds them without one.
"""

import re

from recognizers.boundaries import END, NUMBER_END, START
from recognizers.entity_types import PERSON
from recognizers.fields import Labelled
from recognizers.labels import BIRTH, NAME
from recognizers.rule import USUAL, ColumnForm, FieldForm, Form, LabelledForm, Rule, digits
from recognizers.rules.uuid import UUID
from recognizers.spans import Kind
from recognizers.text.clues import DIGITS

_GROUP = r"[A-Za-z]{0,5}\d[A-Za-z\d]{0,19}+|[A-Z]{1,4}(?![a-z])"
# After a space, only what looks like more of the number: not a year, and not a word.
_NEXT_GROUP = (
    rf"(?:[./-]|//)(?:{_GROUP})| (?!(?:19|20)\d\d\b|\d\d?\.\d)(?:\d{{1,10}}+|[A-Z](?![\w']))"
)
_VALUE = rf"{START}(?:[A-Za-z]{{1,4}}[/-](?=\d))?(?:{_GROUP})(?:{_NEXT_GROUP}){{0,7}}{NUMBER_END}"
_UNDER_A_KEY = r"(?=.*\d)[A-Za-z\d][\w./<-]{2,40}(?: [A-Z\d]{1,10}){0,6}|[A-Z]{6}"
_FILE, _COURT_FILE = "PERSONAL_ID/file", rf"\d{{1,3}} [A-Z][A-Za-z]{{0,3}} \d{{1,5}}/\d\d{END}"
_REFERENCE = r"(?=[\w./-]{0,12}\d\d\d)[A-Za-z\d](?:[\w/-]|\.(?=\d)){5,40}"
_DATE = re.compile(r"\d\d?([./])\d\d?\1(?:19|20)?\d\d|\d{4}-\d\d-\d\d|(?:19|20)\d\d")


def _is_a_number(value: str) -> bool:
    is_long_enough = sum(map(str.isalnum, value)) >= 4 and len(digits(value)) > 2 * (" " in value)
    return is_long_enough and not _DATE.fullmatch(value)


def _is_a_vin(value: str) -> bool:
    return sum(map(str.isalpha, value)) >= 4 and bool(re.search("[G-Z]", value))


class _RowForm(FieldForm):
    """A bare `id` counts only in a person's record."""

    def holds(self, field: Labelled) -> bool:
        is_a_contact = NAME in field.beside and field.beside & {"EMAIL_ADDRESS", "PHONE_NUMBER"}
        return super().holds(field) and bool(field.beside & {PERSON, BIRTH} or is_a_contact)


class PersonalId(Rule):
    NAME = "PersonalIdRecognizer"
    ENTITY = "PERSONAL_ID"
    CLUE = r"\d(?:\d{4}|\d ?[A-D])"
    STEMS = DIGITS
    FORMS = (
        ColumnForm("column", r"(?=.{0,40}\d).{1,40}", USUAL, topic=ENTITY),
        FieldForm("under a key", _UNDER_A_KEY, USUAL, topic=ENTITY),
        _RowForm(
            "a person's row", rf"(?=.{{8}})(?:{_UNDER_A_KEY})", USUAL, topic="PERSONAL_ID/row"
        ),
        LabelledForm("labelled", _VALUE, USUAL, _is_a_number, topic=ENTITY),
        LabelledForm("UUID", UUID, USUAL, topic=ENTITY),
        LabelledForm("file reference", _REFERENCE, USUAL, topic=_FILE),
        # In a text about nobody, it is a citation.
        LabelledForm(
            "court file", _COURT_FILE, USUAL, kind=Kind.PERHAPS_PERSONAL_NUMBER, topic=_FILE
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
    SAMPLES = (
        "Personalnummer «00482913», member ID «WQX448120973», FIN «WVWZZZ3CZLE045871»",
        "Artikelnummer 4500123987. Die Personalnummer fehlt seit 01.03.2026.",
    )
    reads_numbers = True  # a table's staff numbers are hidden from the other rules
