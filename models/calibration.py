"""Map the model's probabilities to scores that fit the floors which gateways apply."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

TOP_SCORE = 0.99  # 1 is for values that a checksum proves


@dataclass(frozen=True)
class ScoreMap:
    """A line from the noise limit to the floor, and another from there to certainty."""

    noise_probability: float
    floor_probability: float
    noise_score: float
    floor_score: float

    def score(self, probability: float) -> float:
        probabilities = (self.noise_probability, self.floor_probability, 1.0)
        scores = (self.noise_score, self.floor_score, TOP_SCORE)
        # Rounded down, so that nothing reaches the floor by rounding.
        return int(np.interp(probability, probabilities, scores) * 10_000 + 1e-6) / 10_000


Calibration = dict[str, dict[str, ScoreMap]]  # by floor group, then by entity type


def load_calibration(folder: Path, mode: str) -> Calibration:
    groups = json.loads((folder / f"calibration-{mode}.json").read_bytes())
    return {
        group: {entity_type: ScoreMap(**points) for entity_type, points in maps.items()}
        for group, maps in groups.items()
    }


def save_calibration(calibration: Calibration, folder: Path, mode: str) -> None:
    path = folder / f"calibration-{mode}.json"
    path.write_text(json.dumps(calibration, default=asdict, indent=2))
