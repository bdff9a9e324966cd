"""Split text into the units that the model labels: words, single marks and line breaks."""

from dataclasses import dataclass

import numpy as np
import regex
from numpy.typing import NDArray

_MARK = r"[^\s\p{L}\p{N}]"
_DEEP_IN_A_RUN = rf"(?<={_MARK}{{8}}){_MARK}{{9}}"  # a rule of dashes says no more for being long
_WORD = regex.compile(rf"([\p{{L}}\p{{N}}][\p{{L}}\p{{N}}\p{{M}}]*|\n\s*|(?!{_DEEP_IN_A_RUN})\S)")


@dataclass(frozen=True)
class Words:
    texts: list[str]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def glued(self) -> NDArray[np.bool_]:
        """Whether each word touches the one before it."""
        glued = np.zeros(len(self), dtype=bool)
        glued[1:] = self.starts[1:] == self.ends[:-1]
        return glued


def split_words(text: str) -> Words:
    parts = _WORD.split(text, concurrent=False)  # gaps and words in turn
    ends = np.fromiter(map(len, parts), np.int64, len(parts)).cumsum()
    return Words(parts[1::2], ends[:-1:2], ends[1::2])
