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
    NAME_FLOOR = auto()  # its floor depends on the language


PERSON, LOCATION, DATE_TIME = "PERSON", "LOCATION", "DATE_TIME"
_GERMAN_ID = Trait.GERMAN_ID | Trait.PRIVATE | Trait.GUARDED
_SECRET = Trait.SECRET | Trait.GUARDED
_PERSONAL = Trait.OPTIONAL | Trait.PERSONAL | Trait.PRIVATE

ENTITY_TYPES = {
    PERSON: Trait.JUDGED | Trait.NAME_FLOOR,
    LOCATION: Trait.JUDGED | Trait.NAME_FLOOR,
    DATE_TIME: Trait.JUDGED,
    "ORGANIZATION": Trait.OPTIONAL,
    "NRP": Trait.OPTIONAL,
    "EMAIL_ADDRESS": Trait.JUDGED | Trait.PRIVATE | Trait.GUARDED,
    "PHONE_NUMBER": Trait.PRIVATE,
    "URL": Trait.JUDGED,
    "IP_ADDRESS": Trait.JUDGED,
    "MAC_ADDRESS": Trait(0),
    "UUID": Trait.OPTIONAL,
    "IBAN_CODE": Trait.PRIVATE | Trait.GUARDED,
    "CREDIT_CARD": Trait.PRIVATE | Trait.GUARDED,
    "CRYPTO": Trait(0),
    "PASSWORD": _SECRET,
    "API_KEY": _SECRET,
    "JWT": _SECRET,
    "PRIVATE_KEY": _SECRET,
    "PERSONAL_ID": _PERSONAL | Trait.JUDGED,
    "USERNAME": _PERSONAL,
    "LICENSE_PLATE": _PERSONAL,
    "DE_TAX_ID": _GERMAN_ID,
    "DE_VAT_ID": _GERMAN_ID,
    "DE_SOCIAL_SECURITY": _GERMAN_ID,
    "DE_HEALTH_INSURANCE": _GERMAN_ID,
    "DE_ID_CARD": _GERMAN_ID,
    "DE_PASSPORT": _GERMAN_ID,
    "DE_TAX_NUMBER": _GERMAN_ID,
    "AT_SVNR": Trait.PRIVATE,
    "CH_AHV": Trait.PRIVATE,
    "PASSPORT": Trait.PRIVATE,
    "UK_NHS": Trait.PRIVATE,
    "US_SSN": Trait.PRIVATE,
    "US_ITIN": Trait.PRIVATE,
    "US_PASSPORT": Trait.PRIVATE,
    "US_DRIVER_LICENSE": Trait.PRIVATE,
    "US_BANK_NUMBER": Trait.PRIVATE,
    "MEDICAL_LICENSE": Trait(0),
}
ALIASES = {"ORG": "ORGANIZATION", "DE_STEUER_ID": "DE_TAX_ID"}


def types_with(trait: Trait) -> tuple[str, ...]:
    return tuple(name for name, traits in ENTITY_TYPES.items() if trait in traits)


NAME_TYPES = types_with(Trait.NAME_FLOOR)
GERMAN_TYPES = types_with(Trait.GERMAN_ID)
SECRET_TYPES = types_with(Trait.SECRET)
