"""A document's lines to its blocks, stage by stage."""

from collections.abc import Sequence

import numpy as np

from rubricator.arrays import Array
from rubricator.document import FURNITURE, Block
from rubricator.layout.lines import PageLines
from rubricator.read.page import Bookmark
from rubricator.structure.blocks import BlockWriter, Draft
from rubricator.structure.flow import Flow
from rubricator.structure.furniture import furniture_chances, furniture_role
from rubricator.structure.hints import favour_headings, hinted_levels, trusted_levels
from rubricator.structure.line_features import own_features, own_words
from rubricator.structure.network import Models
from rubricator.structure.nodes import NODE_ROLES, Nodes
from rubricator.structure.passages import CLASSES, STRAY, Passage, Verdicts, cut_passages
from rubricator.structure.pictures import place_pictures
from rubricator.structure.sheet import Sheet
from rubricator.structure.tree import decode, place_passages

# Content taken for furniture is missing from Markdown, which is worse than a header left in.
_FURNITURE = 0.6


def analyse(pages: Sequence[PageLines], bookmarks: Sequence[Bookmark], models: Models) -> list[Block]:
    if not any(page.texts for page in pages):
        figures = [draft for _, draft in place_pictures(pages, [])]
        return [Block(f"b{k}", "figure", "", regions=tuple(draft.pictures)) for k, draft in enumerate(figures, 1)]
    sheet = Sheet(pages)
    own, words = own_features(sheet), own_words(sheet)
    furniture = furniture_chances(sheet, own, words, models.furniture)
    drafts = [
        Draft(furniture_role(sheet, line), [line], float(furniture[line]))
        for line in np.flatnonzero(furniture > _FURNITURE).tolist()
    ]
    if len(drafts) < len(sheet):
        flow = Flow(sheet, np.flatnonzero(furniture <= _FURNITURE))
        hints = hinted_levels(flow, bookmarks)
        scores = models.lines(flow.inputs(own, words))
        favour_headings(scores, hints)
        passages = cut_passages(flow, Verdicts.from_scores(scores))
        drafts += _draft(flow, passages, _parents(flow, passages, hints, models))
    return BlockWriter(sheet).write(_in_reading_order(sheet, drafts))


def _parents(flow: Flow, passages: list[Passage], hints: list[Array], models: Models) -> list[int]:
    if not any(passage.role in NODE_ROLES for passage in passages):
        return [-1] * len(passages)
    nodes = Nodes(flow, passages)
    parents = decode(nodes, models.tree)
    if (levels := trusted_levels(hints, nodes.first, nodes.heading, parents)) is not None:
        parents = decode(nodes, models.tree, levels)
    return place_passages(passages, nodes, parents)


def _draft(flow: Flow, passages: list[Passage], parents: list[int]) -> list[Draft]:
    chosen, drafts, opened = flow.chosen.tolist(), list[Draft](), []
    for passage, parent in zip(passages, parents, strict=True):
        first, lines = passage.lines[0], [chosen[position] for position in passage.lines]
        role = furniture_role(flow.sheet, lines[0]) if passage.role == CLASSES[STRAY] else passage.role
        draft = Draft(role, lines, passage.confidence, drafts[parent] if parent >= 0 else None)
        if (passage.is_heading or role == "list_item") and (marker := flow.markers[first]):
            draft.number = marker.number
        drafts.append(draft)
        if passage.run_in:
            opened.append(_split_run_in(flow, passage, draft))
    return drafts + opened


def _split_run_in(flow: Flow, passage: Passage, draft: Draft) -> Draft:
    """Cut `draft` down to its heading, and return the text that the heading opens."""
    first = passage.lines[0]
    last, stop = int(flow.leads.wraps[first]), int(flow.leads.end_offset[first])
    text = flow.sheet.texts[draft.lines[last]]
    shares_line = stop < len(text)
    rest = Draft("paragraph", draft.lines[last + (not shares_line) :], draft.confidence, draft)
    draft.role, draft.lines, draft.confidence = "heading", draft.lines[: last + 1], passage.run_in
    if shares_line:
        draft.run_in, draft.stop, rest.skip = True, stop, stop + (text[stop] == " ")
    return rest


def _in_reading_order(sheet: Sheet, drafts: list[Draft]) -> list[Draft]:
    """By first line, but with each page's headers before its content and its footers after."""
    bounds = sheet.page_index.searchsorted(np.arange(len(sheet.pages) + 1)).tolist()
    keyed = [((line - 0.5, 0), draft) for line, draft in place_pictures(sheet.pages, drafts)]
    for draft in drafts:
        line = draft.lines[0]
        place: float = line
        if draft.role in FURNITURE:
            page, height = sheet.page_index[line], sheet.lines["baseline"][line] / sheet.page_height[line]
            place = bounds[page] - 0.6 if height < 0.15 else bounds[page + 1] - 0.7 if height > 0.85 else line
        elif draft.parent and draft.parent.run_in and draft.skip:
            place = draft.parent.lines[0]
        keyed.append(((place, line + bool(draft.skip)), draft))
    ordered = [draft for _, draft in sorted(keyed, key=lambda pair: pair[0])]
    holder = None
    for draft in ordered:
        if not draft.lines:
            draft.parent = holder
        elif draft.role not in FURNITURE:
            holder = draft if draft.role == "heading" else draft.parent
    return ordered
