"""Score a model or a server on a labelled corpus, word by word."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from models.bundled import BundledModel
from models.entities import LOCATION, PERSON
from models.training.examples import IGNORE, Example, Span

Finder = Callable[[str], list[Span]]  # from a text to the spans that are masked in it

SCORED = {PERSON, LOCATION}
_FLOOR = 0.6  # the German one; the other stands for the same probability
_WORD = re.compile(r"\w+")
# The corpora disagree on whether these belong to a name. "s" is the English genitive.
_UNSCORED = {"mr", "mrs", "ms", "miss", "dr", "prof", "herr", "herrn", "frau", "sir", "med", "s"}


def gold_words(example: Example) -> Iterator[Span]:
    for part, (offset, _, label) in zip(example.parts, example.spans(), strict=True):
        if label != IGNORE:
            for word in _WORD.finditer(part.text):
                if word[0].lower() not in _UNSCORED:
                    yield Span(offset + word.start(), offset + word.end(), label)


def model_finder(model: BundledModel) -> Finder:
    """The people and places that reach the default floor."""
    return lambda text: [
        Span(found.start, found.end, found.entity_type)
        for found in model.find(text).entities
        if found.entity_type in SCORED and model.score(found, german=True) >= _FLOOR
    ]


def evaluate(find: Finder, examples: Iterable[Example]) -> dict[str, float]:
    """F1, precision and recall on people and places, and the share of name words left readable."""
    return shares(counted(find, examples))


def counted(find: Finder, examples: Iterable[Example]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for example in examples:
        found = find(example.text)
        for start, end, label in gold_words(example):
            said = {span.label for span in found if span.start <= start and end <= span.end}
            counts.update(
                hits=label in said & SCORED,
                said=len(said & SCORED),
                true=label in SCORED,
                names=label == PERSON,
                leaked=label == PERSON and not said,
            )
    return counts


def shares(counts: Counter[str]) -> dict[str, float]:
    ratios = {
        "f1": (2 * counts["hits"], counts["said"] + counts["true"]),
        "precision": (counts["hits"], counts["said"]),
        "recall": (counts["hits"], counts["true"]),
        "leak": (counts["leaked"], counts["names"]),
    }
    return {name: round(100 * part / max(1, whole), 1) for name, (part, whole) in ratios.items()}
