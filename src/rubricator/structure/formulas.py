"""Which of the rows that the reader has set as mathematics are displayed formulas, and the LaTeX of their blocks."""

from rubricator.geometry import CentreIndex, Rectangle
from rubricator.layout.line import TextLine
from rubricator.read.words import EQUATION_NUMBER, FormulaRow
from rubricator.structure.blocks.text_block import TextBlock
from rubricator.structure.lines.content import Content
from rubricator.structure.lines.verdicts import CLASSES, PARAGRAPH, Verdicts

_FORMULA = CLASSES.index("formula")
_KEPT_ROLES = {CLASSES.index(role) for role in ("figure", "footnote", "reference")}
_DECIDED = 0.9
_INDENT, _SET_OFF, _WIDEST_GAP = 1.5, 0.4, 1.3  # ems
_MOST_WORDS = 2  # of a sentence, in a row that nothing but its place shows to be displayed

Rows = dict[TextLine, FormulaRow]


def mark_formulas(content: Content, verdicts: Verdicts) -> Rows:
    """Makes each displayed formula one block. Returns the row of each line that lies in one."""
    rows = _rows_by_line(content)
    shown = {line for line, row in rows.items() if _is_displayed(line, row, content, verdicts)}
    for step in (1, -1):
        for line in list(rows)[::step]:
            neighbour = content.near(line, -step)
            if neighbour in shown and _goes_with(line, neighbour, rows):
                shown.add(line)
    for line in [line for line in rows if line in shown]:
        between = content.near(line, 1)
        if _is_number(between) and between.top < line.bottom + _WIDEST_GAP * line.size and not between.new_column:
            shown.add(between)
    _free_sentences(content, verdicts, shown)
    for line in shown:
        verdicts.roles[line.position] *= 1 - _DECIDED
        verdicts.roles[line.position, _FORMULA] += _DECIDED
        before, after = content.near(line, -1), content.near(line, 1)
        goes_on = before in shown and _is_close(before, line) and not (_ends_in_number(before) and before in rows)
        if before in shown or not _is_piece(before, line, verdicts):
            verdicts.starts[line.position] = 1 - _DECIDED if goes_on else _DECIDED
        if after not in shown and not _is_piece(after, line, verdicts):
            verdicts.starts[after.position] = max(verdicts.starts[after.position], _DECIDED)
    return rows


def _rows_by_line(content: Content) -> Rows:
    """In the order of the lines."""
    rows: Rows = {}
    for page in content.style.pages:
        if page.formulas and not page.leftwards:
            centres = CentreIndex(page.lines)
            for row in page.formulas:
                for k in centres.inside(Rectangle(*row.box)):
                    # An assignment in a listing is no formula.
                    if page.lines[k].position >= 0 and (row.is_tall or page.lines[k].fixed_pitch < 0.5):
                        rows[page.lines[k]] = row
    return dict(sorted(rows.items(), key=lambda item: item[0].position))


def _is_displayed(line: TextLine, row: FormulaRow, content: Content, verdicts: Verdicts) -> bool:
    role = int(verdicts.roles[line.position].argmax())
    before, after = content.near(line, -1), content.near(line, 1)
    if role == _FORMULA:
        return line.indent > _INDENT or row.plain_words == 0 or row.is_tall or _ends_in_number(line)
    if line.grid or not (row.is_tall or row.is_equation):
        return False
    if row.is_equation and _ends_in_number(line) and row.cells < 2:
        return True
    if row.is_tall and not row.cells and role != CLASSES.index("figure"):
        return row.plain_words <= _MOST_WORDS or (line.centred and line.indent > 2 * _INDENT)
    if row.cells or role in _KEPT_ROLES or row.plain_words > _MOST_WORDS or line.runs_in_row > 3:
        return False
    return line.centred and _gap(before, line) > _SET_OFF and _gap(line, after) > _SET_OFF and line.marker is None


def _free_sentences(content: Content, verdicts: Verdicts, shown: set[TextLine]) -> None:
    """The line network often takes the short line of text between two formulas for a third."""
    for line in {content.near(one, step) for one in shown for step in (-1, 1)} - shown:
        if line.indent < _INDENT and line.phrase.count:
            verdicts.move_chance(line.position, _FORMULA, PARAGRAPH)


def _gap(upper: TextLine, lower: TextLine) -> float:
    """In ems. Without end, if the two are not in one column."""
    return float("inf") if lower.new_column or upper is lower else (lower.top - upper.bottom) / upper.largest_size


def _is_close(upper: TextLine, lower: TextLine) -> bool:
    is_abreast = upper.page == lower.page and lower.top < upper.bottom and upper.top < lower.bottom
    return is_abreast or _gap(upper, lower) < _WIDEST_GAP


def _goes_with(line: TextLine, shown: TextLine, rows: Rows) -> bool:
    """Whether a line is another piece of a displayed row, or the formula's next row."""
    upper, lower = (line, shown) if line.position < shown.position else (shown, line)
    is_row = line.indent > _INDENT and rows[line].plain_words <= _MOST_WORDS and not line.grid
    return rows[line] is rows[shown] or (is_row and _is_close(upper, lower))


def _is_piece(line: TextLine, shown: TextLine, verdicts: Verdicts) -> bool:
    """A line that the reader could not place, such as a brace's label. The line network judges where it belongs."""
    return line is not shown and verdicts.chance(line.position, _FORMULA) > 0.5 and line.indent > _INDENT


def _is_number(line: TextLine) -> bool:
    found = EQUATION_NUMBER(" " + line.text)
    return found is not None and found.start() == 0 and line.slack < 2


def _ends_in_number(line: TextLine) -> bool:
    found = EQUATION_NUMBER(line.text)
    return found is not None and line.last_run_left >= line.word_at(found.start() + 1).left


def with_latex(blocks: list[TextBlock], rows: Rows) -> list[TextBlock]:
    """Gives each formula its LaTeX. A number that stands between two of its rows becomes its caption."""
    done = []
    for block in blocks:
        done.append(block)
        if block.role != "formula" or block.lines[0] not in rows:
            continue
        numbers = [line for line in block.lines[1:] if _is_number(line)]
        if len(numbers) == 1 and not block.ranges:
            block.lines.remove(numbers[0])
            done.append(TextBlock("caption", numbers, block.confidence, parent=block.parent))
        block.latex = _joined([_latex_of(block, k, rows) for k in range(len(block.lines))])
    return done


def _latex_of(block: TextBlock, k: int, rows: Rows) -> str | None:
    """Only if the line is just its row, and the block has it without its number, as the row's LaTeX is."""
    line = block.lines[k]
    own = line.text[slice(*block.ranges[k])] if block.ranges else line.text
    return rows[line].latex if line in rows and len(own.replace(" ", "")) == rows[line].length else None


def _joined(rows: list[str | None]) -> str | None:
    if not all(rows):
        return None
    latex = r" \\ ".join(filter(None, rows))
    # A bracket without its partner shows that a glyph was lost. An interval may mix two kinds.
    if sum(map(latex.count, "([")) != sum(map(latex.count, ")]")) or latex.count(r"\{") != latex.count(r"\}"):
        return None
    return rf"\begin{{gathered}} {latex} \end{{gathered}}" if len(rows) > 1 else latex
