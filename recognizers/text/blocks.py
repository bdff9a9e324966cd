"""Where a text is cut into blocks, the pieces in which it is read, cached and scheduled.

Where a cut falls depends on the text around it, not on its position. So after an edit the cuts
soon fall where they did before, and those blocks are still in the cache.
"""

import re
from collections.abc import Iterator
from zlib import crc32

SHORTEST, LONGEST = 2000, 4000
MARGIN = 450  # read on either side, so that no value or label is lost at a cut
LONGEST_WORD = 16_000  # a word that starts in a block, such as a URL, is read up to this length

_CUTS = [re.compile(cut) for cut in (r"\n *\n", r"\n", r"[.!?] ", r"\s")]  # best first
_MOST_CANDIDATES = 400
_WORD_END = re.compile(r'[\s"<>]')


def cut(text: str) -> Iterator[tuple[int, int]]:
    """Where each block starts and ends."""
    start = 0
    while start < len(text):
        end = len(text) if len(text) - start <= LONGEST else _best_cut(text, start)
        yield start, end
        start = end


def with_margins(text: str, start: int, end: int, wider_by: int = 0) -> tuple[int, int]:
    """The stretch that is read for a block. It takes in the rest of its last word."""
    left, right = max(0, start - MARGIN - wider_by), end + MARGIN + wider_by
    # A word that began before the margin was an earlier block's to finish.
    is_own_word = not left or _WORD_END.search(text, left, right)
    limit = right + (LONGEST_WORD if is_own_word else 0)
    word_end = _WORD_END.search(text, right, limit)
    return left, min(len(text), word_end.end() if word_end else limit)


def _best_cut(text: str, start: int) -> int:
    for pattern in _CUTS:
        if places := [m.end() for m in pattern.finditer(text, start + SHORTEST, start + LONGEST)]:
            return min(
                places[:_MOST_CANDIDATES],
                key=lambda place: crc32(ascii(text[place - 24 : place]).encode()),
            )
    return start + LONGEST
