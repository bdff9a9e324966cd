"""Bank account numbers of 8 to 17 digits. Only a label tells one from any other number."""

from recognizers.boundaries import NUMBER_END, NUMBER_START
from recognizers.rule import BARE, Form, Rule
from recognizers.text.clues import DIGITS


class UsBankAccount(Rule):
    NAME = "UsBankRecognizer"
    ENTITY = "US_BANK_NUMBER"
    CLUE = r"\d\d{7}"
    STEMS = DIGITS
    FORMS = (Form("bare", rf"{NUMBER_START}\d{{8,17}}{NUMBER_END}", BARE),)
    SAMPLES = ("account number «945456787654»", "945456787654, Kontostand 94545678")
