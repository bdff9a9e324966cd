"""Map the model's probabilities to scores that fit the floors which gateways apply."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from models.entities import LOCATION, ORGANIZATION, PERSON

TOP_SCORE = 0.99  # 1 is for values that a checksum proves
# The scores at the noise limit and at the floor.
_GERMAN_SCALE = {PERSON: (0.4, 0.6), LOCATION: (0.4, 0.6), ORGANIZATION: (0.6, 0.85)}
_OTHER_SCALE = {PERSON: (0.6, 0.9), LOCATION: (0.6, 0.9), ORGANIZATION: (0.6, 0.85)}


@dataclass(frozen=True)
class Thresholds:
    """One type's probabilities: below `noise` nothing is reported, and `floor` meets the floor."""

    noise: float
    floor: float


Calibration = dict[str, Thresholds]  # by entity type


def score_of(entity_type: str, probability: float, thresholds: Thresholds, german: bool) -> float:
    """A line from the noise limit to the floor, and another from there to certainty."""
    scores = (*(_GERMAN_SCALE if german else _OTHER_SCALE)[entity_type], TOP_SCORE)
    score = np.interp(probability, (thresholds.noise, thresholds.floor, 1.0), scores)
    return int(score * 10_000 + 1e-6) / 10_000  # rounded down, so never up to the floor


def load_calibration(folder: Path, mode: str) -> Calibration:
    by_type = json.loads((folder / f"calibration-{mode}.json").read_bytes())
    return {entity_type: Thresholds(**points) for entity_type, points in by_type.items()}


def save_calibration(calibration: Calibration, folder: Path, mode: str) -> None:
    path = folder / f"calibration-{mode}.json"
    path.write_text(json.dumps(calibration, default=asdict, indent=2))
