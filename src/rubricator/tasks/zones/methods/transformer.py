"""A Transformer over the vectors of a document's blocks."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from rubricator.document import Document
from rubricator.tasks.zones.methods.roberta import EncoderClassifier, load_classifier
from rubricator.tasks.zones.methods.top_layer import DROPOUT, dense_layers, train_top_layer
from rubricator.tasks.zones.settings import Settings

_WIDTH, _HEADS, _LAYERS = 256, 4, 2
_NEIGHBOURS = 7
_DISTANCE_SCALES = (1, 3, 10, 30, 100)


class _Positions(nn.Module):
    """Where a block stands and what stands next to it. A table of positions would limit a document's length."""

    def __init__(self) -> None:
        super().__init__()
        self.place = nn.Linear(2 * len(_DISTANCE_SCALES) + 1, _WIDTH)
        self.neighbours = nn.Conv1d(_WIDTH, _WIDTH, 2 * _NEIGHBOURS + 1, padding=_NEIGHBOURS, groups=16)

    def forward(self, vectors: Tensor) -> Tensor:
        before = torch.arange(len(vectors))[:, None]
        near_start = torch.exp(-before / torch.tensor(_DISTANCE_SCALES))
        place: Tensor = self.place(torch.cat([near_start, near_start.flip(0), before / len(vectors)], dim=1))
        return vectors + place + functional.gelu(self.neighbours(vectors.T).T)


class _Attention(nn.Module):
    """torch's own layer can hold a score for every pair of blocks at once: gigabytes, for a long document."""

    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Linear(_WIDTH, 3 * _WIDTH)
        self.merge = nn.Linear(_WIDTH, _WIDTH)

    def forward(self, vectors: Tensor) -> Tensor:
        queries, keys, values = self.project(vectors).view(1, len(vectors), 3, _HEADS, -1).permute(2, 0, 3, 1, 4)
        heads = functional.scaled_dot_product_attention(queries, keys, values)
        merged: Tensor = self.merge(heads[0].transpose(0, 1).flatten(1))
        return merged


class _Residual(nn.Module):
    def __init__(self, *layers: nn.Module) -> None:
        super().__init__()
        self.change = nn.Sequential(nn.LayerNorm(_WIDTH), *layers, nn.Dropout(DROPOUT))

    def forward(self, vectors: Tensor) -> Tensor:
        return torch.add(vectors, self.change(vectors))


def _top_layer(width: int) -> nn.Module:
    layers = nn.Sequential(nn.Linear(width, _WIDTH), _Positions())
    for _ in range(_LAYERS):
        layers.append(_Residual(_Attention()))
        layers.append(_Residual(nn.Linear(_WIDTH, 2 * _WIDTH), nn.GELU(), nn.Linear(2 * _WIDTH, _WIDTH)))
    return layers.append(nn.LayerNorm(_WIDTH)).append(dense_layers(_WIDTH))


def train(documents: Sequence[Document], settings: Settings) -> EncoderClassifier:
    return train_top_layer(_top_layer, documents, settings)


def load(folder: Path) -> EncoderClassifier:
    return load_classifier(folder, _top_layer)
