"""Whether a date is one of birth or death."""

import re
from datetime import date

from recognizers.kinds.surroundings import Surroundings
from recognizers.spans import Kind
from recognizers.spelling import plain_words, word_set

_LABEL = re.compile(
    r"geb|geboren\w*|\w*geburt\w*|gebdat\w*|jg|verst|verstorben\w*|(?:ver)?starb|gest|gestorben"
    r"|jahrgang|jhg|naissance|nascita|nacimiento|urodz\w+|geboorte\w*"
    r"|todes\w+|sterbe\w+|born|\w*birth\w*|dob|bday|died|\w*death|deceased|dod|passed"
)
# Labels of several words, which say so only right before the date.
LABEL_PHRASE = r"(?i:d\.o\.b|née? (?:le|en)|nat[oa] il|nacid[oa] el)"
_AGE = r"[1-9]\d?"
_PHRASE_BEFORE = re.compile(
    rf"\b(?:{LABEL_PHRASE}|(?<=[(,] )[bd]|(?<=\()[bd]"  # "(d. 2019)"
    r"|(?i:zur|auf die) Welt kam \w+(?: \w+)? am"
    rf"|turn(?:s|ed|ing)? {_AGE}(?: years old)? on(?: the)?)\W{{1,4}}$"
)
_SECOND_OF_TWO = re.compile(
    r"\b(?:born|geboren|geb\.) [^\n,;]{4,24}\d\d,? (?:and|und|bzw\.) (?:on |am )?$"
)
_AGE_AFTER = re.compile(rf" {_AGE}(?: Jahre alt| geworden)")  # "wird am 5. Juni 40 Jahre alt"
_PARTICIPLES = word_set("""
    geboren geborene geborenen geborener verstorben verstorbene verstorbenen gestorben Geburtstag
    Welt birthday
""")
_SIGN = re.compile(r"(?<![*\w])[*†] ?$")
_YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d(?!\d)")
_TIME_OF_DAY = re.compile(r"[T ]\d\d:\d\d")
_YOUNGEST, _OLDEST = 15, 110  # the age of somebody in a record


def labels_a_birth_date(label: str) -> bool:
    return any(map(_LABEL.fullmatch, plain_words(label)))


def kind_of_date(place: Surroundings, follows_a_name: bool) -> Kind:
    year = _YEAR.search(place.value)
    age = date.today().year - int(year[0]) if year else None
    if age is not None and age > _OLDEST:
        return Kind.DATE
    if _SECOND_OF_TWO.search(place.left):
        return Kind.BIRTH_DATE
    before = _up_to_a_number(place.before[:6])
    if (
        before
        and before[-1] in _PARTICIPLES
        and len(before) < len(place.before[:6])
        and "," in place.left[-40:]
    ):
        del before[-1]  # it belongs to the date before it
    if (
        any(map(_LABEL.fullmatch, before))
        or not _PARTICIPLES.isdisjoint(_up_to_a_number(place.after[:5]))
        or _SIGN.search(place.left[-4:])
        or _PHRASE_BEFORE.search(place.left[-40:])
        or _AGE_AFTER.match(place.right)
    ):
        return Kind.BIRTH_DATE
    # In a record, nothing may label it: "Roth, Jana, 14.07.1989".
    is_bare = not place.previous and not _TIME_OF_DAY.search(place.value + place.right[:6])
    is_old = age is None or age >= _YOUNGEST
    if is_old and (follows_a_name or (is_bare and year)):
        return Kind.LIKELY_BIRTH_DATE
    return Kind.DATE


def _up_to_a_number(words: list[str]) -> list[str]:
    """A label does not reach past another date."""
    return words[: next((n for n, word in enumerate(words) if word.isdigit()), len(words))]
