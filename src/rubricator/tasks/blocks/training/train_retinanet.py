"""torchvision's RetinaNet on a timm backbone, with anchors fitted to the training boxes."""

import json
from collections import OrderedDict
from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import torch
from sklearn.cluster import KMeans
from torch import Tensor, nn
from torchvision.models.detection.anchor_utils import AnchorGenerator
from torchvision.models.detection.retinanet import RetinaNet, RetinaNetHead
from torchvision.ops import FeaturePyramidNetwork

from rubricator.arrays import Array
from rubricator.errors import InvalidFileError
from rubricator.learn.onnx_export import to_onnx, training_device
from rubricator.learn.optimise import KernelMuon, optimise
from rubricator.tasks.blocks.methods.retinanet import HEIGHT, WIDTH, RetinaNetDetector, as_input
from rubricator.tasks.blocks.settings import Settings
from rubricator.tasks.blocks.training.backbones import Backbone
from rubricator.tasks.blocks.training.examples import LabelledPage
from rubricator.tasks.blocks.training.sampling import kinds_of, scans

_STRIDES, _CHANNELS, _HEAD_DEPTH = (8, 16, 32), 64, 2
# A line of text is about as high as the finest cell, so each shape stands at two heights in a cell.
_SHAPES_A_LEVEL, _HEIGHTS_IN_A_CELL = 6, (0.25, 0.75)
_ANCHORS_A_CELL = _SHAPES_A_LEVEL * len(_HEIGHTS_IN_A_CELL)
_STEPS, _PAGES_A_STEP, _PAGES_FOR_ANCHORS = 1200, 2, 300
_KERNEL_RATE, _HEAD_RATE, _BACKBONE_RATE = 5e-3, 2e-3, 1e-3
# Focal loss draws scores towards the middle. This line through its optimum turns them back into probabilities.
_SHARPEN, _RAISE = 2.7, 1.1


class _Pyramid(nn.Module):
    out_channels = _CHANNELS

    def __init__(self, name: str) -> None:
        super().__init__()
        self.backbone = Backbone(name, (HEIGHT, WIDTH), features_only=True)
        levels = self.backbone.network.feature_info
        place_of = {stride: place for place, stride in enumerate(levels.reduction())}
        if not set(_STRIDES) <= set(place_of):
            raise InvalidFileError(name, "retinanet needs a backbone with features at strides 8, 16 and 32")
        self.places = [place_of[stride] for stride in _STRIDES]
        self.channels_last = getattr(self.backbone.network, "output_fmt", "NCHW") == "NHWC"
        self.merge = FeaturePyramidNetwork([levels.channels()[place] for place in self.places], _CHANNELS)

    def forward(self, ink: Tensor) -> Any:
        levels = [level.permute(0, 3, 1, 2) if self.channels_last else level for level in self.backbone(ink)]
        return self.merge(OrderedDict((str(place), levels[place]) for place in self.places))


class _FittedAnchors(AnchorGenerator):  # type: ignore[misc]
    """torchvision's own are each size in each proportion. `shapes` are free widths and heights, a row a level."""

    def __init__(self, shapes: Array) -> None:
        super().__init__()
        levels = []
        for stride, sides in zip(_STRIDES, shapes, strict=True):
            y, x, height = np.meshgrid(
                np.arange(HEIGHT // stride), np.arange(WIDTH // stride), _HEIGHTS_IN_A_CELL, indexing="ij"
            )
            centres = stride * np.stack([x + 0.5, y + height], axis=-1)[..., None, :]
            levels.append(np.concatenate([centres - sides / 2, centres + sides / 2], axis=-1).reshape(-1, 4))
        self.register_buffer("boxes", torch.from_numpy(np.concatenate(levels)).float())

    def forward(self, images: Any, features: list[Tensor]) -> list[Tensor]:
        return [self.boxes] * len(features[0])


class _Head(RetinaNetHead):  # type: ignore[misc]
    def __init__(self, kinds: int) -> None:
        super().__init__(_CHANNELS, _ANCHORS_A_CELL, kinds, partial(nn.GroupNorm, 8))
        for branch in (self.classification_head, self.regression_head):
            branch.conv = branch.conv[:_HEAD_DEPTH]
        for kernel in self.inner_kernels():
            nn.init.kaiming_normal_(kernel)

    def inner_kernels(self) -> list[Tensor]:
        return [layer[0].weight for branch in (self.classification_head, self.regression_head) for layer in branch.conv]

    def forward(self, features: list[Tensor]) -> dict[str, Tensor]:
        """The losses need more digits than bfloat16 has."""
        return {name: output.float() for name, output in super().forward(features).items()}


class _Decoded(nn.Module):
    """The box and the kinds' chances at each anchor of one page."""

    def __init__(self, network: RetinaNet) -> None:
        super().__init__()
        self.network = network

    def forward(self, ink: Tensor) -> tuple[Tensor, Tensor]:
        network = self.network
        outputs = network.head(list(network.backbone(ink).values()))
        boxes = network.box_coder.decode_single(outputs["bbox_regression"][0], network.anchor_generator.boxes)
        return boxes, (_SHARPEN * outputs["cls_logits"][0] + _RAISE).sigmoid()


def train(pages: Sequence[LabelledPage], settings: Settings) -> RetinaNetDetector:
    torch.manual_seed(settings.seed)
    random, kinds, device = np.random.default_rng(settings.seed), kinds_of(pages), training_device()
    pyramid = _Pyramid(settings.backbone)
    sample = [pages[number] for number in random.permutation(len(pages))[:_PAGES_FOR_ANCHORS]]
    boxes = np.concatenate([page.boxes / as_input(page.picture())[1] for page in sample])
    network = RetinaNet(
        pyramid,
        len(kinds),
        image_mean=[0.0],
        image_std=[1.0],
        fixed_size=(WIDTH, HEIGHT),
        anchor_generator=_FittedAnchors(fit_anchors(boxes, random)),
        head=_Head(len(kinds)),
    ).to(device, memory_format=torch.channels_last)
    supply = scans(pages, random)

    def loss_of(step: int) -> Tensor:
        inks, targets = [], []
        for page, picture in islice(supply, _PAGES_A_STEP):
            ink, scale = as_input(picture)
            inks.append(torch.from_numpy(ink).to(device))
            labels = torch.tensor([kinds.index(kind) for kind in page.kinds], device=device)
            targets.append({"boxes": torch.from_numpy(page.boxes / scale).float().to(device), "labels": labels})
        return torch.stack(list(network(inks, targets).values())).sum()

    rates = {pyramid.backbone: _BACKBONE_RATE, pyramid.merge: _HEAD_RATE, network.head: _HEAD_RATE}
    kernels = [weights for weights in pyramid.merge.parameters() if weights.ndim == 4] + network.head.inner_kernels()
    optimise(rates, range(settings.steps(_STEPS)), loss_of, settings, KernelMuon(kernels, _KERNEL_RATE))
    example = {"ink": torch.zeros(1, 1, HEIGHT, WIDTH)}
    return RetinaNetDetector(to_onnx(_Decoded(network), example, ["boxes", "chances"], {"kinds": json.dumps(kinds)}))


def fit_anchors(boxes: Array, random: np.random.Generator) -> Array:
    """Widths and heights by k-means, a row a level. The flattest go to the finest level."""
    # The noise gives even a handful of boxes enough different shapes.
    sides = np.log(random.choice(boxes[:, 2:] - boxes[:, :2], 5000)) + random.normal(0, 0.03, (5000, 2))
    # Height counts double: it is what cells are too coarse for.
    means = KMeans(len(_STRIDES) * _SHAPES_A_LEVEL, random_state=0).fit(sides * (1, 2)).cluster_centers_ / (1, 2)
    shapes: Array = np.exp(means[means[:, 1].argsort()]).reshape(len(_STRIDES), _SHAPES_A_LEVEL, 2)
    return shapes
