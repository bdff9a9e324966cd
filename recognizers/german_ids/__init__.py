"""The German identifiers, one module each. To add one, write its module and list it here."""

import re

from recognizers.boundaries import WORD_START
from recognizers.german_ids.german_id import GermanId
from recognizers.german_ids.health_insurance import HEALTH_INSURANCE
from recognizers.german_ids.id_card import ID_CARD
from recognizers.german_ids.passport import PASSPORT
from recognizers.german_ids.social_security import SOCIAL_SECURITY
from recognizers.german_ids.tax_id import TAX_ID
from recognizers.german_ids.tax_number import TAX_NUMBER
from recognizers.german_ids.vat_id import VAT_ID
from recognizers.labels import label_pattern

# Where a value without a label is valid as two of them, the earlier names it.
GERMAN_IDS = (TAX_ID, VAT_ID, SOCIAL_SECURITY, HEALTH_INSURANCE, ID_CARD, PASSPORT, TAX_NUMBER)
GERMAN_TYPES = tuple(kind.entity_type for kind in GERMAN_IDS)

_ANY_LABEL = "|".join(f"({label_pattern(*kind.labels)})" for kind in GERMAN_IDS)
LABEL = re.compile(f"{WORD_START}(?:{_ANY_LABEL})")


def labelled_by(label: re.Match[str]) -> GermanId:
    assert label.lastindex is not None
    return GERMAN_IDS[label.lastindex - 1]
