"""Most text holds no value. A quick regex finds the few stretches that are worth reading."""

import re
from collections.abc import Iterator

_LONGEST_CLUE = 32
_SPACE = re.compile(r"\s|\Z")


def around(clue: re.Pattern[str], text: str, reach: int) -> Iterator[tuple[int, int]]:
    """Disjoint stretches that take in `reach` characters on either side of every clue.

    Each ends at a space, so that a regex never mistakes its end for the end of a word.
    """
    start = end = position = 0
    while found := clue.search(text, position):
        if found.start() - reach > end:
            if end:
                yield start, end
            start = found.start() - reach
        # Twice as far as needed, so that the clues in between need no visit.
        space = _SPACE.search(text, found.end() + 2 * reach)
        end = space.start() if space else len(text)
        position = max(found.end(), end - reach - _LONGEST_CLUE) if end < len(text) else end
    if end:
        yield start, end
