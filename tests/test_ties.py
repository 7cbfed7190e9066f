"""Captions and their subjects, and footnotes and their markers."""

import pytest
from pdfs import HEIGHT, PROSE, Sheet
from PIL import Image
from reportlab.lib.utils import ImageReader
from test_tables import PRICES, draw

import rubricator
from rubricator.document import Block, Region
from rubricator.structure import captions


@pytest.mark.parametrize("above", [True, False])
def test_captions_between_two_tables_follow_the_documents_habit(above):
    sheet = Sheet()
    top = sheet.lines(72, 80) + 20
    for number, name in enumerate(["Prices in spring", "Prices in summer", "Prices in winter"], 1):
        foot = draw(sheet, top, PRICES)
        sheet.text(72, top - 15 if above else foot + 22, f"Table {number}. {name}", "Times-Bold", 10)
        top = foot + 38
    document = rubricator.parse(sheet.pdf())
    found = [document.captions(block) for block in document.blocks if block.role == "table"]
    assert [[caption.text[:7] for caption in own] for own in found] == [["Table 1"], ["Table 2"], ["Table 3"]]


def test_a_caption_is_compared_only_with_the_tables_near_it(monkeypatch):
    blocks, compared, distance = [], [], captions._distance
    monkeypatch.setattr(captions, "_distance", lambda *boxes: compared.append(boxes) or distance(*boxes))
    for k in range(300):
        blocks.append(Block(f"c{k}", "caption", f"Table {k}", regions=(Region(1, (72, 90 * k, 300, 90 * k + 10)),)))
        blocks.append(Block(f"t{k}", "table", "1 2", regions=(Region(1, (72, 90 * k + 14, 300, 90 * k + 60)),)))
    captions.tie_captions(blocks)
    assert [block.caption_of for block in blocks[::2]] == [block.id for block in blocks[1::2]]
    assert len(compared) < 5 * 300


def test_a_figures_caption_passes_over_a_nearer_table():
    sheet = Sheet()
    sheet.lines(72, 80)
    sheet.canvas.drawImage(ImageReader(Image.new("L", (9, 9), 90)), 100, HEIGHT - 300, 300, 160)
    sheet.text(100, 330, "Figure 1: The plant from above", size=10)
    draw(sheet, 346, PRICES)
    document = rubricator.parse(sheet.pdf())
    (caption,) = (block for block in document.blocks if block.role == "caption")
    assert document.block(caption.caption_of).role == "figure"


@pytest.fixture(scope="module")
def noted():
    sheet = Sheet()
    for page in (1, 2):
        y = sheet.lines(72, sheet.lines(72, 90))
        x = sheet.text(72, y, "The buyer pays for a plot of 40 m")
        x = sheet.text(sheet.text(x, y - 4, "2", size=7), y, " at the agreed price")
        x = sheet.text(sheet.text(x, y - 4, "1", size=7), y, " and pays for its H")
        x = sheet.text(sheet.text(x, y + 2, "2", size=7), y, "O within the usual time.")
        sheet.text(x, y - 4, "2", size=7)
        y = sheet.lines(72, y + 14, PROSE[:1])
        while y < 620:
            y = sheet.lines(72, y)
        sheet.box(72, 690, 200, 690.5)
        notes = ["See the list of prices in the annex.", "Thirty days, unless the order names a longer time."]
        for number, note in enumerate(notes if page == 1 else ["Prices may rise once a year.", "As before."], 1):
            sheet.text(sheet.text(72, 690 + 12 * number, str(number), size=6) + 2, 693 + 12 * number, note, size=9)
        sheet.next_page()
    return rubricator.parse(sheet.pdf())


def test_markers_call_up_the_notes_of_their_own_page(noted):
    calls = [
        (block.text[mark.start - 5 : mark.end], noted.block(mark.footnote).text[:8])
        for block in noted.blocks
        for mark in block.note_marks
    ]
    assert calls == [("price1", "1 See th"), ("time.2", "2 Thirty"), ("price1", "1 Prices"), ("time.2", "2 As bef")]


def test_markers_are_raised_in_markdown_and_linked_in_html(noted):
    assert "40 m<sup>2</sup> at the agreed price<sup>1</sup> and pays for its H<sub>2</sub>O" in rubricator.to_markdown(
        noted
    )
    note = noted.footnotes(next(block for block in noted.blocks if block.note_marks))[0]
    html = rubricator.export.to_bytes(noted, "html").decode()
    assert f'price<a href="#{note.id}" role="doc-noteref"><sup>1</sup></a>' in html
    assert f'<aside id="{note.id}" class="footnote"' in html
