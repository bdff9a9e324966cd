"""Go on from an exported model: its stages as starting weights, and its cascade as a teacher."""

from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import numpy_helper
from torch import Tensor, nn

from models.cascade import ROW_LENGTH, OnnxModel, Reviewer
from models.features import SLOTS, Featurizer
from models.training.encoder import OTHER_CASE_GAIN, Encoder
from models.training.network import MIDDLE_WEIGHT, PIECE_WIDTH, POOLED_SLOTS, WIDTH, Network
from models.training.onnx_graph import ZERO_POINT
from models.words import split_words

# A teacher has time to review far more than a request has.
_TEACHER_DOUBT, _TEACHER_REVIEW_WEIGHT = (0.04, 0.96), 0.65
# The parts of a layer, as BERT's checkpoints name them, in the order of the exported graph.
_BERT_PRODUCTS = (
    *(f"attention.self.{role}" for role in ("query", "key", "value")),
    *(f"{name}.dense" for name in ("attention.output", "intermediate", "output")),
)
_BERT_NORMS = "attention.output", "output"


class CascadeTeacher:
    """Gives each word of a text the probabilities of its labels."""

    def __init__(self, folder: Path, featurize: Featurizer) -> None:
        self._featurize = featurize
        self._tagger = OnnxModel(folder / "tagger.onnx")
        self._reviewer = Reviewer(folder, _TEACHER_DOUBT, _TEACHER_REVIEW_WEIGHT)

    def __call__(self, text: str) -> NDArray[np.float32]:
        features = self._featurize(split_words(text))
        return self._reviewer.revised(features, self._tagger.run(vars(features))[0])


class _Constants:
    """The weights in an exported graph."""

    def __init__(self, path: Path) -> None:
        graph = onnx.load(path).graph
        self._values = {c.name: torch.tensor(numpy_helper.to_array(c)) for c in graph.initializer}
        self._nodes = graph.node

    def of(self, operator: str, reading: str | None = None) -> list[list[Tensor]]:
        """The constants of each node of one operator, or only of those that read one input."""
        return [
            [self._values[name] for name in node.input if name in self._values]
            for node in self._nodes
            if node.op_type == operator and reading in (None, *node.input)
        ]

    def copy_tables(self, traits: Tensor, levels: Tensor) -> None:
        """A model from before the word table has no levels, which then stay at zero."""
        for name, weight in (("traits", traits), ("levels", levels)):
            for (table,) in self.of("Gather", name):
                weight.copy_(table)

    def copy_output(self, output: nn.Linear) -> None:
        _assign(output, self.of("MatMul")[0][0].T, self.of("Add")[-1][0])


@torch.no_grad()
def imported_tagger(folder: Path) -> Network:
    """The reverse of `export_tagger`. What the graph lacks keeps its initial weights."""
    constants = _Constants(folder / "tagger.onnx")
    word, *convolutions = constants.of("MatMulIntegerToFloat")
    by_slot, piece_scale, column_scales, _, word_bias = word
    ((pieces,),) = constants.of("Gather", "pieces")
    network = Network((pieces - float(ZERO_POINT)) * piece_scale)
    nn.init.eye_(network.projection.weight)
    pooled = (by_slot * column_scales).view(2, SLOTS, PIECE_WIDTH, WIDTH)[:, :POOLED_SLOTS]
    pooled[:, -1] /= MIDDLE_WEIGHT
    _assign(network.word, pooled.reshape(-1, WIDTH).T, word_bias)
    constants.copy_tables(network.traits.weight, network.levels.weight)

    for layer, (weight, _, scales, _, bias) in zip(network.layers, convolutions, strict=True):
        _assign(layer.linear, (weight * scales).T, bias)
    norms = [*(layer.norm for layer in network.layers), network.norm]
    for norm, (weight, bias) in zip(norms, constants.of("LayerNormalization"), strict=True):
        _assign(norm, weight, bias)
    constants.copy_output(network.output)
    return network


@torch.no_grad()
def imported_reviewer(folder: Path) -> Encoder:
    """The reverse of `export_reviewer`."""
    constants = _Constants(folder / "reviewer.onnx")
    products = constants.of("MatMulIntegerToFloat")
    layers = [f"encoder.layer.{n}" for n in range(len(products) // len(_BERT_PRODUCTS))]
    linears = [f"{layer}.{name}" for layer in layers for name in _BERT_PRODUCTS]
    norms = ["embeddings", *(f"{layer}.{name}" for layer in layers for name in _BERT_NORMS)]

    positions = constants.of("Slice")[0][0]
    weights = {
        "embeddings.position_embeddings.weight": positions,
        "embeddings.token_type_embeddings.weight": torch.zeros_like(positions),
    }
    for name, (weight, _, scales, _, bias) in zip(linears, products, strict=True):
        weights |= {f"{name}.weight": (weight * scales).T, f"{name}.bias": bias}
    for name, (weight, bias) in zip(norms, constants.of("LayerNormalization"), strict=True):
        weights |= {f"{name}.LayerNorm.weight": weight, f"{name}.LayerNorm.bias": bias}

    (table,), (row_scales,) = constants.of("Gather", "ids")
    encoder = Encoder(weights, table * row_scales, ROW_LENGTH)
    ((gate,),) = filter(None, constants.of("Mul"))
    encoder.other_case_gate.copy_(gate / OTHER_CASE_GAIN)
    constants.copy_tables(encoder.traits, encoder.levels)
    constants.copy_output(encoder.output)
    return encoder


def _assign(module: nn.Linear | nn.LayerNorm, weight: Tensor, bias: Tensor) -> None:
    module.weight[: len(weight)] = weight
    module.bias[: len(bias)] = bias
