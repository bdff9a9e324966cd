"""The three or four digits that confirm a payment card, after their label."""

from recognizers.boundaries import NUMBER_END, NUMBER_START
from recognizers.labels import BESIDE
from recognizers.rule import USUAL, LabelledForm, Rule
from recognizers.vocabulary import any_of

_CODE = rf"{NUMBER_START}\d{{3,4}}{NUMBER_END}"
_LINK = f"(?i: {any_of('on the back')})?{BESIDE}"


class CardSecurityCode(Rule):
    NAME = "CardSecurityCodeRecognizer"
    ENTITY = "CREDIT_CARD"
    FORMS = (LabelledForm("labelled", _CODE, USUAL, topic="CREDIT_CARD/security code", link=_LINK),)
    SAMPLES = ("CVC «318», die Prüfziffer ist «905»", "The CVC has 3 digits and costs 120 Euro")
