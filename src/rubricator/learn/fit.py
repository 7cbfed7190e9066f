"""Training one of the networks of `networks.network`, with torch."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from rubricator.arrays import Array
from rubricator.networks.network import Inputs, Network, Operations, Tensor, forward, word_ids

_EMBEDDING, _SUMMARY = 10, 32
_FOREIGN_SHARE = 0.12


class Sample(NamedTuple):
    """One document. `labels` has a row an item, and its last column is the item's weight in the loss.

    `share` is how often the document is drawn. Its words count towards the vocabulary `votes` times.
    `focus` is how often a window is centred on each item, where that is not equal for all that have weight.
    """

    inputs: Inputs
    labels: Array
    share: float
    votes: float
    focus: Array | None = None


@dataclass(frozen=True)
class Plan:
    layers: list[str]
    width: int
    outputs: int
    steps: int
    window: int
    windows_a_step: int
    least_votes: float
    rate: float = 3e-3
    decay: float = 0.2
    dropout: float = 0.15
    word_dropout: float = 0.3
    # bfloat16 compiles and keeps a kernel for each size of batch, which only pays for large batches.
    low_precision: bool = True


class _Training(Operations):
    def __init__(self, dropout: float) -> None:
        self._dropout = dropout
        self._masks: dict[int, Tensor] = {}

    def thin(self, values: Tensor) -> Tensor:
        # Drawing a fresh mask would cost more than the layer itself, so slices of one long mask are used.
        rows, width = values.shape
        if len(self._masks.get(width, ())) < 2 * rows:
            self._masks[width] = ((torch.rand(8 * rows, width) > self._dropout) / (1 - self._dropout)).to(values.dtype)
        offset = int(torch.randint(len(self._masks[width]) - rows, ()))
        return values * self._masks[width][offset : offset + rows]

    def activate(self, values: Tensor) -> Tensor:
        return self.thin(functional.relu(values))

    def add(self, values: Tensor, more: Tensor) -> Tensor:
        return values + more

    def mix_neighbours(self, values: Tensor, distance: int, weights: Tensor) -> Tensor:
        return torch.cat([values.roll(distance, 0), values, values.roll(-distance, 0)], dim=1) @ weights

    def group_mean(self, values: Tensor, groups: Tensor) -> Tensor:
        rank = groups.unique(return_inverse=True)[1]
        counts = rank.bincount()
        sums = torch.zeros(len(counts), values.shape[1]).index_add(0, rank, values.float())
        return (sums / counts[:, None]).index_select(0, rank)


def fast_arithmetic() -> torch.autocast:
    """bfloat16 where the processor has it. Elsewhere it is emulated, and far slower than float32."""
    return torch.autocast("cpu", torch.bfloat16, enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16")))


def yes_or_no_loss(scores: Tensor, labels: Tensor) -> Tensor:
    """For outputs that each answer yes (1) or no (0). A label below 0 is unknown, and costs nothing."""
    truth = labels[:, :-1]
    each = functional.binary_cross_entropy_with_logits(scores, truth.clamp(min=0), reduction="none")
    return (each * (truth >= 0)).sum(1)


def fit(samples: Sequence[Sample], plan: Plan, loss_of: Callable[[Tensor, Tensor], Tensor], seed: int = 0) -> Network:
    """`loss_of` gives the loss of each item from its scores and labels."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    vocabulary = _vocabulary(samples, plan.least_votes)
    ids = [word_ids(vocabulary, sample.inputs.words) for sample in samples]
    focus = [np.cumsum(sample.labels[:, -1] > 0 if sample.focus is None else sample.focus) for sample in samples]
    shares = np.array([sample.share * (total[-1] > 0) for sample, total in zip(samples, focus, strict=True)])
    spread = np.concatenate(
        [sample.inputs.features.values[:: 1 + len(sample.labels) // 200] for sample in samples]
    ).astype(np.float32)
    mean, scale = spread.mean(axis=0), 1 / np.maximum(spread.std(axis=0), 0.25)

    weights = _initial_weights(plan, len(mean), len(vocabulary) + 2, ids[0].shape[1])
    optimiser = torch.optim.AdamW(list(weights.values()), plan.rate, weight_decay=plan.decay, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 50, 0.5 + 0.5 * math.cos(math.pi * step / plan.steps))
    )
    operations = _Training(plan.dropout)
    for drawn in random.choice(len(samples), (plan.steps, plan.windows_a_step), p=shares / shares.sum()):
        parts = []
        for place, number in enumerate(drawn):
            inputs, labels = samples[number][:2]
            centre = int(focus[number].searchsorted(random.random() * focus[number][-1], "right"))
            start = max(min(centre - plan.window // 2, len(labels) - plan.window), 0)
            rows = slice(start, start + plan.window)
            # Now and then no word is known, as in a language that the models have not met.
            known = ids[number][rows].clip(max=1 if random.random() < _FOREIGN_SHARE else None)
            parts.append((inputs.features.values[rows], known, inputs.groups[rows] * len(drawn) + place, labels[rows]))
        numbers, words, groups, labels_drawn = (
            torch.from_numpy(np.concatenate(column)) for column in zip(*parts, strict=True)
        )
        words = torch.where((torch.rand(words.shape) < plan.word_dropout) & (words > 0), 1, words)
        numbers = operations.thin((numbers.float() - torch.from_numpy(mean)) * torch.from_numpy(scale))
        with fast_arithmetic() if plan.low_precision else nullcontext():
            scores = forward(weights, plan.layers, numbers, words, groups, operations).float()
        loss = (loss_of(scores, labels_drawn) * labels_drawn[:, -1]).sum() / (plan.window * len(drawn))
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(list(weights.values()), 1.0)
        optimiser.step()
        schedule.step()

    learned = {name: weight.detach().numpy() for name, weight in weights.items()}
    # The standardisation moves into the first layer, so that inference needs none.
    learned["numbers"] = learned["numbers"] * scale[:, None]
    learned["bias"] = learned["bias"] - mean @ learned["numbers"]
    return Network(samples[0].inputs.features.names, plan.layers, vocabulary, learned)


def _vocabulary(samples: Sequence[Sample], least_votes: float) -> Array:
    """Only words that many documents use, so that no name or rare term is learned, or stored in the model."""
    votes: Counter[int] = Counter()
    for sample in samples:
        votes.update(dict.fromkeys(np.unique(sample.inputs.words).tolist(), sample.votes))
    return np.array(sorted(word for word, count in votes.items() if word and count >= least_votes) or [1], np.uint64)


def _initial_weights(plan: Plan, numbers: int, words: int, word_slots: int) -> dict[str, Tensor]:
    def matrix(rows: int, columns: int, gain: float = 1.0) -> Tensor:
        return torch.randn(rows, columns) * gain / math.sqrt(rows)

    width = plan.width
    weights = {
        "embedding": torch.randn(words, _EMBEDDING) * 0.05,
        "numbers": matrix(numbers, width),
        "words": matrix(word_slots * _EMBEDDING, width),
        "bias": torch.zeros(width),
        "scores": matrix(width, plan.outputs, 0.3),
        "scores.bias": torch.zeros(plan.outputs),
    }
    for position, layer in enumerate(plan.layers):
        weights[f"{position}.mix"] = matrix(3 * width if layer.startswith("near") else width, width)
        weights[f"{position}.bias"] = torch.zeros(width)
        weights[f"{position}.out"] = matrix(width, width, 0.3)
        if layer.startswith("group"):
            weights[f"{position}.summary"] = matrix(width, _SUMMARY)
            weights[f"{position}.spread"] = matrix(_SUMMARY, width)
    return {name: weight.requires_grad_() for name, weight in weights.items()}
