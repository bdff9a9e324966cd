"""A figure beside its target."""

from math import inf
from typing import NamedTuple


class Row(NamedTuple):
    """A figure and its target, if it has one."""

    name: str
    value: float
    unit: str
    at_most: float = inf
    at_least: float = -inf

    @property
    def is_met(self) -> bool:
        return self.at_least <= self.value <= self.at_most

    def __str__(self) -> str:
        bounds = {"at most": self.at_most, "at least": self.at_least}
        targets = [f"{word} {n:g} {self.unit}" for word, n in bounds.items() if abs(n) < inf]
        verdict = ("met" if self.is_met else "missed") if targets else ""
        return f"| {self.name} | {self.value:,.1f} {self.unit} | {', '.join(targets)} | {verdict} |"
