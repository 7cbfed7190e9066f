"""Training the three structure models, each on what the one before it leaves."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
import torch
from torch.nn import functional

from rubricator.arrays import Array
from rubricator.document import ROLES
from rubricator.learn.example import Example
from rubricator.learn.fit import Plan, Sample, fit
from rubricator.learn.targets import RUNNING_TEXT, UNKNOWN
from rubricator.networks.network import Network, Tensor
from rubricator.structure.analyse import furniture_chances
from rubricator.structure.blocks.cutting import cut_blocks
from rubricator.structure.furniture.features import furniture_inputs
from rubricator.structure.furniture.roles import FURNITURE_CHANCE, is_out_of_the_text
from rubricator.structure.lines.content import Content
from rubricator.structure.lines.context_features import line_inputs
from rubricator.structure.lines.own_features import own_inputs
from rubricator.structure.lines.style import DocumentStyle
from rubricator.structure.lines.verdicts import CLASSES, STRAY, Verdicts
from rubricator.structure.models import Models
from rubricator.structure.outline.features import pair_inputs
from rubricator.structure.outline.nodes import Node, Outline
from rubricator.structure.outline.relations import INSIDE, OUTSIDE, SIBLING

FURNITURE_PLAN = Plan(["near 1", "group 0"], 48, 1, steps=5000, window=200, windows_a_step=10, least_votes=25)
LINES_PLAN = Plan(
    ["near 1", "near 2", "group 0", "group 1", "near 4", "group 2", "near 1"],
    80,
    len(CLASSES) + 2,
    steps=20000,
    window=300,
    windows_a_step=8,
    least_votes=12,
)
TREE_PLAN = Plan(["self"], 80, 3, steps=10000, window=24, windows_a_step=48, least_votes=25)
_LEFT_IN = 0.03
_MOST_PAIRS = 1500  # of one document
_CLASS_COLUMNS = [ROLES.index(role) for role in CLASSES]
_TEXT_COLUMNS = [CLASSES.index(role) for role in RUNNING_TEXT]


def train_models(examples: Sequence[Example], effort: float = 1.0, seed: int = 0) -> Models:
    """`effort` scales the number of training steps."""
    furniture_plan, lines_plan, tree_plan = (
        replace(plan, steps=int(plan.steps * effort)) for plan in (FURNITURE_PLAN, LINES_PLAN, TREE_PLAN)
    )
    random = np.random.default_rng(seed)

    def variants() -> Iterator[Example]:
        """Made anew for each network, since together they would fill the memory."""
        return (variant for example in examples for variant in example.with_variants(random))

    furniture = fit([furniture_sample(one) for one in variants()], furniture_plan, furniture_loss, seed)
    contents = _with_contents(variants(), furniture, random)
    lines = fit([lines_sample(example, content) for example, content in contents], lines_plan, lines_loss, seed)
    contents = _with_contents((one for one in variants() if one.targets.has_tree), furniture, random)
    pairs = [sample for example, content in contents for sample in tree_samples(example, content, lines, random)]
    return Models(furniture, lines, fit(pairs, tree_plan, tree_loss, seed))


def _with_contents(
    examples: Iterable[Example], furniture: Network, random: np.random.Generator
) -> Iterator[tuple[Example, Content]]:
    for example in examples:
        if content := content_of(example, furniture, random):
            yield example, content


def furniture_sample(example: Example) -> Sample:
    known, style = example.targets.furniture, DocumentStyle(example.pages)
    return example.sample(furniture_inputs(style, own_inputs(style)), np.column_stack([known, known != UNKNOWN]))


def furniture_loss(scores: Tensor, labels: Tensor) -> Tensor:
    return _yes_no_loss(scores[:, 0], labels[:, 0])


def _yes_no_loss(scores: Tensor, truth: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(scores, truth.clamp(min=0), reduction="none") * (truth >= 0)


def content_of(example: Example, furniture: Network, random: np.random.Generator) -> Content | None:
    """A little furniture is left in, as it will be on new documents."""
    known, style = example.targets.furniture, DocumentStyle(example.pages)
    kept = (np.array(furniture_chances(style, own_inputs(style), furniture)) <= FURNITURE_CHANCE) | (known == 0)
    kept |= (known == 1) & (random.random(len(known)) < _LEFT_IN)
    kept &= [not is_out_of_the_text(line) for line in style.lines]
    return Content(style, list(compress(style.lines, kept))) if kept.any() else None


def lines_sample(example: Example, content: Content) -> Sample:
    return example.sample(line_inputs(content, own_inputs(content.style)), _line_labels(example, content))


def _line_labels(example: Example, content: Content) -> Array:
    """For each content line: the classes that it may have, its start, its run-in heading, and its weight."""
    targets, chosen = example.targets, [line.index for line in content.lines]
    allowed, start, run_in = targets.allowed[chosen][:, _CLASS_COLUMNS], targets.start[chosen], targets.run_in[chosen]
    # The line network has no class for code, which another network finds.
    allowed[:, CLASSES.index("paragraph")] |= targets.allowed[chosen, ROLES.index("code")]
    allowed[:, STRAY] = targets.furniture[chosen] != 0
    informative = ~allowed.all(axis=1) | (start != UNKNOWN)
    # Headings and the rarer roles are few lines, but most of what a user looks at.
    emphasis = np.where(~allowed[:, _TEXT_COLUMNS].any(axis=1) | (run_in == 1), 2.0, 1.0)
    emphasis[allowed[:, CLASSES.index("table")] | allowed[:, CLASSES.index("contents_entry")]] = 1.0
    return np.column_stack([allowed, start, run_in, informative * emphasis])


def lines_loss(scores: Tensor, labels: Tensor) -> Tensor:
    classes = len(CLASSES)
    roles = scores[:, :classes]
    among_allowed = torch.logsumexp(roles - 1e4 * (1 - labels[:, :classes]), dim=1)
    loss = torch.logsumexp(roles, dim=1) - among_allowed
    return (
        loss + _yes_no_loss(scores[:, -2], labels[:, classes]) + 2 * _yes_no_loss(scores[:, -1], labels[:, classes + 1])
    )


def tree_samples(example: Example, content: Content, lines: Network, random: np.random.Generator) -> Iterator[Sample]:
    """The nodes are the line model's, put right wherever the truth is known."""
    labels = _line_labels(example, content)
    allowed, (start, run_in) = labels[:, : len(CLASSES)], labels[:, len(CLASSES) : -1].T
    scores = lines(line_inputs(content, own_inputs(content.style)))
    scores[:, :-2] -= 50 * (1 - allowed)
    scores[:, -2:] += np.where(
        np.column_stack([start, run_in]) == UNKNOWN, 0, 100 * np.column_stack([start, run_in]) - 50
    )
    outline = Outline(content, cut_blocks(content, Verdicts(scores)))
    first_lines, pages = [node.line.index for node in outline.nodes], [node.line.page for node in outline.nodes]
    # Labels may cover only some pages, and what was open before a gap is not known after it.
    labelled_pages = np.unique([line.page for line in compress(content.lines, labels[:, -1] > 0)])
    excerpts = (pages - labelled_pages.searchsorted(pages)).tolist()
    for depths in (example.targets.depth[first_lines], example.targets.level[first_lines]):
        if pairs := list(_pairs(outline.nodes, depths.tolist(), excerpts)):
            earlier, later, relation = random.permutation(np.array(pairs))[:_MOST_PAIRS].T.tolist()
            weight = [2.0 if outline.nodes[position].is_heading else 1.0 for position in later]
            yield example.sample(pair_inputs(outline, earlier, later), np.column_stack([relation, weight]))


def _pairs(nodes: list[Node], depths: list[int], excerpts: list[int]) -> Iterator[tuple[int, int, int]]:
    """Each node of known depth, with each node that is open when it comes, and how the two stand.

    After a mistake the decoder also asks about nodes that are in truth closed. So those that the node resembles or
    continues are added.
    """
    spine: list[int] = []
    parents: dict[int, int] = {}
    for node, depth in enumerate(depths):
        if depth == UNKNOWN:
            continue
        if spine and excerpts[spine[-1]] != excerpts[node]:
            spine.clear()
            parents.clear()
        kept = sum(depths[earlier] < depth for earlier in spine)
        for place, earlier in enumerate(spine):
            is_sibling = place == kept and (place > 0 or depths[earlier] == depth)
            yield earlier, node, INSIDE if place < kept else SIBLING if is_sibling else OUTSIDE
        parents[node] = spine[kept - 1] if kept else -1
        alike = nodes[node].previous_alike if nodes[node].is_heading else -1
        for earlier in {alike, nodes[node].item.previous, nodes[node].item.extends}:
            if earlier in parents and earlier not in spine:
                is_sibling = parents[earlier] == parents[node] and (kept > 0 or depths[earlier] == depth)
                yield earlier, node, SIBLING if is_sibling else OUTSIDE
        spine[kept:] = [node]


def tree_loss(scores: Tensor, labels: Tensor) -> Tensor:
    return functional.cross_entropy(scores, labels[:, 0].long(), reduction="none", label_smoothing=0.01)
