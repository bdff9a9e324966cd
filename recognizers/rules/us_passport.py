"""US passport numbers: nine digits, or a letter and eight. They need a label."""

from recognizers.boundaries import NUMBER_END, NUMBER_START
from recognizers.rule import BARE, Form, Rule
from recognizers.text.clues import DIGITS


class UsPassport(Rule):
    NAME = "UsPassportRecognizer"
    ENTITY = "US_PASSPORT"
    CLUE = r"\d\d{7}"
    STEMS = DIGITS
    FORMS = (Form("bare", rf"{NUMBER_START}[A-Za-z\d]\d{{8}}{NUMBER_END}", BARE),)
    SAMPLES = ("my passport number is «A12345678»", "912803456")
