"""The transformer: a large one is the teacher, and a small one the reviewer."""

from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from models.features import LEVEL_ROWS, OPENING, TRAIT_ROWS, Pieces
from models.labels import TOPIC_COLUMNS
from models.training.batches import RARE_TOPIC_LOGIT, Batch
from models.training.configuration import Transformer
from models.training.pretrained import Weights
from models.vocabulary import PADDING

# What starts from nothing must learn faster than what is pretrained.
OTHER_CASE_GAIN, KNOWLEDGE_GAIN, OUTPUT_GAIN = 20, 3, 3


def _norm(weights: dict[str, Tensor], name: str) -> nn.LayerNorm:
    norm = nn.LayerNorm(len(weights[f"{name}.LayerNorm.bias"]), eps=1e-12)
    norm.load_state_dict({key: weights[f"{name}.LayerNorm.{key}"] for key in ("weight", "bias")})
    return norm


def _linear(weights: dict[str, Tensor], *names: str) -> nn.Linear:
    state = {key: torch.cat([weights[f"{n}.{key}"] for n in names]) for key in ("weight", "bias")}
    linear = nn.Linear(state["weight"].shape[1], state["weight"].shape[0])
    linear.load_state_dict(state)
    return linear


class Layer(nn.Module):
    def __init__(self, weights: dict[str, Tensor], name: str, head_width: int) -> None:
        super().__init__()
        self.head_width = head_width
        roles = (f"{name}.attention.self.{role}" for role in ("query", "key", "value"))
        self.attend = _linear(weights, *roles)
        self.attended = _linear(weights, f"{name}.attention.output.dense")
        self.attended_norm = _norm(weights, f"{name}.attention.output")
        self.widen = _linear(weights, f"{name}.intermediate.dense")
        self.narrow = _linear(weights, f"{name}.output.dense")
        self.norm = _norm(weights, f"{name}.output")

    def forward(self, states: Tensor, places: Tensor, hidden: Tensor) -> Tensor:
        """`states` leaves out the padding of the rows, and `places` says where each belongs."""
        width, rows, length = self.head_width, len(hidden), hidden.shape[-1]
        roles = self.attend(states)
        roles = roles.new_zeros(rows * length, roles.shape[1]).index_copy_(0, places, roles)
        query, key, value = roles.view(rows, length, 3, -1, width).permute(2, 0, 3, 1, 4)
        # Written out: on a CPU, the fused attention's backward pass takes a third of a step.
        attended = (query @ key.mT * width**-0.5 + hidden).softmax(dim=3) @ value
        attended = attended.transpose(1, 2).reshape(rows * length, -1).index_select(0, places)
        states = self.attended_norm(states + self.attended(attended))
        result: Tensor = self.norm(states + self.narrow(functional.gelu(self.widen(states))))
        return result


class Encoder(nn.Module):
    def __init__(self, settings: Transformer, weights: Weights) -> None:
        super().__init__()
        width = weights.embeddings.shape[1]
        self.row_length, self.frozen_layers = settings.row_length, settings.frozen_layers
        # Frozen, so that words unseen in training stay comparable.
        self.embeddings, self.positions = weights.embeddings, weights.positions
        self.other_case_gate = nn.Parameter(torch.zeros(width))
        self.traits = nn.Parameter(torch.zeros(TRAIT_ROWS, width))
        self.levels = nn.Parameter(torch.zeros(LEVEL_ROWS, width))
        self.norm = _norm(weights.by_name, "embeddings")
        self.layers = [
            Layer(weights.by_name, f"encoder.layer.{n}", weights.head_width)
            for n in range(settings.layers)
        ]
        self.registered_layers = nn.ModuleList(self.layers)
        if self.frozen_layers:
            self.other_case_gate.requires_grad_(False)
            for frozen in (self.norm, *self.layers[: self.frozen_layers]):
                frozen.requires_grad_(False)
        self.output = nn.Linear(width, TOPIC_COLUMNS.stop)
        nn.init.normal_(self.output.weight, std=0.003)
        nn.init.constant_(self.output.bias[TOPIC_COLUMNS], RARE_TOPIC_LOGIT / OUTPUT_GAIN)

    def loss(self, batch: Batch) -> Tensor:
        return batch.loss(self(batch))

    def forward(self, batch: Batch) -> Tensor:
        """For each word, a logit for each label and topic: the mean over its pieces."""
        pieces = Pieces.of(batch.features)
        text_starts = np.flatnonzero(np.diff(batch.documents.numpy(), prepend=-1, append=-1))
        rows = packed(pieces.bounds[text_starts].tolist(), self.row_length)
        places, positions, hidden = layout(rows)
        read = rows.flatten()[places.numpy()]
        inputs = {name: torch.from_numpy(value) for name, value in pieces.inputs(read).items()}

        other_case = inputs["other_case"]
        other = self.embeddings[other_case] * (other_case != PADDING)[..., None]
        states = self.norm(
            self.embeddings[inputs["ids"]]
            + self.positions[positions]
            + other * self.other_case_gate * OTHER_CASE_GAIN
        )
        for depth, layer in enumerate(self.layers):
            if depth == self.frozen_layers:  # so that no gradient need pass through those
                known = functional.embedding_bag(inputs["traits"], self.traits, mode="sum")
                known = known + functional.embedding_bag(inputs["levels"], self.levels, mode="sum")
                states = states + known * KNOWLEDGE_GAIN
            states = layer(states, places, hidden)
        logits = self.output(states)[np.argsort(read)[-len(pieces.ids) :]].float()
        lengths = torch.from_numpy(np.diff(pieces.bounds))
        return torch.segment_reduce(logits * OUTPUT_GAIN, "mean", lengths=lengths)


def packed(text_bounds: list[int], row_length: int) -> NDArray[np.intp]:
    """Piece indices in full rows, the longest stretches first. Each has its own opening.

    Only a text that is longer than a row is cut.
    """
    stretches = [
        [OPENING, *range(first, min(first + row_length - 1, end))]
        for start, end in pairwise(text_bounds)
        for first in range(start, end, row_length - 1)
    ]
    rows: list[list[int]] = []
    for stretch in sorted(stretches, key=len, reverse=True):
        if row := next((row for row in rows if len(row) + len(stretch) <= row_length), None):
            row += stretch
        else:
            rows.append(stretch)
    return np.array([row + [OPENING] * (row_length - len(row)) for row in rows])


def layout(rows: NDArray[np.intp]) -> tuple[Tensor, Tensor, Tensor]:
    """The places in packed rows that are no padding, their positions, and the attention's mask."""
    opens = torch.from_numpy(rows == OPENING)
    columns = torch.arange(rows.shape[1])
    opened_at = (columns * opens).cummax(dim=1).values
    other_text = opened_at[:, None, :, None] != opened_at[:, None, None, :]
    places = (~(opens & opens.roll(-1, dims=1))).flatten().nonzero()[:, 0]
    return places, (columns - opened_at).flatten()[places], (other_text * -10_000).bfloat16()
