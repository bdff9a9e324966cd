"""The transformer. Whole, it is the teacher; its lower layers are the second stage.

Both exits train together, the lower one also on the upper one's answers. So distilling the second
stage costs no pass of its own.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from models.entities import LABELS
from models.features import TRAIT_ROWS
from models.pieces import OPENING, Pieces
from models.training.batches import Batch
from models.vocabulary import PADDING

WIDTH, HEADS = 384, 12
ATTENTION_SCALE = (WIDTH / HEADS) ** -0.5
TEACHER_LAYERS, STUDENT_LAYERS = 12, 6
OTHER_CASE_GAIN = 20  # lets a gate that starts at zero open within a few hundred steps
_STUDENT_SHARE = 0.25  # of the loss, for each of its two parts


def _norm(weights: dict[str, Tensor], name: str) -> nn.LayerNorm:
    norm = nn.LayerNorm(WIDTH, eps=1e-12)
    norm.load_state_dict({key: weights[f"{name}.LayerNorm.{key}"] for key in ("weight", "bias")})
    return norm


def _linear(weights: dict[str, Tensor], *names: str) -> nn.Linear:
    state = {key: torch.cat([weights[f"{n}.{key}"] for n in names]) for key in ("weight", "bias")}
    linear = nn.Linear(state["weight"].shape[1], state["weight"].shape[0])
    linear.load_state_dict(state)
    return linear


class Layer(nn.Module):
    def __init__(self, weights: dict[str, Tensor], name: str) -> None:
        super().__init__()
        roles = (f"{name}.attention.self.{role}" for role in ("query", "key", "value"))
        self.attend = _linear(weights, *roles)
        self.attended = _linear(weights, f"{name}.attention.output.dense")
        self.attended_norm = _norm(weights, f"{name}.attention.output")
        self.widen = _linear(weights, f"{name}.intermediate.dense")
        self.narrow = _linear(weights, f"{name}.output.dense")
        self.norm = _norm(weights, f"{name}.output")

    def forward(self, states: Tensor, hidden: Tensor) -> Tensor:
        query, key, value = self.attend(states).unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        # Written out: on a CPU, the fused attention's backward pass takes a third of a step.
        attended = (query @ key.mT * ATTENTION_SCALE + hidden).softmax(dim=3) @ value
        states = self.attended_norm(states + self.attended(attended.transpose(1, 2).flatten(2)))
        result: Tensor = self.norm(states + self.narrow(functional.gelu(self.widen(states))))
        return result


class Encoder(nn.Module):
    def __init__(self, weights: dict[str, Tensor], embeddings: Tensor, row_length: int) -> None:
        super().__init__()
        self.row_length = row_length
        self.embeddings = embeddings  # frozen, so that words unseen in training stay comparable
        self.positions = (
            weights["embeddings.position_embeddings.weight"]
            + weights["embeddings.token_type_embeddings.weight"][0]
        )
        self.other_case_gate = nn.Parameter(torch.zeros(WIDTH))
        self.traits = nn.Parameter(torch.zeros(TRAIT_ROWS, WIDTH))
        self.norm = _norm(weights, "embeddings")
        self.layers = [Layer(weights, f"encoder.layer.{n}") for n in range(TEACHER_LAYERS)]
        self.registered_layers = nn.ModuleList(self.layers)
        self.student_exit = nn.Linear(WIDTH, len(LABELS))
        self.teacher_exit = nn.Linear(WIDTH, len(LABELS))

    def keep_student_only(self, row_length: int) -> None:
        self.row_length = row_length
        del self.layers[STUDENT_LAYERS:], self.registered_layers[STUDENT_LAYERS:]

    def loss(self, batch: Batch) -> Tensor:
        student, *teachers = self(batch)
        if not teachers:
            return batch.loss(student)
        soft = functional.cross_entropy(student, teachers[0].detach().softmax(dim=1))
        return batch.loss(teachers[0]) + (batch.loss(student) + soft) * _STUDENT_SHARE

    def forward(self, batch: Batch) -> list[Tensor]:
        """At each exit, label logits for each word: the mean over its pieces."""
        pieces = Pieces.of(batch.features)
        rows = _packed(pieces.bounds.tolist(), batch.documents.tolist(), self.row_length)
        inputs = {name: torch.from_numpy(value) for name, value in pieces.inputs(rows).items()}
        opens = torch.from_numpy(rows == OPENING)
        columns = torch.arange(self.row_length)
        opened_at = (columns * opens).cummax(dim=1).values
        other_text = opened_at[:, None, :, None] != opened_at[:, None, None, :]
        hidden = (other_text * -10_000).bfloat16()

        other_case = inputs["other_case"]
        other = self.embeddings[other_case] * (other_case != PADDING)[..., None]
        states = self.norm(
            self.embeddings[inputs["ids"]]
            + self.positions[columns - opened_at]
            + other * self.other_case_gate * OTHER_CASE_GAIN
            + functional.embedding(inputs["traits"], self.traits).sum(dim=2)
        )
        exits = {STUDENT_LAYERS: self.student_exit, TEACHER_LAYERS: self.teacher_exit}
        lengths = torch.from_numpy(np.diff(pieces.bounds))
        logits = []
        for depth, layer in enumerate(self.layers, start=1):
            states = layer(states, hidden)
            if depth in exits:
                of_pieces = exits[depth](states[~opens]).float()
                logits.append(torch.segment_reduce(of_pieces, "mean", lengths=lengths))
        return logits


def _packed(bounds: list[int], documents: list[int], row_length: int) -> NDArray[np.intp]:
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
