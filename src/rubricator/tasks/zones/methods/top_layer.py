"""Training a top layer, which judges each block in the context of its whole document, over a fine-tuned encoder."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rubricator.document import ZONES, Document
from rubricator.learn.optimise import optimise
from rubricator.tasks.zones.methods import roberta
from rubricator.tasks.zones.methods.encoder import Encoder, fetch_encoder
from rubricator.tasks.zones.numbered_zones import zone_numbers
from rubricator.tasks.zones.protocol import content_blocks
from rubricator.tasks.zones.settings import Settings, holds_tuned_encoder

DROPOUT = 0.2
_DENSE_UNITS = 128
_STEPS, _RATE = 800, 5e-4
# The encoder has seen these very blocks, so it is surer of them than it will be of new ones. Hiding some blocks
# makes the top layer learn from their neighbours too.
_HIDDEN_SHARE = 0.25


def dense_layers(width: int) -> nn.Module:
    return nn.Sequential(nn.Linear(width, _DENSE_UNITS), nn.ReLU(), nn.Linear(_DENSE_UNITS, len(ZONES)))


def train_top_layer(
    make_top: Callable[[int], nn.Module], documents: Sequence[Document], settings: Settings
) -> roberta.EncoderClassifier:
    """`make_top` takes the width of the encoder's vectors. A step is one whole document: none is cut or padded."""
    encoder = _tuned_encoder(documents, settings)
    sequences = [content_blocks(document) for document in documents]
    blocks, lengths = [block for sequence in sequences for block in sequence], list(map(len, sequences))
    vectors = torch.split(encoder.embed(blocks, settings.progress), lengths)
    zones = torch.split(torch.from_numpy(zone_numbers(blocks)), lengths)
    torch.manual_seed(settings.seed)
    top = make_top(encoder.width)

    def loss_of(number: int) -> Tensor:
        shown = torch.rand(lengths[number], 1) > _HIDDEN_SHARE
        scores = top(functional.dropout(vectors[number] * shown, DROPOUT))
        return functional.cross_entropy(scores, zones[number])

    random, steps = np.random.default_rng(settings.seed), settings.steps(_STEPS)
    epochs = [random.permutation(len(documents)) for _ in range(steps // len(documents) + 1)]
    optimise({top: _RATE}, np.concatenate(epochs)[:steps].tolist(), loss_of, settings)
    return roberta.EncoderClassifier(encoder, top)


def _tuned_encoder(documents: Sequence[Document], settings: Settings) -> Encoder:
    if holds_tuned_encoder(Path(settings.encoder)):
        return fetch_encoder(settings.encoder)
    return roberta.train(documents, settings).encoder
