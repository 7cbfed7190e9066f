"""Tables without a grid, as financial statements set them: each number stays once, under its own heading."""

import pytest
from pdfs import Sheet
from reportlab.pdfbase.pdfmetrics import stringWidth
from test_tables import draw, rule, tables

import rubricator

SALES = [
    ["Bread and rolls", "10,045", "9,870", "9,112"],
    ["Cakes", "3,310", "3,128", "2,977"],
    ["Catering", "845", "612", "(48)"],
    ["Total sales", "14,200", "13,610", "12,041"],
]
RIGHTS = (380, 460, 540)


def flush_right(sheet, right, y, text, font="Helvetica", size=9):
    sheet.text(right - stringWidth(text, font, size), y, text, font, size)


def write_rows(sheet, y, rows, rights=RIGHTS, font="Helvetica"):
    """Returns the baseline of the row that would follow."""
    for label, *values in rows:
        sheet.text(72, y, label, font, 9)
        for right, value in zip(rights, values, strict=False):
            flush_right(sheet, right, y, value, font)
        y += 14
    return y


def only_table(sheet):
    (table,) = tables(rubricator.parse(sheet.pdf()))
    return table


def test_a_spanner_over_years_and_a_tinted_column_make_one_table():
    sheet = Sheet()
    y = sheet.lines(72, 90) + 10
    sheet.text(385, y, "Year ended 31 March", "Helvetica-Bold", 9)
    rule(sheet, 320, y + 3, 540, y + 3)
    y = write_rows(sheet, y + 14, [["", "2031", "2030", "2029"]], font="Helvetica-Bold")
    rule(sheet, 72, y - 10, 540, y - 10)
    sheet.box(320, y - 10, 386, y + 47, (0.88, 0.92, 0.98))
    sheet.lines(72, write_rows(sheet, y, SALES) + 20)
    table = only_table(sheet)
    assert table.rows() == [["", *["Year ended 31 March"] * 3], ["", "2031", "2030", "2029"], *SALES]
    assert {cell.row for cell in table.cells if cell.header} == {0, 1}


def test_a_label_that_is_centred_over_three_columns_spans_them():
    sheet, rights, labels = Sheet(), range(260, 541, 56), ["Fixed", "Variable", "Total"] * 2
    y = sheet.lines(72, 90) + 10
    for centre, group in ((302, "Group"), (470, "Parent")):
        flush_right(sheet, centre + 13, y, group, "Helvetica-Bold")
    y = write_rows(sheet, y + 13, [["", *labels]], rights, "Helvetica-Bold")
    body = [[*row, *row[:0:-1]] for row in SALES]
    sheet.lines(72, write_rows(sheet, y, body, rights) + 20)
    assert only_table(sheet).rows() == [["", *["Group"] * 3, *["Parent"] * 3], ["", *labels], *body]


def test_detached_signs_stay_with_their_numbers():
    sheet = Sheet()
    y = write_rows(
        sheet, sheet.lines(72, 90) + 10, [["", "2031", "Share", "2030"]], (380, 440, 510), font="Helvetica-Bold"
    )
    for k, (label, now, before, _) in enumerate(SALES):
        write_rows(sheet, y, [[label, now, str(25 + k), before]], (380, 430, 510))
        for x, sign in ((320, "$"), (435, "%"), (448, "$")):
            sheet.text(x, y, sign, "Helvetica", 9)
        y += 14
    assert only_table(sheet).rows()[1] == ["Bread and rolls", "$ 10,045", "25 %", "$ 9,870"]


def test_a_lone_number_under_a_thick_rule_is_stated_once():
    sheet = Sheet()
    y = write_rows(sheet, sheet.lines(72, 90) + 10, [["", "2031", "2030", "2029"]], font="Helvetica-Bold")
    rows = [*SALES, ["", "", "", "7,777"], ["Dividends", "120", "110", "100"]]
    for k in range(len(rows)):
        for left, right in zip((72, 300, 386, 466), (300, 386, 466, 546), strict=True):
            if k % 2 == 0:
                sheet.box(left, y - 10 + 14 * k, right, y + 4 + 14 * k, (0.8, 0.93, 1))
    sheet.box(470, y + 45, 546, y + 47)
    write_rows(sheet, y, rows)
    assert only_table(sheet).rows()[1:] == rows


@pytest.mark.parametrize("notice", ["", "(In thousands)"])
def test_the_rest_of_a_ledger_keeps_its_columns(notice):
    rows = [[f"Entry {k} of the book", f"{100 + 7 * k}.00", "", f"{9000 + k}.50"] for k in range(60)]
    for row in rows[2:44:3]:
        row[1:3] = "", row[1]
    sheet, header = Sheet(), ["Particulars", "Debit", "Credit", "Balance"]
    write_rows(sheet, write_rows(sheet, 80, [header], font="Helvetica-Bold"), rows[:45])
    sheet.next_page()
    sheet.text(72, 66, notice, "Helvetica-Bold", 8)
    sheet.lines(72, write_rows(sheet, 80, rows[45:]) + 20)
    assert [row for row in only_table(sheet).rows() if any(row[1:])] == [header, *rows]


def test_columns_of_ticks_are_a_table():
    sheet, rights = Sheet(), (340, 400, 460, 520)
    header = ["Director", "Audit", "Pay", "Risk", "Days"]
    y = write_rows(sheet, sheet.lines(72, 90) + 10, [header], rights, "Helvetica-Bold")
    rule(sheet, 72, y - 10, 524, y - 10)
    rows = [["Ada Fenn", "✓", "", "", "24"], ["Bruno Halv", "", "✓", "✓", "18"], ["Clara Ist", "", "", "✓", "9"]] * 2
    for row in rows:
        write_rows(sheet, y, [[row[0], "", "", "", row[4]]], rights)
        for right, mark in zip(rights, row[1:4], strict=False):
            flush_right(sheet, right - 5, y, mark, "ZapfDingbats")
        y += 14
    assert only_table(sheet).rows() == [header, *rows]


def test_a_ruled_table_may_have_one_column():
    sheet, rows = Sheet(), [["Approved depots"], ["Northern quay"], ["Canal basin"], ["Old mill yard"], ["Ferry road"]]
    sheet.lines(72, draw(sheet, sheet.lines(72, 90), rows, edges=[150, 400]) + 36)
    assert only_table(sheet).rows() == rows


def test_the_years_of_a_statement_are_no_running_head():
    sheet, header = Sheet(), ["Year Ended June 30,", "2031", "2030", "2029"]
    for name in ("CASH FLOWS", "INCOME", "EQUITY"):
        sheet.text(260, 46, name, "Helvetica-Bold", 10)
        write_rows(sheet, write_rows(sheet, 70, [header], font="Helvetica-Bold"), [*SALES, *SALES[::-1]])
        sheet.next_page()
    assert [table.rows()[0] for table in tables(rubricator.parse(sheet.pdf()))] == [header] * 3


def test_framed_cells_that_count_in_steps_are_no_chart():
    sheet = Sheet()
    rows = [["Size", "One", "Two", "Three"], *([str(k), str(25 * k), str(50 * k), str(75 * k)] for k in range(1, 9))]
    top = sheet.lines(72, 90)
    for k, row in enumerate(rows):
        for column, text in enumerate(row):
            sheet.text(75 + 100 * column, top + 16 * k + 11, text, "Helvetica", 9)
            sheet.canvas.rect(72 + 100 * column, 792 - top - 16 * k - 16, 100, 16)
    assert only_table(sheet).rows() == rows
