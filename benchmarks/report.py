"""Print a measure's table as Markdown, and plot the comparison with Presidio."""

from math import inf
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.measures import Table

_COLOURS = {"Presidio": "#999999", "classic": "#2456c4", "personal": "#4f83e0", "fast": "#7fb0ff"}


def markdown(rows: Table) -> str:
    columns = list(next(iter(rows.values())))
    lines = [["", *columns], ["---", *["---:"] * len(columns)]]
    lines += [[name, *map(_short, row.values())] for name, row in rows.items()]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def plot(rows: Table, file: Path) -> None:
    figure = Figure((10, 4), layout="constrained")
    for panel, (name, row) in zip(figure.subplots(2, 3).flat, rows.items(), strict=True):
        bars = panel.barh(list(_COLOURS), [row[s] for s in _COLOURS], color=_COLOURS.values())
        panel.bar_label(bars, fmt=_short, padding=3)
        panel.set(title=name if "," in name else f"{name}, ms", xticks=[])
        panel.invert_yaxis()
        panel.spines[["top", "right", "bottom"]].set_visible(False)
    figure.savefig(file)


def _short(figure: float) -> str:
    if figure == inf:
        return "over budget"
    return f"{figure:,.0f}" if figure >= 100 else f"{figure:.{1 if figure >= 2 else 2}f}"
