"""Any country's passport number: six to ten letters and digits. It needs a label."""

from recognizers.boundaries import NUMBER_END, NUMBER_START
from recognizers.rule import BARE, USUAL, FieldForm, Form, Rule
from recognizers.text.clues import DIGITS
from recognizers.vocabulary import any_of

_NUMBER = r"[A-Za-z]{1,2} \d{6,8}|(?=[A-Za-z]{0,8}\d)(?![A-Za-z][a-z]{3})[A-Za-z\d]{6,10}"
_NO_SHORT_WORD = rf"(?!(?i:{any_of('small', 'number')}) )"
_BARE = rf"{NUMBER_START}(?={_NUMBER}){_NO_SHORT_WORD}(?:{_NUMBER}){NUMBER_END}"


class Passport(Rule):
    NAME = "PassportRecognizer"
    ENTITY = "PASSPORT"
    CLUE = r"\d(?:[0-9A-Za-z]{3}|(?<=[0-9A-Za-z]{4}))"
    STEMS = DIGITS
    FORMS = (
        Form("bare", _BARE, BARE),
        FieldForm("under a key", r"(?=.*\d)[A-Z\d]{6,10}", USUAL, topic=ENTITY),
    )
    SAMPLES = ("Passport no. «YA4417302», issued in 2019", "part YA4417302, passport until 2031")
