"""Most text holds no value. A clue is a quick regex that finds the stretches worth reading.

A clue must never hide a value: tests/recognizers/test_shortcuts.py compares each with reading all.
"""

import re
from collections.abc import Iterator

_SPACE = re.compile(r"\s|\Z")


def at_one_of(characters: str, regex: str) -> str:
    """A clue for `regex`, which starts with one of the characters.

    `re` skips quickly to the next character of a class, but tries other patterns everywhere.
    """
    return f"[{characters}](?<=(?=(?u:{regex})).)"


def around(clue: re.Pattern[str], text: str, reach: int) -> Iterator[tuple[int, int]]:
    """Disjoint stretches that take in `reach` characters on either side of where a clue starts.

    They cut no word, so a value without spaces is read whole, however long it is.
    """
    start = end = position = 0
    while position < len(text) and (found := clue.search(text, position)):
        left = max(end, found.start() - reach)
        gap = max(text.rfind(" ", end, left), text.rfind("\n", end, left))
        if gap > end:
            if end:
                yield start, end
            start = gap + 1
        # Twice as far as needed, so that the clues in between need no visit.
        space = _SPACE.search(text, found.start() + 1 + 2 * reach)
        end = space.start() if space else len(text)
        position = end - reach if end < len(text) else end
    if end:
        yield start, end
