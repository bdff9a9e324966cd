"""Swiss AHV numbers (Art. 50c AHVG): 756, nine random digits and an EAN-13 check digit."""

from stdnum.ch import ssn

from recognizers.boundaries import NUMBER_END, NUMBER_START
from recognizers.rule import BARE, PROVEN, USUAL, Form, Rule, digits
from recognizers.spans import Rank

_NUMBER = rf"{NUMBER_START}756[ .-]?\d{{4}}[ .-]?\d{{4}}[ .-]?\d\d{NUMBER_END}"
_WITH_DOTS = rf"{NUMBER_START}756\.\d{{4}}\.\d{{4}}\.\d\d{NUMBER_END}"


class ChAhv(Rule):
    NAME = "ChAhvRecognizer"
    ENTITY = "CH_AHV"
    CLUE = "756"
    FORMS = (
        Form("valid", _NUMBER, PROVEN, lambda value: ssn.is_valid(digits(value))),
        Form("with dots", _WITH_DOTS, USUAL),
        Form("failed check", _NUMBER, BARE),
    )
    SAMPLES = (
        "«756.9217.0769.84», «7569217076985», AHV-Nr. «756 9217 0769 84»",
        "EAN 7569217076984",
    )
    rank = Rank.CHECKSUM
