"""USt-IdNr (§ 27a UStG): DE and nine digits, the last an ISO 7064 MOD 11,10 check digit.

Specimen: DE136695976
"""

from stdnum.de import vat

from recognizers.german_ids.german_id import SEPARATOR, GermanId

_DIGITS = rf"\d(?:{SEPARATOR}?\d){{8}}"
_NO_WEB_ADDRESS = r"(?!(?<=\w[./])(?-i:de)/)"  # example.de/136695976

VAT_ID = GermanId(
    entity_type="DE_VAT_ID",
    recognizer_name="DeVatIdRecognizer",
    labels=(
        "(USt|Umsatzsteuer) (ID|Ident)",
        "(USt|Umsatzsteuer|Wirtschafts) Identifikations #",
        "UID",
        "W Id Nr",
        "VAT (ID|#|reg|registration|identification)",
    ),
    labelled=rf"(?:DE{SEPARATOR}?)?{_DIGITS}",
    unlabelled=rf"{_NO_WEB_ADDRESS}DE{SEPARATOR}?{_DIGITS}",
    is_valid=vat.is_valid,
    length=9,
)
