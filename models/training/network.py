"""The convolutional tagger. export.py writes the same steps as an int8 ONNX graph."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.entities import LABELS
from models.features import LEVEL_ROWS, TRAIT_ROWS
from models.training.batches import Batch
from models.vocabulary import PADDING, UNKNOWN

PIECE_WIDTH = 96
WIDTH = 192
DILATIONS = (1, 2, 4, 8, 1, 1)
POOLED_SLOTS = 3  # a spelling's first piece, its last, and the sum of those between
MIDDLE_WEIGHT = 0.5
WORD_DROPOUT = 0.03  # so that context alone can carry a name


class Convolution(nn.Module):
    """A residual layer of kernel 3, as one matrix product over shifted copies."""

    def __init__(self, dilation: int) -> None:
        super().__init__()
        self.dilation = dilation
        self.norm = nn.LayerNorm(WIDTH)
        self.linear = nn.Linear(3 * WIDTH, WIDTH)

    def forward(self, states: Tensor, documents: Tensor) -> Tensor:
        step = self.dilation
        normed = self.norm(states).to(states.dtype)
        same_document = (documents[step:] == documents[:-step])[:, None]
        before = functional.pad(normed[:-step] * same_document, (0, 0, step, 0))
        after = functional.pad(normed[step:] * same_document, (0, 0, 0, step))
        return states + functional.gelu(self.linear(torch.cat([before, normed, after], dim=1)))


class Network(nn.Module):
    def __init__(self, embeddings: Tensor) -> None:
        super().__init__()
        self.embeddings = embeddings  # frozen, so that words unseen in training stay comparable
        self.projection = nn.Linear(embeddings.shape[1], PIECE_WIDTH, bias=False)
        self.word = nn.Linear(2 * POOLED_SLOTS * PIECE_WIDTH, WIDTH)
        self.traits = nn.EmbeddingBag(TRAIT_ROWS, WIDTH, mode="sum")
        nn.init.normal_(self.traits.weight, std=0.1)
        self.levels = nn.EmbeddingBag(LEVEL_ROWS, WIDTH, mode="sum")
        nn.init.zeros_(self.levels.weight)
        self.layers = [Convolution(dilation) for dilation in DILATIONS]
        self.registered_layers = nn.ModuleList(self.layers)
        self.norm = nn.LayerNorm(WIDTH)
        self.output = nn.Linear(WIDTH, len(LABELS) + 1)

    def loss(self, batch: Batch) -> Tensor:
        logits = self(batch)
        return batch.label_loss(logits[:, :-1]) + batch.start_loss(logits[:, -1])

    def label_logits(self, batch: Batch) -> Tensor:
        return self.forward(batch)[:, :-1]

    def forward(self, batch: Batch) -> Tensor:
        """For each word, a logit for each label, and one that a person's name starts there."""
        pieces, traits = torch.tensor(batch.features.pieces), torch.tensor(batch.features.traits)
        if self.training:
            hidden = torch.rand(len(pieces)) < WORD_DROPOUT
            pieces[hidden] = pieces[hidden].clamp(max=UNKNOWN)
        used, slots = torch.unique(pieces, return_inverse=True)
        table = self.projection(functional.dropout(self.embeddings[used], 0.05, self.training))
        vectors = functional.embedding(slots, table)
        middle = vectors[:, :, 2:].sum(dim=2, keepdim=True) * MIDDLE_WEIGHT
        states = self.word(torch.cat([vectors[:, :, :2], middle], dim=2).flatten(1))
        known = self.traits(traits) + self.levels(torch.tensor(batch.features.levels))
        states = functional.dropout(states + known.to(states.dtype), 0.1, self.training)
        for layer in self.layers:
            states = layer(states, batch.documents)
        logits: Tensor = self.output(self.norm(states))
        return logits


def standardised(embeddings: Tensor) -> Tensor:
    """An encoder's embeddings, centred and scaled for a network that starts from nothing."""
    centred = embeddings - embeddings.mean(dim=0)
    scaled = centred / centred.std(dim=1, keepdim=True)
    scaled[PADDING] = 0
    return scaled
