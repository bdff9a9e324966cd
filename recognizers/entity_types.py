"""Each entity type, and what sets it apart. Profiles, floors and guards are derived from this."""

from enum import Flag, auto


class Trait(Flag):
    OPTIONAL = auto()  # it is looked for only if it is named
    PERSONAL = auto()  # or under the profile `personal`
    JUDGED = auto()  # that profile masks it only if it is a private person's
    PRIVATE = auto()  # a text that holds one is about a private person
    SECRET = auto()  # it outranks whatever it overlaps
    GUARDED = auto()  # it may not go to a third party
    GERMAN_ID = auto()  # `de_recognizers` switches it


PERSON, LOCATION, DATE_TIME = "PERSON", "LOCATION", "DATE_TIME"
FILE = "FILE"  # no rule finds it: it is the token for a file in base64
_GERMAN_ID = Trait.GERMAN_ID | Trait.PRIVATE | Trait.GUARDED
_SECRET = Trait.SECRET | Trait.GUARDED
_PERSONAL = Trait.OPTIONAL | Trait.PERSONAL | Trait.PRIVATE

# Where two rules give one value the same rank and score, the earlier type names it.
ENTITY_TYPES = {
    "DE_TAX_ID": _GERMAN_ID,
    "DE_VAT_ID": _GERMAN_ID,
    "DE_SOCIAL_SECURITY": _GERMAN_ID,
    "DE_HEALTH_INSURANCE": _GERMAN_ID,
    "DE_ID_CARD": _GERMAN_ID,
    "DE_PASSPORT": _GERMAN_ID,
    "DE_TAX_NUMBER": _GERMAN_ID,
    "PRIVATE_KEY": _SECRET,
    "JWT": _SECRET,
    "API_KEY": _SECRET,
    "PASSWORD": _SECRET,
    "CREDIT_CARD": Trait.PRIVATE | Trait.GUARDED,
    "CH_AHV": Trait.PRIVATE,
    "AT_SVNR": Trait.PRIVATE,
    "IBAN_CODE": Trait.PRIVATE | Trait.GUARDED,
    "CRYPTO": Trait(0),
    "EMAIL_ADDRESS": Trait.JUDGED | Trait.PRIVATE | Trait.GUARDED,
    "URL": Trait.JUDGED,
    "IP_ADDRESS": Trait.JUDGED,
    "MAC_ADDRESS": Trait(0),
    "UUID": Trait.OPTIONAL,
    DATE_TIME: Trait.JUDGED,
    "US_SSN": Trait.PRIVATE,
    "US_ITIN": Trait.PRIVATE,
    "US_PASSPORT": Trait.PRIVATE,
    "PASSPORT": Trait.PRIVATE,
    "MEDICAL_LICENSE": Trait(0),
    "US_DRIVER_LICENSE": Trait.PRIVATE,
    "UK_NHS": Trait.PRIVATE,
    "PHONE_NUMBER": Trait.PRIVATE,
    "US_BANK_NUMBER": Trait.PRIVATE,
    LOCATION: Trait.JUDGED,
    PERSON: Trait.JUDGED,
    "PERSONAL_ID": _PERSONAL | Trait.JUDGED,
    "USERNAME": _PERSONAL,
    "LICENSE_PLATE": _PERSONAL,
    "NRP": Trait.OPTIONAL,
    "ORGANIZATION": Trait.OPTIONAL,
}
ALIASES = {"ORG": "ORGANIZATION", "DE_STEUER_ID": "DE_TAX_ID"}


def types_with(trait: Trait) -> tuple[str, ...]:
    return tuple(name for name, traits in ENTITY_TYPES.items() if trait in traits)


NAME_TYPES = (PERSON, LOCATION)  # their floor depends on the language
GERMAN_TYPES = types_with(Trait.GERMAN_ID)
SECRET_TYPES = types_with(Trait.SECRET)
