"""Names and addresses under a key or a header, where the model has no sentence to go on."""

import re
from collections.abc import Iterator

from recognizers import labels, lists
from recognizers.block import Block
from recognizers.boundaries import BARRIER
from recognizers.entity_types import LOCATION, NAME_TYPES, PERSON
from recognizers.fields import Labelled, are_of_people, is_a_caption, is_a_value
from recognizers.labels import LABELS
from recognizers.lists import DICTIONARY, EVERYDAY_WORDS, NAMES, PRODUCTS
from recognizers.rule import Rule
from recognizers.spans import Kind, Reason, Span
from recognizers.text.shapes import COMPANY, NO_STREET
from recognizers.vocabulary import any_of

SCORE = 0.95  # the floor for names can be 0.9
_LABELLED = Reason(SCORE, "by its column's header")
_MOST_WORDS, _LONGEST = 6, 120
_WORD = re.compile(r"[^\W\d_]{2,}")
_PARTICLES = rf"(?:{any_of('particles', 'and')} ){{0,2}}"
_SENTENCE = re.compile(rf"^\w+, (?:\w+ )?(?!{any_of('particles')}|geb)[a-zäöü]{{3}}.*[.?!]$")
_TEMPLATE = re.compile(r"[\[{}$%>*]|<(?![A-Z]+(?:<|$))")
_CAPITALISED = r"[^\W\d_a-zäöü][^\W\d_]*+(?:['’-][^\W\d_]++)*\.?"
_WRITTEN_NAME = re.compile(rf"{_PARTICLES}{_CAPITALISED}(?:,? {_PARTICLES}{_CAPITALISED}){{0,4}}")
_TITLES = re.compile(rf"(?:{any_of('salutations')}(?:\. ?| ))*")
# One of several names. Remarks and addresses in brackets are skipped.
_LIST_ITEM = re.compile(r"\([^)]*\)?|<[^>]*>?|(?P<item>[^\s,;/(<][^,;/(<]*(?<=\S))")
_SHAPES = {
    labels.POSTCODE: re.compile(r"(?=.*\d)[A-Z\d][A-Z\d -]{2,8}[A-Z\d]"),
    labels.HOUSE_NUMBER: re.compile(r"\d[\w /-]{0,9}"),
    labels.COORDINATE: re.compile(r"-?\d{1,3}[.,]\d{3,}"),
}
_OF_AN_ADDRESS = {PERSON, labels.STREET, labels.POSTCODE, labels.BIRTH}


class Names(Rule):
    NAME = "NameColumnRecognizer"
    ENTITY = PERSON
    COLUMN_SCORE = SCORE
    SAMPLES = (
        '{"last_name": "«Price»", "street": "«Lange Reihe»"}\nAnwesend: Fr. «Lang», Vertrieb',
        '{"firstName": "First name", "lastName": "{{ user.last }}", "name": "web"}',
    )

    def __init__(self, supported_language: str = "en") -> None:
        super().__init__(supported_language)
        self.supported_entities = list(NAME_TYPES)

    def find(self, block: Block) -> Iterator[Span]:
        span = Span(
            self.supported_entities[0], 0, 0, self, SCORE, _LABELLED, kind=Kind.PRIVATE_PERSON
        )
        for field in block.fields_about(PERSON):
            places = [field[:2]] if field.masked_as == PERSON else _people(field, block)
            yield from (span.at(*place) for place in places)
        is_of_people = any(cell.masked_as == PERSON for cell in block.cells)
        for field in block.fields_about(LOCATION):
            is_a_column = field.masked_as == LOCATION
            if is_a_column or _is_an_address(field, value := _value(field, block)):
                is_doubtful = (
                    is_a_column and labels.TOWN in field.meaning.topics and not is_of_people
                )
                kind = Kind.PERHAPS_HOME if is_doubtful else Kind.ADDRESS
                end = field.end if is_a_column else field.start + len(value)
                yield Span(LOCATION, field.start, end, self, SCORE, _LABELLED, kind=kind)


def _value(field: Labelled, block: Block) -> str:
    """Empty if it is code, a placeholder, or a form's own caption."""
    value = block.source.text[field.start : field.end]
    value = block.text[field.start : field.end].partition(BARRIER)[0] if field.limit else value
    is_a_text = len(value) <= _LONGEST and is_a_value(value) and not field.is_code
    is_caption = is_a_caption(value, field)
    return value if is_a_text and not is_caption else ""


def _people(field: Labelled, block: Block) -> Iterator[tuple[int, int]]:
    value, topics = _value(field, block), field.meaning.topics
    if PERSON in topics:
        start = titles.end() if (titles := _TITLES.match(value)) else 0
        if _WORD.search(value, start) and not _TEMPLATE.search(value) and _is_short(value):
            yield field.start + start, field.start + len(value)
    elif PERSON in field.meaning.types and not _SENTENCE.search(value):  # "Kundin: Ja, das ist so."
        for item in _LIST_ITEM.finditer(value):
            titles = _TITLES.match(value, *item.span()) if item["item"] else None
            if titles and _is_a_name(value[titles.end() : item.end()], field):
                yield field.start + titles.end(), field.start + item.end()


def _is_a_name(name: str, field: Labelled) -> bool:
    """A `name` may be a server's and a "Kunde" a firm, so it takes a sign that this is a person."""
    is_written_so = _WRITTEN_NAME.fullmatch(name) and is_a_value(name) and not COMPANY.search(name)
    if not is_written_so or LABELS.is_just_a_label(name):
        return False
    words = _WORD.findall(name)
    is_of_a_person = not field.meaning.is_vague or are_of_people(field.beside)
    is_a_part = labels.NAME_PART in field.meaning.topics and field.beside & {
        labels.NAME,
        labels.NAME_PART,
    }
    is_full = len(words) > 1 and any(
        word in lists.COMMON_GIVEN_NAMES and word not in EVERYDAY_WORDS for word in words
    )
    could_be = all(word in NAMES or not (word in DICTIONARY or word in PRODUCTS) for word in words)
    is_listed = any(word in NAMES for word in words)
    is_full_and_rare = len(words) > 1 and not any(word in DICTIONARY for word in words)
    is_sure = bool(is_a_part) or (is_of_a_person and is_full_and_rare)
    return could_be and (is_sure or (is_listed and (is_of_a_person or is_full)))


def _is_short(value: str) -> bool:
    words = value.split()
    everyday = sum(word.islower() and word in EVERYDAY_WORDS for word in words)
    return len(words) <= _MOST_WORDS and (everyday < 2 or bool(_WRITTEN_NAME.fullmatch(value)))


def _is_an_address(field: Labelled, value: str) -> bool:
    topics, is_in_an_address = field.meaning.topics, not _OF_AN_ADDRESS.isdisjoint(field.beside)
    is_vague = field.meaning.is_vague and labels.HOUSE_NUMBER not in field.beside
    if labels.STREET in topics and not is_vague and not _WORD.search(value):
        topics = frozenset({labels.HOUSE_NUMBER})
    if topic := next((topic for topic in _SHAPES if topic in topics), None):
        counts = is_in_an_address or topic != labels.COORDINATE
        return counts and bool(_SHAPES[topic].fullmatch(value))
    words = value.split()
    if not _WORD.search(value) or _TEMPLATE.search(value) or len(words) > 2 * _MOST_WORDS:
        return False
    if labels.STREET in topics and not NO_STREET.search(value) and value not in lists.COUNTRIES:
        is_numbered = len(words) > 1 and any(word[0].isdigit() for word in words)
        return is_numbered or (_is_short(value) and not is_vague)
    return labels.TOWN in topics and _is_short(value) and is_in_an_address
