"""What holds for every document, however wrong the models may be about it."""

from collections import Counter
from itertools import pairwise

import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pdfs import Sheet, all_text

import rubricator
from rubricator.document import FURNITURE
from rubricator.learn.generate import generate

# Far from the seeds that the models train on.
SEEDS = range(1_000_000, 1_000_030)


def characters(text):
    return Counter(character for character in text if not character.isspace() and character not in "-\ufffe\x02")


def assert_sound(document):
    open_blocks = []
    for block in document.blocks:
        assert 0 <= block.confidence <= 1
        assert block.regions
        assert block.text == block.text.strip()
        assert block.text or block.role == "figure"
        if block.role in FURNITURE:
            assert block.parent is None
        assert block.parent is None or block.parent in open_blocks
        open_blocks.append(block.id)
        if block.run_in:
            assert block.role == "heading"
            assert document.children(block)[0].lines[0].page == block.lines[-1].page
        for region in (*block.regions, *block.lines):
            page, (left, top, right, bottom) = document.pages[region.page - 1], region.box
            assert 0 <= left <= right <= page.width + 0.01
            assert 0 <= top <= bottom <= page.height + 0.01
        if block.text:
            assert (block.spans[0].start, block.spans[-1].end) == (0, len(block.text))
            assert (block.lines[0].start, block.lines[-1].end) == (0, len(block.text))
            assert all(first.end == second.start for first, second in pairwise(block.spans))
            assert all(not block.text[first.end : second.start].strip() for first, second in pairwise(block.lines))
    assert len(set(open_blocks)) == len(open_blocks)


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_documents_lose_nothing_and_round_trip(seed, tmp_path):
    pdf, _ = generate(seed)
    document = rubricator.parse(pdf)
    printed = "".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf))
    assert characters(all_text(document)) == characters(printed)
    assert_sound(document)
    (tmp_path / "stored.json").write_text(rubricator.to_json(document), encoding="utf-8")
    assert rubricator.load(tmp_path / "stored.json") == document


FRAGMENTS = ["1.", "(a)", "(i)", "ARTICLE II", "Term.", "the party shall", "•", "7", "inter-", "-", "A: b", "§ 4", "_"]
SCATTERED = st.tuples(
    st.integers(0, 3),
    st.integers(0, 40),
    st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=3),
    st.sampled_from(["Times-Roman", "Helvetica-Bold"]),
    st.sampled_from([5, 8]),
)


@settings(max_examples=150)
@given(st.lists(st.lists(SCATTERED, min_size=1, max_size=25, unique_by=lambda item: item[:2]), min_size=1, max_size=2))
def test_scattered_text_loses_nothing(pages):
    sheet, written = Sheet(), []
    for page in pages:
        for column, row, words, font, size in page:
            written += words
            sheet.text(10 + 150 * column, 30 + 12 * row, " ".join(words), font, size)
        sheet.next_page()
    document = rubricator.parse(sheet.pdf())
    assert characters(all_text(document)) == characters("".join(written))
    assert_sound(document)
