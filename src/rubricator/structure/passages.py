"""Lines to passages: blocks before they have their text and their place in the tree."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rubricator.arrays import Array, changes, run_ends, shifted
from rubricator.document import FURNITURE, ROLES, Role
from rubricator.networks.network import sigmoid, softmax
from rubricator.structure import patterns
from rubricator.structure.flow import Flow
from rubricator.structure.tables.signs import read_signs
from rubricator.structure.text import LOWER

if TYPE_CHECKING:
    from rubricator.layout.tables.cells import Table
    from rubricator.structure.tables.regions import Found

# The line model's classes. Its "page_footer" stands for any furniture that the first model let through.
CLASSES: tuple[Role, ...] = (*(role for role in ROLES if role not in FURNITURE), "page_footer")
HEADING, PARAGRAPH, LIST_ITEM, STRAY = (
    CLASSES.index(role) for role in ("heading", "paragraph", "list_item", "page_footer")
)
_TABLE, _CAPTION, _ENTRY = map(CLASSES.index, ("table", "caption", "contents_entry"))
_FOOTNOTE = CLASSES.index("footnote")
_LIKE_TABLES = [CLASSES.index(role) for role in ("figure", "formula", "signature", "page_footer")]
_RESUMABLE: frozenset[Role] = frozenset({"paragraph", "list_item", "reference", "abstract"})
_INTERRUPTIONS: frozenset[Role] = frozenset({"footnote", "caption", "figure", "table", *FURNITURE})
_AREAS: frozenset[Role] = frozenset({"figure", "signature", "form"})
# A heading repeated like this at the top of a page opens no new section.
_CONTINUED = re.compile(
    r"(?i)[(–—-] ?(?:continued|cont['’]?d|cont|suite|fortsetzung|continuación|continuação|segue|vervolg)\.?\)?$"
).search
_LEAST_TABLE_CONFIDENCE, _SHARE_TO_TEXT = 0.7, 0.3
_BLANK_LINE, _SHORT_BY_EMS = 1.8, 15.0
_DISAGREEMENT, _UNLIKELY, _CONCEIVABLE = 0.2, 0.15, 0.05
_BY_PATTERN = 0.7  # the confidence of what a pattern decides
_HEADINGS_APART = 1.4  # times the usual pitch


class Verdicts(NamedTuple):
    """For each line of a flow, the probability of each class, of starting a block, and of a run-in heading."""

    roles: Array
    starts: Array
    run_in: Array

    @classmethod
    def from_scores(cls, scores: Array) -> "Verdicts":
        return cls(softmax(scores[:, :-2]), sigmoid(scores[:, -2]), sigmoid(scores[:, -1]))


@dataclass(slots=True)
class Passage:
    """`lines` are positions in the flow. `run_in` is the confidence of a heading that opens it, or 0."""

    role: Role
    lines: list[int]
    confidence: float
    run_in: float = 0.0
    table: "Table | None" = None

    @property
    def is_heading(self) -> bool:
        return self.role == "heading" or self.run_in > 0


def cut_passages(flow: Flow, verdicts: Verdicts) -> list[Passage]:
    opening = np.maximum(verdicts.starts, _BY_PATTERN * patterns.opens_next_item(flow))
    verdicts, tables = _settle_tables(flow, verdicts._replace(starts=opening))
    _shift(verdicts.roles, patterns.is_clause(flow), _FOOTNOTE, LIST_ITEM)
    table_of = np.full(len(flow.chosen), -1)
    for number, found in enumerate(tables):
        table_of[found.lines] = number
    # Only its first line shows whether a block is a paragraph or a list item.
    roles = verdicts.roles.copy()
    _shift(roles, slice(None), LIST_ITEM, PARAGRAPH)
    text = flow.sheet.text
    roles[(text.word_count + text.digits)[flow.chosen] == 0, HEADING] = 0
    doubted = patterns.is_heading_elsewhere(flow, verdicts.starts > 0.5, roles[:, HEADING]) & (
        roles.argmax(axis=1) == PARAGRAPH
    )
    roles[doubted, HEADING], roles[doubted, PARAGRAPH] = roles[doubted, PARAGRAPH], roles[doubted, HEADING]
    _shift(roles, patterns.is_field_label(flow), HEADING, PARAGRAPH)
    best = roles.argmax(axis=1)
    agreement = (roles * shifted(roles, -1)).sum(axis=1)
    starts = (verdicts.starts > 0.5) | (changes(best) & (agreement < _DISAGREEMENT))
    # Stacked headings in different styles are separate, unless the first is only a number such as "ARTICLE I".
    named = flow.leads.start < text.length[flow.chosen]
    starts |= (best == HEADING) & shifted(named, -1) & changes(flow.look) & (verdicts.starts > _UNLIKELY)
    # So are those of one style with space between them.
    spaced = (flow.pitch > _HEADINGS_APART * flow.usual_pitch) & (verdicts.starts > _CONCEIVABLE)
    starts |= (best == HEADING) & shifted(named & (best == HEADING), -1) & spaced
    starts |= changes(flow.lines["askew"]) | changes(best == STRAY) | changes(table_of)
    # After a short line and a blank one, a paragraph does not go on with a capital, nor at all after half a line.
    set_off = (flow.pitch > _BLANK_LINE * flow.usual_pitch) & (shifted(flow.slack, -1) > _SHORT_BY_EMS)
    half_empty = shifted(flow.right - flow.left < 0.5 * (flow.column_right - flow.column_left), -1)
    set_off &= (best == PARAGRAPH) & ((text.first_kind[flow.chosen] != LOWER) | (half_empty & (flow.indent < 1)))
    starts |= set_off
    listed = best == _ENTRY
    marked = np.array([marker is not None for marker in flow.markers])
    starts |= listed & (shifted(flow.entry_like, -1) | marked | (flow.pitch > 1.3 * flow.usual_pitch))

    firsts = np.flatnonzero(starts)
    ends = run_ends(firsts, len(starts))
    means = np.add.reduceat(roles, firsts) / (ends - firsts)[:, None]
    doubt = np.minimum(verdicts.starts, 1 - verdicts.starts)
    edge_doubt = np.maximum(np.maximum.reduceat(doubt, firsts), np.hstack([doubt, 0])[ends])
    confidence = means.max(axis=1) * (1 - edge_doubt)
    itemised = verdicts.roles[:, LIST_ITEM] > np.where(marked, 0.25, 4) * verdicts.roles[:, PARAGRAPH]
    # The two outputs share the evidence for a heading that may or may not end with its line.
    run_in = (verdicts.run_in + verdicts.roles[:, HEADING] * (verdicts.run_in > 0.2)).clip(0, 1) * (flow.leads.end > 0)
    run_in = np.maximum(run_in, _BY_PATTERN * patterns.has_side_heading(flow))

    passages: list[Passage] = []
    columns = (
        firsts,
        ends,
        means.argmax(axis=1),
        confidence,
        itemised[firsts],
        run_in[firsts],
        np.maximum(verdicts.starts, set_off)[firsts],
    )
    for first, end, number, certainty, is_item, opening, fresh in zip(
        *(column.tolist() for column in columns), strict=True
    ):
        role = CLASSES[number]
        if table_of[first] >= 0:
            if (found := tables[table_of[first]]).lines[0] == first:
                passages.append(Passage("table", found.lines.tolist(), certainty, table=found.table))
            continue
        if role == "paragraph" and is_item:
            role = "list_item"
        passage = Passage(role, list(range(first, end)), certainty)
        if earlier := _continued(passages, passage, fresh, flow):
            earlier.lines += passage.lines
            continue
        if opening > 0.5 and number == PARAGRAPH:
            _open_with_heading(passage, opening, flow)
        elif role == "heading" and _CONTINUED(flow.sheet.texts[flow.chosen[end - 1]]):
            passage.role = "page_header" if flow.new_page[max(first - 2, 0) : first + 1].any() else role
        passages.append(passage)
    return passages


def _shift(roles: Array, lines: Array | slice, wrong: int, right: int) -> None:
    roles[lines, right] += roles[lines, wrong]
    roles[lines, wrong] = 0


def _settle_tables(flow: Flow, verdicts: Verdicts) -> tuple[Verdicts, list["Found"]]:
    """Only lines that make cells are a table. Others that the model took for one are text."""
    chances = verdicts.roles
    proposed = chances.argmax(axis=1) == _TABLE
    # An entry in the contents has at most a number, a title and a page.
    rival = chances[:, _LIKE_TABLES].sum(axis=1) + chances[:, _ENTRY] * (flow.lines["gaps"] < 3)
    signs = read_signs(flow, chances[:, _TABLE], rival, chances[:, _CAPTION], proposed)
    tables = []
    if signs.seeds.any() or flow.lines["grid"].any():
        # Documents without tables need not wait for it to load.
        from rubricator.structure.tables.regions import find_tables

        tables = find_tables(flow, signs)
    roles, starts = chances.copy(), verdicts.starts.copy()
    roles[:, _TABLE] = 0
    for lines, _ in tables:
        roles[lines], starts[lines], proposed[lines] = 0, 0, False
        roles[lines, _TABLE] = np.maximum(chances[lines, _TABLE], _LEAST_TABLE_CONFIDENCE)
    for line in np.flatnonzero(proposed).tolist():
        roles[line, LIST_ITEM if flow.markers[line] else PARAGRAPH] += _SHARE_TO_TEXT * chances[line, _TABLE]
        if flow.markers[line] or flow.pitch[line] > 1.25 * flow.usual_pitch or flow.lines["gaps"][line]:
            starts[line] = max(starts[line], 0.6)
    return verdicts._replace(roles=roles, starts=starts), tables


def _continued(passages: list[Passage], passage: Passage, fresh: float, flow: Flow) -> Passage | None:
    """The earlier passage that this one is the rest of."""
    if not passages:
        return None
    if passage.role in _AREAS:
        last, first = passages[-1], passage.lines[0]
        together = not flow.new_page[first] and flow.pitch[first] < 4 and (fresh < 0.9 or passage.role == "figure")
        return last if last.role == passage.role and together else None
    if passage.role not in _RESUMABLE or fresh > 0.5:
        return None
    for earlier in passages[:-12:-1]:
        if earlier.role not in _INTERRUPTIONS:
            alike = earlier.role == passage.role or {earlier.role, passage.role} == {"paragraph", "list_item"}
            return earlier if alike else None
    return None


def _open_with_heading(passage: Passage, confidence: float, flow: Flow) -> None:
    first, leads = passage.lines[0], flow.leads
    length = int(leads.wraps[first]) + 1
    if len(passage.lines) <= length and (
        len(passage.lines) < length or leads.end_offset[first] >= flow.sheet.text.length[leads.end_line[first]]
    ):
        passage.role, passage.confidence = "heading", confidence
    else:
        passage.role, passage.run_in = "paragraph", confidence
