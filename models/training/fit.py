"""The training loop. It saves a checkpoint every few minutes, and goes on from there."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from tqdm import tqdm

from models.features import LISTS_TRAIT, Featurizer
from models.training.batches import grouped, make_batch
from models.training.encoder import Encoder
from models.training.examples import Example
from models.training.network import Network

WARM_UP = 0.03
LISTS_DROPOUT = 0.2  # most names that users send are on no list
CHECKPOINT_SECONDS = 180


@dataclass(frozen=True)
class Schedule:
    epochs: int
    learning_rate: float
    batch_characters: int


def low_precision() -> torch.autocast:
    """Three times as fast where the CPU has bfloat16, and much slower where it has not."""
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())


def fit(
    network: Network | Encoder,
    featurize: Featurizer,
    examples_of_epoch: Callable[[int], list[Example]],
    schedule: Schedule,
    checkpoint: Path,
) -> None:
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    done = (0, 0)  # epochs, and steps of the next one
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint)
        network.load_state_dict(weights)
        optimizer.load_state_dict(moments)

    def save(position: tuple[int, int]) -> float:
        unfinished = checkpoint.with_suffix(".partial")
        torch.save((position, network.state_dict(), optimizer.state_dict()), unfinished)
        unfinished.replace(checkpoint)
        return time.monotonic()

    network.train()
    saved = time.monotonic()
    for epoch in range(done[0], schedule.epochs):
        groups = list(grouped(examples_of_epoch(epoch), schedule.batch_characters))
        steps = range(done[1] if epoch == done[0] else 0, len(groups))
        for step in tqdm(steps, f"{checkpoint.stem}, epoch {epoch + 1}/{schedule.epochs}"):
            torch.manual_seed(epoch * 1_000_000 + step)
            progress = (epoch + step / len(groups)) / schedule.epochs
            share = min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
            optimizer.param_groups[0]["lr"] = schedule.learning_rate * share
            batch = make_batch(groups[step], featurize)
            unlisted = torch.rand(len(batch.documents)) < LISTS_DROPOUT
            batch.features.traits[unlisted.numpy(), LISTS_TRAIT] = 0
            optimizer.zero_grad()
            with low_precision():
                loss = network.loss(batch)
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            if time.monotonic() - saved > CHECKPOINT_SECONDS:
                saved = save((epoch, step + 1))
        saved = save((epoch + 1, 0))
    network.eval()
