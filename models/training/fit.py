"""The training loop. It reports as it goes, and can be resumed."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import torch

from models.features import LEVEL_OFFSETS, LISTS_TRAIT, RENOWN_TRAITS, TRAIT_OFFSETS, Featurizer
from models.training.batches import Batch, grouped, make_batch
from models.training.configuration import Phase
from models.training.examples import Example
from models.training.narrowing import Pupil, Stage

WARM_UP_STEPS = 40
LISTS_DROPOUT = 0.2  # most names that users send are on no list
RENOWN_DROPOUT = 0.1  # nor is every public figure
LEVELS_DROPOUT = 0.08  # and some words have no vector
CHECKPOINT_SECONDS = 180

Trainable = Stage | Pupil
log = logging.getLogger(__name__)


def low_precision() -> torch.autocast:
    """Three times as fast where the CPU has bfloat16, and much slower where it has not."""
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())


@dataclass(frozen=True)
class Trainer:
    featurize: Featurizer
    dev: dict[str, Batch]
    seed: int

    def fit(
        self,
        network: Trainable,
        phase: Phase,
        examples_of_epoch: Callable[[int], list[Example]],
        checkpoint: Path,
    ) -> None:
        trained = [weight for weight in network.parameters() if weight.requires_grad]
        optimizer = torch.optim.AdamW(trained, betas=(0.9, 0.99), weight_decay=0.05, fused=True)
        first_epoch = first_step = 0
        if checkpoint.exists():
            first_epoch, first_step, weights, moments = torch.load(checkpoint)
            network.load_state_dict(weights)
            optimizer.load_state_dict(moments)

        first_rate, last_rate = phase.learning_rates
        saved_at, losses = time.monotonic(), []
        for epoch in range(first_epoch, phase.epochs):
            groups = list(grouped(examples_of_epoch(epoch), phase.batch_characters))
            log.info("%s: epoch %d has %d steps", checkpoint.stem, epoch + 1, len(groups))
            for step in range(first_step if epoch == first_epoch else 0, len(groups)):
                torch.manual_seed(hash((self.seed, epoch, step)))
                steps = epoch * len(groups) + step + 1
                done = steps / len(groups) / phase.epochs
                rate = first_rate + done * (last_rate - first_rate)
                optimizer.param_groups[0]["lr"] = rate * min(1, steps / WARM_UP_STEPS)
                losses.append(_step(network, optimizer, make_batch(groups[step], self.featurize)))

                if done == 1 or time.monotonic() > saved_at + CHECKPOINT_SECONDS:
                    partial = checkpoint.with_suffix(".partial")
                    place = divmod(steps, len(groups))
                    torch.save((*place, network.state_dict(), optimizer.state_dict()), partial)
                    partial.replace(checkpoint)
                    log.info(
                        "%s: %.0f%% done, loss %.4f", checkpoint.stem, 100 * done, fmean(losses)
                    )
                    saved_at, losses = time.monotonic(), []
        network.eval()
        if first_epoch < phase.epochs:
            self._report(network, checkpoint.stem)

    @torch.no_grad()
    def _report(self, network: Trainable, name: str) -> None:
        for source, batch in self.dev.items():
            with low_precision():
                logits = network(batch)
            losses = batch.label_loss(logits), batch.topic_loss(logits)
            log.info("%s: dev loss on %s: labels %.4f, topics %.4f", name, source, *losses)


def _step(network: Trainable, optimizer: torch.optim.Optimizer, batch: Batch) -> float:
    unlisted, obscure, unknown = torch.rand(3, len(batch.documents)).numpy()
    batch.features.traits[unlisted < LISTS_DROPOUT, LISTS_TRAIT] = 0
    obscure = (
        obscure[batch.documents] < RENOWN_DROPOUT
    )  # for a whole text, so that names stay whole
    batch.features.traits[obscure, RENOWN_TRAITS] = TRAIT_OFFSETS[RENOWN_TRAITS]
    batch.features.levels[unknown < LEVELS_DROPOUT] = LEVEL_OFFSETS
    network.train()
    optimizer.zero_grad()
    with low_precision():
        loss = network.loss(batch)
    torch.autograd.backward(loss)
    torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
    optimizer.step()
    return loss.item()
