"""Steuer-ID (§ 139b AO): eleven digits, the last an ISO 7064 MOD 11,10 check digit.

Exactly one of the first ten digits repeats, so only 0.4% of random numbers are valid.

Specimen: 86 095 742 719
"""

from stdnum.de import idnr

from recognizers.german_ids.german_id import SEPARATOR, GermanId

TAX_ID = GermanId(
    entity_type="DE_TAX_ID",
    recognizer_name="DeTaxIdRecognizer",
    labels=(
        "Steuer (ID|Ident)",
        "((Steuer|steuerlichen?|pers(ö|oe)nlichen?) )?Identifikations #",
        "Id Nr",
        "tax (ID|identification)",
        "TIN",
    ),
    labelled=rf"[1-9](?:{SEPARATOR}?\d){{10}}",
    unlabelled=(
        rf"[1-9]\d{{10}}|[1-9]\d({SEPARATOR})\d{{3}}\1\d{{3}}\1\d{{3}}"
        rf"|[1-9]\d\d({SEPARATOR})\d{{3}}\2\d{{3}}\2\d\d"
    ),
    is_valid=idnr.is_valid,
    length=11,
)
