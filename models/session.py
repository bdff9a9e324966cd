"""Open an ONNX model."""

from pathlib import Path

import onnxruntime


def open_session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the cores go to concurrent requests
    options.enable_mem_pattern = False  # it would keep a plan for every length of text
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
