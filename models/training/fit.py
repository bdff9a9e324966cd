"""The training loop, with a checkpoint after every epoch."""

from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor
from tqdm import tqdm

from models.features import LISTS_TRAIT, Featurizer
from models.training.batches import Batch, grouped, make_batch
from models.training.examples import Example
from models.training.network import Network
from models.vocabulary import UNKNOWN

LEARNING_RATE = 2e-3
WARM_UP = 0.03
# Most names that users send are on no list and were never seen, so context has to carry them.
LISTS_DROPOUT = 0.2
WORD_DROPOUT = 0.03


def fit(
    network: Network,
    featurize: Featurizer,
    examples_of_epoch: Callable[[int], list[Example]],
    epochs: int,
    checkpoint: Path,
) -> None:
    """Train, going on from `checkpoint` if it exists."""
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    done = 0
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint)
        network.load_state_dict(weights)
        optimizer.load_state_dict(moments)

    network.train()
    for epoch in range(done, epochs):
        torch.manual_seed(epoch)
        groups = list(grouped(examples_of_epoch(epoch)))
        for step, group in enumerate(tqdm(groups, desc=f"epoch {epoch + 1}/{epochs}")):
            progress = (epoch + step / len(groups)) / epochs
            rate = LEARNING_RATE * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
            optimizer.param_groups[0]["lr"] = rate
            optimizer.zero_grad()
            torch.autograd.backward(_loss(network, make_batch(group, featurize)))
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
        unfinished = checkpoint.with_suffix(".partial")
        torch.save((epoch + 1, network.state_dict(), optimizer.state_dict()), unfinished)
        unfinished.replace(checkpoint)
    network.eval()


def _loss(network: Network, batch: Batch) -> Tensor:
    """The negative log of the probability that the allowed labels have together."""
    words = len(batch.pieces)
    hidden = torch.rand(words) < WORD_DROPOUT
    batch.pieces[hidden] = batch.pieces[hidden].clamp(max=UNKNOWN)
    batch.traits[torch.rand(words) < LISTS_DROPOUT, LISTS_TRAIT] = 0
    with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
        logits = network(batch.pieces, batch.traits, batch.documents)
    allowed = logits.float().log_softmax(dim=1).masked_fill(~batch.allowed, -torch.inf)
    loss: Tensor = -(allowed.logsumexp(dim=1) * batch.weights).mean()
    return loss
