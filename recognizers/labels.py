"""The one matcher of labels: which type does this key, header or phrase name?

A text is compared with the vocabulary as a chain of plain words. So case, umlauts and joints make
no difference: `Steuer ID` is also STEUER_ID, steuerId and "Steuer-IDs".
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import accumulate
from operator import itemgetter, or_
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from recognizers import vocabulary
from recognizers.boundaries import BARRIER
from recognizers.entity_types import ENTITY_TYPES
from recognizers.text.spelling import WORD, plain, plain_words
from recognizers.vocabulary import any_of, word_set, words

# The topics that are parts of a type. Any other is a type's name, or stands for nothing personal.
NAME, NAME_PART, ROLE = "PERSON/name", "PERSON/part", "PERSON/role"
STREET, HOUSE_NUMBER, POSTCODE = "LOCATION/street", "LOCATION/house number", "LOCATION/postcode"
TOWN, COORDINATE, BIRTH = "LOCATION/town", "LOCATION/coordinate", "DATE_TIME/birth"
AMOUNT, BUSINESS, VERSION, THING = "amount", "business", "version", "thing"
CONSTANT = "constant"
PEOPLE, THINGS, REGIONS = "people", "things", "regions"  # what a table is about

# A label of these types has to end its key: "password_length" names no password.
_ONLY_AT_THE_END = {
    *("PERSON", "LOCATION", "DATE_TIME", "USERNAME", "PERSONAL_ID", "PASSWORD", "API_KEY", "thing")
}
_NEVER_NUMBERED = {"PERSON", "LOCATION", "USERNAME"}  # a "Kundennummer" is no "Kunde"
_SHORTEST_HEAD, _SHORTEST_INFLECTED, _LONGEST_LABEL, LONGEST_KEY = 7, 5, 48, 80

# A word ends where the case changes. Any sign but a short joint parts two labels.
_TOKEN = re.compile(
    r"(?! [^ ._-])([A-ZÄÖÜ]+(?:s\b|(?![^\W\d_A-ZÄÖÜ]))|[^\W\d_][a-z]*+[^\W\d_A-ZÄÖÜ]*"
    r"|\d+|#|[^\w ._/'’&#-]+|[ ._-]{4})"
)
_NUMBERS = word_set("number")
_LINKS = ("", "s", "n", "en", "es")  # in a compound, and in the plural
_NUMBER_TAILS = {a + number + b for number in _NUMBERS for a in _LINKS for b in _LINKS[:3]}
_ENDINGS = word_set("endings")
_LONGEST_TAIL = max(map(len, _NUMBER_TAILS))
_FIRST_OF_A_TAIL = {tail[0] for tail in (*_NUMBER_TAILS, *_ENDINGS)}


@dataclass(frozen=True)
class Meaning:
    """The topics that some words name, and those that they only hint at."""

    topics: frozenset[str] = frozenset()
    hints: frozenset[str] = frozenset()
    is_vague: bool = False

    @cached_property
    def types(self) -> frozenset[str]:
        """The entity types that it names."""
        return frozenset(ENTITY_TYPES.keys() & map(type_of, self.topics))

    @cached_property
    def mentions(self) -> frozenset[str]:
        """All its topics and hints, and their types."""
        return self.topics.union(self.hints, map(type_of, self.topics | self.hints))

    def __or__(self, other: "Meaning") -> "Meaning":
        is_vague = self.is_vague or other.is_vague
        return Meaning(self.topics | other.topics, self.hints | other.hints, is_vague)

    def as_hints(self, types: Iterable[str]) -> "Meaning":
        """With the topics of these types no longer named."""
        demoted = {topic for topic in self.topics if type_of(topic) in types}
        return (
            Meaning(self.topics - demoted, self.hints | demoted, self.is_vague) if demoted else self
        )


NOTHING = Meaning()


def type_of(topic: str) -> str:
    return topic.partition("/")[0]


class Label(NamedTuple):
    start: int
    end: int
    meaning: Meaning
    before: str  # the plain words before it, and the first part of its compound
    is_a_word: bool  # and not the end of a compound


class _Entry(NamedTuple):
    meaning: Meaning
    takes_number: bool | None  # None if either will do
    ends_compounds: bool
    spelling: str  # if only this one counts


class Matcher:
    def __init__(
        self, labels: Mapping[str, Iterable[str]], hints: Mapping[str, Iterable[str]]
    ) -> None:
        self._entries: dict[str, list[_Entry]] = defaultdict(list)
        for topic, phrases in labels.items():
            self._add(phrases, Meaning(topics=frozenset({topic})))
        for topic, phrases in hints.items():
            self._add(phrases, Meaning(hints=frozenset({topic})))
        self._stems = [*self._entries]
        self._automaton = AhoCorasick(self._stems, store_patterns=False)
        self._heads = [any(entry.ends_compounds for entry in own) for own in self._entries.values()]

    def _add(self, phrases: Iterable[str], meaning: Meaning) -> None:
        for phrase in phrases:
            written = phrase.lstrip("~=-")
            signs, parts = phrase.removesuffix(written), list(map(plain, _TOKEN.findall(written)))
            has_number = len(parts) > 1 and parts[-1] in _NUMBERS
            stem = "".join(parts[: len(parts) - has_number])
            entry = _Entry(
                meaning | Meaning(is_vague="~" in signs),
                has_number or (False if "~" in signs or meaning.types & _NEVER_NUMBERED else None),
                "-" in signs or (len(parts) == 1 and len(written) >= _SHORTEST_HEAD),
                written if "=" in signs else "",
            )
            if stem:
                self._entries[stem].append(entry)

    def find(self, text: str) -> Iterator[Label]:
        """In order. A label inside a longer one does not count, unless the longer is a hint."""
        pieces = _TOKEN.split(text)  # gaps and words in turn
        parts = [word.lower() if word.isascii() else plain(word) for word in pieces[1::2]]
        chain, starts = "".join(parts), [0, *accumulate(map(len, parts))]
        ends = dict(zip(starts, range(-1, len(parts)), strict=True))  # to the word's number
        stems, covered = self._stems_in(chain, ends), 0
        offsets = [*accumulate(map(len, pieces))] if stems else []
        for start in sorted(stems):
            number = bisect_right(starts, start) - 1
            inner, place = start - starts[number], offsets[2 * number]
            if inner and not _may_end_a_compound(parts[number], inner):
                continue
            found = [
                (end, len(stem), entry.meaning)
                for stem in stems[start]
                if len(stem) > 2 or not (inner or _is_contracted(pieces, number, stem))
                for entry in self._entries[stem]
                if (not inner or entry.ends_compounds)
                and text.startswith(entry.spelling, place - entry.spelling.count("_", 0, 1))
                and (end := _end_of(entry, chain, start, start + len(stem), ends)) > covered
            ]
            if found:
                end, meaning = _best(found)
                covered = end if meaning.topics else covered
                before = chain[max(0, start - _LONGEST_LABEL) : start]
                yield Label(place, offsets[2 * ends[end] + 1], meaning, before, not inner)

    def _stems_in(self, chain: str, ends: Container[int]) -> dict[int, list[str]]:
        """By their start, found in one pass. Those that cannot be a label there are left out."""
        stems = defaultdict(list)
        encodable = chain if chain.isascii() else chain.encode(errors="replace").decode()
        for number, start, end in self._automaton.find_matches_as_indexes(encodable, True):
            if (start in ends or self._heads[number]) and (
                end in ends or chain[end] in _FIRST_OF_A_TAIL
            ):
                stems[start].append(self._stems[number])
        return stems

    def mentioned_in(self, text: str) -> Meaning:
        return reduce(or_, (label.meaning for label in self.find(text)), NOTHING)

    def named_by(self, key: str) -> Meaning:
        """What a key or a header says of its value. The label at its end decides."""
        head = _REMARKS.sub("", key) if len(key) <= LONGEST_KEY else ""
        found = list(self.find(key[:LONGEST_KEY]))
        if not found:
            return NOTHING
        labels = [one for one in (found if head == key else self.find(head)) if one.meaning.topics]
        followed = [number for number, one in enumerate(labels) if _OF.match(head, one.end)]
        labels = labels[: followed[0] + 1] if followed else labels  # "Geburtsdatum des Kindes"
        while len(labels) > 1 and _only_qualifies(labels[-1], labels[-2]):
            head = head[: labels.pop().start]
        mentioned = reduce(or_, (label.meaning for label in found)).as_hints(_ONLY_AT_THE_END)
        others = Meaning(mentioned.topics, mentioned.hints)
        if not labels or not _TRAILING.fullmatch(head, labels[-1].end):
            return others.as_hints(ENTITY_TYPES) if AMOUNT in others.topics else others
        start, _, meaning, before, _ = labels[-1]
        if ROLE in meaning.topics and _AFTER_OF.search(head, 0, start):  # "Anzahl der Kunden"
            return others
        if meaning.is_vague and (before := _BEFORE_A_KEY.sub("", before)):
            return others | Meaning(meaning.topics) if _WHOSE.search(before) else others
        return meaning | (others.as_hints(ENTITY_TYPES) if meaning.topics else others)

    def is_just_a_label(self, text: str) -> bool:
        """And holds nothing else, such as the name in "Gehalt Müller"."""
        labels = list(self.find(text)) if len(text) <= LONGEST_KEY else []
        if not labels or not labels[-1].meaning.topics or text[labels[-1].end :].strip(" .:"):
            return False
        is_a_key = labels[-1].meaning.types and text.isidentifier()  # `cust_last_name`
        return not labels[-1].before or bool(is_a_key)


def _is_contracted(pieces: list[str], number: int, stem: str) -> bool:
    """As "I'd" is, which is no ID."""
    return len(pieces[2 * number + 1]) < len(stem) and pieces[2 * number + 2] in ("'", "’")


def _may_end_a_compound(word: str, start: int) -> bool:
    return len(word) > _SHORTEST_INFLECTED and start < min(len(word) - 2, _LONGEST_LABEL)


def _end_of(entry: _Entry, chain: str, start: int, end: int, ends: Container[int]) -> int:
    """Where the label ends with its plural or its "-nummer". 0 if not at the end of a word."""
    for stop in range(end + _LONGEST_TAIL, end - 1, -1):
        if stop in ends:
            tail = chain[end:stop]
            is_plural = (tail == "s" and end - start > 1) or (
                tail == "n" and chain[end - 1] in "er"
            )
            is_ending = is_plural or (tail in _ENDINGS and end - start >= _SHORTEST_INFLECTED)
            if tail in _NUMBER_TAILS and entry.takes_number is not False:
                return stop
            if (not tail or (is_ending and end not in ends)) and not entry.takes_number:
                return stop
    return 0


def _best(found: list[tuple[int, int, Meaning]]) -> tuple[int, Meaning]:
    """The longest label, with every hint. A "Person" is no "Perso" in the plural."""
    if len(found) == 1 and found[0][2].topics:
        return found[0][0], found[0][2]
    end = max(end for end, _, _ in found)
    hints = frozenset[str]().union(*(meaning.hints for _, _, meaning in found))
    named = [(size, meaning) for stop, size, meaning in found if stop == end and meaning.topics]
    longest = max((size for size, _ in named), default=0)
    meanings = (m for size, m in named if size == longest or not m.types & {"DE_ID_CARD"})
    meaning = reduce(or_, meanings, NOTHING)
    return end, Meaning(meaning.topics, hints, all(m.is_vague for _, m in named) and bool(named))


def _only_qualifies(last: Label, previous: Label) -> bool:
    """As the last word does in "Passwort Kunde" and "Geburtsdatum Patient"."""
    return ROLE in last.meaning.topics and not previous.meaning.topics & {ROLE, BUSINESS, THING}


_REMARKS = re.compile(r" ?[(\[].*[)\]]|(?<=[^\W\d_]{2})[\W\d_]+(?<!#)$")
_OF = re.compile(rf"(?i:\.?[ _]{any_of('of', 'on a date')}|[/:*]in(?:nen)?)(?![^\W_])")
_TRAILING = re.compile(rf"(?i:[\W\d_]*+{any_of('trailing')})*(?:[\W\d_]*|{_OF.pattern}.*)")
_AFTER_OF = re.compile(rf"{_OF.pattern}.\Z")
_BEFORE_A_KEY = re.compile(r"^[^a-z]+")
_OWNERS = ("".join(plain_words(owner)) for owner in (*words("whose"), *vocabulary.LABELS[ROLE]))
_WHOSE = re.compile(f"(?:{'|'.join(_OWNERS)})(?:{'|'.join(_LINKS)})$")


def _numbered(owner: str) -> Iterator[str]:
    yield f"{owner} number"
    yield from (f"{owner}{link} {word}" for word in words("identifier") for link in _LINKS[:4])


def vocabulary_matcher() -> Matcher:
    numbers = [label for owner in words("numbered") for label in _numbered(owner)]
    labels = vocabulary.LABELS | {"PERSONAL_ID": vocabulary.LABELS["PERSONAL_ID"] + numbers}
    return Matcher(labels, vocabulary.HINTS)


LABELS = vocabulary_matcher()


# What stands between a label and its value. Each of the three regexes allows more than the last.
_OWNER = rf"(?: {any_of('of')}(?: [^\s:]{{1,30}}){{1,6}}?)?"  # " für den Router"
_IS = rf"{_OWNER}(?:(?:'s| (?i:{any_of('is')})(?: {any_of('now')})?):? |: ?\n?)"
_ASSIGNED = r"""["'`\]*]{0,2} {0,16}(?:: ?[\w\[\]|]{3,20} =|:=|=>|[:=](?!=))\*{0,8}[ \t]{0,8}"""
_ANSWER = (  # in a transcript: `?\nKundin: Moment, das ist die `
    rf"(?:,? {any_of('at hand')})?\?\s{{1,3}}(?:[\w .]{{1,24}}: )?(?:[^\W\d]{{1,12}}[,.]? ){{0,6}}?"
)
STATED = rf"(?: \([^()\n]{{1,24}}\))?\.?(?:{_ASSIGNED}|{_IS})"
BESIDE = rf"""(?:{STATED}|{_ANSWER}|[.,]?[ \t]{{0,8}}| [-–|] ?| to )[#*]{{0,2}} ?["'`„“(]?"""
NEAR = rf"[^\d\n{BARRIER}]{{0,30}}?(?:\n[ \t]{{0,16}})?"

_SMALL_WORDS = word_set("small")
_CHARACTERS_PER_WORD = 24
_LONG_NUMBER = re.compile(r"\d{4}")
_ANOTHER_KEY = re.compile(
    rf""",\s*["'](?!{any_of("vague keys", "number")}\b)[\w-]+["'] ?:"""  # in JSON
    r"|=\S+[ ,;&]+[\w-]+="  # in a query string or a log line
)


@dataclass(frozen=True)
class ContextRules:
    """Presidio's `context_aware_enhancer` settings, with its defaults."""

    context_similarity_factor: float = 0.35
    min_score_with_context_similarity: float = 0.4
    context_prefix_count: int = 5
    context_suffix_count: int = 0
    context_matching_mode: str = "substring"

    @property
    def extra_reach(self) -> int:
        """How many characters further than by default a label may stand from its value."""
        most = max(self.context_prefix_count, self.context_suffix_count)
        return max(0, most - ContextRules.context_prefix_count) * _CHARACTERS_PER_WORD

    def boosted(self, score: float) -> float:
        raised = max(score + self.context_similarity_factor, self.min_score_with_context_similarity)
        return min(raised, 1.0)

    def places_of(self, context_words: Sequence[str], text: str) -> list[tuple[int, int]]:
        """Where a user's own context words stand. They are matched as written, as in Presidio."""
        edge = r"\b" if self.context_matching_mode == "whole_word" else ""
        regex = "|".join(edge + re.escape(word) + edge for word in context_words if word.strip())
        return [found.span() for found in re.finditer(regex or "(?!)", text, re.IGNORECASE)]

    def label_near(self, text: str, places: Sequence[tuple[int, int]], start: int, end: int) -> str:
        """Of the labels in these places, the one that reaches a value, if any does."""
        before, after = bisect_right(places, start, key=itemgetter(1)), bisect_left(places, (end,))
        if before and _reaches(text, places[before - 1][1], start, self.context_prefix_count):
            return text[slice(*places[before - 1])].lower()
        if after < len(places) and _reaches(text, end, places[after][0], self.context_suffix_count):
            return text[slice(*places[after])].lower()
        return ""


def _reaches(text: str, start: int, end: int, count: int) -> bool:
    """A label carries through a list of numbers, but not to another key or a new phrase."""
    gap = text[start:end]
    if len(gap) > count * _CHARACTERS_PER_WORD or BARRIER in gap or _ANOTHER_KEY.search(gap):
        return False
    between = [word for word in WORD.findall(plain(gap)) if word not in _SMALL_WORDS]
    if any(map(_LONG_NUMBER.search, between)) and between[-1].isalpha():
        return False
    return sum(map(str.isalpha, between)) < count
