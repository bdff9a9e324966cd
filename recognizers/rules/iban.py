"""International bank account numbers (ISO 13616): a country, two check digits, its own format.

Specimen: DE89 3704 0044 0532 0130 00
"""

from stdnum import iban

from recognizers.boundaries import END, START
from recognizers.rule import BARE, PROVEN, Form, Rule
from recognizers.spans import Rank

_SHORTEST = 15


def _is_iban(value: str) -> bool:
    return len(value) >= _SHORTEST and iban.is_valid(value.replace("\n", ""), check_country=False)


class Iban(Rule):
    NAME = "IbanRecognizer"
    ENTITY = "IBAN_CODE"
    CLUE = r"\d(?<=[A-Za-z ]\d)\d[ .-]{0,2}[0-9A-Za-z]{3}"
    FORMS = (
        Form(
            "any grouping",
            rf"{START}[A-Za-z]{{2}} ?\d\d(?:(?: {{1,2}}|[.-]| ?\n)?[0-9A-Za-z]){{11,30}}{END}",
            PROVEN,
            _is_iban,
            may_overshoot=True,
        ),
        Form(
            "failed check",
            rf"{START}[A-Z]{{2}}\d\d(?: ?[A-Z]{{4}})?(?: ?\d{{4}}){{3,6}}(?: ?\d\d?)?{END}",
            BARE,
        ),
    )
    CONTEXT = ("iban", "konto", "bankverbindung", "account")
    rank = Rank.CHECKSUM
