"""International bank account numbers (ISO 13616): a country, two check digits, its own format."""

from stdnum import iban

from recognizers.boundaries import END, START
from recognizers.rule import BARE, PROVEN, USUAL, FieldForm, Form, Rule
from recognizers.spans import Rank
from recognizers.text.clues import DIGITS

_SHORTEST = 15
_COUNTRY = rf"{START}[A-Za-z]{{2}}"
_GAP = r"(?: {1,2}|[.-]| ?\n)"
_ACCOUNT = rf"(?:{_GAP}?[0-9A-Za-z]){{11,30}}"


def _is_iban(value: str) -> bool:
    return len(value) >= _SHORTEST and iban.is_valid(value.replace("\n", ""), check_country=False)


class Iban(Rule):
    NAME = "IbanRecognizer"
    ENTITY = "IBAN_CODE"
    CLUE = rf"\d(?:(?<={_COUNTRY}\d)|(?<={_COUNTRY} \d))\d{_ACCOUNT}"
    STEMS = DIGITS
    REACH = 96
    FORMS = (
        Form(
            "any grouping",
            rf"{_COUNTRY} ?\d\d{_ACCOUNT}{END}",
            PROVEN,
            _is_iban,
            may_overshoot=True,
        ),
        Form(
            "failed check",
            rf"{START}[A-Z]{{2}}\d\d(?: ?[A-Z]{{4}})?(?: ?\d{{4}}){{3,6}}(?: ?\d\d?)?{END}",
            BARE,
        ),
        FieldForm("under a key", r"[A-Z]{2}\d\d[A-Z\d]{11,30}", USUAL, topic=ENTITY),
    )
    SAMPLES = ("auf «DE89 3704 0044 0532 0130 00» BIC COBADEFFXXX", "Charge DE89370400440532013001")
    rank = Rank.CHECKSUM
