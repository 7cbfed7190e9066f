"""Two bidirectional LSTM layers over the vectors of a document's blocks."""

from collections.abc import Sequence
from pathlib import Path

from torch import Tensor, nn
from torch.nn import functional

from rubricator.document import Document
from rubricator.tasks.zones.methods.roberta import EncoderClassifier, load_classifier
from rubricator.tasks.zones.methods.top_layer import DROPOUT, dense_layers, train_top_layer
from rubricator.tasks.zones.settings import Settings

_LOWER_UNITS, _UPPER_UNITS = 512, 256


class _BiLstm(nn.Module):
    def __init__(self, width: int, units: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, units, bidirectional=True)
        self.norm = nn.LayerNorm(2 * units)

    def forward(self, vectors: Tensor) -> Tensor:
        # torch's fused LSTM has no recurrent dropout, so the outputs are thinned in its place.
        return functional.dropout(self.norm(self.lstm(vectors)[0]), DROPOUT, self.training)


def _top_layer(width: int) -> nn.Module:
    return nn.Sequential(
        _BiLstm(width, _LOWER_UNITS), _BiLstm(2 * _LOWER_UNITS, _UPPER_UNITS), dense_layers(2 * _UPPER_UNITS)
    )


def train(documents: Sequence[Document], settings: Settings) -> EncoderClassifier:
    return train_top_layer(_top_layer, documents, settings)


def load(folder: Path) -> EncoderClassifier:
    return load_classifier(folder, _top_layer)
