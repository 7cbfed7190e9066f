import numpy as np
import pytest
from pdfs import HEIGHT, PROSE, WIDTH, Sheet, all_text, edited
from PIL import Image, ImageDraw
from reportlab.lib.utils import ImageReader
from scans import DPI, pictures
from soundness import assert_sound
from test_turned_tables import ROWS, turned

import rubricator
from rubricator.pages.reading import pdf_pages

PASTED = ["The tenant shall keep the garden in good order and", "return every key on the last day of the agreed term."]
BOX = (66, 200, 426, 330)


def picture_of(sheet, **options):
    return next(pictures(sheet.pdf(), **options)).crop([edge * DPI // 72 for edge in BOX])


@pytest.fixture(scope="module")
def scan():
    sheet = Sheet()
    sheet.lines(80, 240, PASTED)
    return picture_of(sheet, tilt=0.5)


def page_with(picture, below=PROSE):
    sheet = Sheet()
    sheet.lines(72, 130)
    sheet.canvas.drawImage(ImageReader(picture), BOX[0], HEIGHT - BOX[3], BOX[2] - BOX[0], BOX[3] - BOX[1])
    sheet.lines(72, 350, below)
    return sheet


@pytest.mark.parametrize("turn", [0, 90])
def test_a_pasted_scan_is_read_in_its_place(scan, turn):
    pdf = edited(page_with(scan).pdf(), lambda pdf: pdf.pages[0].rotate(turn, relative=True))
    document = rubricator.parse(pdf)
    assert_sound(document)
    assert [block.text for block in document.blocks] == [" ".join(lines) for lines in (PROSE, PASTED, PROSE)]
    assert document.pages == rubricator.parse(pdf, ocr="off").pages
    left, top = document.blocks[1].regions[0].box[:2]
    assert (top if turn else left) == pytest.approx(80, abs=4)


def test_a_picture_of_a_table_has_cells():
    rows = [["Service", "Monthly fee", "Notice"], ["Hosting", "1,200", "30 days"], ["Support", "450", "60 days"]]
    sheet = Sheet()
    for row, cells in enumerate([*rows, []]):
        sheet.box(75, 220 + 28 * row, 405, 220.8 + 28 * row)
        for column, text in enumerate(cells):
            sheet.text(82 + 110 * column, 238 + 28 * row, text)
    for column in range(4):
        sheet.box(75 + 110 * column, 220, 75.8 + 110 * column, 304)
    [table] = (block for block in rubricator.parse(page_with(picture_of(sheet)).pdf()).blocks if block.cells)
    assert [row.split("\t") for row in table.text.split("\n")] == rows


def test_a_box_drawn_over_a_picture_hides_its_text(scan):
    sheet = page_with(scan)
    sheet.box(76, 228, 170, 244)
    text = all_text(rubricator.parse(sheet.pdf()))
    assert "in good order" in text
    assert "tenant" not in text


def test_an_ocr_layer_is_not_repeated():
    sheet = Sheet()
    sheet.lines(80, 240, PASTED)
    picture, sheet = next(pictures(sheet.pdf())).crop((0, 0, 1700, 1100)), Sheet()
    sheet.canvas.drawImage(ImageReader(picture), 0, HEIGHT / 2, WIDTH, HEIGHT / 2)
    sheet.lines(80, 240, PASTED[:1], mode=3)
    assert all_text(rubricator.parse(sheet.pdf())) == " ".join(PASTED)


def chart():
    picture = Image.new("L", (900, 330), 255)
    for bar, height in enumerate(np.random.default_rng(0).integers(60, 250, 8).tolist()):
        ImageDraw.Draw(picture).rectangle((60 + 100 * bar, 280 - height, 110 + 100 * bar, 280), 90)
        ImageDraw.Draw(picture).text((50 + 100 * bar, 290), f"Month {bar}", 0, font_size=20)
    return picture


def test_figures_are_not_sent_to_ocr(scan):
    captioned = (page_with(scan, caption) for caption in (["Figure 2. A lease"], ["(a)", "", "", "Figure 3. Leases"]))
    for sheet in (page_with(chart()), page_with(Image.radial_gradient("L")), *captioned):
        assert not pdf_pages(sheet.pdf(), "figure.pdf", pasted=True)[0].unread


def test_a_figure_under_a_sideways_table_keeps_its_caption(scan):
    sheet = Sheet()
    sheet.lines(72, 70)
    with turned(sheet, 150, 420, 90):
        for k, row in enumerate(ROWS):
            for x, text in zip((0, 90, 160, 230), row, strict=True):
                sheet.text(x, 18 * k, text, "Helvetica", 9)
    sheet.canvas.drawImage(ImageReader(scan), BOX[0], HEIGHT - 590, BOX[2] - BOX[0], BOX[3] - BOX[1])
    sheet.lines(72, sheet.lines(72, 610, ["Figure 2. A lease"]))
    [page] = pdf_pages(sheet.pdf(), "figure.pdf", pasted=True)
    assert (len(page.later_parts), page.unread) == (2, None)


def test_without_ocr_a_pasted_scan_is_a_figure(scan):
    document = rubricator.parse(page_with(scan).pdf(), ocr="off")
    assert [block.role for block in document.blocks] == ["paragraph", "figure", "paragraph"]
