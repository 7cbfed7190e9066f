"""A document's lines to its blocks, stage by stage."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from rubricator.arrays import Array
from rubricator.document import Block
from rubricator.layout.lines import PageLines
from rubricator.networks.network import Inputs, Models
from rubricator.read.page import Bookmark
from rubricator.structure.blocks import Draft
from rubricator.structure.drafts import draft_passages, in_reading_order
from rubricator.structure.flow import Flow
from rubricator.structure.furniture import FURNITURE_CHANCE, furniture_chances, furniture_role, is_clause_number
from rubricator.structure.hints import favour_headings, hinted_levels, trusted_levels
from rubricator.structure.letters import settle_letters
from rubricator.structure.line_features import own_features, own_words
from rubricator.structure.nodes import NODE_ROLES, Nodes
from rubricator.structure.passages import STRAY, Passage, Verdicts, cut_passages
from rubricator.structure.pictures import place_pictures
from rubricator.structure.sheet import Sheet
from rubricator.structure.tree import Relations, decode, place_passages
from rubricator.structure.writing import write_blocks

if TYPE_CHECKING:
    from rubricator.tasks.titles.protocol import TitleClassifier

_STRAY_DOUBT = 1.0  # as with FURNITURE_CHANCE, a close call stays content


def analyse(
    pages: Sequence[PageLines], bookmarks: Sequence[Bookmark], models: Models, titles: "TitleClassifier | None" = None
) -> list[Block]:
    if not any(page.texts for page in pages):
        figures = [draft for _, draft in place_pictures(pages, [])]
        return [Block(f"b{k}", "figure", "", regions=tuple(draft.pictures)) for k, draft in enumerate(figures, 1)]
    sheet = Sheet(pages)
    own, words = own_features(sheet), own_words(sheet)
    furniture = furniture_chances(sheet, own, words, models.furniture)
    drafts = [
        Draft(furniture_role(sheet, line), [line], float(furniture[line]))
        for line in np.flatnonzero(furniture > FURNITURE_CHANCE).tolist()
    ]
    if len(drafts) < len(sheet):
        flow = Flow(sheet, np.flatnonzero(furniture <= FURNITURE_CHANCE))
        hints = hinted_levels(flow, bookmarks)
        verdicts = judge_lines(flow, flow.inputs(own, words), hints, models)
        passages = cut_passages(flow, verdicts)
        if titles is not None:
            from rubricator.tasks.titles.protocol import retitle

            passages = retitle(flow, passages, verdicts, titles)
        drafts += draft_passages(flow, passages, _parents(flow, passages, hints, models))
    return write_blocks(sheet, in_reading_order(sheet, drafts))


def judge_lines(flow: Flow, inputs: Inputs, hints: Sequence[Array], models: Models) -> Verdicts:
    scores = models.lines(inputs)
    scores[:, STRAY] -= _STRAY_DOUBT
    scores[is_clause_number(flow.sheet)[flow.chosen], STRAY] = -np.inf
    favour_headings(scores, hints)
    return settle_letters(flow, Verdicts.from_scores(scores))


def _parents(flow: Flow, passages: list[Passage], hints: list[Array], models: Models) -> list[int]:
    if not any(passage.role in NODE_ROLES for passage in passages):
        return [-1] * len(passages)
    nodes = Nodes(flow, passages)
    parents = decode(relations := Relations(nodes, models.tree))
    if (levels := trusted_levels(hints, nodes.first, nodes.heading, parents)) is not None:
        relations.hint(levels)
        parents = decode(relations)
    return place_passages(passages, nodes, parents)
