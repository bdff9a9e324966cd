"""Street addresses, with their house number, flat, postcode and town.

The model finds most streets. These forms make sure that no digit of an address is left over.

Specimens: Lindenstraße 12a, 50674 Köln; Flat 4, 221 Baker Street, London NW1 6XE;
17 bis, rue des Petits Carreaux, 75002 Paris; ul. Długa 15/4, 80-831 Gdańsk
"""

import re

from recognizers.boundaries import BARRIER, END, START
from recognizers.clues import DIGITS
from recognizers.formats import number_words
from recognizers.lists import DICTIONARY, LARGE_TOWNS, TOWNS
from recognizers.rule import Form
from recognizers.spans import LOCATION, Kind
from recognizers.word_rule import WordForm, WordRule

ADDRESS = 0.95  # the floor for places can be 0.9
PERHAPS_AN_ADDRESS = 0.56  # which a label raises above it

_CAPITAL, _SMALL = "[A-ZÀ-ÖØ-ÞĆČŁŚŠŹŻŽ]", "[a-zß-öø-ÿąćčęłńřśšźżž]"
_WORD = rf"{_CAPITAL}{_SMALL}{{1,24}}"
_ANY_CASE_WORD = r"[^\W\d_]{2,25}"
_NEXT_PART = (
    rf"(?:,[ \n]{{0,9}}| ?\n {{0,9}}| [-–·•|{BARRIER}] | )"  # between the parts of an address
)
_NUMBER_AHEAD = r"[^0-9]{0,60}+[0-9]"  # rules out most words quickly

# Streets in German and Dutch.
_JOINED = rf"(?:(?:{_WORD}\.?|von|[A-Z]\.)-){{0,4}}"  # "Dr.-Carl-von-"
_SURE_KINDS = r"straße|strasse|str\.|str|gasse|allee|chaussee|promenade|straat|laan|gracht|plein"
_WAYS = r"weg|platz|ring|damm|ufer"  # also in "Parkplatz 3" and "Monitoring 2"
_PATHS = r"weg|pfad|steig|stieg|kamp"
_OTHER_KINDS = rf"{_WAYS}|pfad|steig|stieg|markt|graben|wall|kamp|hof|berg|park|zeile|gürtel|kai"
_ADJECTIVE = r"(?:(?:Alte|Neue|Gro(?:ß|ss)e|Kleine|Obere|Untere|Lange|Hohe|Breite)[rns]? )"
_NO_ARTICLE = r"(?!(?i:Der|Einer|Dieser|Jeder|Unser|Euer|Aber|Oder|Hier|Über|Unter|Hinter) )"
_BY_PREPOSITION = (
    r"(?:Am|Im|Zu[mr]|Beim|(?:An|Auf|In|Bei|Zu|Unter|Hinter|Vor|Op|Achter) [dD]e[rnm]?)"
    rf"(?: {_WORD}){{1,2}}"
)
_FEATURE = "Anlage|Meile|Freiheit|Höhe|Tor|Feld|Heide|Reihe"  # "Lister Meile"
_NO_CODE_WORD = r"(?!\w*(?:sub|con|in|mini|regi|illu|de|di|ab|to|repr|doc|byte)str\b)"
_NO_REFERENCE = r"(?!(?:Nr|No|Band|Seite|Raum|Zimmer|Halle|Top|Tür|Stiege|Wohnung|Suite)\b)"

# What follows a street.
_NO_QUANTITY = r"(?![.,:]\d(?!\d{3})| ?(?:%|€|km|m\b|Uhr|Euro|Min|Jahre|Tage))"
_NUMBER = (
    r"[1-9]\d{0,3}(?: ?[a-hA-H](?![\w.])|[a-hA-H])?"  # 12a
    rf"(?: ?[-/] ?\d{{1,3}}[a-h]?){{0,2}}{END}{_NO_QUANTITY}"  # 3-5, 7/2/14
)
_SPOKEN_NUMBER = rf"(?:{number_words.TWO_DIGITS}|{number_words.DIGIT})\b"
_NUMBERED_FLAT = r"(?:Top|Tür|Stiege|Stg|Wohnung|Whg|WE|App?t?|Haus|Block|Etage|m|lok|int)\.?"
_FLOOR = r"\d\d?\. ?(?:OG|Stock|Etage|Obergeschoss)|EG|DG|Erdgeschoss|Dachgeschoss|Hochparterre"
_FLAT = (
    rf"(?:{_NUMBERED_FLAT} ?(?:Nr\. ?)?\d{{1,3}}[a-zA-D]?\b"  # Top 12
    rf"|(?:{_FLOOR})\b(?: (?:links|rechts|Mitte|li\.|re\.))?"  # 3. OG links
    r"|(?:Hinter|Vorder|Garten)haus|Rückgebäude|Seitenflügel|Rgb\.?|[HV]H\b"
    r"|\d\d?\.?[ºª°] ?(?:[A-D]\b|izq\w{0,6}\.?|dcha\.?)?)"  # 3º B
)
_HOUSE = rf" ?(?:Nr\.? ?)?{_NUMBER}(?:(?:, ?| ?/ ?| |\n){_FLAT}){{0,3}}"
_REGION = (  # what tells towns of one name apart, as against "(Vermieter)"
    r"Oder|Main|Saale|Elbe|Ruhr|Lahn|Donau|Neckar|Rhein|Mosel|Ems|Havel|Weser|Wümme|Pfalz|Baden"
    r"|Allgäu|Harz|Westf(?:alen|\.)?|Holstein|Oldb\.?|Rheinland|Breisgau|Taunus|Vogtland|[A-Z]{2}"
)
_TOWN = (
    rf"(?:(?:Bad|Sankt|St\.|Den|La|Le|San) )?(?:{_WORD}|[A-ZÄÖÜ]{{4,24}})"
    rf"(?:-(?:(?:sur|en|le|la)-)?{_WORD}){{0,2}}{END}"
    rf"(?:(?: (?:am|an der|ob der) |/){_WORD}| \((?:{_REGION})\))?"
)
_COUNTRY = r"(?:D|DE|A|AT|CH|F|I|NL|PL)-"
_POSTCODE = rf"(?:{_COUNTRY})?(?:\d{{4}} ?[A-Z]{{2}}|\d{{4,5}}|\d\d-\d{{3}})"  # Dutch, …, Polish
_BEFORE_A_TOWN = rf"\d\d\d(?: ?[A-Z]{{2}})? {_CAPITAL}"
_PLACE = rf"(?:{_NEXT_PART}| in ){_POSTCODE} {_TOWN}"
_ANY_CASE_PLACE = rf"(?:{_PLACE}|(?:{_NEXT_PART}| in )\d{{5}} (?:bad )?{_ANY_CASE_WORD})"

# Streets whose kind comes first: French, Italian, Spanish and Polish.
_FRENCH_KINDS = "rue|avenue|av|boulevard|bd|chemin|impasse|allée|place|quai|route|cours"
_LEADING_KINDS = (
    r"Rue|Chemin|Avenue|Viale|Piazza|Corso|[Cc]alle|Avenida|Avda\.|Plaza|Paseo|C/"
    r"|[Uu]l\.|[Uu]lic[ay]"
)
_DOUBTFUL_KINDS = (
    r"[Vv]ia|Route|Place|Largo|Vicolo|Carrer|Aleja|al\.|pl\.|os\.|piazza|viale|corso|plaza|avenida"
)
_PARTICLE = r"(?:(?:de(?:s|l|lla|lle|i|gli)?|du|di|la|las|los) |[dl]['’]){0,2}"
_NAME = rf"(?:{_PARTICLE}{_WORD}(?:-{_WORD}){{0,2}})(?: {_PARTICLE}(?:{_WORD}|[IVX]{{1,4}})){{0,3}}"
_NAME_AND_HOUSE = rf" ?{_NAME},?(?: n[.º°]{{1,2}})?{_HOUSE}"
_FRENCH_STREET = rf"(?: ?(?:bis|ter))?,? (?:(?:{_FRENCH_KINDS})\.?|Rue|(?:Avenue|Place)(?= d)) "

# Addresses in English.
_MAIN_ENGLISH_KINDS = "Street|Road|Avenue|Lane|Drive|Close|Crescent|Terrace"
_ENGLISH_KINDS = (
    rf"(?:{_MAIN_ENGLISH_KINDS}|{_MAIN_ENGLISH_KINDS.upper()}|Boulevard|Court|Place|Way|Square"
    r"|Parkway|Highway|Circle|Gardens|Grove|Mews|Parade|Trail|Pde|Cres|St|Rd|Ave|Blvd|Ln|Dr|Ct|Pkwy|Hwy"
    r"|Ter|RD|AVE|BLVD|LN|PKWY|HWY|TER)\b"
)
_ENGLISH_WORD = r"(?:[A-Z][A-Za-z'’]{1,24}|\d{1,3}(?:st|nd|rd|th|ST|ND|RD|TH)|[NSEW]\.?|St\.)"
_ENGLISH_NUMBER = r"(?<!\d[.,:/-])(?:[1-9]\d?/)?[1-9]\d{0,4}"
_ENGLISH_STREET = rf"[A-Za-z]?,? (?:{_ENGLISH_WORD} ){{1,3}}{_ENGLISH_KINDS}"  # after the number
_LOWER_CASE_STREET = (
    rf"[a-z]? (?!lane )(?:[a-z]{{3,16}}+ ){{1,2}}(?:{_MAIN_ENGLISH_KINDS.lower()}|st|rd|ave)\b"
)
_UK_POSTCODE = r"[A-PR-UWYZ][A-HK-Y]?\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}"
_NO_SIZE_OR_RANK = r"(?<![GTP]B|HP|HZ)(?<!1ST|2ND|3RD|\dTH)"  # "M1 8GB", "Q3 2ND"
_UNIT = (
    r"(?:(?i:Apt|Apartment|Suite|Ste|Unit|Flat|Floor|Room)\.? #?|#)(?:\d\w{0,4}|[A-Z]\d{0,4})\b"
    r"|(?:\d\d?(?:st|nd|rd|th)|Ground|First|Second|Top) [Ff]loor(?: [Ff]lat)?"
)
_CITY = rf"{_ENGLISH_WORD}(?:(?:[ -](?:upon|on)[ -]|[ -]){_ENGLISH_WORD}){{0,2}}"
_UNIT_BEFORE = rf"(?:(?:{_UNIT}){_NEXT_PART}(?:{_CITY} (?:House|Court|Building){_NEXT_PART})?)?"
_UNIT_AFTER = rf"(?: [NS][EW]\b)?(?:\.?{_NEXT_PART}(?:{_UNIT}))?"
_ZIP = rf"(?:[A-Z]{{2}}|{_WORD}),? \d{{5}}(?:-\d{{4}})?"  # after the state
_AUSTRALIAN = r"(?:NSW|VIC|QLD|TAS|ACT|[SW]A|NT) \d{4}"
_CANADIAN = r"[A-Z]{2} {1,2}[A-Z]\d[A-Z] ?\d[A-Z]\d"
_UK_PLACE = rf"(?:{_CITY}{_NEXT_PART}){{0,2}}{_UK_POSTCODE}{END}"
_ENGLISH_PLACE = (
    rf"\.?{_NEXT_PART}(?:{_CITY},? (?:{_ZIP}|{_AUSTRALIAN}|{_CANADIAN}){END}|{_UK_PLACE})"
)
_ENGLISH_START = rf"{START}{_UNIT_BEFORE}{_ENGLISH_NUMBER}"
_POSTCODE_IN_ENGLISH = (
    r"\d(?<= .)(?:(?ui:[a-z]{2}\b(?<=\d ...)|(?<=\d[a-z] .)[a-z]{2}\b)"  # "9 5QT", "1A 1AA"
    r"|(?<=[A-Z]{2} .)\d{4})"  # "OH 45410"
)

_YEAR_AND_TITLE = re.compile(
    r"(?:19|20)\d\d,? .*(?:Court|Place|Way|Drive|Close|Circle|Square|Dr|St)$|\d+, .*(?:Dr|St)$"
)
_LAST_PLACE = re.compile(rf"(?s:.*)(?<!\d)(?P<postcode>{_POSTCODE}) (?P<town>\D+)$")
_YEAR = re.compile(r"(?:1[89]|20)\d\d")


def _ending_in(kinds: str) -> str:
    """A clue: a number after one of these kinds of street, or after "Nr."."""
    words = (*kinds.split("|"), "nr", r"nr\.")
    after = "|".join(f"(?<={word}{gap}.)" for word in words for gap in ("", " "))
    last_letters = "".join(sorted({word[-1] for word in words}))
    return rf"\d(?<!\d\d)(?ui:(?:(?<=[{last_letters}].)|(?<=[{last_letters}] .))(?:{after}))"


def _street(kinds: str) -> str:
    apart = rf"(?:{_NO_ARTICLE}{_WORD}er |(?:{_WORD}\.?-){{1,4}}|{_ADJECTIVE})(?=[A-Z])(?i:{kinds})"
    joined = rf"{_ADJECTIVE}?{_JOINED}{_WORD}(?:{kinds})"
    return rf"(?=[A-ZÄÖÜ]{_NUMBER_AHEAD}){START}(?:{joined}|{_JOINED}{apart})"


def _street_in_one_case(kinds: str) -> str:
    """In capitals, as on a bank statement, or in lower case, as in a chat."""

    def street(letter: str, kind: str, ending: str) -> str:
        apart = rf"{_NO_ARTICLE}{letter}{{3,20}}{ending} "
        return rf"(?:(?:{letter}{{2,20}}-){{1,3}}|{apart}|{letter}{{3,24}})(?:{kind})"

    capitals, small = street("[A-ZÄÖÜß]", kinds.upper(), "ER"), street("[a-zäöüß]", kinds, "er")
    return rf"{START}(?={_NUMBER_AHEAD})(?i:{_NO_CODE_WORD})(?:{capitals}|{small})"


def _ends_in_a_large_town(value: str) -> bool:
    """Not "25000 Euro"."""
    return any(word in LARGE_TOWNS for word in re.findall(_ANY_CASE_WORD, value)[:2])


def _ends_in_a_postcode_and_town(value: str) -> bool:
    """Not "Band 3, 1998 Berlin" or "Posten 2, 1200 Euro"."""
    place = _LAST_PLACE.match(value)
    if not place or _YEAR.fullmatch(place["postcode"]):
        return False
    return place["town"] in TOWNS or re.split(r"[ /-]", place["town"])[0] in TOWNS


_SURE_CLUE, _WAY_CLUE = _ending_in(_SURE_KINDS), _ending_in(_WAYS)
_PATH_CLUE = _ending_in(_PATHS)
_CLUES = (
    _ending_in(f"{_SURE_KINDS}|{_WAYS}|{_PATHS}|postfach|box"),
    _BEFORE_A_TOWN,
    _POSTCODE_IN_ENGLISH,
    rf"\d(?!\d)(?:{_ENGLISH_STREET}|{_LOWER_CASE_STREET}|{_FRENCH_STREET})",
)


class StreetAddress(WordRule):
    NAME = "AddressRecognizer"
    ENTITY = LOCATION
    KIND = Kind.ADDRESS
    CLUE = "|".join(_CLUES)
    STEMS = DIGITS
    REACH = 320
    FORMS = (
        Form("street", rf"{_street(_SURE_KINDS)}{_HOUSE}(?:{_PLACE})?", ADDRESS, clue=_SURE_CLUE),
        Form(
            "street in one case",
            rf"{_street_in_one_case(_SURE_KINDS)}{_HOUSE}{_ANY_CASE_PLACE}?",
            ADDRESS,
            clue=_SURE_CLUE,
        ),
        Form(
            "street and postcode",
            rf"(?:{_street(_OTHER_KINDS)}|{START}{_BY_PREPOSITION}){_HOUSE}{_PLACE}",
            ADDRESS,
            re.compile(r"\D\d{5} |(?:A|AT|CH)-\d|, \d{4} ").search,
            clue=_BEFORE_A_TOWN,
        ),
        Form(
            "any name and postcode",
            rf"(?={_CAPITAL}{_NUMBER_AHEAD}){START}{_NO_REFERENCE}(?:{_BY_PREPOSITION}|{_street(_OTHER_KINDS)}"
            rf"|(?:{_ADJECTIVE}|{_NO_ARTICLE}{_WORD}er (?={_FEATURE}))?{_JOINED}{_WORD})"
            rf" {_HOUSE}{_PLACE}",
            ADDRESS,
            _ends_in_a_postcode_and_town,
            clue=_BEFORE_A_TOWN,
        ),
        Form(
            "line above a postcode",
            rf"(?<![^\n]){_NO_REFERENCE}{_CAPITAL}[^\d\n,:;]{{2,40}} {_HOUSE}"
            rf" ?\n{_POSTCODE} {_TOWN}",
            ADDRESS,
            _ends_in_a_postcode_and_town,
            clue=_BEFORE_A_TOWN,
        ),
        Form(
            "way in one case",
            rf"{_street_in_one_case(_WAYS)}{_HOUSE}{_ANY_CASE_PLACE}",
            ADDRESS,
            _ends_in_a_postcode_and_town,
            clue=_WAY_CLUE,
        ),
        Form(
            "way or square",
            rf"(?:{_street(_WAYS)}|{_street_in_one_case('weg|platz|damm')}){_HOUSE}",
            PERHAPS_AN_ADDRESS,
            clue=_WAY_CLUE,
        ),
        Form(
            "a way with a name",  # not "Radweg 3"
            rf"{_street(_PATHS)}{_HOUSE}",
            ADDRESS,
            lambda value: re.split(r" ?\d", value)[0] not in DICTIONARY,
            clue=_PATH_CLUE,
        ),
        Form(
            "postcode and town",
            rf"(?=[\dA-Z]){START}(?<!\d[.,/-])(?:{_COUNTRY}\d{{4,5}}|(?!\d\d000)\d{{5}}"
            rf"|(?:(?<=\n)|(?<=, )|(?<= in ))(?!1[3-9]|20|\d[05]00)\d{{4}}) {_TOWN}",  # no year
            ADDRESS,
            _ends_in_a_large_town,
            clue=_BEFORE_A_TOWN,
        ),
        Form(
            "post office box",
            r"\b(?:Postfach|P\.? ?O\.? Box) \d{1,8}(?: \d\d){0,3}\b",
            ADDRESS,
            clue="Postfach|Box",
        ),
        Form(
            "doubtful kind first",
            rf"\b(?:{_DOUBTFUL_KINDS}){_NAME_AND_HOUSE}{_PLACE}",
            ADDRESS,
            clue=_BEFORE_A_TOWN,
        ),
        Form(
            "French",
            rf"{START}{_ENGLISH_NUMBER}{_FRENCH_STREET}{_NAME}(?:{_PLACE})?",
            ADDRESS,
            clue=rf"\d{_FRENCH_STREET}",
        ),
        Form(
            "English",
            rf"{_ENGLISH_START}{_ENGLISH_STREET}{_UNIT_AFTER}(?:{_ENGLISH_PLACE})?",
            ADDRESS,
            lambda value: not _YEAR_AND_TITLE.match(value),
            clue=rf"\d{_ENGLISH_STREET}",
        ),
        Form(
            "English, any name and postcode",
            rf"{_ENGLISH_START}[A-Za-z]? {_CITY}{_UNIT_AFTER}"
            rf"{_NEXT_PART}(?:{_CITY}, [A-Z]{{2}} \d{{5}}{END}|{_UK_PLACE}{_NO_SIZE_OR_RANK})",
            ADDRESS,
            clue=_POSTCODE_IN_ENGLISH,
        ),
        Form(
            "English in lower case",
            rf"{_ENGLISH_START}{_LOWER_CASE_STREET}{_UNIT_AFTER}"
            rf"(?:,? (?:[a-z]{{3,16}},? )?(?i:{_UK_POSTCODE}){END})?",
            PERHAPS_AN_ADDRESS,
            clue=rf"\d{_LOWER_CASE_STREET}",
        ),
        Form(
            "British postcode",
            rf"(?=[A-Z]){START}{_UK_POSTCODE}{END}{_NO_SIZE_OR_RANK}",
            ADDRESS,
            clue=_POSTCODE_IN_ENGLISH,
        ),
        Form(
            "British postcode in any case",
            rf"{START}(?i:{_UK_POSTCODE}){END}",
            PERHAPS_AN_ADDRESS,
            clue=_POSTCODE_IN_ENGLISH,
        ),
    )
    WORD_FORMS = (
        WordForm(
            "named for something",
            rf"\b(?:Stra(?:ß|ss)e|Allee|Platz) de[rs] (?:\d\d?\. )?{_WORD}{_HOUSE}(?:{_PLACE})?",
            ADDRESS,
            stems=("straße de", "strasse de", "allee de", "platz de"),
        ),
        WordForm(
            "number in words",
            rf"{START}[^\W\d_]{{3,24}}(?:stra(?:ß|ss)e|gasse|allee|weg) {_SPOKEN_NUMBER}",
            ADDRESS,
            lambda value: value.split()[0] not in DICTIONARY or "weg " not in value,
            clue=rf"\w+ {_SPOKEN_NUMBER}",
            stems=("straße ", "strasse ", "gasse ", "allee ", "weg "),
            lead=24,
        ),
        WordForm(
            "kind first",
            rf"\b(?:{_LEADING_KINDS}){_NAME_AND_HOUSE}(?:{_PLACE})?",
            ADDRESS,
            stems=(
                *("rue", "chemin", "av", "viale", "piazza", "corso", "calle", "plaza", "paseo"),
                *("c/", "ul.", "ulic"),
            ),
        ),
    )
    CONTEXT = (
        *("adresse", "anschrift", "wohne", "wohnt", "wohnhaft", "liefern"),
        *("address", "live", "living", "moved", "deliver", "ship", "postcode", "post code"),
    )
