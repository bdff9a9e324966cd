"""The score that a finding needs in order to be reported."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import inf

from models.entities import LOCATION, PERSON
from recognizers.base import Finding, Recognizer

NAME_TYPES = (PERSON, LOCATION)


@dataclass(frozen=True)
class Floors:
    """The fields are in order of precedence."""

    requested_by_type: Mapping[str, float]
    requested: float | None
    configured: float | None  # by Presidio's analyzer file; a recognizer's own comes before it
    by_type: Mapping[str, float]
    otherwise: float
    name_cap: float = inf
    ceiling: "Floors | None" = None  # under an operator's mandate, the operator's own floors
    _known: dict[tuple[str, Recognizer], float] = field(default_factory=dict, init=False)

    def all_at(self, floor: float) -> "Floors":
        """One floor for every type. A mandate can still lower it."""
        return replace(self, requested_by_type={}, requested=floor)

    def are_cleared_by(self, finding: Finding) -> bool:
        key = finding.entity_type, finding.recognizer
        if key not in self._known:
            self._known[key] = self.of(*key)
        return finding.score >= self._known[key]

    def of(self, entity_type: str, recognizer: Recognizer) -> float:
        own = recognizer.score_thresholds
        candidates = (
            self.requested_by_type.get(entity_type),
            self.requested,
            own.get(entity_type, own.get("default", self.configured)),
            0 if recognizer.user_defined else self.by_type.get(entity_type, self.otherwise),
        )
        return min(
            next(floor for floor in candidates if floor is not None),
            self.name_cap if entity_type in NAME_TYPES else inf,
            self.ceiling.of(entity_type, recognizer) if self.ceiling else inf,
        )
