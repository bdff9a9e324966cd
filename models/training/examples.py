"""A labelled text, and the edits that keep its spans in place."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

OUTSIDE = "O"
IGNORE = "IGNORE"  # any label is right
PROBABLY_OUTSIDE = "PROBABLY_OUTSIDE"  # products, titles, nationalities: seldom a person or place
NOT_PERSONAL = "NOT_PERSONAL"  # outside or an organisation

_UMLAUTS = str.maketrans(
    {"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "ß": "ss"}
)


SoftLabel = tuple[float, ...]  # a teacher's probability for each of the model's labels


class Span(NamedTuple):
    start: int
    end: int
    label: str | SoftLabel


class Part(NamedTuple):
    text: str
    label: str | SoftLabel


@dataclass(frozen=True)
class Example:
    """A text as consecutive parts, each with one label."""

    parts: tuple[Part, ...]

    @classmethod
    def of(cls, parts: Iterable[Part]) -> "Example":
        return cls(tuple(part for part in parts if part.text))

    @classmethod
    def from_spans(cls, text: str, spans: Iterable[Span], background: str) -> "Example":
        parts, position = [], 0
        for start, end, label in sorted(spans):
            parts += [Part(text[position:start], background), Part(text[start:end], label)]
            position = end
        return cls.of([*parts, Part(text[position:], background)])

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.parts)

    def has(self, *labels: str) -> bool:
        return any(part.label in labels for part in self.parts)

    def spans(self) -> Iterator[Span]:
        position = 0
        for text, label in self.parts:
            yield Span(position, position + len(text), label)
            position += len(text)

    def rewritten(self, rewrite: Callable[[str], str]) -> "Example":
        return Example.of(Part(rewrite(text), label) for text, label in self.parts)


def without_umlauts(text: str) -> str:
    return text.translate(_UMLAUTS)
