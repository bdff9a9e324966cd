"""A large BERT of one language. It is too slow to serve, but it corrects the teacher's labels."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer, models, pre_tokenizers
from torch import Tensor, nn

from models.entities import LABELS
from models.training.batches import Batch
from models.training.configuration import Expertise
from models.training.encoder import Layer, layout, packed, pretrained_norm, pretrained_positions
from models.training.pretrained import pretrained_file, pretrained_weights

HEAD_WIDTH = 64
ROW_LENGTH = 128
_PIECES_A_WORD = 5
_PASSAGES_A_RUN = 32
_LINE_BREAK = "|"  # BERT has no piece for one


class Expert(nn.Module):
    def __init__(self, expertise: Expertise) -> None:
        super().__init__()
        vocabulary = pretrained_file(expertise.encoder, "vocab.txt").read_text(encoding="utf-8")
        ids = {piece: row for row, piece in enumerate(vocabulary.split("\n"))}
        self._opening, self._closing = ids["[CLS]"], ids["[SEP]"]
        tokenizer = Tokenizer(models.WordPiece(ids, unk_token="[UNK]"))
        tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
        self._tokenizer = tokenizer.compile()

        weights = pretrained_weights(expertise.encoder)
        self.embeddings = weights["embeddings.word_embeddings.weight"]
        self.positions = pretrained_positions(weights)
        self.norm = pretrained_norm(weights, "embeddings").requires_grad_(False)
        self.layers = nn.ModuleList(
            Layer(weights, f"encoder.layer.{n}", HEAD_WIDTH) for n in range(expertise.layers)
        )
        self.layers[: expertise.frozen_layers].requires_grad_(False)
        self.output = nn.Linear(self.embeddings.shape[1], len(LABELS))

    def loss(self, batch: Batch) -> Tensor:
        return batch.label_loss(self.label_logits(batch))

    def label_logits(self, batch: Batch) -> Tensor:
        return self.forward(batch.words, batch.documents.tolist())

    def opinions(self, passages: list[list[str]]) -> Iterator[NDArray[np.float16]]:
        """Words x labels, for each passage."""
        for first in range(0, len(passages), _PASSAGES_A_RUN):
            some = passages[first : first + _PASSAGES_A_RUN]
            documents = [number for number, words in enumerate(some) for _ in words]
            with torch.no_grad():
                labels = self.forward([*chain(*some)], documents).float().softmax(dim=1).half()
            yield from (part.numpy() for part in torch.split(labels, [*map(len, some)]))

    def forward(self, words: list[str], documents: list[int]) -> Tensor:
        """Label logits for each word, at its first piece."""
        pieces = [self._pieces(word) for word in words]
        for last in np.flatnonzero(np.diff(documents, append=-1)):
            pieces[last].append(self._closing)
        bounds = np.cumsum([0, *map(len, pieces)])
        rows = packed(bounds.tolist(), documents, ROW_LENGTH)
        opens, positions, hidden = layout(rows)
        ids = torch.tensor([*chain(*pieces)])[rows].masked_fill(opens, self._opening)
        states = self.norm(self.embeddings[ids] + self.positions[positions])
        for layer in self.layers:
            states = layer(states, hidden)
        logits: Tensor = self.output(states[~opens][bounds[:-1]])
        return logits

    def _pieces(self, word: str) -> list[int]:
        ids = self._tokenizer.encode(_LINE_BREAK if word.isspace() else word).ids
        return [*map(int, ids[:_PIECES_A_WORD])]
