"""A fine-tuned encoder that judges each block by its own text."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from rubricator.arrays import Array
from rubricator.document import ZONES, Block, Document, Zone
from rubricator.learn.optimise import optimise
from rubricator.tasks.zones.methods.encoder import Encoder, fetch_encoder, load_encoder
from rubricator.tasks.zones.numbered_zones import best_zones, zone_numbers
from rubricator.tasks.zones.protocol import content_blocks
from rubricator.tasks.zones.settings import Settings
from rubricator.workers.serving import report_progress

_HEAD = "head.safetensors"
_STEPS, _BLOCKS_A_STEP = 300, 32
_ENCODER_RATE, _HEAD_RATE = 6e-5, 1e-3
_BATCHES_SORTED_TOGETHER = 4


@dataclass(frozen=True)
class EncoderClassifier:
    """`head` turns the vectors of all of a document's blocks into their scores for each zone."""

    encoder: Encoder
    head: nn.Module

    def classify(self, blocks: Sequence[Block]) -> list[Zone]:
        with torch.no_grad():
            # A long document takes minutes, which must not count as a stall.
            return best_zones(self.head(self.encoder.embed(blocks, lambda *_: report_progress())).numpy())

    def save(self, folder: Path) -> None:
        self.encoder.save(folder)
        save_file(self.head.state_dict(), folder / _HEAD)
        # safetensors lets only the owner read its files, and a model is often served by another account.
        for path in folder.glob("*.safetensors"):
            shutil.copymode(folder / "config.json", path)


def train(documents: Sequence[Document], settings: Settings) -> EncoderClassifier:
    torch.manual_seed(settings.seed)
    encoder = fetch_encoder(settings.encoder)
    # The word embeddings are half of the weights, and a small corpus has little to teach them.
    encoder.network.get_input_embeddings().requires_grad_(False)
    head = _linear_head(encoder.width)
    blocks = [block for document in documents for block in content_blocks(document)]
    tokens, zones = encoder.tokenize(blocks), zone_numbers(blocks)
    # Most blocks are body. Rare zones are drawn more often, and the loss allows for that, so the scores stay unbiased.
    favour = np.bincount(zones, minlength=len(ZONES)).clip(1) ** -0.5
    allowance = torch.from_numpy(np.log(favour / favour.mean())).float()

    def loss_of(rows: Array) -> Tensor:
        scores = head(encoder([tokens[row] for row in rows]))
        return functional.cross_entropy(scores + allowance, torch.from_numpy(zones[rows]))

    batches = _draw_batches(favour[zones], np.array([len(ids) for ids in tokens]), settings)
    optimise({encoder.network: _ENCODER_RATE, head: _HEAD_RATE}, batches, loss_of, settings)
    return EncoderClassifier(encoder, head)


def load(folder: Path) -> EncoderClassifier:
    return load_classifier(folder, _linear_head)


def load_classifier(folder: Path, make_head: Callable[[int], nn.Module]) -> EncoderClassifier:
    """`make_head` takes the width of the encoder's vectors."""
    encoder = load_encoder(folder)
    head = make_head(encoder.width)
    head.load_state_dict(load_file(folder / _HEAD))
    return EncoderClassifier(encoder, head.eval())


def _linear_head(width: int) -> nn.Module:
    return nn.Linear(width, len(ZONES))


def _draw_batches(weights: Array, lengths: Array, settings: Settings) -> list[Array]:
    """Like lengths go together to save padding, but only within small pools: length alone tells much of the zone."""
    random = np.random.default_rng(settings.seed)
    drawn = random.choice(len(weights), settings.steps(_STEPS) * _BLOCKS_A_STEP, p=weights / weights.sum())
    pool = np.arange(len(drawn)) // (_BLOCKS_A_STEP * _BATCHES_SORTED_TOGETHER)
    return list(random.permutation(drawn[np.lexsort((lengths[drawn], pool))].reshape(-1, _BLOCKS_A_STEP)))
