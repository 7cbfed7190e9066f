"""A document's lines to its blocks, stage by stage."""

from collections.abc import Callable, Sequence

from rubricator.document import Block
from rubricator.layout.line import PageLines, TextLine
from rubricator.networks.network import Inputs, Network, sigmoid
from rubricator.read.page import Bookmark
from rubricator.structure.blocks.cutting import cut_blocks
from rubricator.structure.blocks.ordering import in_reading_order
from rubricator.structure.blocks.side_by_side import part_neighbours
from rubricator.structure.blocks.splitting import join_tables, split_blocks
from rubricator.structure.blocks.text_block import TextBlock
from rubricator.structure.blocks.writing import write_blocks
from rubricator.structure.furniture.features import furniture_inputs
from rubricator.structure.furniture.roles import FURNITURE_CHANCE, furniture_role
from rubricator.structure.hints import Hints, favour_headings, read_hints, trusted_levels
from rubricator.structure.lines.content import Content
from rubricator.structure.lines.context_features import line_inputs
from rubricator.structure.lines.own_features import own_inputs
from rubricator.structure.lines.style import DocumentStyle
from rubricator.structure.lines.verdicts import CLASSES, STRAY, Verdicts
from rubricator.structure.models import Models
from rubricator.structure.outline.decoding import TreeDecoder, set_parents
from rubricator.structure.outline.nodes import Outline

# Gives the same lines in the same order, with a user's own headings.
Retitle = Callable[[Content, list[TextBlock], Verdicts], list[TextBlock]]
_STRAY_DOUBT = 1.0  # as with FURNITURE_CHANCE, a close call stays content


def analyse(
    pages: list[PageLines], bookmarks: Sequence[Bookmark], models: Models, retitle: Retitle | None = None
) -> list[Block]:
    style, blocks = DocumentStyle(pages), list[TextBlock]()
    if style.lines:
        own = own_inputs(style)
        blocks, content_lines = _take_out_furniture(style, own, models.furniture)
        if content_lines:
            blocks += _content_blocks(Content(style, content_lines), own, bookmarks, models, retitle)
    return write_blocks(style, in_reading_order(style, blocks))


def furniture_chances(style: DocumentStyle, own: Inputs, network: Network) -> list[float]:
    chances: list[float] = sigmoid(network(furniture_inputs(style, own))[:, 0]).tolist()
    return chances


def _take_out_furniture(style: DocumentStyle, own: Inputs, network: Network) -> tuple[list[TextBlock], list[TextLine]]:
    furniture, content = [], []
    for line, chance in zip(style.lines, furniture_chances(style, own, network), strict=True):
        if chance > FURNITURE_CHANCE:
            furniture.append(TextBlock(furniture_role(line, style.body_size), [line], chance))
        else:
            content.append(line)
    return furniture, content


def _content_blocks(
    content: Content, own: Inputs, bookmarks: Sequence[Bookmark], models: Models, retitle: Retitle | None
) -> list[TextBlock]:
    hints = read_hints(content, bookmarks)
    verdicts = judge_lines(content, own, hints, models.lines)
    blocks = cut_blocks(content, verdicts)
    if retitle:
        blocks = retitle(content, blocks, verdicts)
    _build_tree(content, blocks, hints, models.tree)
    for block in blocks:
        if block.role == CLASSES[STRAY]:
            block.role = furniture_role(block.lines[0], content.style.body_size)
    return part_neighbours(join_tables(split_blocks(blocks), content.style.pages))


def judge_lines(content: Content, own: Inputs, hints: Sequence[Hints], network: Network) -> Verdicts:
    scores = network(line_inputs(content, own))
    scores[:, STRAY] -= _STRAY_DOUBT
    favour_headings(scores, hints)
    return Verdicts(scores)


def _build_tree(content: Content, blocks: list[TextBlock], hints: Sequence[Hints], network: Network) -> None:
    outline = Outline(content, blocks)
    if outline.nodes:
        decoder = TreeDecoder(outline, network)
        parents = decoder.decode([0] * len(outline.nodes))
        if levels := trusted_levels(hints, outline.nodes, parents):
            parents = decoder.decode(levels)
        set_parents(blocks, outline.nodes, parents)
