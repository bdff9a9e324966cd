"""US passport numbers: nine digits, or a letter and eight. They need a label.

Specimen: passport A12345678
"""

from recognizers.boundaries import NUMBER_END, NUMBER_START
from recognizers.clues import DIGITS
from recognizers.rule import BARE, Form, Rule


class UsPassport(Rule):
    NAME = "UsPassportRecognizer"
    ENTITY = "US_PASSPORT"
    CLUE = r"\d\d{7}"
    STEMS = DIGITS
    FORMS = (Form("bare", rf"{NUMBER_START}[A-Za-z\d]\d{{8}}{NUMBER_END}", BARE),)
    CONTEXT = ("passport", "reisepass", "passnummer", "pass nr")
