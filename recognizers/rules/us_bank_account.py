"""Bank account numbers of 8 to 17 digits. Only a label tells one from any other number.

Specimen: account 945456787654
"""

from recognizers.boundaries import NUMBER_END, NUMBER_START
from recognizers.clues import DIGITS
from recognizers.rule import BARE, Form, Rule


class UsBankAccount(Rule):
    NAME = "UsBankRecognizer"
    ENTITY = "US_BANK_NUMBER"
    CLUE = r"\d\d{7}"
    STEMS = DIGITS
    FORMS = (Form("bare", rf"{NUMBER_START}\d{{8,17}}{NUMBER_END}", BARE),)
    CONTEXT = ("account", "acct", "bank", "checking", "savings", "routing", "konto", "kto")
