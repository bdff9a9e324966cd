"""Steuernummer: 10 or 11 digits by state, or 13 in the nationwide form.

Each state has its own check, and the bare digits look like any order number. So it needs a label.

Specimen: 181/815/08155
"""

from recognizers.german_ids.german_id import GermanId


def _grouped_by(gap: str) -> str:
    return "|".join(rf"\d(?:{gap}\d){{{length - 1}}}" for length in (13, 11, 10))


TAX_NUMBER = GermanId(
    entity_type="DE_TAX_NUMBER",
    recognizer_name="DeTaxNumberRecognizer",
    labels=("(Steuer|St|tax) #",),
    # Slashes first: a number that follows after a space is then no part of it.
    labelled=f"(?:{_grouped_by('[./-]?')})(?!/\\d)|{_grouped_by(' ?/? ?')}",
)
