"""Text that is drawn as outlines is read by OCR, and logos and ornaments are not."""

import pytest
from pdfs import HEIGHT, PROSE, all_text
from slides import BLUE, GREEN, ORANGE, PALE, WHITE, Slide

import rubricator
from rubricator.pages import reading

BOXES = [
    ["Growers from the valley", "sell their best plants", "and seeds all day."],
    ["Learn how to prune roses", "and to make compost", "at the noon talks."],
]
NOTICE = ["Entry is free for children under twelve", "and for all who come by bicycle or", "on foot."]


def poster(by_letter):
    page = Slide(None, 595, 842)
    page.box(0, 0, 595, 150, BLUE)
    page.outlines(50, 95, "Spring Garden Fair", 44, WHITE, by_letter)
    for k, (lines, ground, ink) in enumerate(zip(BOXES, (ORANGE, GREEN), ((0, 0, 0), WHITE), strict=True)):
        page.box(30 + 275 * k, 220, 290 + 275 * k, 420, ground)
        for row, line in enumerate(lines):
            page.outlines(45 + 275 * k, 270 + 24 * row, line, 17, ink, by_letter)
    return page


def leaflet(by_letter=False, ground=PALE, ink=BLUE):
    page = Slide(None, 612, 792)
    page.lines(72, page.lines(72, 100))
    page.box(72, 220, 480, 320, ground)
    for row, line in enumerate(NOTICE):
        page.outlines(90, 252 + 20 * row, line, 15, ink, by_letter)
    page.lines(72, 370)
    return page.pdf()


@pytest.mark.parametrize(("by_letter", "typed"), [(False, ""), (True, "www.example.org")])
def test_a_poster_of_outlines_is_read_box_by_box(by_letter, typed):
    page = poster(by_letter)
    page.say(50, 600, typed, 14)
    expected = " ".join(["Spring Garden Fair", *BOXES[0], *BOXES[1], typed])
    assert all_text(rubricator.parse(page.pdf())).split() == expected.split()


@pytest.mark.parametrize(("by_letter", "ground", "ink"), [(False, BLUE, WHITE), (True, PALE, BLUE)])
def test_an_outlined_passage_is_read_in_its_place(by_letter, ground, ink):
    document = rubricator.parse(leaflet(by_letter, ground, ink))
    assert all_text(document) == " ".join(PROSE * 2 + NOTICE + PROSE)
    assert not document.pages[0].scanned


def test_without_the_extra_the_page_is_flagged_and_keeps_its_typed_text(monkeypatch):
    monkeypatch.setattr(reading, "_has_ocr", lambda: False)
    [page] = reading.pdf_pages(leaflet(), "leaflet")
    assert (page.page.problem, [line.text for line in page.lines]) == ("needs_ocr", PROSE * 3)


def test_a_logo_and_a_row_of_dots_are_not_sent_to_ocr():
    page = Slide(None, 612, 792)
    page.outlines(72, 70, "Acme Freight", 22, BLUE, True)
    for k in range(70):
        page.canvas.circle(72 + 6 * k, HEIGHT - 300, 2, stroke=0, fill=1)
    page.lines(72, 120)
    [read] = reading.pdf_pages(page.pdf(), "letter", pasted=True)
    assert (read.page.problem, read.unread) == (None, None)
