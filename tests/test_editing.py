"""Corrections as pure functions: what each does, and what no sequence of them may break."""

import random
from functools import cache

import pytest
from documents import document_of, placed
from msgspec.json import decode, encode
from msgspec.structs import replace
from soundness import assert_sound, characters

import rubricator
from rubricator.contracts import map_contract
from rubricator.document import FURNITURE, ROLES, ZONES
from rubricator.export import to_bytes
from rubricator.export.json import from_json, to_json
from rubricator.learn.generate import generate
from rubricator.server.review.carrying import carry
from rubricator.server.review.editing import apply_edit
from rubricator.server.review.edits import (
    Confirm,
    EditError,
    Indent,
    Merge,
    Redraw,
    Relabel,
    SetLevel,
    SetRole,
    SetZone,
    Split,
)
from rubricator.server.review.looks import Looks
from rubricator.server.review.state import Review, Step, after_steps, step_between


def edited(document, *edits):
    review = document if isinstance(document, Review) else Review.of(document)
    for edit in edits:
        review = apply_edit(review, edit)
    return review


def outline(*rows):
    """From (id, role, parent), one under another."""
    blocks = (placed(name, role, name, 50 + 20 * row, parent=parent) for row, (name, role, parent) in enumerate(rows))
    return document_of(*blocks)


def parents(review):
    return {block.id: block.parent for block in review.document.blocks}


def named(document, opening):
    return next(block for block in document.blocks if block.text.startswith(opening))


SECTIONS = outline(
    ("one", "heading", None),
    ("intro", "paragraph", "one"),
    ("missed", "paragraph", "one"),
    ("footer", "page_footer", None),
    ("text", "paragraph", "one"),
    ("two", "heading", None),
    ("more", "paragraph", "two"),
)


def test_a_new_heading_takes_the_text_after_it():
    review = edited(SECTIONS, SetRole(blocks=("missed",), role="heading"))
    assert parents(review) == parents(Review(SECTIONS)) | {"missed": None, "text": "missed"}


def test_a_false_heading_hands_its_text_to_the_section_before():
    review = edited(SECTIONS, SetRole(blocks=("two",), role="paragraph"))
    assert parents(review) == parents(Review(SECTIONS)) | {"two": "one", "more": "one"}


def test_furniture_leaves_the_tree_and_joins_it():
    review = edited(
        SECTIONS, SetRole(blocks=("footer",), role="paragraph"), SetRole(blocks=("two",), role="page_header")
    )
    assert parents(review) == parents(Review(SECTIONS)) | {"footer": "one", "more": "one"}


def test_a_level_moves_a_section_with_its_text_and_no_deeper_than_can_be():
    review = edited(SECTIONS, SetLevel(blocks=("two",), level=7))
    assert parents(review) == parents(Review(SECTIONS)) | {"two": "one"}
    assert edited(review, Indent(blocks=("two", "more"), by=-1)).document == SECTIONS


def test_moving_a_clause_out_changes_the_citations_of_its_parts(contract):
    clause = contract.find("4.2(b)")
    review = edited(contract, Indent(blocks=(clause[0].id,), by=-1))
    assert [block.id for block in review.document.children(clause[0])] >= [block.id for block in clause[1:]]
    assert len(review.document.ancestors(review.document.block(clause[0].id))) == len(contract.ancestors(clause[0])) - 1


def test_a_zone_covers_what_a_block_contains():
    review = edited(SECTIONS, SetZone(blocks=("two",), zone="attachments"))
    assert [block.id for block in review.document.blocks if block.zone] == ["two", "more"]


def test_labels_are_tidied_added_and_removed():
    review = edited(
        SECTIONS,
        Relabel(blocks=("one", "two"), add=(" due  date", "fee", " ")),
        Relabel(blocks=("two",), remove=("fee",)),
    )
    assert [block.labels for block in review.document.headings] == [("due date", "fee"), ("due date",)]


def test_one_correction_reaches_a_whole_style_and_no_other(contract):
    sections = [block.id for block in contract.headings if block.run_in and block.number and "." in block.number]
    assert [block.id for block in Looks(contract).like(contract.block(sections[0]))] == sections
    review = edited(contract, Relabel(blocks=(sections[3],), add=("section",), alike=True))
    assert [block.id for block in review.document.blocks if block.labels] == sections


def test_merging_a_run_in_heading_with_its_text_and_splitting_it_off_again(contract):
    heading = named(contract, "1.2 Order")
    text = contract.children(heading)[0]
    merged = edited(contract, Merge((text.id, heading.id)))
    assert merged.document.block(heading.id).text == f"{heading.text} {text.text}"
    assert len(merged.document.block(heading.id).lines) == len(text.lines)
    document = edited(merged, Split(heading.id, len(heading.text))).document
    (second,) = document.children(first := document.block(heading.id))
    assert (first.text, first.run_in, first.number) == (heading.text, True, "1.2")
    assert (second.text, second.role, second.spans) == (text.text, "paragraph", text.spans)


def test_a_redrawn_box_takes_and_gives_up_lines(contract):
    first = next(block for block in contract.blocks if block.role == "paragraph" and len(block.lines) > 1)
    page, (left, top, right, bottom) = first.page, first.regions[0].box
    shrunk = edited(contract, Redraw(page, (left, top, right, first.lines[0].box[3]), first.id))
    position = contract.blocks.index(first)
    kept, rest = shrunk.document.blocks[position : position + 2]
    assert (kept.id, kept.text, rest.text) == (
        first.id,
        first.text[: first.lines[0].end],
        first.text[first.lines[1].start :],
    )
    grown = edited(shrunk, Redraw(page, (right, bottom, left, top), first.id))
    assert grown.document.blocks == contract.blocks


def test_a_box_round_no_text_is_a_new_figure(contract):
    document = edited(contract, Redraw(2, (5, 100, 40, 140))).document
    (figure,) = [block for block in document.blocks if block.role == "figure"]
    assert (figure.regions[0].box, figure.zone, document.block(figure.parent).role) == (
        (5, 100, 40, 140),
        "body",
        "heading",
    )


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (Confirm(blocks=("nobody",)), "no block has the id 'nobody'"),
        (Merge(("one", "one")), "at least two"),
        (Split("one", 3), "only 3 characters"),
        (Redraw(3, (0, 0, 9, 9)), "no page 3"),
        (Redraw(1, (-9, -9, -1, -1)), "off the page"),
        (Redraw(1, (0, 700, 9, 709), "one"), "holds no text"),
    ],
)
def test_an_impossible_correction_names_its_cause(edit, cause):
    with pytest.raises(EditError, match=cause):
        edited(SECTIONS, edit)


def test_a_new_reading_changes_only_what_nobody_settled():
    review = edited(SECTIONS, Relabel(blocks=("one",), add=("mine",)), SetRole(blocks=("intro",), role="abstract"))
    fresh = [replace(block, role="paragraph", labels=("model's",), parent=None) for block in SECTIONS.blocks]
    one, intro, *_ = carry(review, replace(SECTIONS, blocks=tuple(fresh))).document.blocks
    assert (one.role, one.labels, intro.role, intro.labels) == ("paragraph", ("mine",), "abstract", ("model's",))


def test_a_new_reading_does_not_repeat_text_that_sticks_out_of_a_redrawn_box(contract):
    (left, top, right, bottom), block = (title := named(contract, "COLD")).regions[0].box, title.id
    review = edited(contract, Redraw(1, ((left + right) / 2 - 9, top, right, bottom), block))
    assert carry(review, edited(contract, Split(block, 4)).document) == review


def test_a_removed_picture_stays_away_though_no_corrected_block_is_left_on_its_page(contract):
    fresh = edited(contract, Redraw(2, (5, 100, 40, 140))).document
    (picture,), title = [block for block in fresh.blocks if not block.text], named(fresh, "COLD")
    merged = edited(fresh, Merge((title.id, picture.id)))
    review = edited(merged, Split(title.id, 4))
    assert carry(review, fresh) == review
    step = decode(encode(step_between(Review.of(fresh), review)), type=Step)
    assert after_steps(Review.of(fresh), [step]) == review
    assert picture in carry(after_steps(review, [step.reverse()]), fresh).document.blocks
    elsewhere = edited(contract, Redraw(3, (5, 100, 40, 140))).document
    assert [block.page for block in carry(review, elsewhere).document.blocks if not block.text] == [3]


@cache
def parsed(seed):
    document = rubricator.parse(generate(seed, ("contract", "report", "article")[seed % 3])[0], jobs=1)
    blocks = [block for block in document.blocks if block.regions[0].page <= 4]
    ids = {block.id for block in blocks}
    return Review.of(replace(document, blocks=tuple(block.among(ids) for block in blocks)))


def random_edit(dice, document):
    blocks = document.blocks
    special = [position for position, block in enumerate(blocks) if block.cells or block.role in ("figure", "footnote")]
    start = dice.choice(special) if special and dice.random() < 0.3 else dice.randrange(len(blocks))
    block, near = blocks[start], tuple(one.id for one in blocks[start : start + dice.randint(1, 3)])
    chosen = {"blocks": near, "alike": dice.random() < 0.1}
    region = dice.choice(block.regions)
    box = tuple(edge + dice.uniform(-40, 40) for edge in region.box)
    return dice.choice(
        [
            SetRole(**chosen, role=dice.choice(ROLES)),
            SetRole(**chosen, role=dice.choice(("heading", "paragraph", "list_item", "table"))),
            SetLevel(**chosen, level=dice.randint(1, 5)),
            Indent(**chosen, by=dice.choice((-1, 1))),
            SetZone(**chosen, zone=dice.choice(ZONES)),
            Relabel(**chosen, add=(dice.choice("abc"),), remove=(dice.choice("abc"),)),
            Confirm(**chosen),
            Merge((*near, dice.choice(blocks[max(start - 9, 0) : start + 9]).id)),
            Split(block.id, dice.randint(1, len(block.text) + 1)),
            Redraw(region.page, box, dice.choice((block.id, block.id, None))),
        ]
    )


def random_history(seed, review, length):
    dice, states = random.Random(seed), [review]
    while len(states) <= length:
        try:
            states.append(apply_edit(states[-1], random_edit(dice, states[-1].document)))
        except EditError:
            continue
    return states


def text_of(document):
    return characters("".join(block.text for block in document.blocks))


def assert_whole(document, original):
    assert text_of(document) == text_of(original)
    assert from_json(to_json(document).encode(), "edited") == document
    # A person may call a picture something other than a figure, which the parser never does.
    assert_sound(
        replace(document, blocks=tuple(one if one.text else replace(one, role="figure") for one in document.blocks))
    )
    for block in document.blocks:
        assert block.role == "table" or not block.cells
        assert block.role not in FURNITURE or not document.children(block)
        assert not block.caption_of or (block.role, block.caption_of != block.id) == ("caption", True)
        assert all(note.role == "footnote" for note in document.footnotes(block))


def strays(document):
    """The blocks that something other than their parent's own contents separates from it."""
    found, spine = set(), set()
    for block in document.blocks:
        if block.parent and block.parent not in spine:
            found.add(block.id)
        if block.role in ("heading", "paragraph", "list_item"):
            spine = {block.id, *(ancestor.id for ancestor in document.ancestors(block))}
    return found


SEEDS = range(24)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_corrections_keep_the_text_and_a_valid_tree_and_can_be_undone(seed):
    states = random_history(seed, parsed(seed % 6), 25)
    for state in states[1:]:
        assert_whole(state.document, states[0].document)
        assert strays(state.document) <= strays(states[0].document)
    steps = list(map(step_between, states, states[1:]))
    assert after_steps(states[0], steps) == states[-1]
    for count in (1, 7, len(steps)):
        assert after_steps(states[-1], [step.reverse() for step in steps[::-1][:count]]) == states[-1 - count]
    for to in ("markdown", "html", "xml", "chunks", "docling", "page"):
        assert to_bytes(map_contract(states[-1].document), to)


@pytest.mark.parametrize("seed", SEEDS)
def test_parsing_again_changes_nothing(seed):
    first, *_, last = random_history(seed, parsed(seed % 6), 25)
    assert carry(last, first.document) == last


@pytest.mark.parametrize("seed", SEEDS)
def test_a_different_reading_loses_no_text_and_no_correction(seed):
    first, *_, last = random_history(seed, parsed(seed % 6), 12)
    other = random_history(seed + 1000, first, 12)[-1].document
    document = carry(last, other).document
    assert_whole(document, first.document)
    fields = {"role": "role", "zone": "zone", "labels": "labels", "shape": "lines"}
    for block, aspects in last.corrected.items():
        for field in (fields[aspect] for aspect in aspects if aspect in fields):
            assert getattr(document.block(block), field) == getattr(last.document.block(block), field)
