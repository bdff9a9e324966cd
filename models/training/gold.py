"""The words of a dev text that count in a score, with their true labels."""

import re
from collections.abc import Iterator

from models.training.examples import IGNORE, Example, Span

_WORD = re.compile(r"\w+")
# The corpora disagree on whether these belong to a name. "s" is the English genitive.
_UNSCORED = {"mr", "mrs", "ms", "miss", "dr", "prof", "herr", "herrn", "frau", "sir", "med", "s"}


def gold_words(example: Example) -> Iterator[Span]:
    for part, (offset, _, label) in zip(example.parts, example.spans(), strict=True):
        if label != IGNORE:
            for word in _WORD.finditer(part.text):
                if word[0].lower() not in _UNSCORED:
                    yield Span(offset + word.start(), offset + word.end(), label)
