"""What a header says about its column, or a key about its value."""

import re
from enum import Enum, auto

from recognizers.german_ids import LABEL
from recognizers.labels import label_regex as _words

_LONGEST, _MOST_WORDS = 80, 6
_REMARK = re.compile(r" \(.*\)|__c$|[ .:*\d_]+$|^[ #*]+|^\W+\w+\W+(?<=\")")


class Topic(Enum):
    ID = auto()
    PERSON = auto()  # surely people
    NAME = auto()  # people, unless the table says otherwise
    PARTICIPANTS = auto()  # people, or teams
    STREET = auto()
    TOWN = auto()
    POSTCODE = auto()
    HOUSE_NUMBER = auto()
    COORDINATE = auto()
    BIRTH = auto()
    USERNAME = auto()
    PERSONAL_ID = auto()
    PERSONAL = auto()  # other personal data, which the rules find
    BUSINESS = auto()


_ROLES = (
    "(Mitarbeiter|Kunde|Kundin|Patient|Mitglied|Teilnehmer|Empf(ä|ae)nger|Absender|Bewerber|Mieter"
    "|*inhaber|*bearbeiter|Vorgesetzte|Verantwortliche|Versicherte|Sch(ü|ue)ler|Autor|Kontakt"
    "|employee|customer|client|patient|member|participant|attendee|recipient|sender|applicant"
    "|candidate|tenant|(account |card )?holder|owner|manager|assignee|student|author|contact"
    "|Notfallkontakt|cust|emp|guest|passenger|spouse|beneficiary)"
)
_WHOSE = f"(({_ROLES}[ns]?|billing|shipping|delivery|home|mailing|Liefer|Rechnungs|Privat|Wohn) )?"
# The first words of `cust_last_name` or `MailingCity`.
_ANY = r"(?-i:[A-Z]{0,30}+[^\W_A-Z]{0,30}+([./_-]{1,2}|(?<=[a-z])(?=[A-Z]))){0,3}"
_BIRTH_DATE = "Geburts(datum|tag)|Geb dat(um)?|birth (day|date|dt)|D O B|date of birth"
_BORN = f"({_ROLES}|Kind|(Ehe)?(partner|gatte)|child)(e?s|e?n|'s|in)?"
_NUMBER = r"(#|num|id|kennung|(?=\x23))"  # the last is the sign itself, as in "Policy #: 4711"
PERSONAL_NUMBERS = (
    "(Personal|Pers|Mitarbeiter|MA|Kunden?|Kd|Patient(en)?|Pat|Fall|Mitgl(ied)?|Versicherten"
    "|Polizzen|Spender|Gast|Klienten|Bewohner|Darlehen|BG"
    "|Policen|Versicherung(sschein)?|Matrikel|Sch(ü|ue)ler|Buchung|Reservierung|Schaden|Vertrag"
    "|Beitrag|Arzt|Mieter|Mandanten|Bewerber|Nutzer|Benutzer|Teilnehmer|Kindergeld|Fahrgestell"
    f"|Vielflieger|Fahrzeug Ident(ifikation|ifizierung)?|Renten"
    f"|Z(ä|ae)hler|Depot|Vertragskonto|Arbeitnehmer|Kundenkonto|Debitoren|Ausweis|Fahrer|Studenten|Abo"
    f"|Dienstausweis|Aufnahme|Antrag)s? {_NUMBER}",
    "(employee|emp|staff|personnel|payroll|badge|customer|cust|patient|member(ship)?|policy|student"
    "|subscriber|booking|reservation|claim|loyalty|frequent flyer|medical record|insurance|user"
    f"|national( insurance)?|applicant|tax(payer)?|identity( card)?|permit|NI|NHS|passport"
    f"|driv(er('?s)?|ing) licen[cs]e|worker|hospital|chart|case|visa|resident|tenant|donor"
    f"|client|guest|candidate|learner|pupil|loan|mortgage) {_NUMBER}",
    "(booking|confirmation|reservation)( (code|ref(erence)?))?|Buchungs(code|referenz)",
    "Debitor|loyalty|badge|(?-i:AOK|TK|DAK|Barmer|IKK|KVNR|NPI|GMC|UTR|SIN|NRIC)",
    "Z(ä|ae)hler|Reservierung|Mandat(sreferenz)?|a/c|Vertragskonto|Bedarfsgemeinschaft",
    "(client|customer|patient|member|loan|mortgage|savings|checking) (ref(erence)?|acc(oun)?t)",
    "record locator|Police|Polizze|Versicherungsschein|Medica(re|id)|sort code|(?-i:PPSN?|TFN)",
    "(?-i:Rx)|Sky Miles|Mileage Plus|AAdvantage",
    "F(ü|ue)hrerschein|Aufenthaltstitel|Kto|Miles (&|and) More|codice fiscale|PESEL|IMEI|Aadhaar",
    "s(é|e)curit(é|e) sociale|(?-i:MRN|PN[Rr]|pnr|VIN|FIN|NINO|BSN|DNI|dni|NIE|CPF|cpf|LANR|PAN)",
)
_ENDS_IN_NUMBER = re.compile(r"(?i:nummer|nr|number|no)$")

# These have to be the whole header: "Produktname" and "IP-Adresse" are neither people nor places.
_WHOLE_HEADERS = {
    Topic.PERSON: _words(
        f"({_WHOSE}|{_ANY})(first|frst|last|middle|given|gvn|family|maiden|sur|fore) (name|nm)",
        f"({_WHOSE}|{_ANY})((Vor|Nach|Zu|Ruf|Familien|Geburts|M(ä|ae)dchen) name|lname)",
        "(Vor|Nach)?name( |/|, )(und )?(Vor|Nach)?name|Vor (und|u|/) (Nach|Zu)name",
        "Ansprech(partner|person)(/?:?in(nen)?)?|(Kontakt|contact) person",
    ),
    Topic.NAME: _words(
        f"((full|display|legal|real|voller|vollst(ä|ae)ndiger|{_ROLES}[ns]?) )?(name|nm)",
        "given|family|first|last|cn|sn|fname",
        f"Name (des|der|of( the)?) {_ROLES}",
        f"{_ROLES}(r|/?:?in(nen)?)?|Person",
    ),
    Topic.PARTICIPANTS: _words(
        "Anwesend|Entschuldigt|Abwesend|Verantwortlich|Fahrer|Halter|Zeuge",
        "reporter|reviewer|watcher|organi[sz]er",
    ),
    Topic.STREET: _words(
        f"{_WHOSE}(Stra(ß|ss)e|Str|street)(( |/|,|&|und|u|and){{0,3}}(Haus #|Hnr|#|address|name))?",
        f"{_WHOSE}(Adresse|Anschrift|address|addr|adr)( line)?|(Haus|house) #",
        f"{_ANY}(Stra(ß|ss)e|street|strt)( (name|nm|address))?|postal address",
    ),
    Topic.HOUSE_NUMBER: _words(f"{_ANY}(Haus|house|building|bldg|street) (#|num|nb)|Hnr"),
    Topic.COORDINATE: _words(f"{_ANY}(lat|latitude|lon|lng|longitude)"),
    Topic.BIRTH: _words(
        f"{_ANY}({_BIRTH_DATE}|geb(oren)?( am)?|bday|born)",
        f"{_BORN} ({_BIRTH_DATE})|({_BIRTH_DATE})( (des|der|of( the)?))? {_BORN}",
    ),
    Topic.USERNAME: _words(
        f"{_ANY}((user|Benutzer|Nutzer|Anmelde|screen|nick) name|user|login( name)?)",
        "Benutzer|Nutzer|nick|(sAM)? account name|uid|handle|alias|K(ü|ue)rzel",
        "(X )?(twitter|github|skype|instagram|discord)",
    ),
    Topic.PERSONAL_ID: _words(f"{_ANY}({'|'.join(PERSONAL_NUMBERS)})"),
    Topic.TOWN: _words(
        f"{_WHOSE}((PLZ|Postleitzahl) (/|,|und)? )?(Ort|Stadt|city|town)",
        f"{_ANY}(city|(town|twn)( (name|nm))?|Geburtsort|Wohnort|Heimatort|Wohnsitz|locality)",
        "(place|city) of birth|birth place",
    ),
    Topic.POSTCODE: _words(
        f"({_WHOSE}|{_ANY})(PLZ|Postleitzahl|eircode|(zip|post(al)?|pst) (code|cd))|{_WHOSE}zip"
    ),
}
_NUMBERED = (Topic.STREET, Topic.HOUSE_NUMBER, Topic.PERSONAL_ID)
# These may stand among other words. An amount comes first: "Telefonkosten" are no phone numbers.
AMOUNT = _words(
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
    "PASSWORD": _words("* (pass(wor[dt]|phrase|wd)|kennwort)( hash)?|pwd?( hash)?"),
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
NAMES_THINGS = _words(
    "Artikel|Produkt|Ware|Modell|Marke|Hersteller|Fahrzeug|Schiff|Titel|Gericht|*bezeichnung",
    "product|item|model|brand|make|manufacturer|vehicle|vessel|ship|title|dish|tool|library",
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
    return is_short and bool(_PERSONAL.search(header)) and not AMOUNT.search(header)


def secret_named_by(header: str) -> str | None:
    name = without_remarks(header[:_LONGEST])
    return next((kind for kind, pattern in _SECRETS.items() if pattern.fullmatch(name)), None)


def topic_of(header: str) -> Topic | None:
    if len(header) > _LONGEST:
        return None
    if topic := topic_of_whole(header):
        return topic
    if is_personal(header):
        return Topic.PERSONAL
    return Topic.BUSINESS if AMOUNT.search(header) or _BUSINESS.search(header) else None


def topic_of_whole(header: str) -> Topic | None:
    """The topics whose label has to be all of the header."""
    name = without_remarks(header[:_LONGEST])
    if LABEL.fullmatch(name):
        return Topic.ID
    for topic, pattern in _WHOLE_HEADERS.items():
        if pattern.fullmatch(name) and (topic in _NUMBERED or not _ENDS_IN_NUMBER.search(name)):
            return topic
    return None


def is_a_known_header(header: str) -> bool:
    """And holds nothing else, such as the name in "Gehalt Müller"."""
    if len(header) > _LONGEST:
        return False
    patterns = (LABEL, *_WHOLE_HEADERS.values(), AMOUNT, _PERSONAL, _BUSINESS)
    return any(pattern.fullmatch(header.rstrip(".")) for pattern in patterns)
