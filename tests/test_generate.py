"""The generator's labels must agree with the PDFs that it draws."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise

import pypdfium2
import pytest

from rubricator.document import FURNITURE, ROLES
from rubricator.learn.example import Example
from rubricator.learn.generate import generate
from rubricator.learn.generate.dice import Dice
from rubricator.pages.reading import pdf_pages

RARER_KINDS = ("letter", "memo", "judgment", "transcript", "statute", "manual", "slides", "handbook")
SEEDS = [*((seed, None) for seed in range(12)), *((seed, kind) for seed in range(6) for kind in RARER_KINDS)]
generated = cache(generate)


def documents(kind, count=30):
    return [generated(seed, kind)[1] for seed in range(count)]


def blocks(kind, pattern, count=30):
    """The blocks whose text starts with the pattern."""
    return [block for document in documents(kind, count) for block in document.blocks if re.match(pattern, block.text)]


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


@pytest.mark.parametrize("kind", ["report", "judgment", "statute", "manual", "slides"])
def test_a_block_stands_under_a_heading_that_is_still_open(kind):
    for document in documents(kind, 40):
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
    missing = set(ROLES) - {block.role for block in generated(0, "handbook")[1].blocks}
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


def test_a_note_that_runs_over_is_one_block():
    notes = [block for document in documents("judgment") for block in document.blocks if block.role == "footnote"]
    assert all(re.match(r"[(\[]?\d", note.text) for note in notes)
    assert sum(len(note.regions) > 1 for note in notes) >= 5


def test_the_lines_of_a_note_are_taught_as_one_footnote():
    footnote, checked = ROLES.index("footnote"), 0
    for seed in range(30):
        pdf, truth = generated(seed, "judgment")
        notes = [block for block in truth.blocks if block.role == "footnote"]
        if any(len(note.regions) > 1 for note in notes) and checked < 3:
            targets, checked = Example.from_document(pdf_pages(pdf, "x"), truth).targets, checked + 1
            starts = targets.start[targets.allowed[:, footnote] & (targets.allowed.sum(axis=1) == 1)]
            assert starts.sum() == len(notes)
            assert len(starts) >= sum(len(note.lines) for note in notes)
    assert checked


def test_endnotes_follow_their_heading():
    pairs = [pair for document in documents("report", 120) for pair in pairwise(document.blocks)]
    assert any(above.text.lower() == "endnotes" and below.role == "footnote" for above, below in pairs)


def test_a_cut_sentence_may_go_on_with_a_bracket_a_quote_or_a_capital():
    openings = {
        block.text[below.start]
        for document in documents("judgment")
        for block in document.blocks
        for above, below in pairwise(block.lines)
        if block.role == "paragraph" and above.page < below.page and block.text[above.end - 1].isalpha()
    }
    assert {"(", "“"} <= openings
    assert any(map(str.isupper, openings))


def test_a_transcript_numbers_every_line_apart_from_its_text():
    for document in documents("transcript", 6):
        numbers = [block.text for block in document.blocks if block.role == "line_number"]
        assert numbers[:22] == [str(number) for number in range(1, 23)]
        assert len(numbers) == len(document.pages) * int(numbers[-1])


@pytest.mark.parametrize(
    ("kind", "pattern"),
    [("manual", r"CHAPTER (ONE|TWO) \w"), ("judgment", r"Ground \d"), ("slides", r"What is the .*\?$")],
)
def test_main_headings_have_no_parent(kind, pattern):
    assert {block.parent for block in blocks(kind, pattern) if block.role == "heading"} == {None}


def test_the_articles_of_a_statute_stand_inside_its_divisions():
    articles = [block for block in blocks("statute", r"(Art\w*\.?|§) \d") if block.number]
    assert articles
    assert all(block.parent for block in articles)


def test_an_inserted_section_is_the_sibling_of_the_one_before():
    inserted = 0
    for document in documents("contract", 120):
        parents = {}
        for block in document.blocks:
            if match := re.fullmatch(r"(\d+)\.(\d+)([A-C]?)", block.number or ""):
                if match[3] and (match[1], int(match[2]) - 1) in parents:
                    inserted += 1
                    assert block.parent == parents[match[1], int(match[2]) - 1]
                parents[match[1], int(match[2])] = block.parent
    assert inserted


def test_a_caption_ends_before_the_term_that_it_defines():
    pairs = [pair for document in documents("contract", 120) for pair in pairwise(document.blocks)]
    defined = [(above.text, below.text) for above, below in pairs if above.run_in and below.text.startswith("“")]
    assert defined
    assert all(caption.endswith(text[1 : text.index("”")] + ".") for caption, text in defined)


def test_slides_have_a_heading_each_and_no_footnotes():
    for document in documents("slides"):
        pages = [block.regions[0].page for block in document.blocks if block.role in ("title", "heading")]
        assert pages == [page.number for page in document.pages]
        assert all(block.role != "footnote" for block in document.blocks)
