"""US driver's licence numbers. The states' formats cover almost any code, so they need a label."""

from recognizers.boundaries import NUMBER_END, NUMBER_START
from recognizers.rule import BARE, Form, Rule, digits
from recognizers.text.clues import DIGITS

_CODE = r"[A-Za-z]{0,2}\d[\dA-Za-z]{4,17}|[A-Za-z]?\d{2,4}(?:-\d{1,5}){2,4}"
_NO_DATE = r"(?!\d{4}-\d\d-\d\d\b|\d\d-\d\d-\d{4}\b)"


def _is_mostly_digits(value: str) -> bool:
    return len(digits(value)) >= 5 and len(value) >= 6 and sum(map(str.isalpha, value)) <= 3


class UsDriverLicense(Rule):
    NAME = "UsLicenseRecognizer"
    ENTITY = "US_DRIVER_LICENSE"
    CLUE = r"\d(?:[A-Za-z-]{0,3}\d){4}"  # five digits
    STEMS = DIGITS
    FORMS = (
        Form("bare", rf"{NUMBER_START}{_NO_DATE}(?:{_CODE}){NUMBER_END}", BARE, _is_mostly_digits),
    )
    SAMPLES = ("driver's license «D1234567»", "the public S3 bucket, license v2")
