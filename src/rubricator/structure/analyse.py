"""A document's lines to its blocks, stage by stage."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rubricator.document import Block
from rubricator.layout.line import PageLines, TextLine
from rubricator.networks.network import Inputs, Network, sigmoid
from rubricator.networks.shards import score_in_shards
from rubricator.read.page import Bookmark
from rubricator.structure.blocks.cutting import cut_blocks
from rubricator.structure.blocks.ordering import in_reading_order
from rubricator.structure.blocks.side_by_side import part_neighbours
from rubricator.structure.blocks.splitting import join_tables, split_blocks
from rubricator.structure.blocks.text_block import TextBlock
from rubricator.structure.blocks.writing import write_blocks
from rubricator.structure.calibration import calibrate
from rubricator.structure.code.blocks import reserve_lines, with_listings
from rubricator.structure.code.finding import Listing, find_listings
from rubricator.structure.code.line_numbers import with_numbers_apart
from rubricator.structure.formulas import Rows, mark_formulas, with_latex
from rubricator.structure.furniture.features import furniture_inputs
from rubricator.structure.furniture.roles import FURNITURE_CHANCE, furniture_role, is_out_of_the_text
from rubricator.structure.hints import Hints, favour_headings, read_hints, trusted_levels
from rubricator.structure.lines.content import Content
from rubricator.structure.lines.context_features import line_inputs
from rubricator.structure.lines.own_features import own_inputs
from rubricator.structure.lines.style import DocumentStyle
from rubricator.structure.lines.verdicts import CLASSES, HEADING, STRAY, Verdicts
from rubricator.structure.models import Models
from rubricator.structure.outline.decoding import decode_tree, set_parents
from rubricator.structure.outline.nodes import Outline
from rubricator.structure.outline.relations import Relations
from rubricator.structure.overrides import OVERRIDES

# Gives the same lines in the same order, with a user's own headings.
Retitle = Callable[[Content, list[TextBlock], Verdicts], list[TextBlock]]
_STRAY_DOUBT = 1.0  # as with FURNITURE_CHANCE, a close call stays content
_HEADING_DOUBT = 0.5  # training weighs headings double, which this takes back in part


class Judged(NamedTuple):
    """A document's content lines, before they are cut into blocks."""

    content: Content
    hints: Sequence[Hints]
    verdicts: Verdicts
    listings: list[Listing]
    formulas: Rows


def analyse(
    pages: list[PageLines],
    bookmarks: Sequence[Bookmark],
    models: Models,
    retitle: Retitle | None = None,
    threads: int = 1,
) -> list[Block]:
    style = DocumentStyle([part for page in pages for part in (page, *page.later_parts)])
    blocks, judged = judge_document(style, bookmarks, models, threads) if style.lines else ([], None)
    if judged:
        blocks += _find_blocks(judged, models, retitle)
    calibrate(blocks, models.calibration)
    return write_blocks(style, in_reading_order(style, blocks))


def judge_document(
    style: DocumentStyle, bookmarks: Sequence[Bookmark], models: Models, threads: int = 1
) -> tuple[list[TextBlock], Judged | None]:
    """The furniture, and what is known of the other lines, if there are any."""
    own = own_inputs(style)
    chances = furniture_chances(style, own, models.furniture, threads)
    listings = find_listings(style, chances)
    furniture, lines = _take_out_furniture(style, chances)
    if not lines:
        return furniture, None
    content = Content(style, lines)
    hints = read_hints(content, bookmarks)
    verdicts = judge_lines(content, own, hints, models.lines, threads)
    formulas = mark_formulas(content, verdicts)
    reserve_lines(listings, verdicts)
    return furniture, Judged(content, hints, verdicts, listings, formulas)


def _find_blocks(judged: Judged, models: Models, retitle: Retitle | None) -> list[TextBlock]:
    content, hints, verdicts, listings, formulas = judged
    blocks = with_listings(cut_blocks(content, verdicts), listings)
    if retitle:
        blocks = retitle(content, blocks, verdicts)
    _name_stray_furniture(blocks, content.style)
    _build_tree(content, blocks, hints, models.tree)
    blocks = join_tables(with_latex(split_blocks(blocks), formulas), content.style.pages)
    return with_numbers_apart(part_neighbours(blocks))


def furniture_chances(style: DocumentStyle, own: Inputs, network: Network, threads: int = 1) -> list[float]:
    chances: list[float] = sigmoid(score_in_shards(network, furniture_inputs(style, own), threads)[:, 0]).tolist()
    for override in OVERRIDES:
        if override.on_furniture:
            override.on_furniture(style, chances)
    return chances


def _take_out_furniture(style: DocumentStyle, chances: list[float]) -> tuple[list[TextBlock], list[TextLine]]:
    furniture, content = [], []
    for line, chance in zip(style.lines, chances, strict=True):
        if is_out_of_the_text(line):
            furniture.append(TextBlock(furniture_role(line, style.body_size), [line], 1.0))
        elif chance > FURNITURE_CHANCE:
            furniture.append(TextBlock(furniture_role(line, style.body_size), [line], chance))
        else:
            content.append(line)
    return furniture, content


def judge_lines(content: Content, own: Inputs, hints: Sequence[Hints], network: Network, threads: int = 1) -> Verdicts:
    scores = score_in_shards(network, line_inputs(content, own), threads)
    scores[:, STRAY] -= _STRAY_DOUBT
    scores[:, HEADING] -= _HEADING_DOUBT
    favour_headings(scores, hints, [line.look for line in content.lines])
    verdicts = Verdicts(scores)
    for override in OVERRIDES:
        if override.on_lines:
            override.on_lines(content, verdicts)
    return verdicts


def _name_stray_furniture(blocks: list[TextBlock], style: DocumentStyle) -> None:
    for block in blocks:
        if block.role == CLASSES[STRAY]:
            block.role = furniture_role(block.lines[0], style.body_size)


def _build_tree(content: Content, blocks: list[TextBlock], hints: Sequence[Hints], network: Network) -> None:
    outline = Outline(content, blocks)
    if outline.nodes:
        relations = Relations(outline, network)
        parents = decode_tree(relations)
        if trusted := trusted_levels(hints, outline.nodes, parents):
            relations.heed(*trusted)
            parents = decode_tree(relations)
        for override in OVERRIDES:
            if override.on_tree:
                override.on_tree(outline, parents)
        set_parents(blocks, outline.nodes, parents)
