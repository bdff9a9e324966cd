"""Context words: a label near a value makes it likelier. The cost per value is bounded."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from spacy.lang.de.stop_words import STOP_WORDS as GERMAN_STOP_WORDS
from spacy.lang.en.stop_words import STOP_WORDS as ENGLISH_STOP_WORDS

from recognizers.boundaries import BARRIER, WORD_END, WORD_START

_STOP_WORDS = GERMAN_STOP_WORDS | ENGLISH_STOP_WORDS
_WORD = re.compile(r"[^\W_]+")
_CHARACTERS_PER_WORD = 24
_LONG_NUMBER = re.compile(r"\d{4}")
_ANOTHER_KEY = re.compile(
    r""",\s*["'](?!(?:number|value|no|nr|id)\b)[\w-]+["'] ?:|=\S+[ ,;&]+[\w-]+="""
)
_SHORT_LABEL = 4
_ENDING = r"(?:s?(?:nummer|nr|number|num|no|adresse)[ns]?|e?[ns])?"


@dataclass(frozen=True)
class ContextRules:
    """Stock's `context_aware_enhancer` settings, with its defaults."""

    context_similarity_factor: float = 0.35
    min_score_with_context_similarity: float = 0.4
    context_prefix_count: int = 5
    context_suffix_count: int = 0
    context_matching_mode: str = "substring"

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
        """A user's words, matched as stock does."""
        edge = r"\b" if rules.context_matching_mode == "whole_word" else ""
        return cls(edge + re.escape(word) + edge for word in words if word.strip())

    @classmethod
    def as_words(cls, words: Iterable[str]) -> "Labels":
        """Words that may end a compound ("Girokonto") or take "-nummer", and nothing looser.

        "Kontostand" is no account, and "public" is no "lic".
        """
        stems = "|".join(
            (WORD_START if len(word) <= _SHORT_LABEL else "") + r"[\W_]{0,2}".join(parts)
            for word in words
            if (parts := _WORD.findall(word))
        )
        return cls([f"(?:{stems}){_ENDING}{WORD_END}"] if stems else [])

    def among(self, words: Iterable[str]) -> str | None:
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
    words = [word for word in _WORD.findall(gap.lower()) if word not in _STOP_WORDS]
    if any(map(_LONG_NUMBER.search, words)) and words[-1].isalpha():
        return False
    return sum(map(str.isalpha, words)) < count
