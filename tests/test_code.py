"""Code listings are blocks that keep their lines, and other text in a fixed pitch is not."""

import random
import re

import pikepdf
import pytest
from pdfs import HEIGHT, IN_THIS_PROCESS, PROSE, Sheet, all_text, edited
from soundness import assert_sound, characters

import rubricator
from rubricator.learn.generate import generate

PYTHON = """\
# 1. Weigh the load
import scales


def total_weight(crates):
    # skip the empty crates
    total = 0      # in kilograms
    for crate in crates:
        if crate[0] > 0:
            total += crate[0] * crate[1] -
                tare(crate)

    return total"""
C = """\
#define BERTHS   12
#define CRANES    3

static int berth_of(const char *ship)
{
  int found = -1;          /* none yet  */
  for (int k = 0; k < BERTHS; k++) {
    if (holds(k, ship))    /* by name   */
      found = k;
  }
  return found;
}"""
YAML = """\
harbour:
  name: north
  berths:
    - length: 120
      depth: 9
    - length: 80
      depth: 7"""
SHELL = "$ tar -xzf tides.tar.gz\n$ cd tides\n$ make install PREFIX=/opt/tides"
SQL = "SELECT ship, SUM(weight) AS load\n  FROM crates\n WHERE port = 'north'\n GROUP BY ship;"
LEDGER = """\
Cargo                 2021        2022        2023
--------------------------------------------------
Timber              12,400      13,150      11,980
Grain                8,210       9,004       9,770
Machine parts        1,305       1,288       1,512
Total               21,915      23,442      23,262"""


def parse(pdf):
    document = rubricator.parse(pdf, **IN_THIS_PROCESS)
    assert_sound(document)
    return document


def listings(document):
    return [block.text for block in document.blocks if block.role == "code"]


def type_lines(sheet, x, y, lines, font="Courier", coloured=False):
    for line in lines:
        left = x
        for part in re.split(r"(\b(?:def|for|if|return|int)\b|#.*)", line) if coloured else [line]:
            is_marked = coloured and re.fullmatch(r"def|for|if|return|int|#.*", part)
            left = sheet.text(left, y, part, *(("Courier-Bold", 9, (0, 0.3, 0.7)) if is_marked else (font, 9)))
        y += 11.5
    return y


def number_lines(sheet, right, y, count, font, size):
    for k in range(count):
        sheet.text(right - sheet.canvas.stringWidth(str(k + 1), font, size), y + 11.5 * k, str(k + 1), font, size)


def opened_page():
    sheet = Sheet()
    sheet.text(72, 90, "1 Totals", "Times-Bold", 14)
    return sheet, sheet.lines(72, sheet.lines(72, 114))


def closed_page(sheet, y):
    y = sheet.lines(72, y + 14)
    sheet.text(72, y + 14, "2 Rounding", "Times-Bold", 14)
    sheet.lines(72, y + 38)
    return sheet.pdf()


def page_with(code, look="plain", **style):
    (sheet, y), lines = opened_page(), code.split("\n")
    if look == "framed":
        sheet.canvas.rect(72, HEIGHT - y - 11.5 * len(lines), 420, 11.5 * len(lines) + 12)
    elif look == "shaded":
        sheet.box(72, y - 12, 492, y + 11.5 * len(lines), (0.93, 0.93, 0.93))
    return closed_page(sheet, type_lines(sheet, 80, y, lines, coloured=look == "coloured", **style))


@pytest.mark.parametrize("look", ["plain", "framed", "shaded", "coloured"])
@pytest.mark.parametrize("code", [PYTHON, C, YAML, SHELL, SQL], ids=["python", "c", "yaml", "shell", "sql"])
def test_a_listing_is_one_block_as_it_was_typed(code, look):
    document = parse(page_with(code, look))
    assert listings(document) == [code]
    roles = ["heading", "paragraph", "paragraph", "code", "paragraph", "heading", "paragraph"]
    assert [block.role for block in document.blocks] == roles
    block = document.blocks[3]
    assert (block.parent, len(block.regions)) == (document.blocks[0].id, 1)
    assert [block.text[line.start : line.end] for line in block.lines] == list(filter(None, code.split("\n")))


def test_spans_follow_the_syntax_colours():
    block = parse(page_with(C, "coloured")).blocks[3]
    bold = [block.text[span.start : span.end].strip() for span in block.spans if span.bold]
    assert bold[1:] == ["int", "int", "for", "int", "if", "return"]


@pytest.mark.parametrize("order", ["by line", "numbers first", "numbers last"])
@pytest.mark.parametrize(("font", "size"), [("Courier", 9), ("Helvetica", 6)])
@pytest.mark.parametrize("code", [PYTHON, C], ids=["python", "c"])
def test_line_numbers_are_furniture(code, font, size, order):
    (sheet, y), lines = opened_page(), code.split("\n")
    if order == "numbers first":
        number_lines(sheet, 86, y, len(lines), font, size)
    for k, line in enumerate(lines):
        if order == "by line":
            sheet.text(86 - sheet.canvas.stringWidth(str(k + 1), font, size), y + 11.5 * k, str(k + 1), font, size)
        type_lines(sheet, 96, y + 11.5 * k, [line])
    if order == "numbers last":
        number_lines(sheet, 86, y, len(lines), font, size)
    document = parse(closed_page(sheet, y + 11.5 * len(lines)))
    assert listings(document) == [code]
    numbers = [int(block.text) for block in document.blocks if block.role == "line_number"]
    assert numbers == list(range(1, len(lines) + 1))


@pytest.mark.parametrize(
    "session",
    [
        "$ seq 3 | xargs -n1 weigh --crate\n1 crate: 40 kg\n2 crate: 52 kg\n3 crate: 17 kg\n$ exit",
        "$ seq 5\n1\n2\n3\n4\n5",
        "   name  qty\n0  bolt   12\n1  nut    30\n2  screw   7",
        '404: "not found",\n405: "not allowed",\n406: "not acceptable",',
        "1 0.25 0.50 x=3;\n2 0.35 0.10 x=4;\n3 0.45 0.20 x=5;\n4 0.55 0.70 x=9;",
    ],
)
def test_numbers_in_a_program_s_output_stay(session):
    assert listings(parse(page_with(session))) == [session]


def test_coloured_numbers_inside_the_code_stay():
    lines = ["replies = {", '    200: "ok",', '    301: "moved",', '    404: "missing",', "}"]
    sheet, y = opened_page()
    for line in lines:
        left = 80
        for part in re.split(r"(\d+)", line):
            left = sheet.text(left, y, part, "Courier-Bold" if part.isdigit() else "Courier", 9)
        y += 11.5
    assert listings(parse(closed_page(sheet, y))) == ["\n".join(lines)]


@pytest.mark.parametrize("shift", [0, 20])
@pytest.mark.parametrize("cut", [6, 8, 11])
def test_a_listing_goes_on_over_the_page_with_its_indents(cut, shift):
    sheet, lines, y = Sheet(), C.split("\n"), 90
    while y < 560:
        y = sheet.lines(72, y)
    type_lines(sheet, 80, y, lines[:cut])
    sheet.text(300, 750, "1")
    sheet.next_page()
    sheet.lines(72 + shift, type_lines(sheet, 80 + shift, 80, lines[cut:]) + 14)
    sheet.text(300, 750, "2")
    (block,) = (block for block in parse(sheet.pdf()).blocks if block.role == "code")
    assert block.text == C
    assert [region.page for region in block.regions] == [1, 2]


def test_two_listings_with_text_between_are_two():
    sheet, y = opened_page()
    y = sheet.lines(72, type_lines(sheet, 80, y, SHELL.split("\n")) + 10, ["Then ask for the loads:"])
    assert listings(parse(closed_page(sheet, type_lines(sheet, 80, y, SQL.split("\n"))))) == [SHELL, SQL]


def test_a_printout_of_nothing_but_code():
    sheet = Sheet()
    type_lines(sheet, 72, 80, f"{C}\n\n{C}".split("\n"))
    assert listings(parse(sheet.pdf())) == [f"{C}\n\n{C}"]


def test_a_fixed_pitch_is_measured_where_the_font_s_name_does_not_tell():
    def rename(pdf):
        for font in pdf.pages[0].Resources.Font.values():
            if font.BaseFont == "/Courier":
                font.BaseFont, font.FirstChar, font.LastChar = pikepdf.Name("/Plumb"), 32, 126
                font.Widths = [600] * 95

    assert listings(parse(edited(page_with(YAML), rename))) == [YAML]


def test_code_in_a_proportional_font():
    (found,) = listings(parse(page_with(C, "shaded", font="Helvetica")))
    assert [line.split() for line in found.split("\n")] == [line.split() for line in C.split("\n")]
    assert "\n      found = k;\n  }\n" in found


@pytest.mark.parametrize("text", [LEDGER, "\n".join(PROSE)], ids=["table", "quotation"])
def test_typed_matter_among_other_text_is_no_code(text):
    assert listings(parse(page_with(text))) == []


def test_a_contract_in_courier_is_no_code():
    sheet, y = Sheet(), 80
    for number, name in enumerate(["DELIVERY", "PRICE", "NOTICES"], 1):
        y = type_lines(sheet, 60, y, [f"{number}.  {name}", "", *PROSE, "", "     Price = weight x rate;", ""])
    type_lines(sheet, 60, y, LEDGER.split("\n"))
    assert listings(parse(sheet.pdf())) == []


def test_plain_text_is_no_code(tmp_path):
    (tmp_path / "terms.txt").write_text("\n".join(["1. DELIVERY", "", *PROSE, "", LEDGER, "", *PROSE]))
    assert listings(parse(tmp_path / "terms.txt")) == []


@pytest.mark.parametrize("seed", range(20))
def test_scattered_code_loses_no_text(seed):
    dice, (sheet, y), printed = random.Random(seed), opened_page(), "1 Totals" + 2 * "".join(PROSE)
    for number in range(30):
        line = dice.choice(f"{C}\n{PYTHON}\n7\n12 13".split("\n"))
        line = f"{number} {line}" if seed % 2 else line
        y += dice.choice([8, 11.5, 11.5, 23])
        sheet.text(dice.choice([80, 80, 83, 200]), y, line, "Courier", dice.choice([9, 9, 9, 5]))
        printed += line
    assert characters(all_text(parse(sheet.pdf()))) == characters(printed)


def test_a_document_with_code_is_learned_from_as_paragraphs():
    pytest.importorskip("torch")
    from rubricator.learn.example import Example
    from rubricator.learn.structure import lines_sample
    from rubricator.pages.reading import pdf_pages
    from rubricator.structure.lines.content import Content
    from rubricator.structure.lines.style import DocumentStyle
    from rubricator.structure.lines.verdicts import CLASSES, PARAGRAPH

    pdf = page_with(SQL)
    example = Example.from_document(pdf_pages(pdf, "listing"), parse(pdf))
    style = DocumentStyle(example.pages)
    allowed = lines_sample(example, Content(style, style.lines)).labels[:, : len(CLASSES)]
    assert [row.nonzero()[0].tolist() for row in allowed[7:11]] == [[PARAGRAPH]] * 4


def test_most_generated_listings_come_back_whole():
    true, exact = 0, 0
    for seed in range(12):
        pdf, document = generate(seed, "handbook")
        found = {" ".join(text.split()) for text in listings(parse(pdf))}
        true += len(listings(document))
        exact += sum(" ".join(text.split()) in found for text in listings(document))
    assert exact > 0.8 * true
