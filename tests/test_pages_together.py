"""No page may be affected by those that were read before it."""

import io
import random

import pikepdf
import pypdfium2
import pytest
import test_hard_files as hard
import test_reading as reading
from pdfs import EXAMPLE, Sheet, edited

import rubricator
from rubricator.learn.generate import generate
from rubricator.pages.reading import pdf_pages
from rubricator.read.pdf.page_picture import draw_page


def odd_pages():
    for heading in (hard.drawn_twice, hard.spaced_widely, hard.small_capitals, hard.white_on_dark):
        yield hard.agreement(heading)
    for before in (hard.watermark, hard.line_numbers, hard.turned_by_the_matrix):
        yield hard.agreement(before=before, pages=2)
    for hide in (reading.under_a_box, reading.under_a_picture, reading.clipped_away, reading.in_a_clipped_form):
        sheet = Sheet()
        hide(sheet)
        yield sheet.pdf()
    blank = Sheet()
    blank.next_page()
    yield from (blank.pdf(), edited(EXAMPLE.read_bytes(), hard.in_forms))


def described(page):
    lines = [(line.text, line.box(), line.column, line.apart, line.backing, line.grid) for line in page.lines]
    words = [(word.box(), word.baseline, word.style) for line in page.lines for word in line.words]
    rules = [(rule.at, rule.start, rule.end) for rule in page.level_rules + page.upright_rules]
    return page.page, page.turns, lines, words, rules, [picture.box() for picture in page.pictures]


@pytest.mark.parametrize("seed", range(3))
def test_a_page_reads_the_same_alone_and_among_others(seed):
    sources = [pikepdf.open(io.BytesIO(pdf)) for pdf in (*odd_pages(), *(generate(seed + k)[0] for k in (10, 20, 30)))]
    pages = [page for source in sources for page in source.pages[:3]]
    random.Random(seed).shuffle(pages)
    mixed, file = pikepdf.new(), io.BytesIO()
    mixed.pages.extend(pages)
    mixed.save(file)
    together = pdf_pages(file.getvalue(), "mixed")
    alone = [pdf_pages(file.getvalue(), "mixed", numbers=[number + 1])[0] for number in range(len(pages))]
    assert list(map(described, together)) == list(map(described, alone))


def in_a_missing_font(width):
    def rename(pdf):
        for font in pdf.pages[0].Resources.Font.values():
            font.BaseFont, font.FontDescriptor = pikepdf.Name("/Missing"), pikepdf.Dictionary(Flags=32)
            font.FirstChar, font.LastChar, font.Widths = 32, 126, [width] * 95

    sheet = Sheet()
    sheet.lines(72, 100, ["Mum will mow", "a warm lawn"])
    return edited(sheet.pdf(), rename)


def test_a_file_reads_the_same_whatever_was_drawn_before():
    results = []
    for width in (300, 1100):
        with pypdfium2.PdfDocument(in_a_missing_font(width)) as other:
            draw_page(other, 1, 1.0)
        results.append(rubricator.parse(in_a_missing_font(500)))
    assert results[0] == results[1]
