"""Whether a column under a header such as "Name" or "Ort" really holds people or addresses."""

import re
from collections.abc import Callable, Iterable, Sequence

from recognizers.lists import COMMON_GIVEN_NAMES, COMMON_SURNAMES, TOWNS, WordList
from recognizers.spans import LOCATION, PERSON
from recognizers.tables.headers import ABOUT_PEOPLE, ABOUT_REGIONS, ABOUT_THINGS, Topic, topic_of

SAMPLE = 200  # cells
_LONGEST = 120
_WORD = re.compile(r"[^\W\d_]{2,}")
_NAME = re.compile(r"(?:[^\W\d_]{1,30}+(?:[ ,.'’/&-]{1,3}|$)){1,8}")
_NO_VALUE = re.compile(
    r"n/?a|k\. ?a\.?|null|none|nan|unbekannt|unknown|summe|gesamt|total|true|false|undefined"
    r"|keine?|optional|required|number|any|alle|all|niemand|nobody|unassigned|tbd|offen"
    r"|(?:n?var)?char.{0,6}|str(?:ing)?|text|int(?:eger)?",  # a table that describes a schema
    re.IGNORECASE,
)
COMPANY = re.compile(r"\b(?:GmbH|AG|KG|UG|SE|OHG|e\. ?V|Inc|Ltd|LLC|Corp)\b")
_REGION = re.compile(r"(?i:kreis|bezirk|region|county|district)\b|[Kk]reisfrei")
NO_STREET = re.compile(r"[@=\[{]|\w\(|://|^0x|^[\d.:]{7,}$|^www\.")
PEOPLE_TOPICS = {
    Topic.ID,
    Topic.PERSON,
    Topic.STREET,
    Topic.PERSONAL,
    Topic.BIRTH,
    Topic.PERSONAL_ID,
}
_DIGIT = re.compile(r"\d")
HANDLE = re.compile(r"(?:@|\w+\\)?(?P<name>[^\W\d_][\w.-]{1,39})")
VAGUE_LOGIN = re.compile(r"(?i:uid|handle|alias|k(?:ü|ue)rzel|account.?name)\w{0,2}")


def entity_type_of(header: str, cells: Sequence[str], headers: Sequence[str]) -> str | None:
    """`cells` are a sample of the column, and `headers` are those of the whole table."""
    topics = set(map(topic_of, headers))
    all_headers = "\n".join(headers)
    about_people = bool(topics & PEOPLE_TOPICS or ABOUT_PEOPLE.search(all_headers))
    match topic_of(header):
        case Topic.PERSON if _most(_WORD, cells):
            return PERSON
        case Topic.NAME if _most(_NAME, cells, whole=True) and not _most(COMPANY, cells):
            about_else = ABOUT_THINGS.search(all_headers) or ABOUT_REGIONS.search(all_headers)
            return PERSON if _are_people(cells, about_people, bool(about_else)) else None
        case Topic.STREET if not _most(NO_STREET, cells):
            return LOCATION
        case Topic.TOWN if _most(_WORD, cells) and not _most(_REGION, cells):
            return LOCATION if about_people or not ABOUT_REGIONS.search(all_headers) else None
        case Topic.POSTCODE | Topic.HOUSE_NUMBER if topics & {
            Topic.PERSON,
            Topic.NAME,
            Topic.STREET,
        }:
            return LOCATION
        case Topic.COORDINATE if topics & {Topic.PERSON, Topic.STREET, Topic.BIRTH}:
            return LOCATION
        case Topic.BIRTH if _most(_DIGIT, cells):
            return "DATE_TIME"
        case Topic.USERNAME if _most(HANDLE, cells, whole=True):
            return "USERNAME" if about_people or not VAGUE_LOGIN.fullmatch(header) else None
    return None


def is_a_value(cell: str) -> bool:
    return len(cell) <= _LONGEST and not _NO_VALUE.fullmatch(cell)


def _most(pattern: re.Pattern[str], cells: Sequence[str], whole: bool = False) -> bool:
    matches = map(pattern.fullmatch if whole else pattern.search, cells)
    return 2 * sum(map(bool, matches)) >= len(cells)


def _are_people(cells: Sequence[str], about_people: bool, about_else: bool) -> bool:
    """In doubt they are. Names of rare origin are on no list, so a list alone never says no."""
    words = [_WORD.findall(cell) or [cell] for cell in cells]

    def share(word_list: WordList, test: Callable[[Iterable[bool]], bool]) -> float:
        return sum(test(word in word_list for word in of_cell) for of_cell in words) / len(cells)

    if share(COMMON_GIVEN_NAMES, any) >= 0.4 or share(COMMON_SURNAMES, all) >= 0.75:
        return True
    return about_people or (not about_else and share(TOWNS, all) < 0.75)
