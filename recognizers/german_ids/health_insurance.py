"""KV-Nr (§ 290 SGB V): a letter, eight digits and a check digit.

Specimen: C000500021
"""

from functools import partial

from recognizers.german_ids.check_digits import passes_digit_sum_check
from recognizers.german_ids.german_id import GermanId

_NUMBER = r"(?<![A-Z]['’](?=[ST] ))[A-Z](?: ?\d{3}){3}"  # not the end of "it's"

HEALTH_INSURANCE = GermanId(
    entity_type="DE_HEALTH_INSURANCE",
    recognizer_name="DeHealthInsuranceRecognizer",
    labels=(
        "(Kranken )?Versicherten #",
        "(Kranken versicherungs?|KV|health insurance) #",
        "KV ID",
    ),
    labelled=_NUMBER,
    unlabelled=_NUMBER,
    is_valid=partial(passes_digit_sum_check, weights=(1, 2)),
    length=10,
)
