"""Train a model: `python -m models.training DATA`."""

import logging
from pathlib import Path

import click
import torch

from models import WEIGHTS
from models.training.configuration import BUNDLED, Configuration
from models.training.recipe import Recipe

_Folder = click.Path(file_okay=False, path_type=Path)


@click.command(context_settings={"show_default": True})
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--configuration",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    default=BUNDLED,
    help="The settings of the run.",
)
@click.option("--out", type=_Folder, default=WEIGHTS, help="Where the model goes.")
@click.option("--work", type=_Folder, default="build/training", help="Where checkpoints go.")
@click.option("--hold-out", multiple=True, help="One more corpus to fit nothing on.")
@click.option(
    "--examples",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of your own marked texts.",
)
def main(
    data: Path,
    configuration: Path,
    out: Path,
    work: Path,
    hold_out: tuple[str, ...],
    examples: Path | None,
) -> None:
    """Train on the corpora in DATA, export, calibrate and score. Run it again to resume."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    try:
        settings = Configuration.load(configuration, hold_out)
        recipe = Recipe(settings.with_examples(examples) if examples else settings, data, work)
    except (ValueError, OSError) as error:
        raise click.ClickException(str(error)) from None
    torch.set_flush_denormal(True)  # or tiny gradients slow every step
    recipe.run(out)


if __name__ == "__main__":
    main()
