"""A value that was found once is masked wherever else it stands, unless it is just a word there."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from analyzer_service.engine.surroundings import PARTICLES, SALUTATIONS, Surroundings
from recognizers import lists
from recognizers.entity_types import LOCATION, PERSON
from recognizers.labels import LABELS
from recognizers.spans import Span
from recognizers.text.cleaning import clean
from recognizers.text.spelling import plain, without_accents
from recognizers.text.terms import Terms
from recognizers.text.whole_words import WholeWords
from recognizers.vocabulary import word_set, words

SHORTEST = 2
_SHORTEST_IN_CODE, _LONGEST_WORD = 4, 64
_MOST_WORDS = 6  # of a name
_NAME_WORD = re.compile(r"[^\W\d_]{2,}(?:['’][^\W\d_]{2,})?")
_NAME_END = re.compile(r"[sS]?(?![^\W\d_])")
_NAMES = {PERSON, LOCATION, "ORGANIZATION"}
_CODES = {"PASSWORD", "API_KEY", "URL", "USERNAME", "PERSONAL_ID"}
_SHORT_NUMBER = re.compile(r"\d{1,4}")
_AFTER_A_LABEL = re.compile(r"(?:\W{1,6}\w{1,8})?\W{1,6}")
_AFTER_AN_OPTION = re.compile(r"(?: -[pu] ?|/home/)$")
_AFTER_AN_INITIAL = re.compile(r"(?<![^\W_])(?:[A-Z]\. |[A-Za-z][._])$")
_ADJECTIVE_ENDINGS = words("adjectives of names")
_AFTER_A_VERB, _MONTHS = word_set("pronouns"), word_set("months and names")


class Copies:
    """Known values, each with the span that its copies are modelled on."""

    def __init__(self) -> None:
        self._originals: dict[str, Span] = {}
        self._exact = WholeWords()
        self._names, self._forms = Terms[Span](), set[str]()

    def add(self, value: str, span: Span) -> None:
        if (known := self._originals.get(value)) and known.copy_of == value:
            return
        span = span._replace(copy_of=value)
        # Where two values are alike once cleaned, each spelling keeps its own.
        self._originals.setdefault(cleaned := clean(value).strip(), span)
        self._originals[value.strip()] = span
        for spelling in {cleaned, value.strip()}:
            self._exact.add(spelling)
        for form in _forms(cleaned) if span.entity_type == PERSON else ():
            if form not in self._forms:  # many people share a name
                self._forms.add(form)
                self._names.add(form, span)

    def find(self, text: str, found: Sequence[Span] = ()) -> Iterator[Span]:
        """A name's other forms are looked for only outside the spans that are `found` already."""
        exact = (
            (*place, self._originals[text[slice(*place)]]) for place in self._exact.spans(text)
        )
        names = (
            (*word, span)
            for start, end, span in self._names.find(_without(text, found))
            if (word := _whole_word(text, start, end))
        )
        seen = set()
        for start, end, span in (*exact, *names):
            if (start, end) not in seen:
                seen.add((start, end))
                if _is_meant(Surroundings(text, start, end), span):
                    yield span.at(start, end)


def _forms(name: str) -> Iterator[str]:
    """Each word alone, both orders of given name and surname, and `jroth`."""
    words = [w for w in _NAME_WORD.findall(name) if plain(w) not in PARTICLES | SALUTATIONS]
    if not 0 < len(words) <= _MOST_WORDS:
        return
    first, last = words[0], words[-1]
    forms = words if len(words) == 1 else [*words, f"{first} {last}", f"{last} {first}"]
    if len(words) > 1 and len(last) > 3:
        forms += [f"{first[0]}{last}".lower(), plain(f"{first[0]}{last}")[:8]]
    if last.endswith("s") and last not in lists.NAMES and last[:-1] in lists.NAMES:
        forms.append(last[:-1])  # it was found in the genitive
    forms += [last + ending for ending in _ADJECTIVE_ENDINGS]  # "die Rothsche Akte"
    yield from forms
    if not name.isascii():
        yield from map(without_accents, forms)


def _whole_word(text: str, start: int, end: int) -> tuple[int, int] | None:
    """Max is not in `getMaxValue`. But a name that is no word gives `userRoth` away as a whole."""
    if not text[start - 1 : start].isalpha() and _NAME_END.match(text, end):
        return start, end
    if end - start < _SHORTEST_IN_CODE or text[start:end] in lists.DICTIONARY:
        return None
    before, after = text[max(0, start - _LONGEST_WORD) : start], text[end : end + _LONGEST_WORD]
    left, right = (len([*takewhile(str.isalpha, side)]) for side in (before[::-1], after))
    return start - left, end + right


def _without(text: str, spans: Sequence[Span]) -> str:
    """In a table of names, hardly anything is left to search."""
    pieces, position = list[str](), 0
    for start, end in sorted(span[1:3] for span in spans):
        if start >= position and end <= len(text):
            pieces += text[position:start], "\t" * (end - start)
            position = end
    return "".join([*pieces, text[position:]])


def _is_meant(place: Surroundings, original: Span) -> bool:
    """Whether an ordinary word is used here as the name or the secret that it was elsewhere."""
    word = place.value
    is_word = word.isalpha() and (word in lists.DICTIONARY or len(word) < 3)
    if original.source.user_defined or not (is_word or _SHORT_NUMBER.fullmatch(word)):
        return True
    if original.entity_type in _NAMES:
        return _is_used_as_a_name(place)
    if original.entity_type not in _CODES or _follows_a_label(place.left[-40:]):
        return True
    if place.left.endswith(":") and place.right.startswith("@"):
        return True
    return is_word and word not in lists.EVERYDAY_WORDS and not place.follows_an_article


def _follows_a_label(left: str) -> bool:
    ends = (label.end for label in LABELS.find(left) if label.meaning.mentions & _CODES)
    return bool(_AFTER_AN_OPTION.search(left)) or any(
        _AFTER_A_LABEL.fullmatch(left, end) for end in ends
    )


def _is_used_as_a_name(place: Surroundings) -> bool:
    word = place.value
    is_everyday = word in lists.EVERYDAY_WORDS
    if plain(word) in PARTICLES:
        return False
    is_only_given = word in lists.COMMON_GIVEN_NAMES and word not in lists.COMMON_SURNAMES
    if place.previous in SALUTATIONS or (is_only_given and word.istitle() and not is_everyday):
        return True
    if word.islower() or (word.isupper() and len(word) < 3):
        is_rare = len(word) > 5 and word in lists.NAMES and not place.follows_an_article
        return not is_everyday and (is_rare or bool(_AFTER_AN_INITIAL.search(place.left[-5:])))
    common_names = lists.COMMON_GIVEN_NAMES, lists.COMMON_SURNAMES, lists.LARGE_TOWNS
    names = common_names if is_everyday else (lists.NAMES, lists.TOWNS)
    starts_a_question = is_everyday and not place.before and place.following in _AFTER_A_VERB
    is_a_month = plain(word) in _MONTHS and (place.previous == "in" or place.following.isdigit())
    is_a_word_here = place.follows_an_article or starts_a_question or is_a_month
    return any(word in listed for listed in names) and not is_a_word_here
