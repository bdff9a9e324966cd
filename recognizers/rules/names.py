"""Names and addresses that need no model: under a key, after a salutation, in a file name.

The model has no sentence to go on there, or takes the name for the word that it also is.

Specimens: "last_name": "Price", Frau Sonntag, Bewerbung_Svenja_Kortmann.pdf
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from recognizers import lists
from recognizers.base import Recognizer
from recognizers.blocks import Block
from recognizers.clues import Index
from recognizers.kinds.people import is_a_name
from recognizers.kinds.surroundings import Surroundings
from recognizers.spans import LOCATION, NAME_TYPES, PERSON, Kind, Reason, Span
from recognizers.spelling import plain, word_set
from recognizers.tables.headers import Topic, topic_of

_SCORE = 0.95  # the floor for names can be 0.9
_LABELLED = Reason(_SCORE, "by its column's header")
_SALUTED = Reason(_SCORE, "after a salutation")
_WITH_A_PARTICLE = Reason(_SCORE, "as a given name, a particle and a surname")
_INTRODUCED = Reason(_SCORE, "after words that introduce a person")
_A_PARTY = Reason(_SCORE, "as a party to a lawsuit")
_IN_A_FILE_NAME = Reason(_SCORE, "in a file's name")

_TITLE = r"(?:(?:Dr|Prof|Mag|Ing|Dipl|med|dent|rer|nat|jur|phil)\.(?:-\w{2,5}\.|a|in)? ?)"
_PARTICLE = r"(?:(?:von|van|zu|auf) (?:de[mnr] )?|vom |zu[mr] |de (?:la )?|te[nr] )"
_AFTER_A_SALUTATION = re.compile(
    r"(?P<salutation>Herrn?|Frau|herrn?|frau|Hr\.|Fr\.|Mrs?\.?|Ms\.?|Mx\.?)"
    rf" {_TITLE}{{0,4}}"
    rf"(?P<name>(?P<particle>{_PARTICLE})?(?P<word>[^\W\d_]{{2,30}})(?:-[A-ZÄÖÜ]\w+)?)\b"
)
# The model often ends a name before its particle.
_AFTER_A_GIVEN_NAME = re.compile(
    r" (?:v[ao]n de[mnr]|van|(?P<rare>(?:auf|zu) de[mnr]|vom|zu[mr])) "
    r"(?P<word>[A-ZÄÖÜ][a-zäöüß]{2,30})\b"
)
_GIVEN_NAME = re.compile(r"\b[A-ZÄÖÜ][a-zäöüß]{2,20}\Z")
_OFFICE = re.compile(
    r"\w*(?:praesident|minister|kanzler|kolleg|abgeordnet|vorsitzend|meister|direktor|sekretaer|anwalt"
    r"|anwaelt|doktor|professor|notar|pfarrer|richterin|leiter|fuehrer|rat|raet|lehrer|ingenieur"
    r"|president|speaker|chair|secretary)(?:e|in|man)?"
)
_NO_NAMES = word_set("Sie Ihr Ihre Ihren Ihnen Dr Prof und oder Herr Frau Mr Mrs Ms Word Excel")

_INTRODUCTION = re.compile(
    r"\b(?i:(?P<role>(?:my|our|mein\w{0,2}|unser\w{0,2}) (?:\w+ )??\w+,?)"
    r"|h(?:ie|ei)(?:ß|ss)e?(?: ich)?|nennen (?:ihn|sie|mich)|name ist?)"
    r" (?P<name>[A-ZÄÖÜ][a-zäöüß]{1,24}(?:-[^\W\d_]{2,24})?)\b"
)
_INTRODUCING = (
    "my ",
    "our ",
    "mein",
    "unser",
    "hieß",
    "hiess",
    "heiß",
    "heiss",
    "nennen",
    "name is",
)
_VERSUS = re.compile(r" \./\. ([A-ZÄÖÜ][a-zäöüß]{2,30})\b")
_EXTENSION = re.compile(
    r"\.(?i:pdf|docx?|xlsx?|pptx?|od[ts]|rtf|eml|msg|jpe?g|png|tiff?|heic|vcf|txt|zip)\b"
)
_STEM = re.compile(r"[\w.-]*\Z")
_WORD = re.compile(r"[A-ZÄÖÜ]?[^\W\d_A-ZÄÖÜ]{2,}|[A-ZÄÖÜ]{3,}")
_LONGEST_STEM = 100


class Names(Recognizer):
    NAME = "NameColumnRecognizer"
    COLUMN_SCORE = _SCORE

    def __init__(self, supported_language: str = "en") -> None:
        super().__init__(list(NAME_TYPES), self.NAME, supported_language)

    def find(self, block: Block) -> Iterator[Span]:
        people = block.cells_masked_as(PERSON)
        for reason, places in ((_LABELLED, people), (_SALUTED, _saluted(block.index))):
            person = Span(PERSON, 0, 0, self, _SCORE, reason, kind=Kind.KNOWN_TO_THE_WRITER)
            yield from (person.at(*place) for place in places)
        for reason, find in (
            (_IN_A_FILE_NAME, _in_file_names),
            (_WITH_A_PARTICLE, _with_particles),
            (_A_PARTY, _parties),
            (_INTRODUCED, _introduced),
        ):
            yield from (Span(PERSON, *place, self, _SCORE, reason) for place in find(block.index))
        is_of_people = any(cell.masked_as == PERSON for cell in block.cells)
        for start, end in block.cells_masked_as(LOCATION):
            is_address = is_of_people or topic_of(block.header_above(start)) is not Topic.TOWN
            kind = Kind.ADDRESS if is_address else ""
            yield Span(LOCATION, start, end, self, _SCORE, _LABELLED, kind=kind)


def _saluted(index: Index) -> Iterator[tuple[int, int]]:
    text = index.text
    for match in index.matches(
        _AFTER_A_SALUTATION, ("herr", "frau", "hr.", "fr.", "mr", "ms", "mx")
    ):
        word = match["word"]
        if text[match.start() - 1 : match.start()].isalnum() or plain(word) in _NO_NAMES:
            continue
        is_listed = word in lists.COMMON_SURNAMES and not match["particle"]
        if not word[0].isupper():
            is_a_verb = match["salutation"] != "herrn" and word in lists.EVERYDAY_WORDS
            counts = is_listed and not is_a_verb
        elif match["salutation"] == "Fr." or Surroundings(text, *match.span()).follows_an_article:
            # "Fr." is also Friday, and "eine Frau vom Amt" is nobody.
            counts = is_listed or not (match["particle"] or word in lists.DICTIONARY)
        else:
            counts = is_listed or not _OFFICE.fullmatch(plain(word))
        if counts:
            yield match.span("name")


def _with_particles(index: Index) -> Iterator[tuple[int, int]]:
    """Not "Anna vom Empfang", whose last word is nobody's name."""
    text = index.text
    for match in index.matches(
        _AFTER_A_GIVEN_NAME, (" van ", " von de", " auf de", " zu", " vom ")
    ):
        given = _GIVEN_NAME.search(text, max(0, match.start() - 21), match.start())
        is_given = (
            given and given[0] in lists.COMMON_GIVEN_NAMES and given[0] not in lists.DICTIONARY
        )
        is_a_thing = match["rare"] and match["word"] in lists.DICTIONARY
        if given and is_given and match["word"] in lists.NAMES and not is_a_thing:
            yield given.start(), match.end()


def _introduced(index: Index) -> Iterator[tuple[int, int]]:
    """As in "my coworker Ji-ho" and "früher hieß ich Amstutz"."""
    for match in index.matches(_INTRODUCTION, _INTRODUCING):
        name, place = match["name"], match.span("name")
        is_a_name = name in lists.NAMES and not (name in lists.DICTIONARY or name in lists.PRODUCTS)
        if is_a_name and (
            not match["role"] or Surroundings(index.text, *place).introduces_a_person
        ):
            yield place


def _parties(index: Index) -> Iterator[tuple[int, int]]:
    """As in "Okafor ./. Wendland"."""
    text = index.text
    for second in _VERSUS.finditer(text):
        first = _GIVEN_NAME.search(text, max(0, second.start() - 21), second.start())
        for start, end in (first.span(), second.span(1)) if first else ():
            if text[start:end] not in lists.DICTIONARY:
                yield start, end


def _in_file_names(index: Index) -> Iterator[tuple[int, int]]:
    text = index.text
    for extension in _EXTENSION.finditer(text):
        stem = _STEM.search(text, max(0, extension.start() - _LONGEST_STEM), extension.start())
        words = list(_WORD.finditer(text, *stem.span())) if stem else []
        for first, second in pairwise(words):
            orders = f"{first[0]} {second[0]}", f"{second[0]} {first[0]}"
            if second.start() - first.end() <= 1 and any(map(is_a_name, orders)):
                yield first.start(), second.end()
        for word in words:
            is_only_a_name = word[0] not in lists.DICTIONARY and word[0] not in lists.PRODUCTS
            if word[0].istitle() and is_only_a_name and word[0] in lists.COMMON_SURNAMES:
                yield word.span()
