"""What every detector's network needs from torch: somewhere to train, and a way out to ONNX."""

import io
import warnings
from collections.abc import Mapping, Sequence

import onnx
import torch
from torch import Tensor, nn


def training_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def to_onnx(
    network: nn.Module,
    inputs: Mapping[str, Tensor],
    outputs: Sequence[str],
    metadata: Mapping[str, str],
    any_batch: bool = False,
) -> bytes:
    """`inputs` are named examples. Their shapes stay fixed, but for the first axis with `any_batch`."""
    exported = io.BytesIO()
    # Tracing takes a second where torch.export takes half a minute, and it writes no file paths into the model.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.cpu().eval(),
            tuple(inputs.values()),
            exported,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={name: {0: "batch"} for name in (*inputs, *outputs) if any_batch},
            opset_version=18,
            dynamo=False,
            do_constant_folding=False,  # The weights keep their names, so that training can go on from them.
        )
    model = onnx.load_from_string(exported.getvalue())
    onnx.helper.set_model_props(model, dict(metadata))
    stored: bytes = model.SerializeToString()
    return stored
