"""Rebuild the bundled model: `python -m models.training DATA`."""

import json
from functools import partial
from itertools import islice
from pathlib import Path

import click
import torch

from models import WEIGHTS
from models.bundled import BundledModel
from models.calibration import save_calibration
from models.features import Featurizer
from models.tagger import Tagger
from models.training.batches import grouped, make_batch
from models.training.calibrate import calibrate
from models.training.corpora import read_corpora, relabelled
from models.training.evaluate import evaluate
from models.training.export import export
from models.training.fillers import build_lexicon
from models.training.fit import Schedule, fit
from models.training.mixture import Diet, Mixture
from models.training.network import Network
from models.training.pretrained import pretrained_pieces

DIET = Diet(nameless=1, refilled=0.7, generated_per_language=9000, code_examples=1200)
SAMPLE_BATCHES = 20  # for the int8 scales

_Folder = click.Path(file_okay=False, path_type=Path)


@click.command(context_settings={"show_default": True})
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", type=_Folder, default=WEIGHTS, help="Where the model goes.")
@click.option("--work", type=_Folder, default="build/training", help="Where checkpoints go.")
@click.option("--epochs", type=click.IntRange(min=1), default=10)
@click.option("--hold-out", multiple=True, help="A corpus not to train on, such as en-ewt.")
def main(data: Path, out: Path, work: Path, epochs: int, hold_out: tuple[str, ...]) -> None:
    """Train on the corpora in DATA, export, calibrate and score. Run it again to resume."""
    for folder in (out, work):
        folder.mkdir(parents=True, exist_ok=True)
    corpora = [relabelled(c) for c in read_corpora(data, "train") if c.name not in hold_out]
    mixture = Mixture(data, corpora)
    sample = mixture.epoch(0, DIET)
    vocabulary, embeddings = pretrained_pieces(example.text for example in sample)
    featurize = Featurizer(vocabulary, build_lexicon(data))

    torch.manual_seed(0)
    network = Network(embeddings)
    schedule = Schedule(epochs, learning_rate=2e-3, batch_characters=10_000)
    fit(network, featurize, partial(mixture.epoch, diet=DIET), schedule, work / "tagger.pt")

    vocabulary.save(out)
    featurize.lexicon.save(out)
    groups = islice(grouped(sample, schedule.batch_characters), SAMPLE_BATCHES)
    batches = (make_batch(group, featurize) for group in groups)
    export(network, batches, out / "tagger.onnx")

    dev = read_corpora(data, "dev")
    save_calibration(calibrate(Tagger(out), dev), out)
    model = BundledModel(out)
    scores = {corpus.name: evaluate(model, corpus) for corpus in dev}
    (out / "scores.json").write_text(json.dumps(scores, indent=2) + "\n")
    for name, figures in scores.items():
        click.echo(f"{name:16}" + "".join(f"{key:>11} {value:5}" for key, value in figures.items()))


if __name__ == "__main__":
    main()
