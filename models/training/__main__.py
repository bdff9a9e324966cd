"""Rebuild the bundled model: `python -m models.training DATA`."""

import json
from pathlib import Path
from typing import get_args

import click

from models import WEIGHTS
from models.bundled import BundledModel
from models.calibration import save_calibration
from models.cascade import Cascade, Mode
from models.training.calibrate import calibrate
from models.training.corpora import read_corpora
from models.training.evaluate import evaluate
from models.training.recipe import Recipe

_Folder = click.Path(file_okay=False, path_type=Path)


@click.command(context_settings={"show_default": True})
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", type=_Folder, default=WEIGHTS, help="Where the model goes.")
@click.option("--work", type=_Folder, default="build/training", help="Where checkpoints go.")
@click.option("--hold-out", multiple=True, help="A corpus not to train on, such as en-ewt.")
@click.option(
    "--only",
    type=click.Choice(["teacher", "tagger", "reviewer", "calibration"]),
    help="One step. Once the teacher is done, tagger and reviewer can train side by side.",
)
def main(data: Path, out: Path, work: Path, hold_out: tuple[str, ...], only: str | None) -> None:
    """Train on the corpora in DATA, export, calibrate and score. Run it again to resume."""
    for folder in (out, work):
        folder.mkdir(parents=True, exist_ok=True)
    if only != "calibration":
        recipe = Recipe(data, work, hold_out)
        teacher = recipe.make_teacher()
        if only in (None, "tagger"):
            recipe.make_tagger(out)
        if only in (None, "reviewer"):
            recipe.make_reviewer(teacher, out)
    if only in (None, "calibration"):
        _calibrate_and_score(data, out)


def _calibrate_and_score(data: Path, out: Path) -> None:
    dev = read_corpora(data, "dev")
    scores = {}
    for mode in get_args(Mode):
        save_calibration(calibrate(Cascade(out, mode), dev), out, mode)
        model = BundledModel(mode, out)
        scores[mode] = {corpus.name: evaluate(model, corpus) for corpus in dev}
        for name, figures in scores[mode].items():
            columns = "".join(f"{key:>11} {value:5}" for key, value in figures.items())
            click.echo(f"{mode:8}{name:16}{columns}")
    (out / "scores.json").write_text(json.dumps(scores, indent=2) + "\n")


if __name__ == "__main__":
    main()
