"""The tree. Each node closes some of the open nodes above it and becomes the child of the last that stays open."""

# Compiled with Cython.

from math import exp, inf, log
from typing import final

from rubricator.document import FURNITURE
from rubricator.document.numbering import ATTACHMENT_WORD
from rubricator.networks.network import Matrix, Network
from rubricator.structure.blocks.text_block import TextBlock
from rubricator.structure.outline.features import EARLIER, LATER, node_inputs, pair_features
from rubricator.structure.outline.nodes import Node, Outline

# How a node stands to an open one: it lies inside it, is its next sibling, or closes its parent too.
INSIDE, SIBLING, OUTSIDE = range(3)
_DEEPEST = 12
_BATCH, _RECENT_KINDS = 64, 7
_HINT_WEIGHT = 2.0
_STANDS_ALONE = frozenset({"title", "author", "affiliation", *FURNITURE})


@final
class TreeDecoder:
    """It asks the tree network about pairs of nodes as they are needed, and keeps the answers."""

    _outline: Outline
    _network: Network
    _node_features: tuple[str, ...]
    _as_earlier: Matrix  # what each node adds to the network's first layer, as one or the other of a pair
    _as_later: Matrix
    _scores: list[dict[int, list[float]]]  # for each node, by earlier node

    def __init__(self, outline: Outline, network: Network) -> None:
        self._outline, self._network = outline, network
        own, words, _ = node_inputs(outline)
        earlier, later = own.prefixed(EARLIER), own.prefixed(LATER)
        self._node_features = earlier.names + later.names
        self._as_earlier = network.weigh(earlier) + network.weigh_words(words)
        self._as_later = network.weigh(later) + network.weigh_words(words, words.shape[1])
        self._scores = [{} for _ in range(len(outline.nodes))]

    def decode(self, levels: list[int]) -> list[int]:
        """Each node's parent, or -1. `levels` are the nodes' hinted heading levels (0: none), which tip close calls."""
        parents: list[int] = []
        spine: list[int] = []  # the open nodes, from the root down
        for node in range(len(self._scores)):
            # Start from keeping every node open, then close them one by one from the inside.
            best: float = 0.0 if len(spine) < _DEEPEST else -inf
            kept, closing = len(spine), 0.0
            for depth in range(len(spine) - 1, -1, -1):
                if spine[depth] not in self._scores[node]:
                    self._score_ahead(spine, node)
                as_sibling, as_outside = _gains(self._scores[node][spine[depth]], levels[spine[depth]], levels[node])
                if closing + as_sibling > best:
                    best, kept = closing + as_sibling, depth
                closing += as_outside
            del spine[kept:]
            parents.append(spine[-1] if spine else -1)
            spine.append(node)
        return parents

    def _score_ahead(self, spine: list[int], start: int) -> None:
        """Scores the pairs that the next nodes are likely to need, since one large call is far cheaper than many."""
        nodes = self._outline.nodes
        headings: list[Node] = [nodes[position] for position in spine if nodes[position].is_heading]
        others: list[Node] = [nodes[position] for position in spine if not nodes[position].is_heading]
        earlier: list[int] = []
        later: list[int] = []
        candidate: Node
        for position in range(start, min(start + _BATCH, len(nodes))):
            for candidate in headings + others:
                if candidate.position not in self._scores[position]:
                    earlier.append(candidate.position)
                    later.append(position)
            _remember(headings if nodes[position].is_heading else others, nodes[position], start)
        pairs = pair_features(self._outline, earlier, later)
        if start == 1:
            self._network.check_features(self._node_features + pairs.names)
        weighed = self._network.weigh(pairs)
        weighed += self._as_earlier.take(earlier, axis=0)
        weighed += self._as_later.take(later, axis=0)
        scores = self._network.score(weighed).tolist()
        for k in range(len(later)):
            self._scores[later[k]][earlier[k]] = scores[k]


def _remember(recent: list[Node], node: Node, start: int) -> None:
    """An open node is nearly always the latest of its kind, or one that was open at the `start`."""
    for place in range(len(recent)):
        if recent[place].kind is node.kind and recent[place].position >= start:
            del recent[place]
            break
    recent.append(node)
    if len(recent) > _RECENT_KINDS:
        del recent[0]


def _gains(scores: list[float], upper_level: int, lower_level: int) -> tuple[float, float]:
    """What being the open node's sibling, and being outside it, gain in log probability over being inside it."""
    inside, sibling, outside = scores[INSIDE], scores[SIBLING], scores[OUTSIDE]
    if upper_level > 0 and lower_level > 0:
        inside += _HINT_WEIGHT * (lower_level > upper_level)
        sibling += _HINT_WEIGHT * (lower_level == upper_level)
        outside += _HINT_WEIGHT * (lower_level < upper_level)
    highest = max(inside, sibling, outside)
    inside, sibling, outside = exp(inside - highest), exp(sibling - highest), exp(outside - highest)
    floor = 1e-5 * (inside + sibling + outside)
    # After a mistake higher up, a true sibling or outsider can only be placed as the other. Both close the node.
    as_sibling, as_outside = sibling + 0.2 * outside + floor, outside + 0.2 * sibling + floor
    return log(as_sibling / (inside + floor)), log(as_outside / (inside + floor))


def set_parents(blocks: list[TextBlock], nodes: list[Node], parents: list[int]) -> None:
    """Tables, notes and the like belong to the section or clause that they stand in."""
    holder: TextBlock | None = None
    attachment: TextBlock | None = None  # the root above, if it is an exhibit or the like
    position = 0
    for block in blocks:
        if position < len(nodes) and nodes[position].block is block:
            block.parent = nodes[parents[position]].block if parents[position] >= 0 else None
            holder = block.parent if block.role == "paragraph" and not block.run_in_chance else block
            if block.parent is None:
                attachment = block if nodes[position].item.word_kind == ATTACHMENT_WORD else None
            position += 1
        elif block.role == "signature":
            block.parent = attachment
        else:
            block.parent = None if block.role in _STANDS_ALONE else holder
