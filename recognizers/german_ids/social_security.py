"""SV-Nr (§ 147 SGB VI): area, birth date, initial of the birth name, serial and check digit.

The date is not validated: day and month can be 00, and days above 31 are issued.

Specimen: 15 070649 C 103
"""

from functools import partial

from recognizers.german_ids.check_digits import passes_digit_sum_check
from recognizers.german_ids.german_id import SEPARATOR, GermanId

_NUMBER = rf"(?:\d\d{SEPARATOR}?){{4}}[A-Z]{SEPARATOR}?\d\d{SEPARATOR}?\d"

SOCIAL_SECURITY = GermanId(
    entity_type="DE_SOCIAL_SECURITY",
    recognizer_name="DeSocialSecurityRecognizer",
    labels=(
        "(Sozial|Renten) versicherungs? #",
        "(Versicherungs|SV|RV) #",
        "VSNR",
        "(social security|pension insurance) #",
    ),
    labelled=_NUMBER,
    unlabelled=_NUMBER,
    is_valid=partial(passes_digit_sum_check, weights=(2, 1, 2, 5, 7, 1, 2, 1, 2, 1, 2, 1)),
    length=12,
)
