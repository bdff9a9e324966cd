"""The shape that all German identifiers share."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from recognizers.boundaries import END, START

SEPARATOR = r"[ ./-]"
_SEPARATORS = re.compile(SEPARATOR)


def compact(value: str) -> str:
    return _SEPARATORS.sub("", value).upper()


@dataclass(frozen=True, eq=False)
class GermanId:
    entity_type: str
    recognizer_name: str  # Presidio's, so that a registry file can switch ours off
    labels: Sequence[str]  # in the notation of `recognizers.labels`
    labelled: str  # regex: the spellings that are masked after a label, valid or not
    unlabelled: str = "(?!)"  # regex: those that are masked anywhere, if they are valid
    in_a_column: str = "(?!)"  # regex: more of them, which only a column of their like proves
    is_valid: Callable[[str], bool] = bool  # takes the compact form
    length: int | None = None  # set if a labelled value is masked even with a typo

    @cached_property
    def labelled_pattern(self) -> re.Pattern[str]:
        return _whole(self.labelled)

    @cached_property
    def unlabelled_pattern(self) -> re.Pattern[str]:
        return _whole(self.unlabelled)

    @cached_property
    def _cell_pattern(self) -> re.Pattern[str]:
        return _whole(f"{self.unlabelled}|{self.in_a_column}")

    def fills(self, cell: str) -> bool:
        """Whether the cell is one valid number of this kind and nothing else."""
        return bool(self._cell_pattern.fullmatch(cell)) and self.is_valid(compact(cell))


def _whole(pattern: str) -> re.Pattern[str]:
    return re.compile(f"{START}(?ai:{pattern}){END}")
