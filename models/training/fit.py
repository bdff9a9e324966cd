"""The training loop. It evaluates as it goes, can be resumed, and keeps the best weights."""

import copy
import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

import torch
from torch import Tensor

from models.features import LEVEL_OFFSETS, LISTS_TRAIT, Featurizer
from models.training.batches import Batch, grouped, make_batch
from models.training.configuration import Phase
from models.training.encoder import Encoder
from models.training.examples import Example
from models.training.expert import Expert
from models.training.network import Network

WARM_UP = 0.03
LISTS_DROPOUT = 0.2  # most names that users send are on no list
LEVELS_DROPOUT = 0.08  # and some have no vector
CHECKPOINT_STEPS = 400

Trainable = Network | Encoder | Expert
log = logging.getLogger(__name__)


@dataclass
class _Progress:
    epoch: int = 0
    step: int = 0
    best_loss: float = float("inf")
    best_weights: dict[str, Tensor] = field(default_factory=dict)


def low_precision() -> torch.autocast:
    """Three times as fast where the CPU has bfloat16, and much slower where it has not."""
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())


@dataclass(frozen=True)
class Trainer:
    featurize: Featurizer
    dev: list[Batch]
    seed: int

    def fit(
        self,
        network: Trainable,
        phase: Phase,
        examples_of_epoch: Callable[[int], list[Example]],
        checkpoint: Path,
    ) -> None:
        """Leave `network` with the weights that had the lowest loss on the dev batches."""
        optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
        progress = _Progress()
        if checkpoint.exists():
            saved, weights, moments = torch.load(checkpoint)
            progress = _Progress(**saved)
            network.load_state_dict(weights)
            optimizer.load_state_dict(moments)

        for epoch in range(progress.epoch, phase.epochs):
            groups = list(grouped(examples_of_epoch(epoch), phase.batch_characters))
            losses = []
            for step in range(progress.step, len(groups)):
                torch.manual_seed(hash((self.seed, epoch, step)))
                done = (epoch + (step + 0.5) / len(groups)) / phase.epochs
                share = min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
                optimizer.param_groups[0]["lr"] = phase.learning_rate * share
                losses.append(_step(network, optimizer, make_batch(groups[step], self.featurize)))

                progress.epoch, progress.step = divmod(epoch * len(groups) + step + 1, len(groups))
                if progress.step % CHECKPOINT_STEPS == 0:
                    dev_loss = self._dev_loss(network)
                    report = "%s: %.0f%% done, loss %.4f, dev loss %.4f"
                    log.info(report, checkpoint.stem, 100 * done, fmean(losses), dev_loss)
                    losses.clear()
                    if dev_loss < progress.best_loss:
                        progress.best_loss = dev_loss
                        progress.best_weights = copy.deepcopy(network.state_dict())
                    partial = checkpoint.with_suffix(".partial")
                    state = vars(progress), network.state_dict(), optimizer.state_dict()
                    torch.save(state, partial)
                    partial.replace(checkpoint)
        network.load_state_dict(progress.best_weights)
        network.eval()

    @torch.no_grad()
    def _dev_loss(self, network: Trainable) -> float:
        network.eval()
        with low_precision():
            return fmean(float(batch.label_loss(network.label_logits(batch))) for batch in self.dev)


def _step(network: Trainable, optimizer: torch.optim.Optimizer, batch: Batch) -> float:
    unlisted, unknown = torch.rand(2, len(batch.documents)).numpy()
    batch.features.traits[unlisted < LISTS_DROPOUT, LISTS_TRAIT] = 0
    batch.features.levels[unknown < LEVELS_DROPOUT] = LEVEL_OFFSETS
    network.train()
    optimizer.zero_grad()
    with low_precision():
        loss = network.loss(batch)
    torch.autograd.backward(loss)
    torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
    optimizer.step()
    return loss.item()
