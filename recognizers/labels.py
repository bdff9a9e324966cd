"""Labels: the words that say what a value is, how they are spelt, and how far they reach.

Context words, the labels of IDs and secrets, and column headers are all written in one notation.
It is a regex for any case, whose groups capture nothing, with three signs of its own:

    a space   a joint, or none           "api key"    API-Key, api_key, apiKey
    #         a word for "number"        "Steuer #"   Steuernummer, Steuer-Nr, steuer_no
    *         the rest of a compound     "*preis"     Preis, Einkaufspreis
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from spacy.lang.de.stop_words import STOP_WORDS as GERMAN_STOP_WORDS
from spacy.lang.en.stop_words import STOP_WORDS as ENGLISH_STOP_WORDS

from recognizers.boundaries import BARRIER, WORD_END, WORD_START
from recognizers.spelling import WORD

_SIGNS = str.maketrans(
    {" ": r"[ ._-]{0,3}", "#": r"(?:nummer|nr|number|no)", "*": r"[^\W\d_]{0,30}"}
)
_CAPTURING_GROUP = re.compile(r"\((?!\?)")
_NUMBER_OR_PLURAL = "( #)?(s|(?<=[er])n|(?<![no])e[ns]?)?"  # a "Person" is no "Perso"

# A context word only raises a score, so any punctuation may join its parts.
_CONTEXT_JOINT = r"[\W_]{0,2}"
_CONTEXT_ENDING = "(s?(#|num|adresse)[ns]?|e?[ns])?"
_SHORT_WORD = 4  # too short to be told from the end of another word

# What stands between a label and its value in a sentence: " für den Router lautet jetzt: "
FOR_WHAT = r"(?: (?:für|for|zum?|zur|von|to|of)(?: [^\s:]{1,30}){1,4}?)?"
IS = rf"{FOR_WHAT} (?:is|ist|was|war|lautet)(?: (?:now|jetzt|nun))?:? "
# And in code or Markdown: `"] = `, `: str = `, `:** `
_LABEL_CLOSED = r"""["'`\]*]{0,2}"""
_TYPE_HINT = r": ?[\w\[\]|]{3,20} ="
ASSIGNED = rf"{_LABEL_CLOSED} {{0,16}}(?:{_TYPE_HINT}|:=|=>|[:=](?!=))\*{{0,8}}[ \t]{{0,8}}"
# In a transcript, the label ends a question: `?\nKundin: Moment, das ist die `
ANSWER = (
    r"(?:,? (?:bitte|please|da|zur Hand|parat|handy|to hand))?\?"
    r"\s{1,3}(?:[\w .]{1,24}: )?(?:[^\W\d]{1,12}[,.]? ){0,6}?"
)
LONGEST_LINK = 150  # the most characters that any of the three matches

_STOP_WORDS = GERMAN_STOP_WORDS | ENGLISH_STOP_WORDS
_CHARACTERS_PER_WORD = 24
_LONG_NUMBER = re.compile(r"\d{4}")
_ANOTHER_KEY = re.compile(
    r""",\s*["'](?!(?:number|value|no|nr|id)\b)[\w-]+["'] ?:"""  # in JSON
    r"|=\S+[ ,;&]+[\w-]+="  # in a query string or a log line
)


def spellings(*labels: str) -> str:
    """A regex for every spelling of these labels, also inside a longer word."""
    return f"(?i:{_CAPTURING_GROUP.sub('(?:', '|'.join(labels)).translate(_SIGNS)})"


def label_pattern(*labels: str, ending: str = _NUMBER_OR_PLURAL) -> str:
    """A regex for these labels, up to the end of a word. "Ausweis" is also "Ausweis-Nr"."""
    return spellings(*labels) + spellings(ending) + WORD_END


def label_regex(*labels: str) -> re.Pattern[str]:
    """These labels as whole words."""
    return re.compile(WORD_START + label_pattern(*labels))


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
        words = max(self.context_prefix_count, self.context_suffix_count)
        return max(0, words - ContextRules.context_prefix_count) * _CHARACTERS_PER_WORD

    def boosted(self, score: float) -> float:
        raised = max(score + self.context_similarity_factor, self.min_score_with_context_similarity)
        return min(raised, 1.0)


class Labels:
    """One recognizer's context words."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._source = "|".join(patterns) or "(?!)"

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(self._source, re.IGNORECASE)

    @classmethod
    def as_written(cls, words: Iterable[str], rules: ContextRules) -> "Labels":
        """A user's words, matched as Presidio does."""
        edge = r"\b" if rules.context_matching_mode == "whole_word" else ""
        return cls(edge + re.escape(word) + edge for word in words if word.strip())

    @classmethod
    def as_words(cls, words: Iterable[str]) -> "Labels":
        """Words that may end a compound ("Girokonto") or take "-nummer", and nothing looser.

        "Kontostand" is no account, and "public" is no "lic".
        """
        stems = [
            (WORD_START if len(word) <= _SHORT_WORD else "") + _CONTEXT_JOINT.join(parts)
            for word in words
            if (parts := WORD.findall(word))
        ]
        return cls([label_pattern(*stems, ending=_CONTEXT_ENDING)] if stems else [])

    def among(self, words: Iterable[str]) -> str | None:
        """The first label in these words, which came with the request or head a column."""
        return next((hit[0].lower() for word in words if (hit := self._pattern.search(word))), None)

    def near(self, text: str, start: int, end: int, rules: ContextRules) -> str | None:
        """The label within reach of a value, if there is one."""
        before, after = rules.context_prefix_count, rules.context_suffix_count
        left = max(0, start - before * _CHARACTERS_PER_WORD)
        left = max(left, text.rfind(BARRIER, left, start))  # no label reaches past one
        right = end + after * _CHARACTERS_PER_WORD
        preceding = list(self._pattern.finditer(text, left, start))
        if preceding and _reaches(text[preceding[-1].end() : start], before):
            return preceding[-1][0].lower()
        following = self._pattern.search(text, end, right)
        if following and _reaches(text[end : following.start()], after):
            return following[0].lower()
        return None


def _reaches(gap: str, count: int) -> bool:
    """A label carries through a list of numbers, but not to another key or a new phrase."""
    if BARRIER in gap or _ANOTHER_KEY.search(gap):
        return False
    words = [word for word in WORD.findall(gap.lower()) if word not in _STOP_WORDS]
    if any(map(_LONG_NUMBER.search, words)) and words[-1].isalpha():
        return False
    return sum(map(str.isalpha, words)) < count
