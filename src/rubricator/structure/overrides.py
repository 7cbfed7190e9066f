"""The rules that overrule the networks. A fault is mended first by data, then by a feature, and only then here.

`recipes/override_gains.py` measures the gains at the end of this file, on the folds of `recipes/train.py --folds`.
"""

# Compiled with Cython.

from collections.abc import Callable
from typing import NamedTuple

from rubricator.document.numbering import ARABIC, DOTTED
from rubricator.geometry import nearest
from rubricator.layout.line import TextLine
from rubricator.lettering import LOWER
from rubricator.read.words import CHECK_BOXES
from rubricator.structure.figure_text import free_sentences
from rubricator.structure.furniture.features import is_prominent
from rubricator.structure.furniture.roles import FURNITURE_CHANCE
from rubricator.structure.furniture.table_rows import table_rows_are_content
from rubricator.structure.lines.content import Content
from rubricator.structure.lines.cut_sentences import resume_cut_sentences
from rubricator.structure.lines.note_areas import mark_note_areas
from rubricator.structure.lines.openings import has_stacked_number
from rubricator.structure.lines.style import DocumentStyle
from rubricator.structure.lines.verdicts import FOOTNOTE, HEADING, LIST_ITEM, PARAGRAPH, STRAY, TITLE, Verdicts
from rubricator.structure.outline.nodes import Outline
from rubricator.structure.slides import (
    keep_items_whole,
    keep_titles,
    make_titles_headings,
    put_text_under_titles,
    start_each_box,
)

_DECIDED = 0.7  # the chance of what a rule decides
_FAINT, _FEWEST_RECORDS = 0.1, 3
_TOP_LINES, _TOP, _FEWEST_PAGES, _DOUBTFUL = 3, 0.15, 4, 0.2


def head_of_page_after_page(style: DocumentStyle, chances: list[float]) -> None:
    """Doubtful words at the top are furniture if they stand in the same place on the page before, and on others."""
    alike: dict[object, list[TextLine]] = {}
    for page in style.pages:
        for place in range(min(len(page.lines), _TOP_LINES)):
            line = page.lines[place]
            if line.repeats_in_place and line.baseline < _TOP * line.page_height:
                alike.setdefault((line.text, nearest(line.baseline / 3), line.look), []).append(line)
    lines: list[TextLine]
    for lines in alike.values():
        if len(lines) >= _FEWEST_PAGES and sum([chances[one.index] for one in lines]) > _DOUBTFUL * len(lines):
            for k in range(1, len(lines)):
                if lines[k].page_index == lines[k - 1].page_index + 1:
                    chances[lines[k].index] = 1.0


def prominent_words_are_content(style: DocumentStyle, chances: list[float]) -> None:
    """Large or bold words near the top name a part the first time, even if later pages repeat them."""
    for line in style.lines:
        if chances[line.index] > FURNITURE_CHANCE and is_prominent(line, style):
            chances[line.index] = 0.0


def words_in_mid_page_are_content(style: DocumentStyle, chances: list[float]) -> None:
    """Words of the body's size that come only once are no header or footer, unless near the page's top or foot."""
    for line in style.lines:
        if chances[line.index] > FURNITURE_CHANCE and line.repeats == 0 and line.phrase.count > 2 and not line.apart:
            is_inner = _TOP < line.baseline / line.page_height < 1 - _TOP
            if is_inner and 0.98 < line.size / style.body_size < 2:
                chances[line.index] = 0.0


def check_boxes_are_content(style: DocumentStyle, chances: list[float]) -> None:
    """Boxes with no words on their line hold a form's answers, which furniture would drop."""
    for line in style.lines:
        if chances[line.index] > FURNITURE_CHANCE and _is_boxes_alone(line):
            chances[line.index] = 0.0


def check_boxes_are_text(content: Content, verdicts: Verdicts) -> None:
    for line in content.lines:
        if _is_boxes_alone(line) and _is_likely(line, STRAY, verdicts):
            verdicts.move_chance(line.position, STRAY, PARAGRAPH)


def _is_boxes_alone(line: TextLine) -> bool:
    return line.text[0] in CHECK_BOXES and set(line.text.split()).issubset(CHECK_BOXES)


def next_row_is_content(style: DocumentStyle, chances: list[float]) -> None:
    """A line that comes only once, and goes on at the pace and in the look of the content above it, is content too."""
    lines = style.lines
    for k in range(2, len(lines)):
        line, above, second = lines[k], lines[k - 1], lines[k - 2]
        if chances[k] > FURNITURE_CHANCE >= chances[k - 1] and line.repeats == 0 and line.page == second.page:
            in_step = abs(line.baseline - 2 * above.baseline + second.baseline) < 0.2 * line.size
            if in_step and line.look == above.look and abs(line.left - above.left) < line.size and line.phrase.count:
                chances[k] = chances[k - 1]


def lone_page_has_content(style: DocumentStyle, chances: list[float]) -> None:
    """A document of one page is never all furniture, or the Markdown of a short note would be empty."""
    if len(style.pages) == 1 and min(chances) > FURNITURE_CHANCE:
        chances[:] = [0.0] * len(chances)


def lone_page_has_text(content: Content, verdicts: Verdicts) -> None:
    """Nor may the line network take all that is left of it for furniture."""
    if len(content.style.pages) == 1 and all([_is_likely(line, STRAY, verdicts) for line in content.lines]):
        for line in content.lines:
            verdicts.move_chance(line.position, STRAY, PARAGRAPH)


def subclause_is_no_footnote(content: Content, verdicts: Verdicts) -> None:
    """Footnotes are not numbered 4.1, 4.2 and so on. This holds for the lines that follow the number too."""
    in_clause = False
    for line in content.lines:
        item = content.items[line.position]
        if item.parts > 1 and max(item.previous, item.following) >= 0:
            in_clause = True
        elif line.jumps or verdicts.starts[line.position] > 0.5:
            in_clause = False
        if in_clause:
            verdicts.move_chance(line.position, FOOTNOTE, LIST_ITEM)


def numbered_line_is_no_title(content: Content, verdicts: Verdicts) -> None:
    """A line such as "1. Delivery" names a section, even as the largest type at the top of the first page."""
    for line in content.lines:
        item = content.items[line.position]
        if item.system == ARABIC and not item.word_kind and (item.parts > 1 or item.punctuation == DOTTED):
            verdicts.move_chance(line.position, TITLE, HEADING)


def items_of_a_list_run_in_alike(content: Content, verdicts: Verdicts) -> None:
    """A doubtful opening is a heading if those of the items before and after it are."""
    for line in content.lines:
        item = content.items[line.position]
        is_doubtful = item.previous >= 0 and item.following >= 0 and _FAINT < verdicts.run_in[line.position] <= 0.5
        if is_doubtful and verdicts.run_in[item.previous] > 0.5 and verdicts.run_in[item.following] > 0.5:
            verdicts.run_in[line.position] = _DECIDED


def labels_of_records_are_text(content: Content, verdicts: Verdicts) -> None:
    """Sibling headings differ. Words that come time after time on a page, with no other of their look, are a label."""
    runs: dict[int, list[TextLine]] = {}  # by look
    for line in content.lines:
        run: list[TextLine] = runs.get(line.look, [])
        if not line.repeats:
            if run:
                del runs[line.look]
            continue
        if not run or run[0].text != line.text or run[0].page != line.page:
            run = []
            runs[line.look] = run
        run.append(line)
        if len(run) >= _FEWEST_RECORDS:
            for label in run[-_FEWEST_RECORDS:]:
                verdicts.move_chance(label.position, HEADING, PARAGRAPH)


def notes_fill_the_foot(content: Content, verdicts: Verdicts) -> None:
    """From a column's first note, or the rest of an earlier one, down to its foot, no line is the body's."""
    mark_note_areas(content, verdicts)


def body_goes_on_after_notes(content: Content, verdicts: Verdicts) -> None:
    """The line network judges a start by the line before, which after a column's notes is not the body's."""
    resume_cut_sentences(content, verdicts)


def restyled_heading_starts(content: Content, verdicts: Verdicts) -> None:
    """Stacked headings in different styles are two, unless the first is only a number such as "ARTICLE I"."""
    for line in content.lines:
        before = content.near(line, -1)
        is_doubtful = 0.15 < verdicts.starts[line.position] <= 0.5
        if is_doubtful and line.look != before.look and _has_title(before) and _is_likely(line, HEADING, verdicts):
            verdicts.starts[line.position] = _DECIDED


def stacked_number_keeps_its_title(content: Content, verdicts: Verdicts) -> None:
    """Where "CHAPTER" stands above "ONE", the two lines and the title under them are one heading."""
    for line in content.lines:
        if has_stacked_number(line) and _is_likely(line, HEADING, verdicts):
            number, title = content.near(line, 1), content.near(line, 2)
            verdicts.starts[number.position] = min(verdicts.starts[number.position], 1 - _DECIDED)
            if title.marker is None and not title.jumps and _is_likely(title, HEADING, verdicts):
                verdicts.starts[title.position] = min(verdicts.starts[title.position], 1 - _DECIDED)


def paragraph_starts_after_blank(content: Content, verdicts: Verdicts) -> None:
    """After a short line and a blank one, a paragraph does not go on with a capital, nor at all after half a line."""
    for line in content.lines:
        before = content.near(line, -1)
        if line.pitch > 1.8 * content.usual_pitch and before.slack > 15 and verdicts.starts[line.position] <= 0.5:
            half_empty = before.width() < 0.5 * (before.measure_right - before.measure_left)
            is_text = _is_likely(line, PARAGRAPH, verdicts) or _is_likely(line, LIST_ITEM, verdicts)
            if is_text and (line.letters.first != LOWER or (half_empty and line.indent < 1)):
                verdicts.starts[line.position] = _DECIDED


def text_lies_under_its_heading(outline: Outline, parents: list[int]) -> None:
    """Unnumbered text right after a heading on a line of its own is that heading's child."""
    for node in outline.nodes:
        if node.position and outline.near(node, -1).stands_alone and not node.is_heading and not node.item.scheme:
            parents[node.position] = node.position - 1


def _has_title(line: TextLine) -> bool:
    return line.text_start < len(line.text)


def _is_likely(line: TextLine, role: int, verdicts: Verdicts) -> bool:
    return bool(verdicts.roles[line.position].argmax() == role)


class Override(NamedTuple):
    """It amends the furniture network's chances, the line network's verdicts, or each node's parent."""

    gain: str
    on_furniture: Callable[[DocumentStyle, list[float]], None] | None = None
    on_lines: Callable[[Content, Verdicts], None] | None = None
    on_tree: Callable[[Outline, list[int]], None] | None = None


OVERRIDES = [
    Override("`outlines`: outline F1 +0.038; 17 fewer content lines lost", on_furniture=prominent_words_are_content),
    Override("13 fewer furniture lines left in", on_furniture=head_of_page_after_page),
    Override(
        "1 fewer content line lost, and 1 more furniture line left in", on_furniture=words_in_mid_page_are_content
    ),
    Override("none measured; it keeps the answers of a form", check_boxes_are_content, check_boxes_are_text),
    Override(
        "none on the dev split; it keeps a statement's years",
        on_furniture=table_rows_are_content,
    ),
    Override("2 fewer content lines lost", on_furniture=next_row_is_content),
    Override("none on the real sets; it keeps the text of a short note", lone_page_has_content, lone_page_has_text),
    Override("`pages`: text block AP +0.009", on_lines=paragraph_starts_after_blank),
    Override("`outlines`: outline F1 +0.002", on_lines=restyled_heading_starts),
    Override("in Sphinx manuals, 20 of 20 chapter headings whole, from 14", on_lines=stacked_number_keeps_its_title),
    Override("none on the real sets; it mends small clauses in a ruled grid", on_lines=subclause_is_no_footnote),
    Override("none on the dev split; it keeps the heading of a one-page file", on_lines=numbered_line_is_no_title),
    Override("none on the dev split; it mends a gap in a short plain text", on_lines=items_of_a_list_run_in_alike),
    Override("none on the dev split; it keeps a form's labels out of the outline", on_lines=labels_of_records_are_text),
    Override("in 248 real documents, about 200 pieces of notes taken out of the body", on_lines=notes_fill_the_foot),
    Override("in the same, with the rule above, about 80 cut sentences made whole", on_lines=body_goes_on_after_notes),
    Override("`clauses`: clause tree F1 +0.002", on_tree=text_lies_under_its_heading),
    Override("on slides and brochures, sentences on boxes stay text", on_lines=free_sentences),
    Override("none measured; on slides it parts boxes side by side", on_lines=start_each_box),
    Override("none measured; on slides it mends items in large type", on_lines=keep_items_whole),
    Override(
        "none measured; on slides the title heads all that follows",
        keep_titles,
        make_titles_headings,
        put_text_under_titles,
    ),
]
