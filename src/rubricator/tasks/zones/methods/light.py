"""The default zone classifier: a small network over the whole sequence of blocks, then the likeliest run of zones."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from rubricator.arrays import changes
from rubricator.document import ZONES, Block, Zone
from rubricator.networks.network import Matrix, Network, softmax
from rubricator.tasks.zones.methods.format_1 import FORMAT_1_FEATURES
from rubricator.tasks.zones.methods.lexicon import Lexicon
from rubricator.tasks.zones.methods.light_features import zone_inputs
from rubricator.tasks.zones.skeleton import skeleton_of

_FILE = "zones.npz"
_AGREES = re.compile(r"(?i)now,? therefore").match
_CERTAIN = 0.995
_SUREST_START = 7.0  # log-odds


@dataclass(frozen=True)
class LightClassifier:
    """The network scores each zone, and then the start of a new one.

    `transitions` hold the log probability of each zone (column) after each other, and in the last row at the start.
    """

    network: Network
    lexicon: Lexicon
    transitions: Matrix

    def classify(self, blocks: Sequence[Block]) -> list[Zone]:
        skeleton = skeleton_of(blocks)
        scores = self.network(zone_inputs(skeleton, self.lexicon))
        # The first release's models have no score for a start, which sums to 0.
        starts = scores[:, len(ZONES) :].sum(axis=1).clip(-_SUREST_START, _SUREST_START)
        path = _likeliest_path(softmax(scores[:, : len(ZONES)]), starts, self.transitions)
        _end_recitals(skeleton.blocks, path)
        return [path[position] for position in skeleton.stand_in]

    def save(self, folder: Path) -> None:
        more: dict[str, Any] = {
            "transitions": self.transitions,
            "phrases": self.lexicon.keys,
            "phrase_scores": self.lexicon.scores,
        }
        replace(self.network, weights=self.network.weights | more).save(folder / _FILE)


def load(folder: Path) -> LightClassifier:
    network = Network.load(folder / _FILE, FORMAT_1_FEATURES)
    stored: dict[str, Any] = network.weights
    lexicon = Lexicon(stored.pop("phrases", np.zeros(0, int)), stored.pop("phrase_scores", np.zeros((0, len(ZONES)))))
    return LightClassifier(network, lexicon, stored.pop("transitions"))


def _end_recitals(blocks: Sequence[Block], path: list[Zone]) -> None:
    """After "Now, therefore", a numbered heading opens the body."""
    in_body, before = False, None
    for position, zone in enumerate(path):
        if zone == before == "recitals":
            block = blocks[position]
            in_body = in_body or bool(block.role == "heading" and block.number and _AGREES(blocks[position - 1].text))
            path[position] = "body" if in_body else zone
        else:
            in_body, before = False, zone


def _likeliest_path(chances: Matrix, starts: Matrix, transitions: Matrix) -> list[Zone]:
    """Viterbi. A stretch of blocks that are all certain of one zone moves as one, which leaves few steps."""
    certain = np.where(chances.max(axis=1) > _CERTAIN, chances.argmax(axis=1), -1)
    starts_step = changes(certain) | (certain < 0)
    evidence = np.add.reduceat(np.log(chances + 1e-4), np.flatnonzero(starts_step))
    moves = transitions[:-1].T + starts[starts_step, None, None] * (1 - np.eye(len(ZONES))) + evidence[:, :, None]
    best = transitions[-1] + evidence[0]
    for routes in moves[1:]:
        routes += best
        best = routes.max(axis=1)
    path = [int(best.argmax())]
    for choice in moves[:0:-1].argmax(axis=2).tolist():
        path.append(choice[path[-1]])
    return [ZONES[path[-step]] for step in starts_step.cumsum().tolist()]
