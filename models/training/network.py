"""The convolutional tagger. export.py writes the same steps as an int8 ONNX graph."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.features import LEVEL_ROWS, TRAIT_ROWS
from models.labels import TOPIC_COLUMNS
from models.training.batches import RARE_TOPIC_LOGIT, Batch
from models.vocabulary import PADDING, UNKNOWN

PIECE_WIDTH = 96
WIDTH = 192
DILATIONS = (1, 2, 4, 8, 1, 1)
SUMMARY_WIDTH = 64
SUMMARY_AFTER = 4  # layers
POOLED_SLOTS = 3  # a spelling's first piece, its last, and the sum of those between
MIDDLE_WEIGHT = 0.5
WORD_DROPOUT = 0.03  # so that context alone can carry a name


class Convolution(nn.Module):
    """A residual layer of kernel 3, as one matrix product over shifted copies."""

    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.dilation = dilation
        self.norm = nn.LayerNorm(width)
        self.linear = nn.Linear(3 * width, width)

    def forward(self, states: Tensor, documents: Tensor) -> Tensor:
        step = self.dilation
        normed = self.norm(states).to(states.dtype)
        same_document = (documents[step:] == documents[:-step])[:, None]
        before = functional.pad(normed[:-step] * same_document, (0, 0, step, 0))[: len(states)]
        after = functional.pad(normed[step:] * same_document, (0, 0, 0, step))[: len(states)]
        return states + functional.gelu(self.linear(torch.cat([before, normed, after], dim=1)))


class Summary(nn.Module):
    """Tells every word what its whole text holds, such as a sign that it is about a patient."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.signs = nn.Linear(width, SUMMARY_WIDTH)
        self.message = nn.Linear(SUMMARY_WIDTH, width)

    def forward(self, states: Tensor, documents: Tensor) -> Tensor:
        signs = self.signs(self.norm(states)).float()
        strongest = torch.segment_reduce(signs, "max", lengths=documents.bincount()).relu()
        messages: Tensor = self.message(strongest)
        return states + messages[documents]


class Network(nn.Module):
    def __init__(self, embeddings: Tensor, width: int = WIDTH) -> None:
        super().__init__()
        self.embeddings = embeddings  # frozen, so that words unseen in training stay comparable
        self.projection = nn.Linear(embeddings.shape[1], PIECE_WIDTH, bias=False)
        self.word = nn.Linear(2 * POOLED_SLOTS * PIECE_WIDTH, width)
        self.traits = nn.EmbeddingBag(TRAIT_ROWS, width, mode="sum")
        nn.init.normal_(self.traits.weight, std=0.1)
        self.levels = nn.EmbeddingBag(LEVEL_ROWS, width, mode="sum")
        nn.init.zeros_(self.levels.weight)
        self.layers = [Convolution(width, dilation) for dilation in DILATIONS]
        self.registered_layers = nn.ModuleList(self.layers)
        self.summary = Summary(width)
        self.norm = nn.LayerNorm(width)
        self.output = nn.Linear(width, TOPIC_COLUMNS.stop + 1)
        nn.init.constant_(self.output.bias[TOPIC_COLUMNS], RARE_TOPIC_LOGIT)

    def loss(self, batch: Batch) -> Tensor:
        logits = self(batch)
        return batch.loss(logits) + batch.start_loss(logits[:, -1])

    def forward(self, batch: Batch) -> Tensor:
        """For each word, a logit for each label and topic, and one that a name starts there."""
        pieces, traits = torch.tensor(batch.features.pieces), torch.tensor(batch.features.traits)
        if self.training:
            hidden = torch.rand(len(pieces)) < WORD_DROPOUT
            pieces[hidden] = pieces[hidden].clamp(max=UNKNOWN)
        used, slots = torch.unique(pieces, return_inverse=True)
        table = self.projection(self.embeddings[used])
        vectors = functional.embedding(slots, table)
        middle = vectors[:, :, 2:].sum(dim=2, keepdim=True) * MIDDLE_WEIGHT
        states = self.word(torch.cat([vectors[:, :, :2], middle], dim=2).flatten(1))
        known = self.traits(traits) + self.levels(torch.tensor(batch.features.levels))
        states = functional.dropout(states + known.to(states.dtype), 0.1, self.training)
        for depth, layer in enumerate(self.layers):
            if depth == SUMMARY_AFTER:
                states = self.summary(states, batch.documents)
            states = layer(states, batch.documents)
        logits: Tensor = self.output(self.norm(states))
        return logits


def standardised(embeddings: Tensor) -> Tensor:
    """An encoder's embeddings, centred and scaled for a network that starts from nothing."""
    centred = embeddings - embeddings.mean(dim=0)
    scaled = centred / centred.std(dim=1, keepdim=True)
    scaled[PADDING] = 0
    return scaled
