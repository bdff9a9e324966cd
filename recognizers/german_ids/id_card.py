"""Personalausweis (§ 2 PAuswG): nine characters, all of them digits before November 2010.

The printed number has no check digit. That is a tenth character, from the machine-readable zone.

Specimens: L01X00T471, 1220001297
"""

from recognizers.german_ids.check_digits import (
    DOCUMENT_CHARACTER,
    LABELLED_DOCUMENT,
    passes_icao_check,
)
from recognizers.german_ids.german_id import GermanId

ID_CARD = GermanId(
    entity_type="DE_ID_CARD",
    recognizer_name="DeIdCardRecognizer",
    labels=("Personalausweis", "Ausweis", "Perso", "(ID|identity) card"),
    labelled=LABELLED_DOCUMENT,
    unlabelled=rf"[LMNPRTVWXY]{DOCUMENT_CHARACTER}{{8}}\dD?|\d{{10}}D(?=<<)",
    in_a_column=r"\d{10}",
    is_valid=passes_icao_check,
)
