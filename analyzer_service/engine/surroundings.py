"""The words around a value."""

import re
from functools import cached_property

from recognizers.boundaries import BARRIER
from recognizers.text.spelling import WORD, plain_words
from recognizers.vocabulary import any_of, word_set

_REACH = 120
_SENTENCE_END = re.compile(rf"(?:\w{{5}}|[)\"“”])[.!?]\s|[!?]\s|\n\s*\n|{BARRIER}")

SALUTATIONS, PARTICLES = word_set("salutations"), word_set("particles")
_DETERMINERS = (
    stem + end for stem in word_set("determiners") for end in ("", "e", "em", "en", "er", "es")
)
_ARTICLES = word_set("articles").union(_DETERMINERS)
_RELATIVE_PRONOUN = re.compile(f", {any_of('relative pronouns')} $")
_ADJECTIVE = re.compile(r"[a-zäöüß]{3,}e[mnrs]? $")


class Surroundings:
    """What stands before and after a stretch of text, within its sentence."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self.value = text[start:end]
        self.left = text[max(0, start - _REACH) : start]
        self.right = text[end : end + _REACH]

    @cached_property
    def before(self) -> list[str]:
        """Plain words, the nearest first."""
        return plain_words(_SENTENCE_END.split(self.left)[-1])[::-1]

    @cached_property
    def after(self) -> list[str]:
        end = _SENTENCE_END.search(self.value[-5:] + self.right)
        return plain_words(self.right[: end.end() - len(self.value[-5:])] if end else self.right)

    @cached_property
    def previous(self) -> str:
        """The word before, if only a space stands between."""
        return self.before[0] if self.before and self.left[-2:-1].isalnum() else ""

    @cached_property
    def following(self) -> str:
        is_next = self.right[:1] in " -" and WORD.match(self.right, 1)
        return self.after[0] if self.after and is_next else ""

    @property
    def follows_an_article(self) -> bool:
        """As "im Winter" and "der kalte Winter" do."""
        words = self.before[: 2 if _ADJECTIVE.search(self.left[-30:]) else 1]
        is_pronoun = _RELATIVE_PRONOUN.search(self.left[-8:])
        return bool(self.previous) and not is_pronoun and not _ARTICLES.isdisjoint(words)
