"""Cut a text into blocks that a model can read one at a time.

Where a cut falls depends on the text around it, not on its position. So after an edit the cuts
soon fall where they did before, and those blocks are still in the cache.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple
from zlib import crc32

SHORTEST, LONGEST = 2000, 4000
MARGIN = 160  # read on either side for context, and so that nothing is lost at a cut
_CUTS = [re.compile(cut) for cut in (r"\n *\n", r"\n", r"[.!?] ", r"\s")]  # best first


class Block(NamedTuple):
    start: int
    end: int
    offset: int  # where `text`, which includes the margins, starts
    text: str

    @property
    def size(self) -> int:
        return self.end - self.start


def split_blocks(text: str) -> Iterator[Block]:
    start = 0
    while start < len(text):
        end = len(text) if len(text) - start <= LONGEST else _cut(text, start)
        offset = max(0, start - MARGIN)
        yield Block(start, end, offset, text[offset : end + MARGIN])
        start = end


def _cut(text: str, start: int) -> int:
    for cut in _CUTS:
        if places := [m.end() for m in cut.finditer(text, start + SHORTEST, start + LONGEST)]:
            return min(places, key=lambda place: crc32(ascii(text[place - 24 : place]).encode()))
    return start + LONGEST
