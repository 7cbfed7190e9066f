"""The tree. Each node closes some of the open nodes above it and becomes the child of the last that stays open."""

from collections.abc import Sequence

import numpy as np

from rubricator.arrays import Array
from rubricator.document import FURNITURE
from rubricator.document.numbering import ATTACHMENT_WORD
from rubricator.networks.network import Network, softmax
from rubricator.structure.nodes import Nodes
from rubricator.structure.passages import Passage

# How a node stands to an open one: it lies inside it, is its next sibling, or closes its parent too.
INSIDE, SIBLING, OUTSIDE = range(3)
_DEEPEST = 12
_BATCH, _RECENT_KINDS = 64, 7
_HINT_WEIGHT, _LIST_WEIGHT = 2.0, 4.0
_STANDS_ALONE = frozenset({"title", "author", "affiliation", *FURNITURE})


class Relations:
    """The tree model's log probabilities of the three relations, for pairs of nodes, worked out as they are needed."""

    def __init__(self, nodes: Nodes, network: Network) -> None:
        self._nodes, self._network = nodes, network
        self._kinds, self._headings = nodes.kind.tolist(), nodes.heading.tolist()
        self._as_earlier = network.weigh(nodes.own) + network.weigh_words(nodes.words)
        self._as_later = network.weigh(nodes.own, nodes.own.shape[1])
        self._as_later += network.weigh_words(nodes.words, nodes.words.shape[1])
        self._levels = np.zeros(len(nodes), int)
        self._scored: list[tuple[Array, Array, Array]] = []
        # For each node, by earlier node: what being its sibling, and being outside it, gain over being inside.
        self.gains: list[dict[int, tuple[float, float]]] = [{} for _ in range(len(nodes))]

    def hint(self, levels: Array) -> None:
        """Hinted heading levels (0: none) tip close calls from now on."""
        self._levels = levels
        for earlier, later, scores in self._scored:
            both = np.flatnonzero((levels[earlier] > 0) & (levels[later] > 0))
            self._note(earlier[both], later[both], scores[both])

    def score_ahead(self, spine: list[int], start: int) -> None:
        """The pairs that the next nodes are likely to need, since one large call is far cheaper than many small ones.

        An open node is nearly always the latest of its kind.
        """
        kinds, headings, gains = self._kinds, self._headings, self.gains
        recent: tuple[dict[int, int], dict[int, int]] = ({}, {})
        wanted, counts = list[int](), []
        for node in spine:
            recent[headings[node]][-1 - node] = node
        for node in range(start, min(start + _BATCH, len(gains))):
            candidates = [*recent[0].values(), *recent[1].values()]
            if known := gains[node]:
                candidates = [earlier for earlier in candidates if earlier not in known]
            wanted += candidates
            counts.append(len(candidates))
            latest = recent[headings[node]]
            latest.pop(kinds[node], None)
            latest[kinds[node]] = node
            if len(latest) > _RECENT_KINDS:
                del latest[next(iter(latest))]
        earlier, later = np.array(wanted), np.arange(start, start + len(counts)).repeat(counts)
        weighed = self._network.weigh(self._nodes.compared(earlier, later), 2 * self._nodes.own.shape[1])
        weighed += self._as_earlier.take(earlier, axis=0)
        weighed += self._as_later.take(later, axis=0)
        scores = self._network.score(weighed)
        scores[:, INSIDE] += _LIST_WEIGHT * self._nodes.interrupts_list(earlier, later)
        self._scored.append((earlier, later, scores))
        self._note(earlier, later, scores)

    def _note(self, earlier: Array, later: Array, scores: Array) -> None:
        scores, upper, lower = scores.T.copy(), self._levels[earlier], self._levels[later]
        hinted = np.flatnonzero((upper > 0) & (lower > 0))
        scores[1 - np.sign(lower[hinted] - upper[hinted]), hinted] += _HINT_WEIGHT
        inside, sibling, outside = softmax(scores.T).T
        # After a mistake higher up, a true sibling or outsider can only be placed as the other. Both close the node.
        gains = np.log([sibling + 0.2 * outside + 1e-5, outside + 0.2 * sibling + 1e-5]) - np.log(inside + 1e-5)
        for first, second, pair in zip(
            earlier.tolist(), later.tolist(), zip(*gains.tolist(), strict=True), strict=True
        ):
            self.gains[second][first] = pair


def decode(relations: Relations) -> list[int]:
    """Each node's parent, or -1."""
    parents: list[int] = []
    spine: list[int] = []
    for node, gains in enumerate(relations.gains):
        # Start from keeping every node open, then close them one by one from the inside.
        best, kept, closing = 0.0 if len(spine) < _DEEPEST else -np.inf, len(spine), 0.0
        for depth in range(len(spine) - 1, -1, -1):
            if spine[depth] not in gains:
                relations.score_ahead(spine, node)
            sibling, outside = gains[spine[depth]]
            if closing + sibling > best:
                best, kept = closing + sibling, depth
            closing += outside
        del spine[kept:]
        parents.append(spine[-1] if spine else -1)
        spine.append(node)
    return parents


def place_passages(passages: Sequence[Passage], nodes: Nodes, node_parents: list[int]) -> list[int]:
    """Each passage's parent, or -1. Tables, notes and the like belong to the section or clause that they stand in."""
    node_of = dict(zip(nodes.passage.tolist(), range(len(nodes)), strict=True))
    passage_of = [*nodes.passage.tolist(), -1]
    parents, holder, root = [], -1, -1
    for position, passage in enumerate(passages):
        if (node := node_of.get(position)) is not None:
            parent = passage_of[node_parents[node]]
            holder = parent if passage.role == "paragraph" and not passage.run_in else position
            root = node if parent < 0 else root
        elif passage.role == "signature":
            parent = passage_of[root] if root >= 0 and nodes.numbers.word_kind[root] == ATTACHMENT_WORD else -1
        else:
            parent = -1 if passage.role in _STANDS_ALONE else holder
        parents.append(parent)
    return parents
