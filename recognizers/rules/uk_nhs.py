"""NHS numbers: ten digits, the last a modulus 11 check that one number in eleven meets by chance.

Specimen: 943 476 5919
"""

from stdnum.gb import nhs

from recognizers.boundaries import NUMBER_END, NUMBER_START
from recognizers.clues import DIGITS
from recognizers.rule import USUAL, Form, Rule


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
    CONTEXT = ("nhs", "national health service", "health authority")
