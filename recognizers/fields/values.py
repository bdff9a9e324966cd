"""Whether the value under a key is what the key says: a name, an address, a number or a login."""

import re
from collections.abc import Iterator, Sequence

from recognizers import lists
from recognizers.lists import DICTIONARY, EVERYDAY_WORDS, NAMES, PRODUCTS
from recognizers.spans import LOCATION, PERSON
from recognizers.tables.headers import Topic, topic_of
from recognizers.tables.names import (
    COMPANY,
    HANDLE,
    NO_STREET,
    PEOPLE_TOPICS,
    VAGUE_LOGIN,
    is_a_value,
)

_ADDRESS_TOPICS = {Topic.PERSON, Topic.STREET, Topic.POSTCODE, Topic.BIRTH}
_CONTACT = {Topic.NAME, Topic.PERSONAL}  # a name, and an e-mail address or the like
_VAGUE_KEY = re.compile(
    r"(?i:f?name|nm|display.?name|cn|sn|given|family|first|last|str|address|addr|adr|adresse)"
)
_MOST_WORDS = 6
_WORD = re.compile(r"[^\W\d_]{2,}")
_SENTENCE = re.compile(r"^\w+, (?:\w+ )?(?!von|van|de|geb|zu)[a-zäöü]{3}.*[.?!]$")
_TEMPLATE = re.compile(r"[{}$%<>*]")

_PARTICLES = r"(?:(?:von|van|de[rn]?|zu[mr]?|da|di|al|el|bin|und|and) ){0,2}"
_CAPITALISED = r"[^\W\d_a-zäöü][^\W\d_]*+(?:['’-][^\W\d_]++)*\.?"
_WRITTEN_NAME = re.compile(rf"{_PARTICLES}{_CAPITALISED}(?:,? {_PARTICLES}{_CAPITALISED}){{0,4}}")
_TITLES = re.compile(r"(?:(?:Herrn?|Frau|Hr|Fr|Mrs?|Ms|Dr|Prof)\b\.? ?)*")
# One of several names. Remarks and addresses in brackets are skipped.
_LIST_ITEM = re.compile(r"\([^)]*\)?|<[^>]*>?|(?P<item>[^\s,;/(<][^,;/(<]*(?<=\S))")
_SHAPES = {
    Topic.POSTCODE: (re.compile(r"(?=.*\d)[A-Z\d][A-Z\d -]{2,8}[A-Z\d]"), LOCATION),
    Topic.HOUSE_NUMBER: (re.compile(r"\d[\w /-]{0,9}"), LOCATION),
    Topic.COORDINATE: (re.compile(r"-?\d{1,3}[.,]\d{3,}"), LOCATION),
    Topic.BIRTH: (
        re.compile(r"(?=.*\d\d)(?:[\d./ ,:+A-Z-]|(?<=[A-Z])[a-zä]{2,8}+){4,32}"),
        "DATE_TIME",
    ),
    Topic.PERSONAL_ID: (
        re.compile(r"(?=.*\d)[A-Za-z\d][\w./-]{2,40}(?: [A-Z\d]{1,10}){0,6}|[A-Z]{6}"),
        "PERSONAL_ID",
    ),
}


def is_vague(key: str) -> bool:
    return bool(_VAGUE_KEY.fullmatch(key))


def is_a_handle(handle: str) -> bool:
    """`t.oberle`, `akumar2` and `schmidtj` are, and `web-server` is not."""
    words = re.findall(r"[^\W\d_]+", handle)
    if any(len(word) > 2 and (word in DICTIONARY or word in PRODUCTS) for word in words):
        return len(words) == 2 and len(words[0]) == 1 and words[1] in lists.COMMON_SURNAMES
    longest = max(words, key=len)
    stems = (longest, longest[1:], longest[:-1])
    return any(len(stem) > 3 and stem in lists.COMMON_SURNAMES for stem in stems)


def parts_of_field(
    key: str, topic: Topic, value: str, others: Sequence[Topic]
) -> Iterator[tuple[int, int, str | None]]:
    """The value, or each of the people in it, with its type. `others` are the record's topics."""
    if topic is Topic.NAME and _SENTENCE.search(value):  # "Kundin: Ja, das ist so."
        return
    if topic in (Topic.NAME, Topic.PARTICIPANTS):
        for item in _LIST_ITEM.finditer(value):
            if item["item"] and (titles := _TITLES.match(value, *item.span())):
                name = value[titles.end() : item.end()]
                yield titles.end(), item.end(), _type_of_name(key, name, others)
    elif topic is Topic.USERNAME and (handle := HANDLE.fullmatch(re.split(":(?!/)", value)[0])):
        is_sure = not VAGUE_LOGIN.fullmatch(key) or not PEOPLE_TOPICS.isdisjoint(others)
        counts = is_a_value(value) and (is_sure or is_a_handle(handle["name"]))
        yield *handle.span("name"), "USERNAME" if counts else None
    elif topic is Topic.USERNAME:
        yield 0, len(value), _type_of_name(key, value, others)
    else:
        start = titles.end() if (titles := _TITLES.match(value)) and topic is Topic.PERSON else 0
        if start < len(value):
            yield start, len(value), _type_of_value(key, topic, value, others)


def _type_of_name(key: str, name: str, others: Sequence[Topic]) -> str | None:
    """A `name` may be a server's and a "Kunde" a firm, so it takes a sign that this is a person."""
    if not is_a_value(name) or COMPANY.search(name) or topic_of(name):
        return None
    if not _WRITTEN_NAME.fullmatch(name):
        is_a_login = HANDLE.fullmatch(name) and name.islower() and is_a_handle(name)
        return "USERNAME" if is_a_login else None
    words = _WORD.findall(name)
    is_of_a_person = not is_vague(key) or not PEOPLE_TOPICS.isdisjoint(others)
    is_a_part = key in ("given", "family", "first", "last", "sn") and Topic.NAME in others
    is_full = len(words) > 1 and any(
        word in lists.COMMON_GIVEN_NAMES and word not in EVERYDAY_WORDS for word in words
    )
    could_be = all(word in NAMES or not (word in DICTIONARY or word in PRODUCTS) for word in words)
    is_listed = any(word in NAMES for word in words)
    is_full_and_rare = len(words) > 1 and not any(word in DICTIONARY for word in words)
    is_sure = is_a_part or (is_of_a_person and is_full_and_rare)
    return PERSON if could_be and (is_sure or (is_listed and (is_of_a_person or is_full))) else None


def _type_of_value(key: str, topic: Topic, value: str, others: Sequence[Topic]) -> str | None:
    """Not a placeholder, nor a form's own caption, as in `"firstName": "First name"`."""
    if not is_a_value(value) or _TEMPLATE.search(value):
        return None
    is_in_an_address = not _ADDRESS_TOPICS.isdisjoint(others)
    if topic is Topic.STREET and value[0].isdigit() and not _WORD.search(value):
        topic = Topic.HOUSE_NUMBER if not is_vague(key) or key == "ADR" else topic
    if topic in _SHAPES:
        shape, entity_type = _SHAPES[topic]
        counts = is_in_an_address or topic is not Topic.COORDINATE
        if key.lower() == "id":  # a row's number says nothing
            is_of_a_person = {Topic.PERSON, Topic.BIRTH} & {*others} or {*others} >= _CONTACT
            counts = len(value) >= 8 and bool(is_of_a_person)
        return entity_type if counts and shape.fullmatch(value) else None
    words = value.split()
    if topic_of(value) is topic or not _WORD.search(value) or len(words) > 2 * _MOST_WORDS:
        return None
    everyday = sum(word.islower() and word in EVERYDAY_WORDS for word in words)
    is_short = len(words) <= _MOST_WORDS and (everyday < 2 or _WRITTEN_NAME.fullmatch(value))
    if topic is Topic.STREET and not NO_STREET.search(value) and value not in lists.COUNTRIES:
        is_numbered = len(words) > 1 and any(word[0].isdigit() for word in words)
        is_sure = not is_vague(key) or Topic.HOUSE_NUMBER in others
        return LOCATION if is_numbered or key == "ADR" or (is_short and is_sure) else None
    if topic is Topic.TOWN and is_short and is_in_an_address:
        return LOCATION
    return PERSON if topic is Topic.PERSON and is_short else None
