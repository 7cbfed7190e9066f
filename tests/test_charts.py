"""A chart's labels belong to its figure, and to nothing beside it."""

import random

import pytest
from pdfs import HEIGHT, PROSE, Sheet, all_text, repeated
from PIL import Image
from reportlab.lib.utils import ImageReader
from slides import BLUE, PALE, WHITE, Slide

import rubricator
from rubricator.document import Page
from rubricator.layout.lines import set_lines
from rubricator.pages.reading import pdf_pages
from rubricator.read.page import Style
from rubricator.read.words import Graphic, PageWords, Word

KINDS = ["columns", "valued", "line", "bars", "pie"]
ITEMS = [
    ["Orders rose in every region after the", "new warehouse opened in March"],
    ["Returns fell"],
    ["We expect the same growth next year,", "if freight prices stay where they are"],
    ["Two more depots are planned"],
]
SENTENCES = ["• " + " ".join(item) for item in ITEMS]
ROWS = [["Region", "Orders", "Returns"], ["North", "1,204", "87"], ["South", "990", "41"], ["East", "1,530", "66"]]
ROWS += [["West", "712", "23"], ["Total", "4,436", "217"]]


def of_role(document, role):
    return [block for block in document.blocks if block.role == role]


def table(sheet, left, top, rows=ROWS):
    for k, row in enumerate(rows):
        for place, cell in enumerate(row):
            font = "Helvetica" if k else "Helvetica-Bold"
            sheet.say(left + (60 + 120 * place if place else 0), top + 30 * k, cell, 12, font, align=place > 0)
    for y in (top - 18, top + 10, top + 30 * len(rows) - 20):
        sheet.stroke((left, y), (left + 60 + 120 * (len(rows[0]) - 1), y))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("text_left", "chart_left"), [(50, 480), (500, 60)])
def test_bullets_beside_a_chart_keep_clear_of_its_labels(kind, text_left, chart_left):
    slide = Slide("Orders by quarter")
    slide.bullets(text_left, 170, ITEMS)
    labels = slide.chart(kind, chart_left, 130)
    document = rubricator.parse(slide.pdf())
    [figure], [heading] = of_role(document, "figure"), document.headings
    assert sorted(figure.text.split()) == sorted(labels)
    assert [block.text for block in of_role(document, "list_item")] == SENTENCES
    assert document.blocks.index(figure) == (5 if chart_left > text_left else 1)
    assert (heading.text, figure.parent) == ("Orders by quarter", heading.id)
    left, top, right, bottom = figure.regions[0].box
    assert chart_left - 10 < left < chart_left + 72 and 125 < top < 165
    assert chart_left + 300 < right < chart_left + 380 and 370 < bottom < 445


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("table_left", "chart_left"), [(60, 385), (450, 60)])
def test_a_table_beside_a_chart_keeps_its_rows(kind, table_left, chart_left):
    slide = Slide("Orders by region")
    table(slide, table_left, 184)
    labels = slide.chart(kind, chart_left, 130)
    document = rubricator.parse(slide.pdf())
    assert [block.text for block in of_role(document, "table")] == ["\n".join(map("\t".join, ROWS))]
    assert [sorted(block.text.split()) for block in of_role(document, "figure")] == [sorted(labels)]


def test_two_charts_side_by_side_are_two_figures():
    slide = Slide("Orders and returns")
    labels = [slide.chart("line", 60, 130), slide.chart("columns", 500, 130)]
    figures = of_role(rubricator.parse(slide.pdf()), "figure")
    assert [sorted(figure.text.split()) for figure in figures] == [sorted(own) for own in labels]


def test_a_chart_in_a_report_leaves_its_caption_and_source_outside():
    page = Slide(None, 612, 792)
    page.lines(72, 90)
    page.say(100, 160, "Figure 2. Orders by quarter", 10, "Helvetica-Bold")
    labels = page.chart("columns", 100, 170)
    page.say(100, 495, "Source: our own books", 9)
    page.lines(72, 540)
    document = rubricator.parse(page.pdf())
    [figure] = of_role(document, "figure")
    assert sorted(figure.text.split()) == sorted(labels)
    assert document.captions(figure)[0].text == "Figure 2. Orders by quarter"
    assert [block.text for block in document.blocks].count(" ".join(PROSE)) == 2


def test_charts_come_back_from_other_processes():
    slide = Slide("Orders by quarter")
    slide.bullets(50, 170, ITEMS)
    slide.chart("line", 480, 130)
    pdf = repeated(slide.pdf(), 90)
    shared = rubricator.parse(pdf, jobs=2)
    assert [figure.page for figure in of_role(shared, "figure")] == list(range(1, 91))
    assert shared.blocks == rubricator.parse(pdf, jobs=1).blocks


def picture(slide, left, top, right, bottom):
    image = ImageReader(Image.linear_gradient("L").point(lambda level: 150 + level // 3))
    slide.canvas.drawImage(image, left, HEIGHT - bottom, right - left, bottom - top)


def test_names_typed_over_a_picture_are_its_labels():
    slide = Slide("Our depots")
    slide.bullets(50, 170, ITEMS)
    picture(slide, 480, 130, 900, 450)
    for x, y, name in ((500, 170, "Bergen"), (760, 231, "Porto"), (600, 293, "Arica"), (800, 400, "Mombasa")):
        slide.say(x, y, name, 14)
    document = rubricator.parse(slide.pdf())
    [figure] = of_role(document, "figure")
    assert (figure.text.split(), figure.regions[0].box) == (
        ["Bergen", "Porto", "Arica", "Mombasa"],
        (480, 130, 900, 450),
    )
    assert [block.text for block in of_role(document, "list_item")] == SENTENCES


@pytest.mark.parametrize("backdrop", ["picture", "box", "discs"])
def test_sentences_on_a_backdrop_are_no_figure(backdrop):
    slide = Slide("What we learned")
    if backdrop == "picture":
        picture(slide, 30, 110, 700, 500)
    else:
        slide.box(30, 110, 700, 500, BLUE)
    for k in range(12 if backdrop == "discs" else 0):
        slide.canvas.circle(450 + 20 * k, HEIGHT - 140 - 28 * k, 30, fill=1)
    slide.bullets(60, 170, ITEMS, color=WHITE if backdrop != "picture" else (0, 0, 0))
    assert [block.text for block in of_role(rubricator.parse(slide.pdf()), "list_item")] == SENTENCES


def test_years_that_head_the_rows_of_a_tinted_table_are_no_axis():
    slide, rows = Slide("Five years"), [["Year", "Orders", "Returns"]]
    rows += [[str(2024 - k), str(900 + k * k), str(70 - k * k)] for k in range(5)]
    slide.card(130, 160, 380, 350, "round")
    table(slide, 60, 184, rows)
    [page] = pdf_pages(slide.pdf(), "slide")
    assert [line.text.split() for line in page.lines[1:]] == rows


def test_highlights_of_many_lengths_are_no_bars():
    sheet = Sheet()
    for k, width in enumerate((300, 120, 210)):
        sheet.box(72, 90 + 14 * k, 72 + width, 103 + 14 * k, PALE)
    sheet.lines(72, 100)
    document = rubricator.parse(sheet.pdf())
    assert not of_role(document, "figure") and all_text(document) == " ".join(PROSE)


@pytest.mark.parametrize("seed", range(5))
def test_no_word_is_lost_or_doubled_among_random_shapes(seed):
    dice = random.Random(seed)
    for _ in range(40):
        words, graphics = [], []
        for _ in range(dice.randrange(1, 14)):
            x, y, size = dice.uniform(0, 800), dice.uniform(0, 500), dice.choice([8.0, 12.0, 24.0])
            across, down = dice.choice([(0, -30), (0, 14), (50, 0), (0, 0)])
            form = dice.choice(["{}", "{}%", "1.{}.", "({})", "-", "•", "²{}", "word " * 8, "Total", "1,,{}"])
            for k in range(dice.randrange(1, 6)):
                text, left, base = form.format(10 * k).strip(), x + across * k, y + down * k
                right = left + size * len(text) / 2
                words.append(Word(left, base - size, right, base, text, base, size, Style("Helvetica", size)))
                width, height = dice.choice([(30, dice.uniform(0, 150)), (dice.uniform(0, 300), 120), (0, 0)])
                graphics.append(Graphic(left + 20, base - height, left + 20 + width, base, dice.randrange(6), k / 9))
        page = set_lines(PageWords(Page(1, 960, 540), 0, list(words), graphics))
        lines = page.lines + [line for chart in page.pictures for line in getattr(chart, "lines", [])]
        assert sorted(id(word) for line in lines for word in line.words) == sorted(map(id, words))
