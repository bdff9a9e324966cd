"""Austrian social insurance numbers: a serial, a check digit, and the date of birth as DDMMYY.

One number in eleven passes the check, so only the usual grouping counts without a label.
"""

from stdnum.at import vnr

from recognizers.boundaries import NUMBER_END, NUMBER_START
from recognizers.rule import BARE, PLAUSIBLE, PROVEN, Form, Rule, digits
from recognizers.spans import Rank
from recognizers.text.clues import DIGITS

_SERIAL = rf"{NUMBER_START}[1-9]\d{{3}}"
_BIRTH_DATE = r"(?:0[1-9]|[12]\d|3[01])(?:0[1-9]|1[0-5])\d\d"  # months above 12 are issued
_USUAL = rf"{_SERIAL}(?<!\d \d{{4}}) {_BIRTH_DATE}{NUMBER_END}"
_ANY_GROUPING = rf"{_SERIAL}[ /-]?\d\d[ .]?\d\d[ .]?\d\d{NUMBER_END}"


class AtSvnr(Rule):
    NAME = "AtSvnrRecognizer"
    ENTITY = "AT_SVNR"
    CLUE = r"[1-9]\d{3}[ /-]?\d\d[ .]?\d\d[ .]?\d\d"
    STEMS = DIGITS
    FORMS = (
        Form("usual grouping", _USUAL, PROVEN, vnr.is_valid),
        Form("valid", _ANY_GROUPING, PLAUSIBLE, lambda value: vnr.is_valid(digits(value))),
        Form("failed check", _ANY_GROUPING, BARE),
    )
    SAMPLES = (
        "«1237 010180», SVNR «1237010180», SV-Nr.: «1238 01 01 80»",
        "Auftrag 1237010180, 1238 010180, +43 1237 010180",
    )
    rank = Rank.CHECKSUM
