"""A slide's title is its heading, and boxes side by side are read one after the other."""

from itertools import product

import pytest
from pdfs import PROSE
from slides import BLUE, WHITE, Slide

import rubricator

CARDS = [
    ["Plan", "We agree the scope", "with each team and", "fix the budget."],
    ["Build", "Small groups ship", "a release every", "second week."],
    ["Run", "One desk answers", "all calls by day", "and by night."],
]
LISTS = [["Pros", "Cheap", "Quick to fit", "Quiet"], ["Cons", "Heavy", "Hard to mend", "Ugly"]]


def cards(slide, contents, shape, across, top=180, width=260, size=16):
    """If `across`, the file draws the first lines of all cards, then the second, and so on."""
    places = [(k, row) for k, lines in enumerate(contents) for row in range(len(lines))]
    for k in range(len(contents)):
        slide.card(50 + (width + 20) * k, top - 30, 50 + (width + 20) * k + width, top + 110, shape)
    for k, row in sorted(places, key=lambda place: place[::-1] if across else place):
        font, y = "Helvetica" if row else "Helvetica-Bold", top + 1.3 * size * row + (8 if row else 0)
        slide.say(62 + (width + 20) * k, y, contents[k][row], size if row else size + 2, font)


def texts(document):
    return [block.text for block in document.blocks]


@pytest.mark.parametrize(("shape", "across"), list(product(("fill", "frame", "round", None), (False, True))))
def test_cards_are_read_one_after_the_other(shape, across):
    slide = Slide("How we work")
    cards(slide, CARDS, shape, across)
    slide.say(50, 400, "Each step has one owner, who reports to the board at the end of every month.")
    expected = [text for card in CARDS for text in (card[0], " ".join(card[1:]))]
    assert texts(rubricator.parse(slide.pdf()))[1:-1] == expected


@pytest.mark.parametrize(("shape", "across"), [("fill", True), ("round", False), (None, False)])
def test_short_lists_side_by_side_are_no_table(shape, across):
    slide = Slide("The old pump")
    cards(slide, LISTS, shape, across, width=400)
    document = rubricator.parse(slide.pdf())
    assert " ".join(texts(document)[1:]).split() == " ".join(LISTS[0] + LISTS[1]).split()
    assert "table" not in {block.role for block in document.blocks}


@pytest.mark.parametrize("across", [False, True])
def test_two_rows_of_cards_in_a_brochure_are_read_row_by_row(across):
    page, lower = Slide(None, 612, 792), [[line.replace("e", "a") for line in card] for card in CARDS]
    page.lines(50, 80)
    cards(page, CARDS, "round", across, 180, 160, 11)
    cards(page, lower, "round", across, 340, 160, 11)
    page.lines(50, 500)
    expected = PROSE + [line for card in CARDS + lower for line in card] + PROSE
    assert " ".join(texts(rubricator.parse(page.pdf()))) == " ".join(expected)


def test_a_heading_on_a_bar_belongs_to_the_card_under_it():
    slide = Slide("How we work")
    for k, card in enumerate(CARDS):
        slide.box(50 + 280 * k, 140, 310 + 280 * k, 175, BLUE)
        slide.say(62 + 280 * k, 164, card[0], 18, "Helvetica-Bold", WHITE)
    cards(slide, [card[1:] for card in CARDS], "fill", True, 205)
    assert " ".join(texts(rubricator.parse(slide.pdf()))[1:]) == " ".join(line for card in CARDS for line in card)


@pytest.mark.parametrize("shape", ["fill", "frame", None])
def test_a_table_of_wrapped_cells_is_read_by_rows(shape):
    slide = Slide("Who does what")
    rows = [[["Step"], ["Work"]], *([[card[0] + " the", "service"], card[1:3]] for card in CARDS)]
    for r, row in enumerate(rows):
        for c, cell in enumerate(row):
            slide.card(50 + 300 * c, 130 + 56 * r, 350 + 300 * c, 186 + 56 * r, shape)
            for k, line in enumerate(cell):
                slide.say(60 + 300 * c, 152 + 56 * r + 20 * k, line, 16, "Helvetica" if r else "Helvetica-Bold")
    read = " ".join(texts(rubricator.parse(slide.pdf()))[1:])
    assert read.split() == " ".join(line for row in rows for cell in row for line in cell).split()


@pytest.mark.parametrize("title", ["Q&A", "Costs fell by a third once the two depots were merged.", "2025 outlook"])
@pytest.mark.parametrize("on_bar", [False, True])
def test_the_title_of_a_lone_slide_is_its_heading(title, on_bar):
    slide = Slide()
    if on_bar:
        slide.box(0, 0, 960, 60, BLUE)
    slide.say(50, 40, title, 24, color=WHITE if on_bar else BLUE)
    slide.bullets(50, 140, [["Freight is cheaper"], ["Stock turns faster"]], 20)
    heading, *items = rubricator.parse(slide.pdf()).blocks
    assert (heading.role, heading.text) == ("heading", title)
    assert [item.parent for item in items] == [heading.id] * 2


def test_a_wrapped_item_is_one_block():
    slide = Slide("The store")
    slide.bullets(50, 150, [["more than 10,000", "updates a second"], ["memcached", "compatible protocol"]], 28)
    assert texts(rubricator.parse(slide.pdf()))[1:] == [
        "• more than 10,000 updates a second",
        "• memcached compatible protocol",
    ]


def test_each_slide_of_a_deck_is_a_section():
    titles, slide = ["Where we are", "Results", "Results", "Risks", "Next steps"], Slide()
    slide.say(480, 260, "The year in review", 44, "Helvetica-Bold", align=0.5)
    for number, title in enumerate(titles):
        slide.next_slide(title)
        slide.say(760, 30, "Acme Freight", 20, "Helvetica-Bold")
        slide.bullets(50, 160, [[line] for line in CARDS[number % 3][1:]])
    document = rubricator.parse(slide.pdf())
    assert [(block.text, block.parent) for block in document.headings if block.page > 1] == [(t, None) for t in titles]
