"""US DEA registration numbers: a registrant type, an initial, six digits and a check digit."""

from recognizers.boundaries import END, START
from recognizers.rule import BARE, PROVEN, Form, Rule
from recognizers.text.clues import DIGITS

_NUMBER = r"[ABCDEFGHJKLMPRSTUX][A-Z9]\d{7}"


def _has_check_digit(value: str) -> bool:
    *number, check_digit = map(int, value[2:])
    return (sum(number[::2]) + 2 * sum(number[1::2])) % 10 == check_digit


class MedicalLicense(Rule):
    NAME = "MedicalLicenseRecognizer"
    ENTITY = "MEDICAL_LICENSE"
    CLUE = r"\d\d{6}"
    STEMS = DIGITS
    FORMS = (
        Form("DEA number", rf"{START}(?<!\w-){_NUMBER}{END}(?!-\w)", PROVEN, _has_check_digit),
        Form("failed check", rf"{START}(?i:{_NUMBER}){END}", BARE),
    )
    SAMPLES = ("«AB1234563», DEA «AB1234564»", "AB1234564")
