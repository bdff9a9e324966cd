"""What a header says about its column."""

import re
from enum import Enum, auto

from recognizers.german_ids import LABEL
from recognizers.labels import label_regex as _words

_LONGEST, _MOST_WORDS = 80, 6
_REMARK = re.compile(r" \(.*\)|[ .:*\d_]+$|^[ #*]+|^\W+\w+\W+(?<=\")")


class Topic(Enum):
    ID = auto()
    PERSON = auto()  # surely people
    NAME = auto()  # people, unless the table says otherwise
    STREET = auto()
    TOWN = auto()
    POSTCODE = auto()
    PERSONAL = auto()  # other personal data, which the rules find
    BUSINESS = auto()


_ROLES = (
    "(Mitarbeiter|Kunde|Kundin|Patient|Mitglied|Teilnehmer|Empf(ä|ae)nger|Absender|Bewerber|Mieter"
    "|*inhaber|*bearbeiter|Vorgesetzte|Verantwortliche|Versicherte|Sch(ü|ue)ler|Autor|Kontakt"
    "|employee|customer|client|patient|member|participant|attendee|recipient|sender|applicant"
    "|candidate|tenant|(account |card )?holder|owner|manager|assignee|student|author|contact)"
)
_WHOSE = f"(({_ROLES}[ns]?|billing|shipping|delivery|home|mailing|Liefer|Rechnungs|Privat|Wohn) )?"
_ENDS_IN_NUMBER = re.compile(r"(?i:nummer|nr|number|no)$")

# These have to be the whole header: "Produktname" and "IP-Adresse" are neither people nor places.
_WHOLE_HEADERS = {
    Topic.PERSON: _words(
        f"{_WHOSE}((Vor|Nach|Zu|Ruf|Familien|Geburts|first|last|middle|given|family|maiden|sur|fore)"
        " name)",
        "(Vor|Nach)?name( |/|, )(und )?(Vor|Nach)?name|Vor (und|u|/) (Nach|Zu)name",
        "Ansprech(partner|person)(/?:?in(nen)?)?|(Kontakt|contact) person",
    ),
    Topic.NAME: _words(
        f"((full|voller|vollst(ä|ae)ndiger|{_ROLES}[ns]?) )?name",
        f"Name (des|der|of( the)?) {_ROLES}",
        f"{_ROLES}(r|/?:?in(nen)?)?|Person",
    ),
    Topic.STREET: _words(
        f"{_WHOSE}(Stra(ß|ss)e|Str|street)(( |/|,|&|und|u|and){{0,3}}(Haus #|Hnr|#|address|name))?",
        f"{_WHOSE}(Adresse|Anschrift|address)( line)?|(Haus|house) #",
    ),
    Topic.TOWN: _words(
        f"{_WHOSE}((PLZ|Postleitzahl) (/|,|und)? )?(Ort|Stadt|city|town)",
        "Geburtsort|Wohnsitz|place of birth|birth place",
    ),
    Topic.POSTCODE: _words(f"{_WHOSE}(PLZ|Postleitzahl|zip( code)?|post(al)? code)"),
}
# These may stand among other words. An amount comes first: "Telefonkosten" are no phone numbers.
_AMOUNT = _words(
    "*(betr(a|ä)g|ums(a|ä)tz|geh(a|ä)lt|lohn|preis|summe|anzahl|satz|kosten|geb(ü|ue)hr|saldo|menge)",
    "amount|salary|price|total|count|rate|cost|fee|revenue|balance|quantity",
)
_PERSONAL = _words(
    "*(telefon|handy|fax)|Tel|Fon|Mobil(funk)?|Festnetz|Durchwahl|*ruf #",
    "Mobiltel|WhatsApp|(tele|cell)?phone|cell",
    "(Kontakt|contact)( #)?$|(Kredit )?karte|*karten #|((credit|debit) )?card|cc #|IBAN|E mail",
    "Geburts(datum|tag)|Geb( datum)?|birth(day| date)?|DOB|PLZ|zip|post(al)? code|SSN|ITIN|NHS",
    "F(ü|ue)hrerschein|drivers?('s)? licen[cs]e|Passwort|Kennwort|password|PIN|IP( adresse)?",
)
_BUSINESS = _words(
    "(Personal|Pers|Mitarbeiter|MA|Kunden|Kd|Lieferanten|Beleg|Vertrags) (#|ID)",
    "*(konto|auftrag|rechnung|bestell(ung)?|artikel)s?( ID)?|(umsatz|gehalt|preis)*|Kostenstelle",
    "employee|account|order|customer|invoice|article",
)

_SECRETS = {
    "PASSWORD": _words("* (pass(wor[dt]|phrase|wd)|kennwort)|pwd?"),
    "API_KEY": _words("* ((api|access|secret) key|token|secret)"),
}
ABOUT_PEOPLE = _words(
    "Anrede|Geschlecht|Alter|Abteilung|*gehalt|*lohn|Personal #|Kunden #|Eintritt*|Beruf",
    "salutation|gender|age|department|salary|employee|customer|job|role",
)
ABOUT_THINGS = _words(
    "(Artikel|Produkt|Waren|Lager|Datei)*|*preis|Bestand|SKU|EAN|GTIN|ISIN|Hersteller|Einheit",
    "product|item|price|stock|brand|unit|file|size|version|type|default|description|Beschreibung",
    "Menge|Wert|quantity|qty|value|ready|namespace",
)
ABOUT_REGIONS = _words(
    "(Einwohner|Bev(ö|oe)lkerung)*|*fl(ä|ae)che|AGS|ARS|NUTS|*schl(ü|ue)ssel|population|area|GDP|BIP"
)


def without_remarks(header: str) -> str:
    return _REMARK.sub("", header).strip()


def id_label_in(header: str) -> re.Match[str] | None:
    is_short = len(header) <= _LONGEST and len(header.split()) <= _MOST_WORDS
    return LABEL.search(header) if is_short else None


def is_id_label(header: str) -> bool:
    return bool(LABEL.fullmatch(without_remarks(header)))


def is_personal(header: str) -> bool:
    is_short = len(header) <= _LONGEST
    return is_short and bool(_PERSONAL.search(header)) and not _AMOUNT.search(header)


def secret_named_by(header: str) -> str | None:
    name = without_remarks(header[:_LONGEST])
    return next((kind for kind, pattern in _SECRETS.items() if pattern.fullmatch(name)), None)


def topic_of(header: str) -> Topic | None:
    if len(header) > _LONGEST:
        return None
    name = without_remarks(header)
    if LABEL.fullmatch(name):
        return Topic.ID
    if header == "str":  # the type, not the street
        return None
    for topic, pattern in _WHOLE_HEADERS.items():
        if pattern.fullmatch(name) and (topic is Topic.STREET or not _ENDS_IN_NUMBER.search(name)):
            return topic
    if is_personal(header):
        return Topic.PERSONAL
    return Topic.BUSINESS if _AMOUNT.search(header) or _BUSINESS.search(header) else None


def is_a_known_header(header: str) -> bool:
    """And holds nothing else, such as the name in "Gehalt Müller"."""
    if len(header) > _LONGEST:
        return False
    patterns = (LABEL, *_WHOLE_HEADERS.values(), _AMOUNT, _PERSONAL, _BUSINESS)
    return any(pattern.fullmatch(header.rstrip(".")) for pattern in patterns)
