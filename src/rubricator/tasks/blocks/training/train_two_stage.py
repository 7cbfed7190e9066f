"""Training the CNN that judges proposals: on their own crops, first frozen and then unfrozen."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rubricator.arrays import Array, box_overlaps
from rubricator.errors import InvalidFileError
from rubricator.learn.onnx_export import to_onnx, training_device
from rubricator.learn.optimise import optimise
from rubricator.tasks.blocks.methods import two_stage
from rubricator.tasks.blocks.methods.normalised_page import as_sheet
from rubricator.tasks.blocks.methods.two_stage import CROP_HEIGHT, CROP_WIDTH, Proposer, TwoStageDetector
from rubricator.tasks.blocks.settings import Settings
from rubricator.tasks.blocks.training.backbones import Backbone
from rubricator.tasks.blocks.training.examples import LabelledPage
from rubricator.tasks.blocks.training.sampling import kinds_of, scans

_LEAST_OVERLAP = 0.6
_FROZEN_STEPS, _UNFROZEN_STEPS, _CROPS_A_STEP = 150, 1000, 32
_HEAD_RATE, _BACKBONE_RATE = 1e-3, 6e-4
_MOST_CROPS, _PLACES = 100_000, 7


class _Examples(NamedTuple):
    """A row for each proposal. In `kinds`, 0 is for one to drop. `shifts` move its edges onto its block's."""

    crops: Array
    places: Array
    kinds: Array
    shifts: Array


class _Head(nn.Module):
    def __init__(self, features: int, kinds: int) -> None:
        super().__init__()
        self.normalise = nn.LayerNorm(features)
        self.place = nn.Sequential(nn.Linear(_PLACES, 256), nn.ReLU(), nn.Linear(256, 256), nn.LayerNorm(256))
        self.judge = nn.Sequential(nn.Linear(features + 256, 1024), nn.ReLU(), nn.Linear(1024, 4 + 1 + kinds))

    def forward(self, features: Tensor, places: Tensor) -> tuple[Tensor, Tensor]:
        judged = self.judge(torch.cat([self.normalise(features), self.place(places)], dim=1)).float()
        return judged[:, 4:], judged[:, :4]


class _Judge(nn.Module):
    def __init__(self, backbone: str, kinds: int) -> None:
        super().__init__()
        self.backbone = Backbone(backbone, (CROP_HEIGHT, CROP_WIDTH), num_classes=0).eval()
        self.head = _Head(self.backbone(torch.zeros(1, 1, CROP_HEIGHT, CROP_WIDTH)).shape[1], kinds)

    def judge(self, crops: Tensor, places: Tensor) -> tuple[Tensor, Tensor]:
        logits, shifts = self.head(self.backbone(crops[:, None].float() / 255), places)
        return logits, shifts

    def forward(self, crops: Tensor, places: Tensor) -> tuple[Tensor, Tensor]:
        logits, shifts = self.judge(crops, places)
        return logits.softmax(dim=1)[:, 1:], shifts


def train_judge(
    proposer: Proposer, pages: Sequence[LabelledPage], settings: Settings, usual_pages: int, crops_a_page: int
) -> TwoStageDetector:
    """A slow proposer is given fewer pages, and more crops are taken from each."""
    torch.manual_seed(settings.seed)
    random, kinds, device = np.random.default_rng(settings.seed), kinds_of(pages), training_device()
    network = _Judge(settings.backbone, len(kinds)).to(device).to(memory_format=torch.channels_last)
    count = min(settings.steps(usual_pages), _MOST_CROPS // crops_a_page)
    parts = []
    for done, (page, picture) in zip(range(1, count + 1), scans(pages, random), strict=False):
        parts.append(_label_proposals(proposer, page, picture, kinds, crops_a_page, random))
        settings.progress(done, count)
    examples = _Examples(*map(np.concatenate, zip(*parts, strict=True)))
    if not examples.kinds.any():
        cause = f"no proposal overlaps a block by {_LEAST_OVERLAP}, so there is nothing to learn; try another method"
        raise InvalidFileError(f"method {settings.method}", cause)

    def loss_of(rows: Array) -> Tensor:
        crops, places, wanted, wanted_shifts = (torch.from_numpy(column[rows]).to(device) for column in examples)
        logits, shifts = network.judge(crops, places)
        misfit = functional.smooth_l1_loss(shifts, wanted_shifts, beta=0.1, reduction="none").mean(dim=1)
        return functional.cross_entropy(logits, wanted) + (misfit * (wanted > 0)).mean()

    def batches(steps: int) -> list[Array]:
        return list(np.resize(random.permutation(len(examples.kinds)), (settings.steps(steps), _CROPS_A_STEP)))

    network.backbone.requires_grad_(False)
    optimise({network.head: _HEAD_RATE}, batches(_FROZEN_STEPS), loss_of, settings)
    network.backbone.requires_grad_(True)
    optimise({network.head: _HEAD_RATE, network.backbone: _BACKBONE_RATE}, batches(_UNFROZEN_STEPS), loss_of, settings)
    inputs = {"crops": torch.from_numpy(examples.crops[:2]), "places": torch.from_numpy(examples.places[:2])}
    stored = to_onnx(network, inputs, ["chances", "shifts"], {"kinds": json.dumps(kinds)}, any_batch=True)
    return TwoStageDetector(proposer, stored)


def _label_proposals(
    proposer: Proposer, page: LabelledPage, picture: Array, kinds: list[str], most: int, random: np.random.Generator
) -> _Examples:
    sheet = as_sheet(picture)
    boxes, support = two_stage.proposals_on(sheet, proposer)
    drawn = random.permutation(len(boxes))[:most]
    boxes, blocks = boxes[drawn], page.boxes / sheet.scale
    overlaps = box_overlaps(boxes[:, None], blocks)
    nearest = overlaps.argmax(axis=1)
    numbers = np.array([1 + kinds.index(kind) for kind in page.kinds], np.int64)
    return _Examples(
        two_stage.cut(sheet, boxes),
        two_stage.places(sheet, boxes, support[drawn]),
        numbers[nearest] * (overlaps.max(axis=1) >= _LEAST_OVERLAP),
        ((blocks[nearest] - boxes) / two_stage.shift_unit(boxes)).astype(np.float32),
    )
