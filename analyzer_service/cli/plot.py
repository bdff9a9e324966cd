"""One panel for each language and type."""

import math
from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure

from analyzer_service.cli.curves import THRESHOLDS, Curve

_COLUMNS = 3


def plot(curves: Mapping[tuple[str, str], Curve], file: Path) -> None:
    columns, rows = min(_COLUMNS, len(curves)), math.ceil(len(curves) / _COLUMNS)
    figure = Figure((4.2 * columns, 3.2 * rows), layout="constrained")
    for number, ((language, entity_type), curve) in enumerate(curves.items(), 1):
        panel = figure.add_subplot(rows, columns, number)
        _, precision, recall = zip(*map(curve.at, THRESHOLDS), strict=True)
        panel.plot(THRESHOLDS, precision, label="precision")
        panel.plot(THRESHOLDS, recall, label="recall")
        floor = curve.best().threshold
        panel.axvline(floor, color="grey", linestyle=":", label=f"suggested floor {floor}")
        panel.set_title(f"{entity_type}, {language}", parse_math=False)
        panel.set(xlabel="threshold", xlim=(0, 1), ylim=(0, 1.02))
        panel.legend(loc="lower left")
    figure.savefig(file)
