"""Tables whose headers are turned, and tables that lie sideways on an upright page."""

import pickle
from contextlib import contextmanager

import pytest
from formula_sheets import fraction, page_with
from pdfs import HEIGHT, PROSE, Sheet, all_text

import rubricator
from rubricator.layout.packing import PackedPage
from rubricator.pages.reading import pdf_pages

ROWS = [
    ["Orchard", "Trees planted", "Crates picked", "Days of frost"],
    ["Hill field", "120", "3400", "14"],
    ["River meadow", "85", "2950", "9"],
    ["Old garden", "40", "710", "11"],
    ["Long acre", "215", "5100", "16"],
]


@contextmanager
def turned(sheet, x, y, degrees):
    """Meanwhile the point (0, 0) is at (x, y)."""
    sheet.canvas.saveState()
    sheet.canvas.translate(x, HEIGHT - y)
    sheet.canvas.rotate(degrees)
    sheet.canvas.translate(0, -HEIGHT)
    yield
    sheet.canvas.restoreState()


def label(sheet, x, y, degrees, text, size=9):
    with turned(sheet, x, y, degrees):
        sheet.text(0, 0, text, "Helvetica", size)


def rule(sheet, x, y, to_x, to_y):
    sheet.canvas.line(x, HEIGHT - y, to_x, HEIGHT - to_y)


def rows_of(document):
    [table] = [block for block in document.blocks if block.role == "table"]
    rows = {}
    for cell in table.cells:
        rows.setdefault(cell.row, []).append(table.text[cell.start : cell.end])
    return list(rows.values())


def with_turned_headers(degrees, is_grid=False, wraps=False, prose=True):
    sheet, edges = Sheet(), [72, 190, 245, 300, 355]
    if prose:
        sheet.lines(72, 90)
    sheet.text(76, 234, ROWS[0][0], "Helvetica", 9)
    for x, text in zip(edges[1:], ROWS[0][1:], strict=False):
        for k, line in enumerate(text.split(" ", 1) if wraps else [text]):
            start = (x + 26 + 11 * k, 234) if degrees > 0 else (x + 26 - 11 * k, 164)
            label(sheet, *start, degrees, line)
    for k, row in enumerate(ROWS[1:]):
        for x, text in zip(edges, row, strict=False):
            sheet.text(x + (4 if x == 72 else 16), 253 + 18 * k, text, "Helvetica", 9)
    for y in (160, 240, 258, 276, 294, 312) if is_grid else (160, 240, 312):
        rule(sheet, 72, y, 355, y)
    for x in edges * is_grid:
        rule(sheet, x, 160, x, 312)
    if prose:
        sheet.lines(72, 345)
    return sheet.pdf()


@pytest.mark.parametrize(
    ("degrees", "is_grid", "wraps"),
    [
        (90, False, False),
        (90, True, True),
        (90, False, True),
        (-90, True, False),
        (-90, False, True),
        (45, False, False),
    ],
)
def test_turned_headers_are_cells(degrees, is_grid, wraps):
    assert rows_of(rubricator.parse(with_turned_headers(degrees, is_grid, wraps))) == ROWS


def test_a_turned_header_keeps_its_printed_box():
    [table] = [block for block in rubricator.parse(with_turned_headers(90)).blocks if block.cells]
    assert table.cells[1].box == pytest.approx((208, 178, 218, 234), abs=2.5)


def test_turned_headers_may_have_most_of_the_letters():
    sheet = Sheet()
    header = ["Part", *(f"Fits the housing of series {letter}" for letter in "ABCDE")]
    body = [[name, *(str(k + column) for column in range(5))] for k, name in enumerate(["Nut", "Pin", "Cap", "Rod"])]
    sheet.text(76, 294, "Part", "Helvetica", 9)
    for column, text in enumerate(header[1:]):
        label(sheet, 146 + 30 * column, 294, 90, text)
    for k, row in enumerate(body):
        for column, text in enumerate(row):
            sheet.text(110 + 30 * column if column else 76, 313 + 18 * k, text, "Helvetica", 9)
    for y in (160, 300, 374):
        rule(sheet, 72, y, 285, y)
    assert rows_of(rubricator.parse(sheet.pdf())) == [header, *body]


def test_a_turned_label_in_a_ruled_cell_is_that_cell():
    sheet = Sheet()
    sheet.lines(72, 90)
    label(sheet, 86, 245, 90, "Northern")
    for k, row in enumerate(ROWS):
        for x, text in zip((98, 194, 274, 354), row, strict=True):
            sheet.text(x, 193 + 18 * k, text, "Helvetica", 9)
        rule(sheet, 72 if k < 2 else 94, 180 + 18 * k, 430, 180 + 18 * k)
    rule(sheet, 72, 270, 430, 270)
    for x in (72, 94, 190, 270, 350, 430):
        rule(sheet, x, 180, x, 270)
    assert rows_of(rubricator.parse(sheet.pdf()))[1] == ["Northern", *ROWS[1]]


def with_sideways_table(degrees, rows=ROWS, paragraphs=2):
    sheet, y = Sheet(), 90
    for _ in range(paragraphs):
        y = sheet.lines(72, y)
    with turned(sheet, *((150, 600) if degrees > 0 else (450, 240)), degrees):
        for k, row in enumerate(rows):
            for x, text in zip((0, 120, 200, 280), row, strict=True):
                sheet.text(x, 18 * k, text, "Helvetica", 9)
            rule(sheet, -4, 18 * k + 5, 350, 18 * k + 5)
    sheet.lines(72, 650, ["Afterwards " + PROSE[0].lower(), *PROSE[1:]])
    return sheet.pdf()


@pytest.mark.parametrize("degrees", [90, -90])
@pytest.mark.parametrize(("rows", "paragraphs"), [(ROWS, 2), (ROWS + ROWS[1:] * 3, 1)])
def test_a_sideways_table_is_read_in_its_place(degrees, rows, paragraphs):
    rows = [[f"{row[0]} by the lane", *row[1:]] for row in rows]
    document = rubricator.parse(with_sideways_table(degrees, rows, paragraphs))
    assert rows_of(document) == rows
    assert [block.role for block in document.blocks] == ["paragraph"] * paragraphs + ["table", "paragraph"]
    assert len(document.pages) == 1


def test_a_sideways_cell_has_its_box_on_the_page():
    [table] = [block for block in rubricator.parse(with_sideways_table(90)).blocks if block.cells]
    assert table.cells[0].box == pytest.approx((143, 567, 152, 600), abs=1.5)


def sideways(sheet, rows):
    with turned(sheet, 150, 640, 90):
        for k, row in enumerate(rows):
            for x, text in zip((0, 120, 200, 280), row, strict=False):
                sheet.text(x, 18 * k, text, "Helvetica", 9)
            rule(sheet, -4, 18 * k + 5, 350, 18 * k + 5)


def test_a_formula_keeps_its_latex_beside_a_sideways_table():
    sheet = page_with(["y = ", fraction("a + b", "c")])
    sideways(sheet, ROWS)
    document = rubricator.parse(sheet.pdf())
    assert rows_of(document) == ROWS
    assert [block.latex for block in document.blocks if block.role == "formula"] == [r"y = \frac{a + b}{c}"]


def test_the_fields_of_a_sideways_table_are_its_cells():
    sheet = Sheet()
    sheet.lines(72, sheet.lines(72, 90))
    sideways(sheet, [ROWS[0], *(row[:3] for row in ROWS[1:])])
    for k in range(1, 5):
        sheet.canvas.acroForm.checkbox(name=f"box{k}", x=142 + 18 * k, y=HEIGHT - 360, size=10, checked=k == 2)
    assert [row[-1] for row in rows_of(rubricator.parse(sheet.pdf()))[1:]] == ["☐", "☒", "☐", "☐"]


def test_a_sideways_table_survives_packing():
    [page] = pdf_pages(with_sideways_table(90), "sideways.pdf")
    copy = pickle.loads(pickle.dumps(PackedPage(page)))
    assert [line.text for line in copy.later_parts[0].lines] == [" ".join(row) for row in ROWS]


def test_the_labels_of_a_chart_and_a_watermark_stay_turned():
    sheet = Sheet()
    sheet.lines(72, 90)
    for k, month in enumerate(["January", "February", "March", "April", "May", "June"]):
        sheet.box(130 + 40 * k, 300 - 15 * k, 155 + 40 * k, 340, (0.2, 0.3, 0.7))
        label(sheet, 146 + 40 * k, 385, 90, month)
        label(sheet, 146 + 40 * k, 296 - 15 * k, 90, str(40 + 15 * k))
    label(sheet, 100, 320, 90, "Crates picked")
    label(sheet, 200, 700, 45, "DRAFT COPY", 50)
    sheet.lines(72, 402)
    pdf = sheet.pdf()
    [page] = pdf_pages(pdf, "chart.pdf")
    assert not page.later_parts
    assert [line.text for line in page.lines if not line.askew] == PROSE * 2
    assert "February" in all_text(rubricator.parse(pdf))
