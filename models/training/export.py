"""Write the network as an int8 ONNX graph.

Activations get fixed scales, measured on sample batches. Dynamic scales would make a word's result
depend on everything else in the run.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import ArrayLike, NDArray
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from models.entities import LABELS
from models.features import SLOTS, TRAIT_COUNT
from models.training.batches import Batch
from models.training.network import DILATIONS, MIDDLE_WEIGHT, Convolution, Network

_ZERO_POINT = np.uint8(128)
_WEIGHT_RANGE = 63  # seven bits: on CPUs without VNNI, sums of full int8 products saturate


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | ArrayLike, **attributes: Any) -> str:
        """Append a node and name its output. An input that is no name becomes a constant."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, value: ArrayLike) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name


def export(network: Network, samples: Iterable[Batch], path: Path) -> None:
    scales = _activation_scales(network, samples)
    graph = _Graph()
    states = _words(graph, network, scales[network.word])
    for layer in network.layers:
        states = _convolution(graph, states, layer, scales[layer.linear])
    logits = graph.add(
        "Gemm",
        _norm(graph, states, network.norm),
        _array(network.output.weight.T),
        _array(network.output.bias),
    )
    probabilities = graph.add("Softmax", logits)

    inputs = [
        helper.make_tensor_value_info("pieces", TensorProto.INT32, ["words", 2, SLOTS]),
        helper.make_tensor_value_info("traits", TensorProto.INT32, ["words", TRAIT_COUNT]),
    ]
    output = helper.make_tensor_value_info(probabilities, TensorProto.FLOAT, ["words", len(LABELS)])
    model = helper.make_model(
        helper.make_graph(graph.nodes, "tagger", inputs, [output], graph.constants),
        opset_imports=[helper.make_opsetid("", 20)],
        ir_version=9,
    )
    helper.set_model_props(model, {"reach": str(sum(DILATIONS))})
    onnx.checker.check_model(model, full_check=True)
    onnx.save(model, path)


def _words(graph: _Graph, network: Network, scale: np.float32) -> str:
    table = _array(network.projection(network.pretrained))
    table_scale = np.abs(table).max() / 127
    vectors = graph.add("Gather", np.round(table / table_scale).astype(np.int8), "pieces")
    pooling = np.eye(3, SLOTS, dtype=np.float32)
    pooling[2, 2:] = MIDDLE_WEIGHT
    pooled = graph.add(
        "MatMul", pooling * table_scale, graph.add("Cast", vectors, to=TensorProto.FLOAT)
    )
    quantized = graph.add("QuantizeLinear", graph.add("Flatten", pooled), scale, _ZERO_POINT)
    traits = graph.add("Gather", _array(network.traits.weight), "traits")
    return graph.add(
        "Add",
        _linear(graph, quantized, network.word, scale),
        graph.add("ReduceSum", traits, [1], keepdims=0),
    )


def _convolution(graph: _Graph, states: str, layer: Convolution, scale: np.float32) -> str:
    step, end = layer.dilation, np.iinfo(np.int64).max
    normed = graph.add("QuantizeLinear", _norm(graph, states, layer.norm), scale, _ZERO_POINT)
    padded = graph.add("Pad", normed, [step, 0, step, 0], _ZERO_POINT)
    before = graph.add("Slice", padded, [0], [-2 * step], [0])
    after = graph.add("Slice", padded, [2 * step], [end], [0])
    shifted = graph.add("Concat", before, normed, after, axis=1)
    return graph.add("Add", states, graph.add("Gelu", _linear(graph, shifted, layer.linear, scale)))


def _linear(graph: _Graph, quantized: str, linear: nn.Linear, scale: np.float32) -> str:
    weight = _array(linear.weight.T)
    weight_scales = np.abs(weight).max(axis=0) / _WEIGHT_RANGE
    int8_weight = np.round(weight / weight_scales).astype(np.int8)
    product = graph.add("MatMulInteger", quantized, int8_weight, _ZERO_POINT)
    product = graph.add("Cast", product, to=TensorProto.FLOAT)
    return graph.add("Add", graph.add("Mul", product, weight_scales * scale), _array(linear.bias))


def _norm(graph: _Graph, states: str, norm: nn.LayerNorm) -> str:
    return graph.add("LayerNormalization", states, _array(norm.weight), _array(norm.bias))


@torch.no_grad()
def _activation_scales(network: Network, samples: Iterable[Batch]) -> dict[nn.Module, np.float32]:
    """For each int8 product, the step that covers all but the rarest of its inputs."""
    limits: dict[nn.Module, list[float]] = {
        linear: [] for linear in (network.word, *(layer.linear for layer in network.layers))
    }

    def record(linear: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        limits[linear].append(float(np.quantile(_array(inputs[0].abs()), 0.99999)))

    hooks = [linear.register_forward_pre_hook(record) for linear in limits]
    for batch in samples:
        network(batch)
    for hook in hooks:
        hook.remove()
    return {linear: np.float32(np.mean(seen) / 127) for linear, seen in limits.items()}


def _array(tensor: Tensor) -> NDArray[np.float32]:
    return np.ascontiguousarray(tensor.detach().numpy())
