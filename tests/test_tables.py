"""Rows, cells, spans and headers; tables over page breaks; and what only looks like a table."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pdfs import HEIGHT, PROSE, Sheet
from soundness import assert_sound, characters

import rubricator
from rubricator.document import Page
from rubricator.document.table import grid_fault
from rubricator.layout.lines import set_lines
from rubricator.options import Options
from rubricator.pages.sharing import Reading
from rubricator.pipeline import structure
from rubricator.read.page import HORIZONTAL, VERTICAL, Style
from rubricator.read.pdf.opening import open_pdf
from rubricator.read.pdf.pages import read_page
from rubricator.read.words import Graphic, PageWords, Word

PRICES = [
    ["Item", "Quantity", "Unit price", "Total"],
    ["Steel bolts", "1,200", "0.35", "420.00"],
    ["Copper wire", "85", "12.10", "1,028.50"],
    ["Sealant", "", "7.25", "n/a"],
    ["Safety gloves", "40", "3.15", "126.00"],
]
EDGES = [72, 220, 310, 400, 490]


def rule(sheet, left, top, right, bottom):
    sheet.canvas.setLineWidth(0.5)
    sheet.canvas.line(left, HEIGHT - top, right, HEIGHT - bottom)


def draw(sheet, top, rows, rules="all", edges=EDGES, header=True):
    """A cell's lines are parted by line breaks. Returns the table's foot."""
    levels = [top]
    for number, row in enumerate(rows):
        font = "Helvetica-Bold" if header and not number else "Helvetica"
        for left, text in zip(edges, row, strict=False):
            for line, words in enumerate(text.split("\n")):
                sheet.text(left + 5, levels[-1] + 13 + 11 * line, words, font, 9)
        levels.append(levels[-1] + 19 + 11 * max(text.count("\n") for text in row))
    for level in {"all": levels, "across": levels, "three": [*levels[:2], levels[-1]], "none": []}[rules]:
        rule(sheet, edges[0], level, edges[-1], level)
    for edge in edges if rules == "all" else ():
        rule(sheet, edge, top, edge, levels[-1])
    return levels[-1]


def between_prose(rows, **style):
    sheet = Sheet()
    sheet.lines(72, draw(sheet, sheet.lines(72, 90), rows, **style) + 36)
    return sheet.pdf()


def tables(document):
    assert_sound(document)
    return [block for block in document.blocks if block.role == "table"]


def unwrapped(rows):
    return [[text.replace("\n", " ") for text in row] for row in rows]


@pytest.mark.parametrize("rules", ["all", "across", "three", "none"])
def test_cells_and_header_however_a_table_is_ruled(rules):
    document = rubricator.parse(between_prose(PRICES, rules=rules))
    (table,) = tables(document)
    assert [block.role for block in document.blocks] == ["paragraph", "table", "paragraph"]
    assert table.rows() == PRICES
    assert {cell.row for cell in table.cells if cell.header} == {0}
    assert table.text.startswith("Item\tQuantity\tUnit price\tTotal\nSteel bolts\t")
    assert table.cells[1].box[0] == pytest.approx(EDGES[1] + 5, abs=0.1)


@pytest.mark.parametrize("rules", ["all", "across", "three", "none"])
def test_wrapped_cells_are_one_row(rules):
    rows = [
        ["Service", "Response\nTime", "Monthly\nFee", "Credit"],
        ["Support by telephone outside of\nthe usual business hours", "4", "1,200", "10%"],
        ["Hosting", "2", "3,400", "15%"],
        ["Backups of all customer data and\nrecovery after an outage", "8", "950", "5%"],
        ["Training", "24", "400", "0%"],
    ]
    (table,) = tables(rubricator.parse(between_prose(rows, rules=rules)))
    assert table.rows() == unwrapped(rows)


def test_spans_where_rules_stop():
    sheet = Sheet()
    sheet.lines(72, 90)
    levels = [150, 170, 190, 210, 230, 250]
    for number, level in enumerate(levels):
        rule(sheet, 220 if number in (1, 3) else 72, level, 400, level)
    for edge in EDGES[:4]:
        rule(sheet, edge, 170 if edge == 310 else 150, edge, 250)
    cells = [(77, 174, "Region"), (225, 164, "Sales"), (225, 184, "Home"), (315, 184, "Abroad"), (77, 214, "North")]
    cells += [(225, 204, "12"), (315, 204, "7"), (225, 224, "15"), (315, 224, "9")]
    for cell in [*cells, (77, 244, "South"), (225, 244, "31"), (315, 244, "4")]:
        sheet.text(*cell, "Helvetica", 9)
    (table,) = tables(rubricator.parse(sheet.pdf()))
    spans = {table.text[cell.start : cell.end]: (cell.row_span, cell.column_span, cell.header) for cell in table.cells}
    assert (spans["Region"], spans["Sales"], spans["North"]) == ((2, 1, True), (1, 2, True), (2, 1, False))
    assert table.rows()[3] == ["North", "15", "9"]


def test_a_typed_table_with_leading_dots_and_currency_signs():
    typed = """
                                        Year Ended June 30,
                                       ---------------------
                                         2021         2020
                                       --------     --------
        Net sales .................    $ 12,400     $ 11,050
        Cost of goods sold ........       7,310        6,900
        Interest paid on loans and
          on overdrafts ...........        (120)        (135)
                                       --------     --------
        Net income ................    $  4,970     $  4,015
    """
    prose = "\n".join(PROSE)
    document = rubricator.parse_text(f"{prose}\n{typed}\n{prose}")
    (table,) = tables(document)
    assert table.rows() == [
        ["", "Year Ended June 30,", "Year Ended June 30,"],
        ["", "2021", "2020"],
        ["Net sales", "$ 12,400", "$ 11,050"],
        ["Cost of goods sold", "7,310", "6,900"],
        ["Interest paid on loans and on overdrafts", "(120)", "(135)"],
        ["Net income", "$ 4,970", "$ 4,015"],
    ]
    assert characters(table.text) == characters(typed)


def test_tables_side_by_side_stay_apart():
    sheet = Sheet()
    left, right = [row[:2] for row in PRICES[:3]], [["Site", "Staff"], ["Leeds", "14"], ["Porto", "9"]]
    top = sheet.lines(72, 90)
    draw(sheet, top, left, edges=[72, 170, 260])
    draw(sheet, top, right, edges=[300, 400, 490])
    assert [table.rows() for table in tables(rubricator.parse(sheet.pdf()))] == [left, right]


def long_table(repeat, rules, last=("Part 59", "159", "1.50", "238.50"), first=None):
    rows = [[f"Part {k}", str(100 + k), "1.50", f"{150 + 1.5 * k:.2f}"] for k in range(70)]
    rows[29] = list(last)
    sheet = Sheet()
    draw(sheet, sheet.lines(72, 70), [PRICES[0], *rows[:30]], rules)
    sheet.text(300, 770, "1", size=9)
    sheet.next_page()
    foot = draw(sheet, 70, [PRICES[0]] * repeat + [first] * bool(first) + rows[30:50], rules, header=repeat)
    sheet.lines(72, foot + 36)
    sheet.text(300, 770, "2", size=9)
    return rubricator.parse(sheet.pdf()), [PRICES[0], *rows[:50]]


@pytest.mark.parametrize("rules", ["all", "three"])
@pytest.mark.parametrize("repeat", [True, False])
def test_a_table_is_joined_over_a_page_break(repeat, rules):
    document, rows = long_table(repeat, rules)
    (table,) = tables(document)
    assert table.rows() == rows
    assert [region.page for region in table.regions] == [1, 2]
    assert [block.text for block in document.blocks if block.role == "page_header"] == [" ".join(rows[0])] * repeat
    assert "238.50<!-- page 2 --> |\n| Part 30" in rubricator.to_markdown(document, page_marks=True)


def test_a_header_that_tops_every_page_is_kept_once():
    sheet, rows = Sheet(), [[f"Part {k}", str(7 * k % 90), "1.50", f"{1.5 * k:.2f}"] for k in range(270)]
    for start in range(0, len(rows), 30):
        draw(sheet, 50, [PRICES[0], *rows[start : start + 30]], "three")
        sheet.next_page()
    (table,) = tables(rubricator.parse(sheet.pdf()))
    assert table.rows() == [PRICES[0], *rows]


def test_a_row_is_joined_over_a_page_break():
    document, _ = long_table(True, "all", ("Spare parts for the", "5", "2.00", "10.00"), ["pumps and valves"])
    assert tables(document)[0].rows()[30] == ["Spare parts for the pumps and valves", "5", "2.00", "10.00"]


def test_another_table_on_the_next_page_is_not_joined():
    sheet = Sheet()
    draw(sheet, sheet.lines(72, 560), PRICES)
    sheet.next_page()
    sheet.lines(72, draw(sheet, 70, [["Site", "Staff", "Vans", "Depots"], *PRICES[1:]]) + 36)
    assert len(tables(rubricator.parse(sheet.pdf()))) == 2


@pytest.mark.parametrize("rules", ["all", "none"])
def test_clauses_laid_out_as_a_table_stay_clauses(rules):
    rows = [[f"4.{number}", "\n".join(PROSE)] for number in range(1, 6)]
    document = rubricator.parse(between_prose(rows, rules=rules, edges=[72, 120, 520], header=False))
    assert not tables(document)
    assert [(block.number, block.text) for block in document.blocks if block.role == "list_item"] == [
        (number, f"{number} {' '.join(PROSE)}") for number, _ in rows
    ]


def test_a_numbered_table_with_a_header_is_a_table():
    rows = [["No.", "Requirement"], *([f"{number}.", PROSE[number % 3]] for number in range(1, 5))]
    assert tables(rubricator.parse(between_prose(rows, edges=[72, 120, 520])))[0].rows() == rows


def test_a_border_close_under_a_header_is_no_underline():
    sheet = Sheet()
    edges, rows = (
        [72, 160, 232, 300],
        [["Site", "Staff in the office", "Vans"], ["Leeds", "14", "2"], ["Porto", "9", "1"]],
    )
    sheet.lines(72, 90)
    for number, row in enumerate(rows):
        for left, right, text in zip(edges, edges[1:], row, strict=False):
            sheet.text(left + 3, 159 + 11 * number, text, "Helvetica", 9)
            for level in (150 + 11 * number, 161 + 11 * number):
                rule(sheet, left, level, right, level)
    for edge in edges:
        rule(sheet, edge, 150, edge, 183)
    (table,) = tables(rubricator.parse(sheet.pdf()))
    assert table.rows() == rows
    assert not any(span.underline for span in table.spans)


def test_boxes_and_rules_may_jitter_as_in_a_scan():
    with open_pdf(between_prose(PRICES), "a.pdf", None) as pdf:
        page = read_page(pdf, 1)
    dice = random.Random(1)
    for boxes, most in ((page.words, 0.7), (page.graphics, 1)):
        for box in boxes:
            box.left, box.top, box.right, box.bottom = (edge + dice.uniform(-most, most) for edge in box.box())
    assert tables(structure(Reading([set_lines(page)]), None, Options()))[0].rows() == PRICES


WORDS = ["12", "3.5", "$", "(7)", "Total", "net of", "and", "....", "-----", "•", "2020", "non-", "%"]


@settings(max_examples=120)
@given(st.integers(0, 10**6))
def test_any_arrangement_keeps_its_text_and_makes_a_valid_grid(seed):
    dice = random.Random(seed)
    pages, written, plain, bold = [], "", Style("a", 9), Style("b", 9, bold=True)
    for number in (1, 2):
        words = []
        for row in range(dice.randint(1, 8)):
            for column in range(dice.randint(1, 5)):
                x, y = 72 + 80 * column + dice.choice([0, 0, 0, 20, 55]), 560 + 16 * row + dice.choice([0, 0, 0, 6])
                for text in " ".join(dice.choices(WORDS, k=dice.choice([0, 1, 1, 1, 4]))).split():
                    style = bold if dice.random() < 0.1 else plain
                    words.append(Word(x, y - 7, x + 5 * len(text), y + 2, text, y, 9, style))
                    written, x = written + text, words[-1].right + 3
        rules = [Graphic(70 + 80 * dice.choice([0, 0, 1, 2]), y, 470, y, HORIZONTAL) for y in range(549, 680, 16)]
        rules += [Graphic(x, 549 + 16 * dice.choice([0, 0, 1, 3]), x, 677, VERTICAL) for x in range(70, 480, 80)]
        graphics = [one for one in rules if dice.random() < 0.7]
        pages.append(set_lines(PageWords(Page(number, 612, 792), 0, words, graphics)))
    document = structure(Reading(pages), None, Options())
    assert characters("".join(block.text for block in document.blocks)) == characters(written)
    for table in tables(document):
        assert grid_fault(table.cells) is None
        assert all(cell.start < cell.end for cell in table.cells)


def test_dots_that_touch_both_label_and_value():
    rows = [("Recordkeeping", "164", "2.7"), ("Learning the law", "46", "0.8"), ("Copying", "1,155", "19.3")] * 2
    typed = "\n".join(
        f"{label:.<{34 - len(minutes)}}{minutes}{hours:>12}{'1995':>12}" for label, minutes, hours in rows
    )
    (table,) = tables(rubricator.parse_text("\n".join([*PROSE, "", typed, "", *PROSE])))
    assert table.rows() == [[*row, "1995"] for row in rows]


def test_a_label_spans_the_rule_under_it_with_all_its_lines():
    sheet = Sheet()
    top = sheet.lines(72, 90)
    for y, text in ((10, "Goods that were delivered in the course of"), (21, "this year")):
        sheet.text(355 - sheet.canvas.stringWidth(text, "Helvetica-Bold", 9) / 2, top + y, text, "Helvetica-Bold", 9)
    rule(sheet, 72, top - 2, 490, top - 2)
    rule(sheet, 222, top + 26, 490, top + 26)
    foot = draw(sheet, top + 26, PRICES, "none")
    for level in (top + 45, foot):
        rule(sheet, 72, level, 490, level)
    (table,) = tables(rubricator.parse(sheet.pdf()))
    assert table.rows() == [["Item", *["Goods that were delivered in the course of this year"] * 3], *PRICES]
    assert {cell.row for cell in table.cells if cell.header} == {0, 1}


def test_highlighted_text_is_no_table():
    sheet = Sheet()
    for left, top, right in ((150, 90, 470), (72, 104, 470), (72, 118, 300)):
        sheet.box(left, top, right, top + 13, (1, 1, 0))
    sheet.lines(72, sheet.lines(72, 100))
    assert [block.text for block in rubricator.parse(sheet.pdf()).blocks] == [" ".join(PROSE)] * 2
