"""Street addresses, with their house number, postcode and town.

The model finds most streets. These forms make sure that no digit of an address is left over.

Specimens: Lindenstraße 12a, 50674 Köln; 221 Baker Street, London NW1 6XE
"""

import re

from recognizers.boundaries import END, START
from recognizers.lists import LARGE_TOWNS
from recognizers.rule import Form, Rule
from recognizers.spans import LOCATION, Kind

ADDRESS = 0.95  # the floor for places can be 0.9
PERHAPS_AN_ADDRESS = 0.56  # which a label raises above it

_WORD = r"[A-ZÄÖÜ][a-zäöüßéè]{1,24}"
_JOINED = rf"(?:(?:{_WORD}\.?|von|[A-Z]\.)-){{0,4}}"  # "Dr.-Carl-von-"
_SURE_KINDS = r"straße|strasse|str\.|str|gasse|allee|chaussee|promenade"
_WAYS = r"weg|platz|ring|damm|ufer"  # also in "Parkplatz 3" and "Monitoring 2"
_OTHER_KINDS = rf"{_WAYS}|pfad|steig|stieg|markt|graben|wall|kamp|hof|berg|park|zeile"
_ADJECTIVE = r"(?:(?:Alte|Neue|Gro(?:ß|ss)e|Kleine|Obere|Untere|Lange|Hohe|Breite)[rns]? )"
_NO_ARTICLE = r"(?!(?:Der|Einer|Dieser|Jeder|Unser|Euer|Aber|Oder|Hier|Über|Unter|Hinter) )"
_HOUSE = (
    rf" ?(?:Nr\.? ?)?[1-9]\d{{0,3}}(?: ?[a-hA-H](?![\w.])|[a-hA-H])?"  # Nr. 12a
    r"(?: ?[-/] ?\d{1,3}[a-h]?){0,2}"  # 3-5, 7/2/14
    rf"{END}(?![.,:]\d(?!\d{{3}})| ?(?:%|€|km|m\b|Uhr|Euro|Min|Jahre|Tage))"  # no quantity
)
_TOWN = (
    rf"(?:(?:Bad|Sankt|St\.) )?{_WORD}(?:-{_WORD}){{0,2}}"
    rf"(?:(?: (?:am|an der|ob der) |/){_WORD}| \({_WORD}\))?"
)
_POSTCODE = r"(?:(?:D|DE|A|AT|CH)-)?\d{4,5}"
_BEFORE_A_TOWN = r"\d\d{3} [A-ZÄÖÜ]"
_PLACE = rf"(?:,[ \n]{{0,9}}| ?\n {{0,9}}| [-·•] | in | ){_POSTCODE} {_TOWN}"
_BY_PREPOSITION = (
    rf"(?:Am|Im|An [dD]e[rnm]|Auf [dD]e[rnm]|In [dD]e[rn]|Zu[mr]|Beim"
    r"|(?:Unter|Hinter|Vor) [dD]e[rnm])"
    rf"(?: {_WORD}){{1,2}}"
)


def _ending_in(kinds: str) -> str:
    """A clue: a number after one of these kinds of street, or after "Nr."."""
    words = (*kinds.split("|"), "nr", r"nr\.")
    after = "|".join(f"(?<={word}{gap}.)" for word in words for gap in ("", " "))
    return rf"\d(?<!\d\d)(?ui:{after})"


def _street(kinds: str) -> str:
    apart = rf"(?:{_NO_ARTICLE}{_WORD}er |(?:{_WORD}\.?-){{1,4}}|{_ADJECTIVE})(?=[A-Z])(?i:{kinds})"
    return rf"{START}(?=[A-ZÄÖÜ])(?:{_ADJECTIVE}?{_JOINED}{_WORD}(?:{kinds})|{_JOINED}{apart})"


_ENGLISH_KINDS = (
    r"(?:Street|Road|Avenue|Boulevard|Lane|Drive|Court|Place|Terrace|Way|Close|Crescent|Square"
    r"|Parkway|Highway|Circle|Gardens|St|Rd|Ave|Blvd|Ln|Dr|Ct|Pkwy|Hwy)\b"
)
_ENGLISH_WORD = r"(?:[A-Z][A-Za-z'’]{1,24}|\d{1,3}(?:st|nd|rd|th)|[NSEW]\.?|St\.)"
_UK_POSTCODE = r"[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}"
_UNIT = r"(?:\.?,? (?:(?:Apt|Apartment|Suite|Ste|Unit|Flat|Floor)\.? #?|#)\w{1,5})?"
_CITY = rf"{_WORD}(?: {_WORD}){{0,2}}"
_ENGLISH_PLACE = rf"{_CITY},? (?:(?:[A-Z]{{2}}|{_WORD}),? \d{{5}}(?:-\d{{4}})?|{_UK_POSTCODE}){END}"
_ENGLISH_STREET = rf"[A-Za-z]? (?:{_ENGLISH_WORD} ){{1,3}}{_ENGLISH_KINDS}"  # after the number
_ENGLISH = (
    rf"{START}(?<!\d[.,:/-])[1-9]\d{{0,4}}{_ENGLISH_STREET}"
    rf"(?: [NS][EW]\b)?{_UNIT}(?:\.?(?:,[ \n]{{1,9}}|\n {{0,9}}| ){_ENGLISH_PLACE})?"
)
_YEAR_AND_TITLE = re.compile(
    r"(?:19|20)\d\d .*(?:Court|Place|Way|Drive|Close|Circle|Square|Dr|St)$"
)


def _ends_in_a_town(value: str) -> bool:
    """Not "25000 Euro"."""
    return any(word in LARGE_TOWNS for word in re.findall(_WORD, value)[:2])


class StreetAddress(Rule):
    NAME = "AddressRecognizer"
    ENTITY = LOCATION
    KIND = Kind.ADDRESS
    CLUE = "|".join(
        (_ending_in(f"{_SURE_KINDS}|{_WAYS}|postfach|box"), _BEFORE_A_TOWN, rf"\d{_ENGLISH_STREET}")
    )
    REACH = 280
    FORMS = (
        Form(
            "street",
            rf"{_street(_SURE_KINDS)}{_HOUSE}(?:{_PLACE})?",
            ADDRESS,
            clue=_ending_in(_SURE_KINDS),
        ),
        Form(
            "street and postcode",
            rf"(?:{_street(_OTHER_KINDS)}|{START}{_BY_PREPOSITION}){_HOUSE}{_PLACE}",
            ADDRESS,
            re.compile(r"\D\d{5} |(?:A|AT|CH)-\d|, \d{4} ").search,
            clue=_BEFORE_A_TOWN,
        ),
        Form("way or square", _street(_WAYS) + _HOUSE, PERHAPS_AN_ADDRESS, clue=_ending_in(_WAYS)),
        Form(
            "postcode and town",
            rf"{START}(?<!\d[.,/-])(?:(?:D|DE|A|AT|CH)-\d{{4,5}}|(?!\d\d000)\d{{5}}) {_TOWN}",
            ADDRESS,
            _ends_in_a_town,
            clue=_BEFORE_A_TOWN,
        ),
        Form(
            "post office box",
            r"\b(?:Postfach|P\.? ?O\.? Box) \d{1,8}(?: \d\d){0,3}\b",
            ADDRESS,
            clue="Postfach|Box",
        ),
        Form(
            "English",
            _ENGLISH,
            ADDRESS,
            lambda value: not _YEAR_AND_TITLE.match(value),
            clue=f" {_ENGLISH_KINDS}",
        ),
    )
    CONTEXT = ("adresse", "anschrift", "address", "wohne", "wohnt", "wohnhaft", "liefern")
