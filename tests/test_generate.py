"""The generator's labels must agree with the PDFs that it draws."""

from collections import Counter
from functools import cache

import pypdfium2
import pytest

from rubricator.document import FURNITURE, ROLES
from rubricator.learn.generate import generate
from rubricator.learn.generate.dice import Dice

SEEDS = [*((seed, None) for seed in range(12)), *((seed, kind) for seed in range(6) for kind in ("letter", "memo"))]
generated = cache(generate)


def letters(text):
    return Counter(character for character in text if character.isalnum())


def test_a_seed_always_gives_the_same_document():
    assert generate(3) == generate(3)
    assert generate(3)[0] != generate(4)[0]


def test_the_kind_can_be_chosen():
    assert any(block.role == "abstract" for block in generate(1, "article")[1].blocks)
    assert all(block.role != "abstract" for block in generate(1, "contract")[1].blocks)


@pytest.mark.parametrize(("seed", "kind"), SEEDS)
def test_the_tree_follows_the_conventions(seed, kind):
    _, document = generated(seed, kind)
    assert 1 <= len(document.pages) <= 14
    seen = {None}
    for block in document.blocks:
        assert block.parent in seen
        seen.add(block.id)
        assert block.text.startswith(block.number or "")
        if block.role in FURNITURE | {"footnote", "title", "signature"}:
            assert block.parent is None
        if block.run_in:
            assert document.children(block)[0].role == "paragraph"


@pytest.mark.parametrize(("seed", "kind"), SEEDS)
def test_each_page_prints_the_letters_of_its_lines(seed, kind):
    pdf, document = generated(seed, kind)
    labelled = dict.fromkeys((page.number for page in document.pages), "")
    for block in document.blocks:
        assert letters(block.text) == letters("".join(block.text[line.start : line.end] for line in block.lines))
        for line in block.lines:
            labelled[line.page] += block.text[line.start : line.end]
    with pypdfium2.PdfDocument(pdf) as pages:
        printed = [page.get_textpage().get_text_range() for page in pages]
    assert list(map(letters, printed)) == list(map(letters, labelled.values()))


@pytest.mark.parametrize(("seed", "kind"), SEEDS[:4])
def test_a_line_stands_in_its_box(seed, kind):
    pdf, document = generated(seed, kind)
    with pypdfium2.PdfDocument(pdf) as pages:
        text_pages = [page.get_textpage() for page in pages]
        for block in document.headings:
            for line in block.lines:
                x0, y0, x1, y1 = line.box
                height = document.pages[line.page - 1].height
                found = text_pages[line.page - 1].get_text_bounded(x0, height - y1, x1, height - y0)
                assert letters(block.text[line.start : line.end]) <= letters(found)


def test_a_report_block_stands_under_a_heading_that_is_still_open():
    for seed in range(40):
        _, document = generated(seed, "report")
        assert len(document.pages) <= 14
        open_headings = []
        for block in document.blocks:
            above = [step for step in document.ancestors(block) if step.role == "heading"]
            if block.role == "heading":
                assert above == open_headings[: len(above)]
                assert block.number is None or any(map(str.isalnum, block.number))
                open_headings = [*above, block]
            elif above:
                assert above == open_headings


@pytest.mark.parametrize("text", ["(continued)", "(in thousands)", "Proof.", "Base currency:"])
def test_lookalikes_are_not_headings(text):
    roles = {block.role for seed in range(120) for block in generated(seed, "report")[1].blocks if text in block.text}
    assert roles
    assert roles <= {"paragraph", "page_header"}


def test_every_role_appears():
    missing = set(ROLES)
    for seed in range(100):
        missing -= {block.role for block in generated(seed)[1].blocks}
        if not missing:
            break
    assert not missing


def test_draws_made_aside_leave_the_others_alone():
    dice = Dice(5)
    with dice.aside("any"):
        drawn = dice.random()
    assert drawn != dice.random() == Dice(5).random()


@pytest.mark.parametrize("seed", range(6))
def test_a_letter_has_no_title_and_is_closed_and_signed(seed):
    roles = Counter(block.role for block in generated(seed, "letter")[1].blocks)
    assert roles["signature"] >= 2
    assert not roles["title"]
