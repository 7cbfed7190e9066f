"""The tree. Each node closes some of the open nodes above it and becomes the child of the last that stays open."""

from collections.abc import Sequence

import numpy as np

from rubricator.arrays import Array
from rubricator.document import FURNITURE
from rubricator.structure.network import Network, softmax
from rubricator.structure.nodes import Nodes
from rubricator.structure.numbering import ATTACHMENT_WORD
from rubricator.structure.passages import Passage

# How a node stands to an open one: it lies inside it, is its next sibling, or closes its parent too.
INSIDE, SIBLING, OUTSIDE = range(3)
_DEEPEST = 12
_BATCH, _RECENT_KINDS = 64, 7
_HINT_WEIGHT, _LIST_WEIGHT = 2.0, 4.0
_STANDS_ALONE = frozenset({"title", "author", "affiliation", *FURNITURE})


def decode(nodes: Nodes, network: Network, levels: Array | None = None) -> list[int]:
    """Each node's parent, or -1. `levels` are hinted heading levels (0: none) that tip close calls."""
    parents: list[int] = []
    spine: list[int] = []
    scores: dict[tuple[int, int], list[float]] = {}
    for node in range(len(nodes)):
        if not all((earlier, node) in scores for earlier in spine):
            scores = _score_ahead(nodes, network, spine, node, levels)
        relations = [scores[earlier, node] for earlier in spine]
        # Start from keeping every node open, then close them one by one from the inside.
        best, kept, closing = 0.0 if len(spine) < _DEEPEST else -np.inf, len(spine), 0.0
        for depth in reversed(range(len(spine))):
            inside, sibling, outside = relations[depth]
            if closing + sibling - inside > best:
                best, kept = closing + sibling - inside, depth
            closing += outside - inside
        del spine[kept:]
        parents.append(spine[-1] if spine else -1)
        spine.append(node)
    return parents


def _score_ahead(
    nodes: Nodes, network: Network, spine: list[int], start: int, levels: Array | None
) -> dict[tuple[int, int], list[float]]:
    """Log probabilities for the pairs that the next nodes are likely to need, since one large call is far cheaper
    than many small ones. An open node is nearly always the latest of its kind.
    """
    stop = min(start + _BATCH, len(nodes))
    pairs = []
    recent: tuple[dict[int, int], dict[int, int]] = ({}, {})
    for node, kind, heading in zip(
        range(start, stop), nodes.kind[start:stop].tolist(), nodes.heading[start:stop].tolist(), strict=True
    ):
        pairs += [(earlier, node) for earlier in (*spine, *recent[0].values(), *recent[1].values())]
        latest = recent[heading]
        latest.pop(kind, None)
        latest[kind] = node
        if len(latest) > _RECENT_KINDS:
            del latest[next(iter(latest))]
    earlier_nodes, later_nodes = np.array(pairs).T
    raw = network(nodes.pair_inputs(earlier_nodes, later_nodes))
    raw[:, INSIDE] += _LIST_WEIGHT * nodes.interrupts_list(earlier_nodes, later_nodes)
    if levels is not None:
        hinted = np.flatnonzero((levels[earlier_nodes] > 0) & (levels[later_nodes] > 0))
        raw[hinted, 1 - np.sign(levels[later_nodes[hinted]] - levels[earlier_nodes[hinted]])] += _HINT_WEIGHT
    chances = softmax(raw)
    # After a mistake higher up, a true sibling or outsider can only be placed as the other, and either closes the node.
    chances[:, [SIBLING, OUTSIDE]] += 0.2 * chances[:, [OUTSIDE, SIBLING]]
    return dict(zip(pairs, np.log(chances + 1e-5).tolist(), strict=True))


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
