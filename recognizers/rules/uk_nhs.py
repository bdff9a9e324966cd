"""NHS numbers: ten digits, the last a modulus 11 check that one number in eleven meets."""

from stdnum.gb import nhs

from recognizers.boundaries import NUMBER_END, NUMBER_START
from recognizers.rule import USUAL, Form, Rule
from recognizers.text.clues import DIGITS


class UkNhs(Rule):
    NAME = "NhsRecognizer"
    ENTITY = "UK_NHS"
    CLUE = r"\d\d\d[ -]?\d{3}[ -]?\d{4}"
    STEMS = DIGITS
    FORMS = (
        Form(
            "spaced", rf"{NUMBER_START}[1-9]\d\d \d{{3}} \d{{4}}{NUMBER_END}", USUAL, nhs.is_valid
        ),
        Form(
            "bare", rf"{NUMBER_START}\d{{3}}[ -]?\d{{3}}[ -]?\d{{4}}{NUMBER_END}", 0.3, nhs.is_valid
        ),
    )
    SAMPLES = ("«943 476 5919»", "9434765919")
