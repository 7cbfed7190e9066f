"""Check boxes and radio buttons: drawn, fields, glyphs and scanned, and the shapes that only look like them."""

import io
from pathlib import Path

import numpy as np
import pikepdf
import pytest
from pdfs import HEIGHT, Sheet, all_text, edited
from pikepdf import Array, Dictionary, Name
from PIL import Image, ImageDraw, ImageFont
from scans import scanned

import rubricator
from rubricator.read.pdf.check_boxes.ink import read_ink

CHOICES = ["Owner", "Tenant", "Lodger"]
ANSWERED = "The applicant is the: ☐ Owner ☒ Tenant ☐ Lodger"
Y = HEIGHT - 161  # of a box's lower edge


def form(draw, labels_first=False):
    """`draw` is given the canvas, a box's left edge, and whether it is the chosen one."""
    sheet = Sheet()
    sheet.lines(72, 100)
    sheet.text(72, 160, "The applicant is the:")
    for k, choice in enumerate(CHOICES):
        x = 200 + 70 * k
        sheet.text(x - 36 if labels_first else x + 15, 160, choice)
        draw(sheet.canvas, x, k == 1)
    sheet.lines(72, 190)
    return sheet.pdf()


def text_of(pdf):
    return " ".join(all_text(rubricator.parse(pdf)).split())


def cross(canvas, x):
    canvas.line(x, Y, x + 10, Y + 10)
    canvas.line(x, Y + 10, x + 10, Y)


def tick(canvas, x):
    canvas.lines([(x + 2, Y + 5, x + 4, Y + 2), (x + 4, Y + 2, x + 12, Y + 13)])


def typed(canvas, x):
    canvas.setFont("Helvetica", 9)
    canvas.drawString(x + 2, Y + 2, "X")


def dot(canvas, x):
    canvas.circle(x + 5, Y + 5, 2.8, stroke=0, fill=1)


def fill(canvas, x):
    canvas.rect(x, Y, 10, 10, fill=1)


def square(canvas, x):
    canvas.rect(x, Y, 10, 10)


def rounded(canvas, x):
    canvas.roundRect(x, Y, 10, 10, 2)


def ring(canvas, x):
    canvas.circle(x + 5, Y + 5, 5)


def four_rules(canvas, x):
    for left, bottom, width, height in ((0, 0, 10, 0.6), (0, 9.4, 10, 0.6), (0, 0, 0.6, 10), (9.4, 0, 0.6, 10)):
        canvas.rect(x + left, Y + bottom, width, height, stroke=0, fill=1)


def drawn(shape, mark):
    def draw(canvas, x, is_chosen):
        canvas.setLineWidth(0.7)
        shape(canvas, x)
        if is_chosen:
            mark(canvas, x)

    return draw


@pytest.mark.parametrize(
    ("shape", "mark"),
    [
        *((square, mark) for mark in (cross, tick, typed, dot, fill)),
        *((ring, mark) for mark in (dot, typed)),
        (rounded, tick),
        (four_rules, cross),
        (four_rules, typed),
    ],
)
def test_drawn_boxes(shape, mark):
    assert ANSWERED in text_of(form(drawn(shape, mark)))


def test_a_box_may_follow_its_label():
    assert "Owner ☐ Tenant ☒ Lodger ☐" in text_of(form(drawn(square, cross), labels_first=True))


def test_boxes_on_a_turned_page():
    assert ANSWERED in text_of(edited(form(drawn(square, cross)), lambda pdf: pdf.pages[0].rotate(90, relative=True)))


def check_field(canvas, x, is_chosen):
    canvas.acroForm.checkbox(name=f"box{x}", x=x, y=Y, size=10, checked=is_chosen)


def radio_field(canvas, x, is_chosen):
    canvas.acroForm.radio(name="kind", value=f"v{x}", x=x, y=Y, size=10, selected=is_chosen)


def without(*keys):
    def change(pdf):
        for widget in pdf.pages[0].Annots:
            for key in set(keys) & set(widget.keys()):
                del widget[key]

    return change


@pytest.mark.parametrize(
    ("field", "keys"),
    [
        (check_field, ["/AP", "/AS"]),
        *((f, keys) for f in (check_field, radio_field) for keys in ([], ["/AP"], ["/AS"])),
    ],
)
def test_fields(field, keys):
    assert ANSWERED in text_of(edited(form(field), without(*keys)))


def test_fields_with_no_words_beside_them_are_no_furniture():
    sheet = Sheet()
    sheet.lines(72, 90)
    for k in range(3):
        sheet.canvas.acroForm.checkbox(name=f"box{k}", x=100 + 30 * k, y=400, size=10, checked=k == 1)
    sheet.lines(72, 500)
    assert "☐ ☒ ☐" in rubricator.to_markdown(rubricator.parse(sheet.pdf()))


@pytest.mark.parametrize("shape", [square, lambda canvas, x: check_field(canvas, x, False)])
def test_a_hidden_mark_ticks_no_box_and_stays_hidden_text(shape):
    def unpainted(canvas, x):
        canvas.saveState()
        canvas.setFont("Helvetica", 9)
        canvas.drawString(x + 2, Y + 2, "X", mode=3)
        canvas.restoreState()

    document = rubricator.parse(form(drawn(shape, unpainted)), include_hidden=True)
    hidden = [block.text[span.start : span.end] for block in document.blocks for span in block.spans if span.hidden]
    assert (all_text(document).count("☐"), "".join(hidden).strip()) == (3, "X")


def test_a_field_over_a_printed_box_is_one_box():
    def both(canvas, x, is_chosen):
        square(canvas, x)
        check_field(canvas, x, is_chosen)

    assert ANSWERED in text_of(form(both))


def test_a_hidden_or_covered_field_is_left_out():
    def hide(pdf):
        pdf.pages[0].Annots[0].F = 2
        box = Array([266, Y - 3, 283, Y + 13])
        pdf.pages[0].Annots.append(pdf.make_indirect(Dictionary(Subtype=Name.Square, Rect=box, IC=[0, 0, 0], F=4)))

    assert "the: Owner Tenant ☐ Lodger" in text_of(edited(form(check_field), hide))


def in_font(name, empty, chosen):
    """The boxes are these letters of a font that the file does not embed."""

    def draw(canvas, x, is_chosen):
        canvas.setFont("Courier", 11)
        canvas.drawString(x, Y + 1, chosen if is_chosen else empty)

    def rename(pdf):
        for font in pdf.pages[0].Resources.Font.as_dict().values():
            if font.BaseFont == "/Courier":
                font.BaseFont = Name("/" + name)

    return edited(form(draw), rename)


@pytest.mark.parametrize("font", [("Wingdings", "o", "x"), ("Wingdings-Regular", "¨", "þ"), ("Wingdings2", "£", "T")])
def test_boxes_from_a_symbol_font(font):
    assert ANSWERED in text_of(in_font(*font))


def test_a_ticked_box_in_unicode_is_a_crossed_one():
    def remap(pdf):
        [font] = [font for font in pdf.pages[0].Resources.Font.as_dict().values() if font.BaseFont == "/Courier"]
        font.ToUnicode = pikepdf.Stream(pdf, b"2 beginbfchar <61> <25A1> <62> <2611> endbfchar")

    assert ANSWERED in text_of(edited(in_font("Courier", "a", "b"), remap))


def test_a_glyph_that_is_typed_over_is_checked():
    def draw(canvas, x, is_chosen):
        canvas.setFont("ZapfDingbats", 12)
        canvas.drawString(x, Y + 1, "❏")
        if is_chosen:
            typed(canvas, x - 0.5)

    assert ANSWERED in text_of(form(draw))


@pytest.mark.parametrize("mark", [cross, tick, typed])
def test_boxes_on_a_scan(mark):
    pytest.importorskip("rapidocr")
    assert "☐ Owner ☒ Tenant ☐ Lodger" in text_of(scanned(form(drawn(square, mark)), tilt=0.6))


def test_square_ideographs_on_a_scan_are_no_boxes():
    path = next(Path("/usr/share/fonts").rglob("NotoSansCJK-Regular.ttc"), None) or pytest.skip("no Chinese font")
    lines = ["本公司的进口货物应当在港口交付，买方负责办理出口手续。", "口头协议不得变更本合同，人口统计数据见附图。"]
    picture, file = Image.new("L", (1700, 2200), 255), io.BytesIO()
    for k, line in enumerate(lines):
        ImageDraw.Draw(picture).text((150, 300 + 60 * k), line, 0, ImageFont.truetype(path, 32))
    picture.save(file, "PNG", dpi=(200, 200))
    text = all_text(rubricator.parse(file.getvalue(), ocr="rapidocr"))
    assert (text.count("口"), text.count("☐")) == (5, 0)


def square_bullets(sheet):
    for k, choice in enumerate(CHOICES):
        sheet.box(72, 153 + 16 * k, 79, 160 + 16 * k)
        sheet.text(88, 160 + 16 * k, choice)


def glyph_bullets(sheet):
    for k, choice in enumerate(CHOICES):
        sheet.text(72, 160 + 16 * k, "❑", "ZapfDingbats")
        sheet.text(88, 160 + 16 * k, choice)


def legend(sheet, shades=(1, 0.5, 0)):
    for k, shade in enumerate(shades):
        sheet.canvas.setFillGray(shade)
        sheet.canvas.rect(100 + 70 * k, Y, 9, 9, fill=1)
        sheet.text(114 + 70 * k, 160, CHOICES[k])
        for group in range(3):
            sheet.canvas.rect(100 + 70 * group + 16 * k, Y - 110, 16, 50 + 10 * group + 7 * k, fill=1)


def comb(sheet, pitch=14):
    sheet.text(72, 160, "Account number")
    for k in range(8):
        sheet.canvas.rect(160 + pitch * k, Y - 2, 14, 14)


def cells(sheet):
    for row, choice in enumerate(CHOICES):
        sheet.text(76, 160 + 16 * row, choice)
        for left, width in ((72, 60), (132, 16), (148, 60)):
            sheet.canvas.rect(left, Y - 3 - 16 * row, width, 16)


@pytest.mark.parametrize(
    "draw", [square_bullets, glyph_bullets, legend, lambda s: legend(s, (1, 0)), comb, lambda s: comb(s, 17), cells]
)
def test_look_alikes_are_no_boxes(draw):
    sheet = Sheet()
    sheet.lines(72, 100)
    draw(sheet)
    assert not set(text_of(sheet.pdf())) & set("☐☒")


def test_any_ink_can_be_read():
    random = np.random.default_rng(0)
    for _ in range(400):
        picture = np.full(random.integers(7, 50, 2), 255, np.uint8)
        for top, left, height, width in random.integers(0, 30, (random.integers(6), 4)):
            picture[top : top + height, left : left + width] = random.integers(256)
        ink = read_ink(picture, 3)
        assert ink is None or 0 <= ink.shade <= 255
