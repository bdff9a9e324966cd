"""How each German identifier is written and checked. `rules/german_id.py` makes a rule of each."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle

from stdnum.de import idnr, vat

_GAP = r"[ ./-]"
_SIGN = "[0-9CFGHJKLMNPRTVWXYZ]"  # of a document's number
# Any nine characters with a digit among them. The check digit is only in the machine-readable zone.
_DOCUMENT = r"(?=[A-Z]{0,8}\d)[A-Z\d]{9}(?:\dD?| \d(?![.,:/-]\d))?"


@dataclass(frozen=True)
class GermanId:
    entity_type: str
    recognizer_name: str  # Presidio's, so that a registry file can switch ours off
    samples: Sequence[str]
    labelled: str  # regex: the spellings that are masked after a label, valid or not
    unlabelled: str = "(?!)"  # regex: those that are masked anywhere, if they are valid
    check: Callable[[str], bool] = bool  # takes the compact form
    length: int = 0  # set if a labelled value is masked even with a typo
    in_a_column: str = "(?!)"  # regex: more spellings, which only a column of their like proves

    def is_valid(self, value: str) -> bool:
        return self.check(re.sub(_GAP, "", value).upper())

    def fills(self, cell: str) -> bool:
        """Whether the cell is one valid number of this kind and nothing else."""
        is_written_so = re.fullmatch(f"(?ai:{self.unlabelled}|{self.in_a_column})", cell)
        return bool(is_written_so) and self.is_valid(cell)


def _passes_digit_sum_check(number: str, weights: Sequence[int]) -> bool:
    """A letter counts as two digits, its place in the alphabet. Products add up by digit sum."""
    digits = "".join(f"{ord(c) - 64:02}" if c.isalpha() else c for c in number[:-1])
    products = (int(digit) * weight for digit, weight in zip(digits, cycle(weights)))
    return sum(sum(divmod(product, 10)) for product in products) % 10 == int(number[-1])


def _passes_icao_check(number: str) -> bool:
    """ICAO 9303: the tenth character checks the first nine. The nationality may follow."""
    products = (int(c, 36) * weight for c, weight in zip(number[:9], cycle((7, 3, 1))))
    return sum(products) % 10 == int(number[9])


def _grouped_by(gap: str) -> str:
    return "|".join(rf"\d(?:{gap}\d){{{length - 1}}}" for length in (13, 11, 10))


# § 139b AO. Exactly one of the first ten digits repeats, so 0.4% of random numbers are valid.
TAX_ID = GermanId(
    "DE_TAX_ID",
    "DeTaxIdRecognizer",
    ("«86 095 742 719», steuer_id=«1234567890»", "12345678903, 86095742719,50, +86095742719"),
    rf"[1-9](?:{_GAP}?\d){{10}}",
    rf"[1-9](?:\d{{10}}|\d(?P<a>{_GAP})\d{{3}}(?P=a)\d{{3}}(?P=a)\d{{3}}"
    rf"|\d\d(?P<b>{_GAP})\d{{3}}(?P=b)\d{{3}}(?P=b)\d\d)",
    idnr.is_valid,
    length=11,
)
VAT_ID = GermanId(  # § 27a UStG
    "DE_VAT_ID",
    "DeVatIdRecognizer",
    ("«DE136695976», USt-IdNr. «123456789»", "136695976, example.de/136695976"),
    rf"(?:DE{_GAP}?)?\d(?:{_GAP}?\d){{8}}",
    rf"(?!(?<=\w[./])(?-i:de)/)DE(?:{_GAP}?\d){{9}}",
    vat.is_valid,
    length=9,
)
# § 147 SGB VI. The birth date in it is not validated: days of 00 and above 31 are issued.
_SOCIAL = rf"(?:\d\d{_GAP}?){{4}}[A-Z]{_GAP}?\d\d{_GAP}?\d"
SOCIAL_SECURITY = GermanId(
    "DE_SOCIAL_SECURITY",
    "DeSocialSecurityRecognizer",
    ("«15 070649 C 103», SV-Nr «15 070649 C 104»", "Charge 15070649C104"),
    _SOCIAL,
    _SOCIAL,
    partial(_passes_digit_sum_check, weights=(2, 1, 2, 5, 7, 1, 2, 1, 2, 1, 2, 1)),
    length=12,
)
_INSURED = r"(?<![A-Z]['’](?=[ST] ))[A-Z](?: ?\d{3}){3}"  # not the end of "it's"
HEALTH_INSURANCE = GermanId(  # § 290 SGB V
    "DE_HEALTH_INSURANCE",
    "DeHealthInsuranceRecognizer",
    ("«C000500021», Versichertennummer: «A123456781»", "Teil A123456781"),
    _INSURED,
    _INSURED,
    partial(_passes_digit_sum_check, weights=(1, 2)),
    length=10,
)
ID_CARD = GermanId(  # § 2 PAuswG. Before November 2010, all its characters were digits.
    "DE_ID_CARD",
    "DeIdCardRecognizer",
    ("«L01X00T471», Personalausweis «L01X00T47»", "L01X00T47, 1220001297, Person 123456789"),
    _DOCUMENT,
    rf"[LMNPRTVWXY]{_SIGN}{{8}}\dD?|\d{{10}}D(?=<<)",
    _passes_icao_check,
    in_a_column=r"\d{10}",
)
PASSPORT = GermanId(  # § 4 PassG
    "DE_PASSPORT",
    "DePassportRecognizer",
    ("«C01X00T478», Pass-Nr. «C01X00T47», passport «CF4R7T2K1»", "passport 912803456"),
    _DOCUMENT,
    rf"[CFGHJK]{_SIGN}{{8}}\dD?",
    _passes_icao_check,
)
# Each state has its own check, and the bare digits look like any order number. Slashes come first,
# so that a number which follows after a space is no part of it.
TAX_NUMBER = GermanId(
    "DE_TAX_NUMBER",
    "DeTaxNumberRecognizer",
    ("St.-Nr. «181/815/08155» 12 Monate", "181/815/08155, Steuernummer 86 095 742 719"),
    f"(?:{_grouped_by('[./-]?')})(?!/\\d)|{_grouped_by(' ?/? ?')}",
)

# Where a value without a label is valid as two of them, the earlier names it.
GERMAN_IDS = (TAX_ID, VAT_ID, SOCIAL_SECURITY, HEALTH_INSURANCE, ID_CARD, PASSPORT, TAX_NUMBER)
