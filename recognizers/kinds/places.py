"""Whether a place is an address, somebody's home, a country, or any other place."""

import re

from recognizers.kinds.people import as_product, is_a_name, is_dealt_with, names_a_thing
from recognizers.kinds.surroundings import SALUTATIONS, Surroundings
from recognizers.lists import (
    COMMON_GIVEN_NAMES,
    COMMON_SURNAMES,
    COUNTRIES,
    DICTIONARY,
    FAMOUS,
    LARGE_TOWNS,
    NAMES,
    TOWNS,
)
from recognizers.spans import Kind
from recognizers.spelling import plain_words, word_set

_HOUSE_NUMBER = re.compile(r"\.? ?\d{1,4} ?[a-h]?(?![\w%:]|[.,]\d)")
_NUMBER_BEFORE = re.compile(r"(?<![\w.,])\d{1,5}[a-z]?,? $")
_STREET = re.compile(
    r"(?i:stra(?:ß|ss)e|str\.?|weg|gasse|allee|platz|ring|damm|ufer"
    r"|\b(?:street|st|road|rd|avenue|ave|lane|drive|boulevard|blvd|way|court|close))\b"
)
_POSTCODE_BEFORE = re.compile(r"(?<![\w.,])(?:\d{5}|(?:A|CH)-\d{4}|(?!1\d|20)\d{4}) $")
_TIME_ZONE = re.compile(r"(?:Europe|America|Asia|Africa|Australia)/$")
_PART_OF_A_SITE = re.compile(r"(?:Halle|Werk|Tor|Gate|Hall|Terminal) (?:[A-Z]|\d\d?)\b")
_THE_WRITER = word_set("ich wir mein meine meinem meiner unser unsere unserem I we my our")
_LIVING = word_set("""
    wohne wohnen wohnt wohnte gewohnt lebe leben Wohnung Haus Zuhause daheim Heimat Heimatstadt
    umgezogen gezogen ziehe ziehen Umzug geboren aufgewachsen stamme
    live living lived reside based home hometown house flat apartment moved moving born grew
""")
_TRAVELLING = re.compile(r"\bhome (?:from|via)\b")
_RESIDENCE = word_set("wohnhaft Wohnort Wohnsitz Geburtsort Anschrift Adresse address residence")
_PREPOSITIONS = word_set("in nach aus near at")
_COMING_FROM = (["aus", "komme"], ["aus", "bin"], ["aus", "kommen"], ["from", "am"], ["from", "m"])


def kind_of_place(place: Surroundings) -> Kind:
    value = place.value
    if place.previous in SALUTATIONS or (is_a_name(value) and not _is_known(value)):
        return Kind.PRIVATE_PERSON  # the model took a person for a place
    if value in COUNTRIES or value.removesuffix("s") in COUNTRIES:
        return Kind.COUNTRY
    if _TIME_ZONE.search(place.left[-12:]) or _PART_OF_A_SITE.match(value + place.right):
        return Kind.ORDINARY_WORD
    is_numbered = (
        any(map(str.isdigit, value))
        or _HOUSE_NUMBER.match(place.right)
        or _NUMBER_BEFORE.search(place.left[-9:])
    )
    if (is_numbered and _STREET.search(value)) or _POSTCODE_BEFORE.search(place.left[-9:]):
        return Kind.ADDRESS
    living = _LIVING - {"home"} if _TRAVELLING.search(place.left + place.right) else _LIVING
    if (
        (place.has_any(_THE_WRITER) and place.has_any(living, reach=7))
        or not _RESIDENCE.isdisjoint(place.before[:3])
        or place.before[:2] in _COMING_FROM
    ):
        return Kind.HOME
    if value not in LARGE_TOWNS and names_a_thing(place):
        return Kind.EPONYM
    if value not in LARGE_TOWNS and (product := as_product(place)):
        return product
    if _could_be_a_person(place):
        return Kind.PRIVATE_PERSON
    is_an_abbreviation = value.isupper() and len(value) <= 3 and place.previous not in _PREPOSITIONS
    is_a_word = is_an_abbreviation or (
        value in DICTIONARY and value not in TOWNS and not _STREET.search(value)
    )
    return Kind.ORDINARY_WORD if is_a_word and value not in COMMON_SURNAMES else Kind.PLACE


def _could_be_a_person(place: Surroundings) -> bool:
    """A given name, unless it is that of a large town or stands where only a place can."""
    words = plain_words(place.value)
    if place.value in LARGE_TOWNS or place.previous in _PREPOSITIONS or place.follows_an_article:
        return False
    if len(words) == 1:
        is_given = words[0] in COMMON_GIVEN_NAMES and words[0] not in TOWNS
        return is_given or (words[0] in NAMES and is_dealt_with(place))
    return not _is_known(place.value) and any(word in COMMON_GIVEN_NAMES for word in words)


def _is_known(value: str) -> bool:
    is_landmark = _STREET.search(value) or (value.rpartition(" ")[2] in DICTIONARY and " " in value)
    parts = value.split(", ")
    is_listed = all(part in TOWNS or part in COUNTRIES for part in parts)
    return is_listed or bool(is_landmark) or value in FAMOUS  # airports bear famous names
