"""A YOLO-style network for pages: one pass, and each cell of a grid names the box and kind of the block that it is in.

It has YOLOv5's plan of a backbone, a pyramid neck and a dense head. It has no anchors, since blocks come in every
shape, and attention at the coarsest level in place of pooling, since a paragraph's edge can lie half a page away.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rubricator.tasks.blocks.methods.yolo import CELL_HEIGHT, CELL_WIDTH, CELL_X, CELL_Y, HEIGHT, WIDTH


class Size(NamedTuple):
    channels: tuple[int, int, int, int, int]
    depth: int


SIZES = {
    "yolo-small": Size((16, 48, 80, 112, 128), 1),
    "yolo-medium": Size((24, 64, 96, 144, 192), 2),
    "yolo-large": Size((32, 80, 128, 192, 256), 3),
}
BOX_OUTPUTS = 6  # those of a cell that come before its kinds
_COARSEST = (HEIGHT // 32, WIDTH // 64)


class Cells(NamedTuple):
    """For each page and cell: a box, and as logits whether it lies in a block, how well the box fits, and the kind."""

    boxes: Tensor
    present: Tensor
    fit: Tensor
    kinds: Tensor


def _convolve(before: int, after: int, kernel: int = 3, stride: tuple[int, int] = (1, 1)) -> nn.Sequential:
    convolution = nn.Conv2d(before, after, kernel, stride, kernel // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after, momentum=0.05), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.inner = _convolve(channels, channels)

    def forward(self, features: Tensor) -> Tensor:
        result: Tensor = features + self.inner(features)
        return result


def _stage(before: int, after: int, stride: tuple[int, int], depth: int) -> nn.Sequential:
    return nn.Sequential(_convolve(before, after, stride=stride), *(_Residual(after) for _ in range(depth)))


class _Attention(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.LayerNorm(channels), nn.Linear(channels, 3 * channels))
        self.mix = nn.Linear(channels, channels)
        widen, narrow = nn.Linear(channels, 2 * channels), nn.Linear(2 * channels, channels)
        self.think = nn.Sequential(nn.LayerNorm(channels), widen, nn.ReLU(), narrow)

    def forward(self, tokens: Tensor) -> Tensor:
        query, key, value = self.project(tokens).unflatten(2, (3, 4, -1)).permute(2, 0, 3, 1, 4)
        weights = (query @ key.transpose(2, 3) * query.shape[3] ** -0.5).softmax(3)
        tokens = tokens + self.mix((weights @ value).transpose(1, 2).flatten(2))
        result: Tensor = tokens + self.think(tokens)
        return result


class _Merge(nn.Module):
    """Brings a coarse level into the next finer one."""

    def __init__(self, coarse: int, fine: int, stride: tuple[float, float], depth: int) -> None:
        super().__init__()
        self.narrow, self.stride = _convolve(coarse, fine, 1), stride
        self.blend = nn.Sequential(*(_Residual(fine) for _ in range(depth)))

    def forward(self, coarse: Tensor, fine: Tensor) -> Tensor:
        result: Tensor = self.blend(fine + functional.interpolate(self.narrow(coarse), scale_factor=self.stride))
        return result


class Yolo(nn.Module):
    centres: Tensor
    reach: Tensor

    def __init__(self, size: Size, kinds: int) -> None:
        super().__init__()
        (stem, rows, lines, blocks, page), depth = size
        self.rows = nn.Sequential(
            nn.Conv2d(16, stem, 3, padding=1, bias=False),
            nn.BatchNorm2d(stem, momentum=0.05),
            nn.ReLU(inplace=True),
            _convolve(stem, 2 * stem, stride=(1, 2)),
            _convolve(2 * stem, rows, stride=(1, 2)),
        )
        self.lines = _stage(rows, lines, (2, 1), depth)
        self.blocks = _stage(lines, blocks, (2, 2), depth + 1)
        self.page = _stage(blocks, page, (2, 2), depth)
        self.place = nn.Parameter(_waves(page))
        self.attend = nn.Sequential(*(_Attention(page) for _ in range(depth + 1)))
        self.to_blocks = _Merge(page, blocks, (2.0, 2.0), depth + 1)
        self.to_lines = _Merge(blocks, lines, (2.0, 2.0), depth)
        self.to_rows = _Merge(lines, rows, (2.0, 1.0), 1)
        self.head = nn.Conv2d(rows, BOX_OUTPUTS + kinds, 1)
        nn.init.normal_(self.head.weight, std=0.01)
        self.register_buffer("centres", torch.from_numpy(np.column_stack([CELL_X, CELL_Y] * 2)))
        self.register_buffer("reach", 2.0 * torch.tensor([-CELL_WIDTH, -CELL_HEIGHT, CELL_WIDTH, CELL_HEIGHT]))

    def forward(self, ink: Tensor) -> Cells:
        rows = self.rows(functional.pixel_unshuffle(ink, 4).contiguous(memory_format=torch.channels_last))
        lines = self.lines(rows)
        blocks = self.blocks(lines)
        tokens = self.attend(self.page(blocks).flatten(2).transpose(1, 2) + self.place)
        page = tokens.transpose(1, 2).unflatten(2, _COARSEST)
        features = self.to_rows(self.to_lines(self.to_blocks(page, blocks), lines), rows)
        with torch.autocast(ink.device.type, enabled=False):  # Edges need more digits than bfloat16 has.
            cells = self.head(features.float()).flatten(2).transpose(1, 2)
        # A narrow block may miss its cell's centre, so distances reach a little below zero.
        boxes = self.centres + self.reach * ((cells[..., :4] + 1).clamp(max=5).exp() - 0.25)
        return Cells(boxes, cells[..., 4], cells[..., 5], cells[..., BOX_OUTPUTS:])


def _waves(channels: int) -> Tensor:
    """Where each coarse cell lies. Learning that from nothing takes longer than a CPU has."""
    down, across = torch.meshgrid(*(torch.linspace(0, 1, side) for side in _COARSEST), indexing="ij")
    rates = torch.linspace(1, 16, channels // 4)
    angles = torch.cat([down.reshape(-1, 1) * rates, across.reshape(-1, 1) * rates / 2], dim=1)
    return 0.5 * torch.cat([angles.sin(), angles.cos()], dim=1)
