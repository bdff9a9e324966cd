"""The transformer. With all its layers it is the teacher, and with the lowest few the reviewer."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from models.entities import LABELS
from models.features import LEVEL_ROWS, OPENING, TRAIT_ROWS, Pieces
from models.training.batches import Batch
from models.vocabulary import PADDING

HEAD_WIDTH = 32
OTHER_CASE_GAIN = 20  # lets a gate that starts at zero open within a few hundred steps


def pretrained_norm(weights: dict[str, Tensor], name: str) -> nn.LayerNorm:
    norm = nn.LayerNorm(len(weights[f"{name}.LayerNorm.bias"]), eps=1e-12)
    norm.load_state_dict({key: weights[f"{name}.LayerNorm.{key}"] for key in ("weight", "bias")})
    return norm


def pretrained_positions(weights: dict[str, Tensor]) -> Tensor:
    first_segment = weights["embeddings.token_type_embeddings.weight"][0]
    return weights["embeddings.position_embeddings.weight"] + first_segment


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
        self.attended_norm = pretrained_norm(weights, f"{name}.attention.output")
        self.widen = _linear(weights, f"{name}.intermediate.dense")
        self.narrow = _linear(weights, f"{name}.output.dense")
        self.norm = pretrained_norm(weights, f"{name}.output")

    def forward(self, states: Tensor, hidden: Tensor) -> Tensor:
        width = self.head_width
        query, key, value = self.attend(states).unflatten(2, (3, -1, width)).permute(2, 0, 3, 1, 4)
        # Written out: on a CPU, the fused attention's backward pass takes a third of a step.
        attended = (query @ key.mT * width**-0.5 + hidden).softmax(dim=3) @ value
        states = self.attended_norm(states + self.attended(attended.transpose(1, 2).flatten(2)))
        result: Tensor = self.norm(states + self.narrow(functional.gelu(self.widen(states))))
        return result


class Encoder(nn.Module):
    def __init__(self, weights: dict[str, Tensor], embeddings: Tensor, row_length: int) -> None:
        super().__init__()
        width = embeddings.shape[1]
        depth = sum(name.endswith("query.bias") for name in weights)
        self.row_length = row_length
        self.embeddings = embeddings  # frozen, so that words unseen in training stay comparable
        self.positions = pretrained_positions(weights)
        self.other_case_gate = nn.Parameter(torch.zeros(width))
        self.traits = nn.Parameter(torch.zeros(TRAIT_ROWS, width))
        self.levels = nn.Parameter(torch.zeros(LEVEL_ROWS, width))
        self.norm = pretrained_norm(weights, "embeddings")
        self.layers = [Layer(weights, f"encoder.layer.{n}", HEAD_WIDTH) for n in range(depth)]
        self.registered_layers = nn.ModuleList(self.layers)
        self.output = nn.Linear(width, len(LABELS))

    def shrink(self, depth: int, row_length: int) -> None:
        """Keep only the lowest layers."""
        self.row_length = row_length
        del self.layers[depth:], self.registered_layers[depth:]

    def loss(self, batch: Batch) -> Tensor:
        return batch.label_loss(self(batch))

    def label_logits(self, batch: Batch) -> Tensor:
        return self.forward(batch)

    def forward(self, batch: Batch) -> Tensor:
        """Label logits for each word: the mean over its pieces."""
        pieces = Pieces.of(batch.features)
        rows = packed(pieces.bounds.tolist(), batch.documents.tolist(), self.row_length)
        inputs = {name: torch.from_numpy(value) for name, value in pieces.inputs(rows).items()}
        opens, positions, hidden = layout(rows)

        other_case = inputs["other_case"]
        other = self.embeddings[other_case] * (other_case != PADDING)[..., None]
        states = self.norm(
            self.embeddings[inputs["ids"]]
            + self.positions[positions]
            + other * self.other_case_gate * OTHER_CASE_GAIN
            + _summed_rows(self.traits, inputs["traits"])
            + _summed_rows(self.levels, inputs["levels"])
        )
        for layer in self.layers:
            states = layer(states, hidden)
        lengths = torch.from_numpy(np.diff(pieces.bounds))
        return torch.segment_reduce(self.output(states[~opens]).float(), "mean", lengths=lengths)


def _summed_rows(table: Tensor, rows: Tensor) -> Tensor:
    sums = functional.embedding_bag(rows.flatten(0, 1), table, mode="sum")
    return sums.view(*rows.shape[:2], -1)


def packed(bounds: list[int], documents: list[int], row_length: int) -> NDArray[np.intp]:
    """Piece indices in full rows. Each text, and each rest of a text, gets its own opening."""
    rows = [[OPENING]]
    for word, document in enumerate(documents):
        pieces = list(range(bounds[word], bounds[word + 1]))
        opening = [OPENING] if word and document != documents[word - 1] else []
        if len(rows[-1]) + len(opening) + len(pieces) > row_length:
            rows.append([OPENING, *pieces])
        else:
            rows[-1] += opening + pieces
    return np.array([row + [OPENING] * (row_length - len(row)) for row in rows])


def layout(rows: NDArray[np.intp]) -> tuple[Tensor, Tensor, Tensor]:
    """For packed rows: the openings, the positions in each text, and the mask of the attention."""
    opens = torch.from_numpy(rows == OPENING)
    columns = torch.arange(rows.shape[1])
    opened_at = (columns * opens).cummax(dim=1).values
    other_text = opened_at[:, None, :, None] != opened_at[:, None, None, :]
    return opens, columns - opened_at, (other_text * -10_000).bfloat16()
