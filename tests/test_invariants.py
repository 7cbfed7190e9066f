import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pdfs import Sheet, all_text
from soundness import assert_sound, characters

import rubricator
from rubricator.learn.generate import generate

# Far from the seeds that the models train on.
SEEDS = range(1_000_000, 1_000_030)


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
