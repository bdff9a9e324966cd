"""Any country's passport number: six to ten letters and digits. It needs a label.

Specimen: passport no. YA4417302
"""

from recognizers.boundaries import NUMBER_END, NUMBER_START
from recognizers.clues import DIGITS
from recognizers.rule import BARE, Form, Rule

_NUMBER = r"[A-Za-z]{1,2} \d{6,8}|(?=[A-Za-z]{0,8}\d)(?![A-Za-z][a-z]{3})[A-Za-z\d]{6,10}"
_NO_SHORT_WORD = r"(?!(?i:in|im|am|ab|of|is|no|nr|to|on|at) )"


class Passport(Rule):
    NAME = "PassportRecognizer"
    ENTITY = "PASSPORT"
    CLUE = r"\d(?:[0-9A-Za-z]{3}|(?<=[0-9A-Za-z]{4}))"
    STEMS = DIGITS
    FORMS = (Form("bare", rf"{NUMBER_START}{_NO_SHORT_WORD}(?:{_NUMBER}){NUMBER_END}", BARE),)
    CONTEXT = (
        *("passport", "reisepass", "passnummer", "pass nr", "pass no", "travel document"),
        *("passeport", "pasaporte", "passaporto", "paspoort"),
    )
