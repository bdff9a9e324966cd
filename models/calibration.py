"""Map the model's probabilities to verdicts, and to scores that fit the floors of gateways."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from models.entities import LOCATION, ORGANIZATION, PERSON, Privacy

TOP_SCORE = 0.99  # 1 is for values that a checksum proves
# The scores at the noise limit and at the floor.
_SCALE = {ORGANIZATION: (0.6, 0.85), "DATE_TIME": (0.6, 0.9)}
_GERMAN_SCALE = _SCALE | dict.fromkeys((PERSON, LOCATION), (0.4, 0.6))
_OTHER_SCALE = _SCALE | dict.fromkeys((PERSON, LOCATION), (0.6, 0.9))
_VALUE_SCALE = 0.4, 0.7


@dataclass(frozen=True)
class Thresholds:
    """One type's probabilities: below `noise` nothing is reported, and `floor` meets the floor.

    From `doubtful` on, an entity may be a private person's, and from `private` on it counts as one.
    """

    noise: float
    floor: float
    doubtful: float
    private: float

    def privacy(self, probability: float) -> Privacy:
        if probability >= self.private:
            return Privacy.PRIVATE
        return Privacy.DOUBTFUL if probability >= self.doubtful else Privacy.PUBLIC


@dataclass(frozen=True)
class Calibration:
    """For the texts of one language."""

    types: dict[str, Thresholds]
    topics: dict[str, float]  # the probability from which a text has each


_BY_LANGUAGE = TypeAdapter(dict[str, Calibration])


def score_of(entity_type: str, probability: float, thresholds: Thresholds, german: bool) -> float:
    """A line from the noise limit to the floor, and another from there to certainty."""
    scale = (_GERMAN_SCALE if german else _OTHER_SCALE).get(entity_type, _VALUE_SCALE)
    is_sure = probability >= thresholds.floor
    first, last = (thresholds.floor, 1) if is_sure else (thresholds.noise, thresholds.floor)
    low, high = (scale[1], TOP_SCORE) if is_sure else scale
    score = low + (high - low) * min(1, max(0, probability - first) / (last - first or 1))
    return int(score * 10_000 + 1e-6) / 10_000  # rounded down, so never up to the floor


def load_calibrations(folder: Path, mode: str) -> dict[str, Calibration]:
    return _BY_LANGUAGE.validate_json((folder / f"calibration-{mode}.json").read_bytes())


def save_calibrations(by_language: dict[str, Calibration], folder: Path, mode: str) -> None:
    path = folder / f"calibration-{mode}.json"
    path.write_bytes(_BY_LANGUAGE.dump_json(by_language, indent=2) + b"\n")
