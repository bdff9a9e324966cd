"""Write the two stages as int8 ONNX graphs, step for step as their `forward` methods go."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from onnx import TensorProto

from models.features import SLOTS, TRAIT_COUNT
from models.lexicon import WordTable
from models.training.batches import Batch
from models.training.encoder import KNOWLEDGE_GAIN, OTHER_CASE_GAIN, OUTPUT_GAIN, Encoder, Layer
from models.training.network import (
    MIDDLE_WEIGHT,
    POOLED_SLOTS,
    SUMMARY_AFTER,
    Convolution,
    Network,
    Summary,
)
from models.training.onnx_graph import ZERO_POINT, Graph, Shape, array
from models.vocabulary import PADDING


def export_tagger(network: Network, samples: Iterable[Batch], path: Path) -> None:
    graph = Graph(network, samples)
    traits = _summed_rows(graph, array(network.traits.weight), "traits")
    levels = _summed_rows(graph, array(network.levels.weight), "levels")
    states = graph.add("Gather", graph.add("Add", _words(graph, network), levels), "spelling")
    states = graph.add("Add", states, traits)
    for depth, layer in enumerate(network.layers):
        if depth == SUMMARY_AFTER:
            states = _summary(graph, states, network.summary)
        states = _convolution(graph, states, layer)
    logits = graph.float_linear(graph.norm(states, network.norm), network.output)
    inputs: dict[str, Shape] = {
        "pieces": ["spellings", 2, SLOTS],
        "traits": ["words", TRAIT_COUNT],
        "levels": ["spellings", WordTable.COLUMNS],
        "spelling": ["words"],
    }
    graph.save(inputs, [logits], path)


def export_reviewer(encoder: Encoder, samples: Iterable[Batch], path: Path) -> None:
    graph = Graph(encoder, samples)
    traits = _summed_rows(graph, array(encoder.traits * KNOWLEDGE_GAIN), "traits")
    levels = _summed_rows(graph, array(encoder.levels * KNOWLEDGE_GAIN), "levels")
    states = graph.add("Sum", graph.norm(_embedded(graph, encoder), encoder.norm), traits, levels)
    for layer in encoder.layers:
        states = _transformer_layer(graph, states, layer)
    row: Shape = ["rows", "pieces"]
    inputs = {
        "ids": row,
        "other_case": row,
        "traits": [*row, TRAIT_COUNT],
        "levels": [*row, WordTable.COLUMNS],
    }
    logits = graph.add("Mul", graph.float_linear(states, encoder.output), np.float32(OUTPUT_GAIN))
    graph.save(inputs, [logits], path)


def _words(graph: Graph, network: Network) -> str:
    """Pooling is folded into the weights, so the table's bytes go straight into one product."""
    table = array(network.projection(network.embeddings))
    scale = np.abs(table).max() / 127
    vectors = graph.add("Gather", (np.round(table / scale) + ZERO_POINT).astype(np.uint8), "pieces")
    pooling = np.eye(POOLED_SLOTS, SLOTS, dtype=np.float32)
    pooling[2, 2:] = MIDDLE_WEIGHT
    weight = array(network.word.weight.T).reshape(2, POOLED_SLOTS, -1)
    by_slot = (pooling.T @ weight).reshape(-1, network.word.out_features)
    return graph.int8_product(
        graph.add("Flatten", vectors), scale, by_slot, array(network.word.bias)
    )


def _convolution(graph: Graph, states: str, layer: Convolution) -> str:
    step, end = layer.dilation, np.iinfo(np.int64).max
    normed = graph.quantized(graph.norm(states, layer.norm), layer.linear)
    padded = graph.add("Pad", normed, [step, 0, step, 0], ZERO_POINT)
    before = graph.add("Slice", padded, [0], [-2 * step], [0])
    after = graph.add("Slice", padded, [2 * step], [end], [0])
    shifted = graph.add("Concat", before, normed, after, axis=1)
    return graph.add("Add", states, graph.gelu(graph.product(shifted, layer.linear)))


def _summary(graph: Graph, states: str, summary: Summary) -> str:
    signs = graph.linear(graph.norm(states, summary.norm), summary.signs)
    strongest = graph.add("Relu", graph.add("ReduceMax", signs, [0]))
    return graph.add("Add", states, graph.float_linear(strongest, summary.message))


def _embedded(graph: Graph, encoder: Encoder) -> str:
    embeddings = array(encoder.embeddings)
    scales = np.abs(embeddings).max(axis=1, keepdims=True) / 127
    table = graph.constant(np.round(embeddings / scales).astype(np.int8))

    def looked_up(ids: str, row_scales: np.ndarray) -> str:
        rows = _as_float(graph, graph.add("Gather", table, ids))
        return graph.add("Mul", rows, graph.add("Gather", row_scales, ids))

    without_padding = scales * (np.arange(len(scales)) != PADDING)[:, None]
    gate = array(encoder.other_case_gate * OTHER_CASE_GAIN)
    other_case = graph.add("Mul", looked_up("other_case", without_padding), gate)
    length = graph.add("Shape", "ids", start=1)
    positions = graph.add("Slice", array(encoder.positions[: encoder.row_length]), [0], length)
    return graph.add("Sum", looked_up("ids", scales), other_case, positions)


def _transformer_layer(graph: Graph, states: str, layer: Layer) -> str:
    quantized, width = graph.quantized(states, layer.attend), layer.attended.in_features
    roles = [
        graph.product(quantized, layer.attend, slice(n * width, (n + 1) * width)) for n in range(3)
    ]
    heads = width // layer.head_width
    attended = graph.add("MultiHeadAttention", *roles, num_heads=heads, domain="com.microsoft")
    states = graph.add("Add", states, graph.linear(attended, layer.attended))
    states = graph.norm(states, layer.attended_norm)
    wide = graph.gelu(graph.linear(states, layer.widen))
    return graph.norm(graph.add("Add", states, graph.linear(wide, layer.narrow)), layer.norm)


def _summed_rows(graph: Graph, table: np.ndarray, rows: str) -> str:
    return graph.add("ReduceSum", graph.add("Gather", table, rows), [-2], keepdims=0)


def _as_float(graph: Graph, values: str) -> str:
    return graph.add("Cast", values, to=TensorProto.FLOAT)
