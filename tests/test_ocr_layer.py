"""The text that an earlier OCR laid on a scan is read only where the page still shows it."""

import numpy as np
import pytest
from pdfs import HEIGHT, PROSE, WIDTH, Sheet, all_text, edited
from pikepdf import Dictionary, Name
from PIL import Image, ImageFilter, ImageOps
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import stringWidth
from scans import pictures

import rubricator
from rubricator.pages.reading import pdf_pages

BEFORE, SECRET, AFTER = "The informant is named", "Quillfeather", "and lives in the north."
LINE = f"{BEFORE} {SECRET} {AFTER}"
LEFT = 72 + stringWidth(f"{BEFORE} ", "Times-Roman", 11) - 1
RIGHT = LEFT + stringWidth(SECRET, "Times-Roman", 11) + 2
TOP, BOTTOM = 190, 203


def write(sheet, **style):
    sheet.lines(72, 100, **style)
    sheet.text(72, 200, LINE, **style)


def with_layer(in_scan=None, over=None, under=False, develop=lambda picture: picture, **style):
    printed = Sheet()
    write(printed)
    if in_scan:
        in_scan(printed)
    sheet = Sheet()
    if under:
        write(sheet)
    sheet.canvas.drawImage(ImageReader(develop(next(pictures(printed.pdf())))), 0, 0, WIDTH, HEIGHT)
    if not under:
        write(sheet, mode=3, **style)
    if over:
        over(sheet)
    return sheet.pdf()


def box(color):
    return lambda sheet: sheet.box(LEFT, TOP, RIGHT, BOTTOM, color)


def rounded_box(sheet):
    sheet.canvas.roundRect(LEFT, HEIGHT - BOTTOM, RIGHT - LEFT, BOTTOM - TOP, 3, stroke=0, fill=1)


def marker(sheet):
    sheet.canvas.addLiteral(f"q 12 w {LEFT} {HEIGHT - 196} m {RIGHT} {HEIGHT - 197} l S Q")


def scribble(sheet):
    turns = (f"{x:.1f} {HEIGHT - (TOP, BOTTOM)[turn % 2]} l" for turn, x in enumerate(np.arange(LEFT, RIGHT, 0.9)))
    sheet.canvas.addLiteral(f"q 1 j 1.5 w {LEFT} {HEIGHT - TOP} m {' '.join(turns)} S Q")


def picture(pixels):
    return lambda sheet: sheet.canvas.drawImage(ImageReader(pixels), LEFT, HEIGHT - BOTTOM, RIGHT - LEFT, BOTTOM - TOP)


def labelled_bar(sheet):
    box((0, 0, 0))(sheet)
    sheet.text(LEFT + 3, 200, "Exemption 6", "Helvetica", 9, (1, 1, 1))


COVERS = {
    "black box": box((0, 0, 0)),
    "grey box": box((0.6, 0.6, 0.6)),
    "red box": box((1, 0, 0)),
    "white box": box((1, 1, 1)),
    "rounded box": rounded_box,
    "marker": marker,
    "scribble": scribble,
    "black picture": picture(Image.new("L", (4, 4), 0)),
    "labelled bar": labelled_bar,
}


def read(pdf):
    return all_text(rubricator.parse(pdf)).replace(" Exemption 6", "")


@pytest.mark.parametrize("way", ["in_scan", "over"])
@pytest.mark.parametrize("cover", COVERS)
def test_a_covered_word_is_left_out_and_no_other(cover, way):
    assert read(with_layer(**{way: COVERS[cover]})) == " ".join([*PROSE, BEFORE, AFTER])


def test_a_pasted_picture_covers_whatever_it_shows():
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 255, (8, 30), np.uint8))
    assert read(with_layer(over=picture(noise))) == " ".join([*PROSE, BEFORE, AFTER])


def test_a_layer_under_its_scan_is_judged_alike():
    assert read(with_layer(in_scan=marker, under=True)) == " ".join([*PROSE, BEFORE, AFTER])


def test_an_annotation_covers_too():
    def add(pdf):
        stroke = [[LEFT, HEIGHT - 196.5, RIGHT, HEIGHT - 196.5]]
        place = [LEFT, HEIGHT - BOTTOM, RIGHT, HEIGHT - TOP]
        pdf.pages[0].Annots = [Dictionary(Subtype=Name.Ink, Rect=place, InkList=stroke, C=[0, 0, 0], Border=[0, 0, 13])]

    assert read(edited(with_layer(), add)) == " ".join([*PROSE, BEFORE, AFTER])


def test_the_covered_word_can_be_asked_for():
    [*_, block] = rubricator.parse(with_layer(in_scan=marker), include_hidden=True).blocks
    assert [block.text[span.start : span.end].strip() for span in block.spans if span.hidden] == [SECRET]


def highlight(sheet):
    sheet.box(LEFT, TOP, RIGHT, BOTTOM, (1, 0.9, 0), alpha=0.4)


def light_on_dark(sheet):
    sheet.box(60, TOP - 4, 400, BOTTOM + 4)
    sheet.text(72, 200, LINE, color=(1, 1, 1))


def shaded(sheet):
    sheet.box(60, TOP - 4, 400, BOTTOM + 4, (0.65, 0.65, 0.65))
    sheet.text(72, 200, LINE)


@pytest.mark.parametrize(
    "marks", [{}, {"over": highlight}, {"in_scan": highlight}, {"in_scan": light_on_dark}, {"in_scan": shaded}]
)
def test_what_can_be_read_is_kept(marks):
    document = rubricator.parse(with_layer(**marks))
    assert (all_text(document), document.pages[0].scanned) == (" ".join([*PROSE, LINE]), False)


def test_a_layer_that_runs_past_the_print_is_kept():
    assert read(with_layer(font="Helvetica")) == " ".join([*PROSE, LINE])


def test_a_covered_page_whose_layer_is_out_of_step_is_read_anew():
    document = rubricator.parse(with_layer(in_scan=box((0, 0, 0)), font="Helvetica"))
    assert (all_text(document), document.pages[0].scanned) == (" ".join([*PROSE, BEFORE, AFTER]), True)


def test_unseen_words_on_bare_paper_are_no_part_of_the_layer():
    assert read(with_layer(over=lambda sheet: sheet.text(72, 400, "Approve this", mode=3))) == " ".join([*PROSE, LINE])


@pytest.mark.parametrize("color", [[1, 1, 0], [1, 0.4, 0.7], [0.3, 0.8, 0.3]])
def test_a_highlight_annotation_hides_nothing(color):
    def add(pdf):
        low, high = HEIGHT - BOTTOM, HEIGHT - TOP
        corners = [72, high, 400, high, 72, low, 400, low]
        pdf.pages[0].Annots = [
            Dictionary(Subtype=Name.Highlight, Rect=[72, low, 400, high], QuadPoints=corners, C=color)
        ]

    assert read(edited(with_layer(), add)) == " ".join([*PROSE, LINE])


@pytest.mark.parametrize("develop", [ImageOps.invert, lambda picture: picture.filter(ImageFilter.MinFilter(3))])
def test_a_negative_or_a_dark_photocopy_loses_only_the_covered_word(develop):
    assert read(with_layer(in_scan=box((0, 0, 0)), develop=develop)) == " ".join([*PROSE, BEFORE, AFTER])


@pytest.mark.parametrize("grain", [20, 120], ids=["grainy", "noise"])
def test_a_textured_bar_in_the_scan_covers(grain):
    pixels = np.random.default_rng(0).normal(120, grain, (26, 110)).clip(0, 255).astype(np.uint8)
    assert read(with_layer(in_scan=picture(Image.fromarray(pixels)))) == " ".join([*PROSE, BEFORE, AFTER])


def test_the_whited_out_part_of_a_word_is_left_out():
    pdf = with_layer(in_scan=lambda sheet: sheet.box(LEFT + 14.5, TOP, RIGHT, BOTTOM, (1, 1, 1)))
    assert read(pdf) == " ".join([*PROSE, BEFORE, SECRET[:2], AFTER])


def test_a_page_whose_layer_is_rejected_always_asks_for_ocr():
    typed = with_layer(in_scan=marker, font="Helvetica", over=lambda sheet: sheet.text(72, 700, "Page 1"))

    def widen(pdf):
        pdf.pages[0].MediaBox = [0, 0, 2.2 * WIDTH, HEIGHT]

    assert pdf_pages(edited(typed, widen), "test")[0].page.problem == "needs_ocr"


def test_a_picture_that_is_clipped_to_a_corner_makes_no_layer_of_unseen_text():
    sheet = Sheet()
    sheet.lines(72, 100)
    sheet.lines(72, 100.3, [line.replace("goods", SECRET[:5]) for line in PROSE], mode=3)
    corner = sheet.canvas.beginPath()
    corner.rect(0, 0, 40, 40)
    sheet.canvas.clipPath(corner, stroke=0)
    sheet.canvas.drawImage(ImageReader(Image.new("L", (60, 80), 128)), 0, 0, WIDTH, HEIGHT)
    assert read(sheet.pdf()) == " ".join(PROSE)
