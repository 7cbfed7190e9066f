"""A page's words, set as lines in reading order: words form runs, runs form columns, and a column's runs its lines."""

# Compiled with Cython.

from rubricator.geometry import Rectangle
from rubricator.layout.card_rows import around_cards
from rubricator.layout.cards import find_cards
from rubricator.layout.charts.finding import Chart, find_charts
from rubricator.layout.columns import find_columns
from rubricator.layout.court_captions import around_divider, find_other_dividers, find_typed_dividers
from rubricator.layout.figures import distance, find_pictures
from rubricator.layout.floats import around_grids
from rubricator.layout.line import PageLines, TextLine
from rubricator.layout.margins import with_line_numbers_apart
from rubricator.layout.mirror import mirrored_page
from rubricator.layout.paragraph_numbers import with_paragraph_numbers_first
from rubricator.layout.rows import group_into_lines
from rubricator.layout.rules import find_grids, find_rules
from rubricator.layout.runs import Column, Run, column_of, find_runs, is_prose, longest_word
from rubricator.layout.side_blocks import around_side_block, around_stamp
from rubricator.layout.side_notes import around_side_notes
from rubricator.layout.surroundings import note_surroundings
from rubricator.read.page import HORIZONTAL, frame_size
from rubricator.read.words import PageWords, Word, span_end

_LEFTWARD_SHARE = 0.7  # of the words; a page in two languages stays as it is
_WIDE_GAP = 1.4  # ems
_NEAR_EMS = 4.0
_MOST_RAISED_WORDS = 5


def set_lines(content: PageWords) -> PageLines:
    """The lines share their words with `content`, unless it is mirrored. It can be set again with words added."""
    if len(content.bearings) == 0 or content.page.problem:
        return _set_part(content)
    from rubricator.layout.turned.parts import upright_parts

    parts: list[PageLines] = []
    for part, stand_ins in upright_parts(content):
        page = _set_part(part)
        page.stand_ins = stand_ins
        parts.append(page)
    first = parts[0]
    first.later_parts = parts[1:]
    return first


def _set_part(content: PageWords) -> PageLines:
    width, height = frame_size(content.page, content.turns)
    page = PageLines(content.page, content.turns)
    page.formulas = content.formulas
    page.leftwards = _backward_count(content.words) > _LEFTWARD_SHARE * len(content.words) and not content.page.scanned
    if page.leftwards:
        content = mirrored_page(content, width)
    page.pictures = find_pictures(content.graphics, content.words, width * height)
    runs = find_runs(content.words)
    if content.graphics and not content.page.scanned:
        runs, content = _without_charts(runs, content, page, width * height)
    page.level_rules, page.upright_rules = find_rules(content.graphics)
    grids = find_grids(page.level_rules, page.upright_rules)

    runs = with_line_numbers_apart(runs, page, height)
    runs = with_paragraph_numbers_first(runs)
    runs, dividers = find_typed_dividers(runs, width)
    dividers = dividers or find_other_dividers(runs, page, width)
    columns = _find_regions([run for run in runs if not run.apart], content, page, dividers, grids)
    for number in range(len(columns)):
        for line_runs in group_into_lines(columns[number].runs):
            page.lines.append(_line_of(line_runs, page, columns[number], number))
    # Each run that is set apart is a line of its own, after the page's others.
    page.lines += [_line_of([run], page, Column([], 0.0, width), len(columns)) for run in runs if run.apart]
    if content.graphics and page.lines:
        note_surroundings(page.lines, content.graphics, page.pictures, grids)
    return page


def _backward_count(words: list[Word]) -> int:
    return len([word for word in words if word.backward])


def _without_charts(runs: list[Run], content: PageWords, page: PageLines, area: float) -> tuple[list[Run], PageWords]:
    """The charts join the page's pictures. Returns the runs and the drawing that are left."""
    charts = find_charts(runs, content.graphics, page.pictures, area)
    if not charts:
        return runs, content
    labels, graphics = {run for chart in charts for run in chart.runs}, content.graphics
    for chart in charts:
        _set_labels(chart, page)
        around = Rectangle(chart.left - 1, chart.top - 1, chart.right + 1, chart.bottom + 1)
        graphics = [one for one in graphics if not around.holds_centre_of(one) or one.width() > 1.5 * around.width()]
    page.pictures = [one for one in page.pictures if all([distance(one, chart) > -1 for chart in charts])]
    page.pictures.extend(charts)
    rest = PageWords(content.page, content.turns, content.words, graphics, content.one_column)
    return [run for run in runs if run not in labels], rest


def _set_labels(chart: Chart, page: PageLines) -> None:
    column, level = Column([], chart.left, chart.right), [run for run in chart.runs if not run.apart]
    rows: list[list[Run]] = group_into_lines(level) + [[run] for run in chart.runs if run.apart]
    chart.lines, chart.runs = [_line_of(row, page, column, 0) for row in rows], []


def _find_regions(
    runs: list[Run], content: PageWords, page: PageLines, dividers: list[Rectangle], grids: list[Rectangle]
) -> list[Column]:
    if not runs:
        return []
    columns, pictures = [column_of(runs)], page.pictures
    for divider in dividers:
        columns = [part for column in columns for part in around_divider(column, divider)]
    if not content.one_column:
        obstacles = [picture for picture in pictures if not _lies_behind_text(picture, runs)]
        obstacles += [one for one in content.graphics if one.kind == HORIZONTAL]
        width, height = frame_size(content.page, content.turns)
        cards = find_cards(runs, content.graphics, grids, width, height)
        columns = [part for column in columns for part in around_stamp(column, page.level_rules, width, height)]
        columns = [part for column in columns for part in around_side_notes(column, page.level_rules)]
        columns = [part for column in columns for part in around_cards(column, cards, page.level_rules, False)]
        columns = [part for column in columns for part in find_columns(column, obstacles)]
        columns = [part for column in columns for part in around_cards(column, cards, page.level_rules, True)]
        columns = [part for column in columns for part in around_side_block(column, page.level_rules, width, height)]
    tables = [grid for grid in grids if not [picture for picture in pictures if picture.holds_centre_of(grid)]]
    return [part for column in columns for part in around_grids(column, tables)] if tables else columns


def _lies_behind_text(picture: Rectangle, runs: list[Run]) -> bool:
    """Whether lines of text run on over the picture's middle, where it would cut their column."""
    above, below, middle = 0, 0, picture.centre_y()
    for run in runs:
        is_near = abs(run.baseline - middle) < _NEAR_EMS * run.size and picture.top < run.baseline < picture.bottom
        if is_near and is_prose(run) and picture.left < (run.left + run.right) / 2 < picture.right:
            if run.baseline < middle:
                above += 1
            else:
                below += 1
    return above > 0 and below > 0


def _line_of(runs: list[Run], page: PageLines, column: Column, number: int) -> TextLine:
    if len(runs) > 1 and _reads_against_page(runs, page.leftwards):
        runs.reverse()
    for run in runs:
        run.words[0].spaced = True  # at the start of the line too, where the line break is the space
    words: list[Word] = runs[0].words if len(runs) == 1 else [word for run in runs for word in run.words]
    first = words[0]
    line = TextLine(first.left, first.top, first.right, first.bottom, _write(words), words, page.page.number)
    line.baseline, line.askew, line.apart = longest_word(words).baseline, first.askew, runs[0].apart
    line.column, line.column_left, line.column_right = number, column.left, column.right
    line.last_run_left, line.runs_in_row = runs[-1].left, runs[0].runs_in_row
    _measure(line)
    _mark_raised(words)
    return line


def _reads_against_page(runs: list[Run], leftwards: bool) -> bool:
    lead = 0  # of the words that read leftwards over the others
    for run in runs:
        lead += 2 * _backward_count(run.words) - len(run.words)
    return lead < 0 if leftwards else lead > 0


def _write(words: list[Word]) -> str:
    """The line's text. Each word is told its `start` in it."""
    parts: list[str] = []
    end = -1
    for word in words:
        if word.spaced:
            parts.append(word.text)
            end += 1
        else:
            parts[-1] += word.text
        word.start = end
        end += len(word.text)
    return " ".join(parts)


def _measure(line: TextLine) -> None:
    before, is_first_word = line.words[0], True
    line.tag, line.first_word_right = before.tag, before.right
    for k in range(1, len(line.words)):
        word = line.words[k]
        line.grow_to(word)
        line.tag = max(line.tag, word.tag)
        is_first_word = is_first_word and not word.spaced
        if is_first_word:
            line.first_word_right = word.right
        gap = 0.0 if word.tied else (word.left - before.right) / word.size
        line.widest_gap = max(line.widest_gap, gap)
        if gap > _WIDE_GAP:
            line.gaps += 1
        before = word


def _mark_raised(words: list[Word]) -> None:
    """A few words in one style are raised against the word before them, or at the start of a line the word after."""
    first = 0
    while first < len(words):
        end = span_end(words, first)
        if end - first > _MOST_RAISED_WORDS:
            raised = False
        elif first > 0:
            raised = _is_raised(words[first], words[first - 1], 0.5)
        else:
            raised = end < len(words) and _is_raised(words[end - 1], words[end], 2.5)
        for k in range(first, end):
            words[k].raised = words[k].raised or raised
        first = end


def _is_raised(word: Word, other: Word, reach_ems: float) -> bool:
    is_beside = max(word.left - other.right, other.left - word.right) < reach_ems * other.size and not word.askew
    return is_beside and word.size < 0.9 * other.size and word.baseline < other.baseline - 0.18 * other.size
