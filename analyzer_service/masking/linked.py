"""The `linked` style: each word of a name gets a token, so that one person stays one person.

"Jana Roth", "Frau Roth" and "Janas" become `<FEMALE_NAME_1> <LAST_NAME_1>`, `Frau <LAST_NAME_1>`
and `<FEMALE_NAME_1>s`.
"""

import re
from collections.abc import Container, Iterator
from enum import StrEnum

from analyzer_service.engine.surroundings import PARTICLES, Surroundings
from recognizers import lists
from recognizers.text.cleaning import CleanText
from recognizers.text.spelling import plain
from recognizers.vocabulary import word_set


class NamePart(StrEnum):
    FEMALE_NAME = "FEMALE_NAME"
    MALE_NAME = "MALE_NAME"
    LAST_NAME = "LAST_NAME"
    NAME = "NAME"  # the part or the gender is unclear


_SALUTATIONS = {
    **dict.fromkeys(word_set("for women"), NamePart.FEMALE_NAME),
    **dict.fromkeys(word_set("for men"), NamePart.MALE_NAME),
}
_GENDERS = {NamePart.FEMALE_NAME: lists.FEMALE_NAMES, NamePart.MALE_NAME: lists.MALE_NAMES}
_TITLES = word_set("titles")
_JOINS = word_set("and")
_WORD = re.compile(r"""[^\s,._/;&()"]+""")
_POSSESSIVE = re.compile(r"(?<=.)(?:['’]s?)$")


def parts_of_name(
    place: Surroundings, known: Container[str]
) -> Iterator[tuple[int, int, NamePart]]:
    """Where each part stands in the name. Between them are only signs, titles and endings."""
    name = CleanText(place.value)  # the signs in `M&uuml;ller` part nothing
    for start, end, part in _of_all_people(name.text, _titles_before(place), known):
        yield *name.original_span(start, end), part


def _of_all_people(
    name: str, titles: list[str], known: Container[str]
) -> Iterator[tuple[int, int, NamePart]]:
    words: list[re.Match[str]] = []
    for word in _WORD.finditer(name):
        is_last, spelling = word.end() == len(name), plain(word[0])
        if not words and not is_last and (spelling in _SALUTATIONS or spelling in _TITLES):
            titles.append(spelling)
        elif words and not is_last and word[0] in _JOINS:
            yield from _of_one_person(name, words, titles, known)
            words, titles = [], []
        else:
            words.append(word)
    yield from _of_one_person(name, words, titles, known)


def _titles_before(place: Surroundings) -> list[str]:
    titles = []
    for word in place.before[:4] if place.left.endswith((" ", ".")) else ():
        if word not in _TITLES and word not in _SALUTATIONS:
            break
        titles.append(word)
    return titles[::-1]


def _of_one_person(
    name: str, words: list[re.Match[str]], titles: list[str], known: Container[str]
) -> Iterator[tuple[int, int, NamePart]]:
    places = list(_with_particles(words))
    if not places:
        return
    start, end = places[-1]
    is_a_surname = len(places) > 1 or bool(titles)
    places[-1] = start, start + len(_without_genitive(name[start:end], is_a_surname, known))
    parts = [name[start:end] for start, end in places]
    saluted = next((_SALUTATIONS[title] for title in titles[::-1] if title in _SALUTATIONS), None)
    if len(parts) == 1:
        roles = [_alone(parts[0], saluted, bool(titles))]
    elif _is_reversed(parts, name[places[0][1] : places[1][0]]):
        roles = [NamePart.LAST_NAME, *(_given(part, saluted) for part in parts[1:])]
    else:
        is_clear = titles or len(parts[0]) == 1 or any(map(_is_given, parts[:-1]))
        roles = [_given(parts[0], saluted), *(_given(part, None) for part in parts[1:-1])]
        roles.append(NamePart.LAST_NAME if is_clear else _alone(parts[-1], None, False))
    yield from ((*place, role) for place, role in zip(places, roles, strict=True))


def _with_particles(words: list[re.Match[str]]) -> Iterator[tuple[int, int]]:
    """A particle goes with the word after it. With a capital, the first word is a given name."""
    start = None
    for number, word in enumerate(words, 1):
        start = word.start() if start is None else start
        is_given = number == 1 and word[0].istitle() and _is_given(word[0])
        if plain(word[0]) not in PARTICLES or is_given or number == len(words):
            yield start, word.end()
            start = None


def _without_genitive(word: str, is_a_surname: bool, known: Container[str]) -> str:
    """Andreas is no Andrea, and Herr Peters no Peter."""
    word = _POSSESSIVE.sub("", word)
    stem = word.removesuffix("s")
    is_own_name = word in (lists.COMMON_SURNAMES if is_a_surname else lists.COMMON_GIVEN_NAMES)
    if word in known or is_own_name or len(stem) < 2:
        return word
    is_a_name = word not in lists.NAMES and (_is_given(stem) or stem in lists.COMMON_SURNAMES)
    return stem if stem in known or is_a_name else word


def _is_given(word: str) -> bool:
    first = word.partition("-")[0]
    is_rare = any(first in names for names in _GENDERS.values())
    return first in lists.COMMON_GIVEN_NAMES or (is_rare and first not in lists.COMMON_SURNAMES)


def _is_reversed(parts: list[str], first_gap: str) -> bool:
    """As "Roth, Jana" and "Roth_Jana" are."""
    is_surname_first = not _is_given(parts[0]) and parts[0] in lists.NAMES
    return "," in first_gap or (is_surname_first and _is_only_given(parts[-1]))


def _is_only_given(word: str) -> bool:
    return _is_given(word) and word not in lists.COMMON_SURNAMES


def _alone(word: str, saluted: NamePart | None, has_a_title: bool) -> NamePart:
    """In "meine Frau Jana", the salutation is none."""
    if _is_only_given(word) and (not has_a_title or _given(word, None) is saluted):
        return _given(word, None)
    is_a_surname = " " in word or (word in lists.COMMON_SURNAMES and not _is_given(word))
    if has_a_title or is_a_surname:
        return NamePart.LAST_NAME
    return _given(word, None) if word in lists.COMMON_GIVEN_NAMES else NamePart.NAME


def _given(word: str, saluted: NamePart | None) -> NamePart:
    if saluted and len(word) > 1:
        return saluted
    first = word.partition("-")[0]
    return next((part for part, names in _GENDERS.items() if first in names), NamePart.NAME)
