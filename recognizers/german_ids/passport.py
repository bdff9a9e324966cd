"""Reisepass (§ 4 PassG): nine characters, the first one of C, F, G, H, J and K.

The printed number has no check digit. That is a tenth character, from the machine-readable zone.

Specimen: C01X00T478
"""

from recognizers.german_ids.check_digits import (
    DOCUMENT_CHARACTER,
    LABELLED_DOCUMENT,
    passes_icao_check,
)
from recognizers.german_ids.german_id import GermanId

FIRST_LETTERS = "CFGHJK"

PASSPORT = GermanId(
    entity_type="DE_PASSPORT",
    recognizer_name="DePassportRecognizer",
    labels=("Reisep(ass|ässe)", "Pass #", "passport"),
    labelled=LABELLED_DOCUMENT,
    unlabelled=rf"[{FIRST_LETTERS}]{DOCUMENT_CHARACTER}{{8}}\dD?",
    is_valid=passes_icao_check,
)
