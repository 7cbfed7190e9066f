"""Running ONNX networks: in ONNX Runtime, or in OpenCV on the Pythons for which that has no build."""

import json
import os
import threading
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Protocol

import cv2
import numpy as np

from rubricator.arrays import Array

if TYPE_CHECKING:
    from onnx import GraphProto

# ONNX Runtime reads this as it loads. Otherwise it stores an identifier of this machine, and reports to its maker.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


class Network(Protocol):
    metadata: Mapping[str, str]

    def run(self, inputs: Mapping[str, Array]) -> Sequence[Array]:
        """The outputs, in the order in which the network lists them. Any thread may call."""


class OnnxRuntimeNetwork:
    def __init__(self, network: bytes) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # One thread, since pages are shared among processes.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # Lines come in every width. Each would leave a memory plan behind, and the arena never shrinks.
        options.enable_mem_pattern = options.enable_cpu_mem_arena = False
        options.log_severity_level = 4
        onnxruntime.disable_telemetry_events()  # for the builds that trace through Windows
        self._session = onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])
        self.metadata: Mapping[str, str] = self._session.get_modelmeta().custom_metadata_map

    def run(self, inputs: Mapping[str, Array]) -> Sequence[Array]:
        outputs: list[Array] = self._session.run(None, inputs)
        return outputs


class OpenCvNetwork:
    """It gives the same results as ONNX Runtime, more slowly. OpenCV tells nothing about a network, so onnx does."""

    def __init__(self, network: bytes) -> None:
        import onnx

        model = onnx.load_from_string(network)
        if any(map(onnx.external_data_helper.uses_external_data, model.graph.initializer)):
            raise ValueError("the network names another file")
        self.metadata: Mapping[str, str] = {entry.key: entry.value for entry in model.metadata_props}
        self._outputs = [output.name for output in model.graph.output]
        _join_constants(model.graph)
        self._net = cv2.dnn.readNetFromONNX(np.frombuffer(model.SerializeToString(), np.uint8))
        self._lock = threading.Lock()

    def run(self, inputs: Mapping[str, Array]) -> Sequence[Array]:
        with self._lock:
            for name, values in inputs.items():
                self._net.setInput(np.ascontiguousarray(values), name)
            return [np.array(output) for output in self._net.forward(self._outputs)]


def _join_constants(graph: "GraphProto") -> None:
    """OpenCV resizes only by scales that are one constant, and torch exports them as two that are concatenated."""
    from onnx import helper, numpy_helper

    makers = {name: node for node in graph.node for name in node.output}
    for resize in graph.node:
        scales = makers.get(resize.input[2]) if resize.op_type == "Resize" and len(resize.input) == 3 else None
        parts = [makers.get(name) for name in scales.input] if scales and scales.op_type == "Concat" else []
        tensors = [part.attribute[0].t for part in parts if part and part.op_type == "Constant"]
        if scales and parts and len(tensors) == len(parts):
            joined = numpy_helper.from_array(np.concatenate([numpy_helper.to_array(tensor) for tensor in tensors]))
            scales.CopyFrom(helper.make_node("Constant", [], scales.output, value=joined))


def open_network(network: bytes) -> Network:
    """From bytes, so that the network can name no other file."""
    return OnnxRuntimeNetwork(network) if find_spec("onnxruntime") else OpenCvNetwork(network)


def kinds_named_in(network: Network) -> list[str]:
    """The kinds of block that a detector's outputs stand for."""
    kinds: list[str] = json.loads(network.metadata["kinds"])
    return kinds
