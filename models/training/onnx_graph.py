"""Build int8 ONNX graphs.

Activations get fixed scales, measured on sample batches. Dynamic scales would make a word's result
depend on everything else in the run.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import ArrayLike, NDArray
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from models.training.batches import Batch

ZERO_POINT = np.uint8(128)
_WEIGHT_RANGE = 63  # seven bits: on CPUs without VNNI, sums of full int8 products saturate

Shape = Sequence[str | int]


class Graph:
    def __init__(self, network: nn.Module, samples: Iterable[Batch]) -> None:
        self._scales = _activation_scales(network, samples)
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | ArrayLike, **attributes: Any) -> str:
        """Append a node and name its output. An input that is no name becomes a constant."""
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def constant(self, value: ArrayLike) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def quantized(self, values: str, linear: nn.Linear) -> str:
        return self.add("QuantizeLinear", values, self._scales[linear], ZERO_POINT)

    def product(self, quantized: str, linear: nn.Linear, rows: slice = slice(None)) -> str:
        weight, bias = array(linear.weight[rows].T), array(linear.bias[rows])
        return self.int8_product(quantized, self._scales[linear], weight, bias)

    def int8_product(
        self, quantized: str, scale: ArrayLike, weight: NDArray[np.float32], bias: ArrayLike
    ) -> str:
        weight_scales = np.abs(weight).max(axis=0) / _WEIGHT_RANGE
        int8_weight = np.round(weight / weight_scales).astype(np.int8)
        inputs = (quantized, int8_weight, scale, weight_scales, ZERO_POINT, "", bias)
        return self.add("MatMulIntegerToFloat", *inputs, domain="com.microsoft")

    def linear(self, values: str, linear: nn.Linear) -> str:
        return self.product(self.quantized(values, linear), linear)

    def float_linear(self, values: str, linear: nn.Linear) -> str:
        return self.add(
            "Add", self.add("MatMul", values, array(linear.weight.T)), array(linear.bias)
        )

    def gelu(self, values: str) -> str:
        """By its approximation, whose error is far below that of eight bits."""
        return self.add("FastGelu", values, domain="com.microsoft")

    def norm(self, states: str, norm: nn.LayerNorm) -> str:
        weights = array(norm.weight), array(norm.bias)
        return self.add("LayerNormalization", states, *weights, epsilon=norm.eps)

    def save(self, inputs: dict[str, Shape], outputs: list[str], path: Path) -> None:
        described = helper.make_tensor_value_info
        graph = helper.make_graph(
            self._nodes,
            path.stem,
            [described(name, TensorProto.INT32, shape) for name, shape in inputs.items()],
            [described(name, TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=9), path)


def array(tensor: Tensor) -> NDArray[np.float32]:
    return np.ascontiguousarray(tensor.detach().numpy())


@torch.no_grad()
def _activation_scales(network: nn.Module, samples: Iterable[Batch]) -> dict[nn.Module, np.float32]:
    """For each product, the step that covers all but the rarest of its inputs."""
    limits: dict[nn.Module, list[float]] = {}

    def record(linear: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        limits.setdefault(linear, []).append(float(np.quantile(array(inputs[0].abs()), 0.99999)))

    linears = (module for module in network.modules() if isinstance(module, nn.Linear))
    hooks = [linear.register_forward_pre_hook(record) for linear in linears]
    for batch in samples:
        network(batch)
    for hook in hooks:
        hook.remove()
    return {linear: np.float32(np.mean(seen) / 127) for linear, seen in limits.items()}
