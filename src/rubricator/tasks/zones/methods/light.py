"""The default zone classifier: a small network over the whole sequence of blocks, then the likeliest run of zones."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from rubricator.arrays import Array, changes, true_runs
from rubricator.document import ZONES, Block, Zone
from rubricator.networks.network import Network, softmax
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
    transitions: Array

    def classify(self, blocks: Sequence[Block]) -> list[Zone]:
        skeleton = skeleton_of(blocks)
        inputs = zone_inputs(skeleton, self.lexicon)
        scores = self.network(inputs._replace(numbers=inputs.numbers[:, : len(self.network.weights["numbers"])]))
        # The first release's models have no score for a start, which sums to 0.
        starts = scores[:, len(ZONES) :].sum(axis=1).clip(-_SUREST_START, _SUREST_START)
        path = _likeliest_path(softmax(scores[:, : len(ZONES)]), starts, self.transitions)
        _end_recitals(skeleton.blocks, path)
        return [ZONES[number] for number in path[skeleton.stand_in].tolist()]

    def save(self, folder: Path) -> None:
        more = {"transitions": self.transitions, "phrases": self.lexicon.keys, "phrase_scores": self.lexicon.scores}
        replace(self.network, weights=self.network.weights | more).save(folder / _FILE)


def load(folder: Path) -> LightClassifier:
    network = Network.load(folder / _FILE)
    stored = network.weights
    lexicon = Lexicon(stored.pop("phrases", np.zeros(0, int)), stored.pop("phrase_scores", np.zeros((0, len(ZONES)))))
    return LightClassifier(network, lexicon, stored.pop("transitions"))


def _end_recitals(blocks: Sequence[Block], path: Array) -> None:
    """After "Now, therefore", a numbered heading opens the body."""
    for start, end in true_runs(path == ZONES.index("recitals")).tolist():
        for position in range(start + 1, end):
            block = blocks[position]
            if block.role == "heading" and block.number and _AGREES(blocks[position - 1].text):
                path[position:end] = ZONES.index("body")


def _likeliest_path(chances: Array, starts: Array, transitions: Array) -> Array:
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
    zones: Array = np.array(path[::-1])[starts_step.cumsum() - 1]
    return zones
