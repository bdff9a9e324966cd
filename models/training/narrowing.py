"""Make a stage narrow: prune it, then let it imitate the wide one."""

from collections.abc import Iterable
from copy import deepcopy
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.labels import LABEL_COLUMNS, TOPIC_COLUMNS, Label
from models.training.batches import Batch
from models.training.configuration import NarrowReviewer
from models.training.encoder import Encoder
from models.training.network import WIDTH, Network

_TEMPERATURE = 2  # the cascade multiplies probabilities, so the small ones count too
_TOPIC_SHIFT = 3  # of a topic's logit: it matters from well below zero
_TOPIC_WEIGHT = _START_WEIGHT = 0.3
_RIDGE = 1e-4

Stage = Network | Encoder


class Pupil(nn.Module):
    """A network that learns to give the logits of another."""

    def __init__(self, network: Stage, teacher: Stage, label_weight: float) -> None:
        super().__init__()
        self.network, self._teach = network, torch.no_grad()(teacher.forward)
        self._label_weight = label_weight

    def train(self, mode: bool = True) -> Self:
        """Without dropout, since it has to see what its teacher sees."""
        return self

    def forward(self, batch: Batch) -> Tensor:
        logits: Tensor = self.network(batch)
        return logits

    def loss(self, batch: Batch) -> Tensor:
        own, taught = self(batch).float(), self._teach(batch).float()
        labels = functional.cross_entropy(
            own[:, LABEL_COLUMNS] / _TEMPERATURE,
            (taught[:, LABEL_COLUMNS] / _TEMPERATURE).softmax(dim=1),
        )
        topics = functional.binary_cross_entropy_with_logits(
            (own[:, TOPIC_COLUMNS] + _TOPIC_SHIFT) / _TEMPERATURE,
            ((taught[:, TOPIC_COLUMNS] + _TOPIC_SHIFT) / _TEMPERATURE).sigmoid(),
            reduction="sum",
        )
        loss = labels + _TOPIC_WEIGHT * topics / len(own) + self._label_weight * batch.loss(own)
        if isinstance(self.network, Network):  # it also says where a name starts
            in_name = taught[:, LABEL_COLUMNS].softmax(dim=1)[:, [Label.PERSON, Label.PUBLIC]]
            loss += _START_WEIGHT * functional.binary_cross_entropy_with_logits(
                own[:, -1], taught[:, -1].sigmoid(), in_name.sum(dim=1)
            )
        return loss


@torch.enable_grad()
def pruned_tagger(wide: Network, width: int, samples: list[Batch]) -> Network:
    """A copy with the channels on which the loss depends most."""
    gains: list[Tensor] = [
        norm.weight for norm in (*(layer.norm for layer in wide.layers), wide.norm)
    ]
    importance = torch.zeros(WIDTH)
    for batch in samples:
        gradients = torch.autograd.grad(wide.loss(batch), gains)
        importance += (torch.stack(gains).detach() * torch.stack(gradients)).square().sum(dim=0)
    kept, narrow = importance.topk(width).indices, Network(wide.embeddings, width)
    weights = wide.state_dict()
    for name, target in narrow.state_dict().items():
        for axis, size in enumerate(target.shape):
            if size != weights[name].shape[axis]:  # a convolution has the channels three times
                rows = torch.cat([kept + copy * WIDTH for copy in range(size // width)])
                weights[name] = weights[name].index_select(axis, rows)
    narrow.load_state_dict(weights)
    return narrow.eval()


def pruned_reviewer(wide: Encoder, settings: NarrowReviewer, samples: list[Batch]) -> Encoder:
    """A copy with the heads and neurons on which the loss depends most."""
    narrow = deepcopy(wide)
    narrow.row_length = settings.row_length
    outlets = [linear for layer in narrow.layers for linear in (layer.attended, layer.narrow)]
    importance, moments = _measured(narrow, outlets, samples)
    for layer in narrow.layers:
        by_head = torch.arange(layer.attended.in_features).view(-1, layer.head_width)
        heads = importance[layer.attended][by_head].sum(dim=1).topk(settings.heads).indices
        kept = by_head[heads].flatten()
        roles = torch.cat([kept + role * by_head.numel() for role in range(3)])
        layer.attend = _linear(layer.attend.weight[roles], layer.attend.bias[roles])
        layer.attended = _refitted(layer.attended, kept, moments[layer.attended])

        kept = importance[layer.narrow].topk(settings.neurons).indices
        layer.widen = _linear(layer.widen.weight[kept], layer.widen.bias[kept])
        layer.narrow = _refitted(layer.narrow, kept, moments[layer.narrow])
    return narrow


@torch.enable_grad()
def _measured(
    network: Encoder, linears: list[nn.Linear], samples: Iterable[Batch]
) -> tuple[dict[nn.Module, Tensor], dict[nn.Module, Tensor]]:
    """For the inputs of each product: their Fisher information, and their second moments."""
    importance: dict[nn.Module, Tensor] = dict.fromkeys(linears, torch.tensor(0.0))
    moments = dict(importance)
    seen: dict[nn.Module, Tensor] = {}
    hooks = [
        linear.register_forward_pre_hook(lambda own, inputs: seen.update({own: inputs[0]}))
        for linear in linears
    ]
    for batch in samples:
        gradients = torch.autograd.grad(network.loss(batch), [*seen.values()])
        for (linear, inputs), gradient in zip(seen.items(), gradients, strict=True):
            values = inputs.detach()
            change = (values - values.mean(dim=0)) * gradient
            importance[linear] = importance[linear] + change.square().sum(dim=0)
            with_bias = functional.pad(values, (0, 1), value=1)
            moments[linear] = moments[linear] + (with_bias.T @ with_bias).double()
    for hook in hooks:
        hook.remove()
    return importance, moments


def _refitted(linear: nn.Linear, kept: Tensor, moments: Tensor) -> nn.Linear:
    """The product of the kept inputs that comes closest to that of all, by least squares."""
    rows = functional.pad(kept, (0, 1), value=linear.in_features)
    own = moments[rows][:, rows]
    own += _RIDGE * own.diagonal().mean() * torch.eye(len(rows))
    whole = torch.cat([linear.weight, linear.bias[:, None]], dim=1).double()
    fitted = torch.linalg.solve(own, moments[rows] @ whole.T).T
    return _linear(fitted[:, :-1], fitted[:, -1])


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    linear = nn.Linear(weight.shape[1], weight.shape[0])
    linear.load_state_dict({"weight": weight, "bias": bias})
    return linear
