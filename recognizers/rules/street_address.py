"""Street addresses, with their house number, flat, postcode and town.

The model finds most streets. These forms make sure that no digit of an address is left over.
"""

import re

from recognizers.boundaries import BARRIER, END, START
from recognizers.entity_types import LOCATION
from recognizers.lists import DICTIONARY, LARGE_TOWNS, TOWNS
from recognizers.rule import Form, Rule, WordForm
from recognizers.rules import number_words
from recognizers.spans import Kind
from recognizers.text.clues import DIGITS
from recognizers.vocabulary import any_of, words

ADDRESS = 0.95  # the floor for places can be 0.9

_CAPITAL, _SMALL = "[A-ZÀ-ÖØ-ÞĆČŁŚŠŹŻŽ]", "[a-zß-öø-ÿąćčęłńřśšźżž]"
_WORD = rf"{_CAPITAL}{_SMALL}{{1,24}}"
_ANY_CASE_WORD = r"[^\W\d_]{2,25}"
_NEXT_PART = (
    rf"(?:,[ \n]{{0,9}}| ?\n {{0,9}}| [-–·•|{BARRIER}] | )"  # between the parts of an address
)
_NUMBER_AHEAD = r"[^0-9]{0,60}+[0-9]"  # rules out most words quickly

# Streets in German and Dutch.
_JOINED = rf"(?:(?:{_WORD}\.?|von|[A-Z]\.)-){{0,4}}"  # "Dr.-Carl-von-"
_SURE_KINDS, _PATHS = any_of("streets"), any_of("paths")
_OTHER_KINDS = any_of("paths", "ways")
_ADJECTIVE = rf"(?:{any_of('adjectives of streets')}[rns]? )"
_NO_ARTICLE = rf"(?!(?i:{any_of('no adjectives')}) )"
_BY_PREPOSITION = (
    rf"(?:{any_of('at a place')}|{any_of('at the place')} [dD]e[rnm]?)(?: {_WORD}){{1,2}}"
)
_NO_CODE_WORD = rf"(?!\w*{any_of('words like streets')}\b)"
_NO_REFERENCE = rf"(?!{any_of('references')}\b)"

# What follows a street.
_NO_QUANTITY = rf"(?![.,:]\d(?!\d{{3}})| ?(?:%|€|m\b|{any_of('units', 'currencies')}))"
_NUMBER = (
    r"[1-9]\d{0,3}(?: ?[a-hA-H](?![\w.])|[a-hA-H])?"  # 12a
    rf"(?: ?[-/] ?\d{{1,3}}[a-h]?){{0,2}}{END}{_NO_QUANTITY}"  # 3-5, 7/2/14
)
_SPOKEN_NUMBER = rf"(?:{number_words.TWO_DIGITS}|{number_words.DIGIT})\b"
_FLOOR = rf"\d\d?\. ?{any_of('numbered floors')}|{any_of('floors')}"
_FLAT = (
    rf"(?:{any_of('numbered flats')}\.? ?(?:Nr\. ?)?\d{{1,3}}[a-zA-D]?\b"  # Top 12
    rf"|(?:{_FLOOR})\b(?: {any_of('sides')})?|{any_of('buildings')}(?!\w)"  # 3. OG links
    r"|\d\d?\.?[ºª°] ?(?:[A-D]\b|izq\w{0,6}\.?|dcha\.?)?)"  # 3º B
)
_HOUSE = rf" ?(?:Nr\.? ?)?{_NUMBER}(?:(?:, ?| ?/ ?| |\n){_FLAT}){{0,3}}"
_REGION = rf"{any_of('rivers and regions')}|[A-Z]{{2}}"  # it tells towns of one name apart
_TOWN = (
    rf"(?:{any_of('before a town')} )?(?:{_WORD}|[A-ZÄÖÜ]{{4,24}})"
    rf"(?:-(?:{any_of('inside a town')}-)?{_WORD}){{0,2}}{END}"
    rf"(?:(?: {any_of('on a river')} |/){_WORD}| \((?:{_REGION})\))?"
)
_COUNTRY = r"(?:D|DE|A|AT|CH|F|I|NL|PL)-"
_POSTCODE = rf"(?:{_COUNTRY})?(?:\d{{4}} ?[A-Z]{{2}}|\d{{4,5}}|\d\d-\d{{3}})"  # Dutch, …, Polish
_BEFORE_A_TOWN = rf"\d\d\d(?: ?[A-Z]{{2}})? {_CAPITAL}"
_PLACE = rf"(?:{_NEXT_PART}| in ){_POSTCODE} {_TOWN}"
_ANY_CASE_PLACE = rf"(?:{_PLACE}|(?:{_NEXT_PART}| in )\d{{5}} (?:bad )?{_ANY_CASE_WORD})"

# Streets whose kind comes first: French, Italian, Spanish and Polish.
_FRENCH_KINDS = any_of("streets after the number")
_LEADING_KINDS = any_of("streets before the name")
_PARTICLE = rf"(?:{any_of('particles of streets')} |[dl]['’]){{0,2}}"
_NAME = rf"(?:{_PARTICLE}{_WORD}(?:-{_WORD}){{0,2}})(?: {_PARTICLE}(?:{_WORD}|[IVX]{{1,4}})){{0,3}}"
_NAME_AND_HOUSE = rf" ?{_NAME},?(?: n[.º°]{{1,2}})?{_HOUSE}"
_FRENCH_STREET = rf"(?: ?(?:bis|ter))?,? (?:(?:{_FRENCH_KINDS})\.?|Rue|(?:Avenue|Place)(?= d)) "

# Addresses in English.
_MAIN_ENGLISH_KINDS = any_of("roads")
_ENGLISH_KINDS = rf"(?:{any_of('roads', 'other roads')}|{_MAIN_ENGLISH_KINDS.upper()})\b"
_ENGLISH_WORD = r"(?:[A-Z][A-Za-z'’]{1,24}|\d{1,3}(?:st|nd|rd|th|ST|ND|RD|TH)|[NSEW]\.?|St\.)"
_ENGLISH_NUMBER = r"(?<!\d[.,:/-])(?:[1-9]\d?/)?[1-9]\d{0,4}"
_ENGLISH_STREET = rf"[A-Za-z]?,? (?:{_ENGLISH_WORD} ){{1,3}}{_ENGLISH_KINDS}"  # after the number
_UK_POSTCODE = r"[A-PR-UWYZ][A-HK-Y]?\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}"
_NO_SIZE_OR_RANK = r"(?<![GTP]B|HP|HZ)(?<!1ST|2ND|3RD|\dTH)"  # "M1 8GB", "Q3 2ND"
_UNIT = (
    rf"(?:(?i:{any_of('flats')})\.? #?|#)(?:\d\w{{0,4}}|[A-Z]\d{{0,4}})\b"
    rf"|(?:\d\d?(?:st|nd|rd|th)|{any_of('storeys')}) [Ff]loor(?: [Ff]lat)?"
)
_CITY = rf"{_ENGLISH_WORD}(?:(?:[ -](?:upon|on)[ -]|[ -]){_ENGLISH_WORD}){{0,2}}"
_UNIT_BEFORE = rf"(?:(?:{_UNIT}){_NEXT_PART}(?:{_CITY} {any_of('houses')}{_NEXT_PART})?)?"
_UNIT_AFTER = rf"(?: [NS][EW]\b)?(?:\.?{_NEXT_PART}(?:{_UNIT}))?"
_ZIP = rf"(?:[A-Z]{{2}}|{_WORD}),? \d{{5}}(?:-\d{{4}})?"  # after the state
_AUSTRALIAN = rf"{any_of('australian states')} \d{{4}}"
_CANADIAN = r"[A-Z]{2} {1,2}[A-Z]\d[A-Z] ?\d[A-Z]\d"
_UK_PLACE = rf"(?:{_CITY}{_NEXT_PART}){{0,2}}{_UK_POSTCODE}{END}"
_ENGLISH_PLACE = (
    rf"\.?{_NEXT_PART}(?:{_CITY},? (?:{_ZIP}|{_AUSTRALIAN}|{_CANADIAN}){END}|{_UK_PLACE})"
)
_ENGLISH_START = rf"{START}{_UNIT_BEFORE}{_ENGLISH_NUMBER}"
_IN_A_POSTCODE = r"\d(?<=[A-Z\d] .)[A-Z]{2}\b"  # "9 5QT"

_YEAR_AND_TITLE = re.compile(
    rf"(?:19|20)\d\d,? .*{any_of('roads and other things')}$|\d+, .*(?:Dr|St)$"
)
_LAST_PLACE = re.compile(rf"(?s:.*)(?<!\d)(?P<postcode>{_POSTCODE}) (?P<town>\D+)$")
_YEAR = re.compile(r"(?:1[89]|20)\d\d")


def _ending_in(*lists: str) -> str:
    """A clue: a number after a word of these lists, or after "Nr."."""
    kinds = (*words(*lists), "nr", "nr.")
    after = "|".join(f"(?<={re.escape(kind)}{gap}.)" for kind in kinds for gap in ("", " "))
    last_letters = "".join(sorted({kind[-1] for kind in kinds}))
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


_SURE_CLUE, _PATH_CLUE = _ending_in("streets"), _ending_in("paths")
_CLUES = (
    _ending_in("streets", "paths", "post boxes"),
    _BEFORE_A_TOWN,
    _IN_A_POSTCODE,
    rf"\d(?!\d)(?:{_ENGLISH_STREET}|{_FRENCH_STREET})",
)


class StreetAddress(Rule):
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
            "any name and postcode",
            rf"(?={_CAPITAL}{_NUMBER_AHEAD}){START}{_NO_REFERENCE}(?:{_BY_PREPOSITION}|{_street(_OTHER_KINDS)}"
            rf"|(?:{_ADJECTIVE}|{_NO_ARTICLE}{_WORD}er (?={any_of('features')}))?{_JOINED}{_WORD})"
            rf" {_HOUSE}{_PLACE}",
            ADDRESS,
            _ends_in_a_postcode_and_town,
            clue=_BEFORE_A_TOWN,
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
        Form("post office box", rf"\b{any_of('post boxes')} \d{{1,8}}(?: \d\d){{0,3}}\b", ADDRESS),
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
            "British postcode",
            rf"(?=[A-Z]){START}{_UK_POSTCODE}{END}{_NO_SIZE_OR_RANK}",
            ADDRESS,
            clue=_IN_A_POSTCODE,
        ),
        WordForm(
            "named for something",
            rf"\b{any_of('streets named for')} (?:\d\d?\. )?{_WORD}{_HOUSE}(?:{_PLACE})?",
            ADDRESS,
            stems=tuple(words("streets named for")),
        ),
        WordForm(
            "number in words",
            rf"{START}[^\W\d_]{{3,24}}{any_of('spoken streets')} {_SPOKEN_NUMBER}",
            ADDRESS,
            lambda value: value.split()[0] not in DICTIONARY or "weg " not in value,
            clue=rf"\w+ {_SPOKEN_NUMBER}",
            stems=tuple(f"{kind} " for kind in words("spoken streets")),
            lead=24,
        ),
        WordForm(
            "kind first",
            rf"\b(?:{_LEADING_KINDS}){_NAME_AND_HOUSE}(?:{_PLACE})?",
            ADDRESS,
            stems=tuple(words("streets before the name")),
        ),
    )
    SAMPLES = (
        "«Lindenstraße 12a, 50674 Köln»; «Flat 4, 221 Baker Street, London NW1 6XE»",
        "«17 bis, rue des Petits Carreaux, 75002 Paris»; «ul. Długa 15/4, 80-831 Gdańsk»",
        "Nimm substr 3 mit dem M1 8GB. Posten 2, 1200 Euro. Radweg 3 kostet 12500 Euro.",
    )
