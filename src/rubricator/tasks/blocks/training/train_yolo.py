"""Training the one-stage detector."""

import copy
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from rubricator.learn.fit import fast_arithmetic
from rubricator.learn.onnx_export import to_onnx, training_device
from rubricator.learn.optimise import KernelMuon
from rubricator.networks.network import SHIPPED
from rubricator.tasks.blocks.methods.yolo import FILE, HEIGHT, WIDTH, YoloDetector
from rubricator.tasks.blocks.settings import Settings
from rubricator.tasks.blocks.training.examples import LabelledPage
from rubricator.tasks.blocks.training.sampling import kinds_of
from rubricator.tasks.blocks.training.yolo_network import BOX_OUTPUTS, SIZES, Cells, Yolo
from rubricator.tasks.blocks.training.yolo_pages import PageMaker

STEPS, BATCH, GOING_ON_RATE = 1500, 4, 0.15
_MATRIX_RATE, _OTHER_RATE, _WARM_UP, _COOL_DOWN = 0.005, 0.003, 100, 0.6


def train(pages: Sequence[LabelledPage], settings: Settings, from_scratch: bool = False) -> YoloDetector:
    """The small size goes on from the shipped detector, so that a few dozen pages are enough."""
    kinds, steps = kinds_of(pages), settings.steps(STEPS)
    torch.manual_seed(settings.seed)
    network, rate = Yolo(SIZES[settings.method], len(kinds)), 1.0
    if settings.method == "yolo-small" and not from_scratch:
        take_weights(network, kinds, SHIPPED / FILE)
        rate = GOING_ON_RATE
    for done, _ in enumerate(fit(network, PageMaker(pages, kinds, settings.seed), steps, rate), 1):
        settings.progress(done, steps)
    return export(network, kinds)


def take_weights(network: Yolo, kinds: Sequence[str], file: Path) -> None:
    """From an exported detector of the same size. A kind that it does not know starts as a paragraph."""
    model = onnx.load(file)
    weights = {
        tensor.name.removeprefix("network."): torch.tensor(onnx.numpy_helper.to_array(tensor))
        for tensor in model.graph.initializer
    }
    known = json.loads(model.metadata_props[0].value)
    rows = [*range(BOX_OUTPUTS), *(BOX_OUTPUTS + known.index(k if k in known else "paragraph") for k in kinds)]
    network.load_state_dict(weights | {name: weights[name][rows] for name in ("head.weight", "head.bias")})


def fit(network: Yolo, maker: PageMaker, steps: int, rate: float = 1.0) -> Iterator[float]:
    """Trains in place, and gives each step's loss."""
    device = training_device()
    network.to(device).to(memory_format=torch.channels_last).train()
    matrices = [p for name, p in network.named_parameters() if p.ndim > 1 and not name.startswith(("head", "place"))]
    others = [p for p in network.parameters() if all(p is not matrix for matrix in matrices)]
    optimisers = [
        KernelMuon(matrices, _MATRIX_RATE * rate),
        torch.optim.AdamW(others, _OTHER_RATE * rate, weight_decay=0, fused=True),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / min(_WARM_UP, steps), (1 - step / steps) / _COOL_DOWN, 1)
        )
        for optimiser in optimisers
    ]
    for _ in range(steps):
        pages = [maker.make() for _ in range(BATCH)]
        ink, *targets = (torch.from_numpy(np.stack(part)).to(device) for part in zip(*pages, strict=True))
        with fast_arithmetic():
            cells = network(ink)
        loss = _loss(cells, *targets)
        network.zero_grad()
        torch.autograd.backward(loss)
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            schedule.step()
        yield loss.item()


def _loss(cells: Cells, boxes: Tensor, kinds: Tensor, weights: Tensor) -> Tensor:
    inside = kinds >= 0
    present = functional.binary_cross_entropy_with_logits(cells.present, inside.float(), weights, reduction="sum")
    found, true = cells.boxes[inside], boxes[inside]
    near, far = torch.maximum(found[:, :2], true[:, :2]), torch.minimum(found[:, 2:], true[:, 2:])
    shared = (far - near).clamp(min=0).prod(1)
    areas = [(box[:, 2:] - box[:, :2]).clamp(min=0).prod(1) for box in (found, true)]
    overlap = shared / (areas[0] + areas[1] - shared + 1e-3)
    # The overlap alone gives no direction to a box that is far too large or small.
    edges = ((found - true).abs() / ((true[:, 2:] - true[:, :2]).repeat(1, 2) + 4)).log1p().sum(1)
    fit = functional.binary_cross_entropy_with_logits(cells.fit[inside], overlap.detach(), reduction="none")
    kind = functional.cross_entropy(cells.kinds[inside], kinds[inside], reduction="none", label_smoothing=0.01)
    each = 1.5 * (1 - overlap) + edges + 0.7 * fit + 0.5 * kind
    return (present + (each * weights[inside]).sum()) / (500 * len(kinds))


class _Chances(nn.Module):
    def __init__(self, network: Yolo) -> None:
        super().__init__()
        self.network = network

    def forward(self, ink: Tensor) -> tuple[Tensor, ...]:
        cells = self.network(ink)
        return cells.boxes, cells.present.sigmoid(), cells.fit.sigmoid(), cells.kinds.softmax(2)


def export(network: Yolo, kinds: Sequence[str]) -> YoloDetector:
    ink, metadata = torch.zeros(1, 1, HEIGHT, WIDTH), {"kinds": json.dumps(list(kinds))}
    return YoloDetector(to_onnx(_Chances(copy.deepcopy(network)), {"ink": ink}, Cells._fields, metadata))
