"""US taxpayer numbers for people without an SSN: a 9 first, and a group from the IRS's ranges."""

from recognizers.boundaries import NUMBER_END, NUMBER_START
from recognizers.rule import BARE, USUAL, Form, Rule

_GROUP = r"(?:5\d|6[0-5]|7\d|8[0-8]|9[0-24-9])"


class UsItin(Rule):
    NAME = "UsItinRecognizer"
    ENTITY = "US_ITIN"
    CLUE = r"9\d\d[ -]?\d\d[ -]?\d{4}"
    FORMS = (
        Form("hyphenated", rf"{NUMBER_START}9\d\d-{_GROUP}-\d{{4}}{NUMBER_END}", USUAL),
        Form("bare", rf"{NUMBER_START}9\d\d[ -]?{_GROUP}[ -]?\d{{4}}{NUMBER_END}", BARE),
    )
    SAMPLES = ("«912-70-1234», ITIN «912701234»", "912701234")
