import numpy as np
import pytest

from rubricator.tasks.blocks.evaluation import precision
from rubricator.tasks.blocks.evaluation.mistakes import count_kinds, pair_up
from rubricator.tasks.blocks.evaluation.scoring import Result
from rubricator.tasks.blocks.training.examples import LabelledPage
from rubricator.vision.detections import Detections

TOP, MIDDLE, FOOT, ELSEWHERE = ([0, y, 100, y + 10] for y in (0, 20, 40, 60))
GOLD = [(TOP, "heading"), (MIDDLE, "paragraph"), (FOOT, "page_footer")]


def result(found, gold=GOLD, unjudged=()):
    def boxes(rows):
        return np.array([row[0] for row in rows], float).reshape(-1, 4)

    page = LabelledPage("a", "a", None, boxes(gold), [row[1] for row in gold], np.reshape(unjudged, (-1, 4)))
    return Result(page, Detections(boxes(found), [row[1] for row in found], np.array([row[2] for row in found])))


def test_text_is_one_class_and_kinds_are_not():
    results = [result([(TOP, "paragraph", 0.7), (MIDDLE, "paragraph", 0.9), (FOOT, "page_footer", 0.9)])]
    assert precision.of_text(results).averages == pytest.approx((1, 1, 1))
    kinds = precision.by_kind(results)
    assert {kind: round(found.averages[0], 6) for kind, found in kinds.items()} == {
        "heading": 0,
        "page_footer": 1,
        "paragraph": 1,
    }
    assert precision.mean_of(kinds).averages[0] == pytest.approx(2 / 3)


def test_a_loose_box_counts_only_at_low_overlaps():
    results = [result([([0, 0, 62, 10], "heading", 0.9)], GOLD[:1])]
    assert precision.of_text(results).averages == pytest.approx((1, 0, 0.3))


def test_a_false_box_costs_precision_unless_it_lies_in_an_unjudged_area():
    found = [(ELSEWHERE, "paragraph", 0.9), (TOP, "heading", 0.8)]
    assert precision.of_text([result(found, GOLD[:1])]).averages[0] == pytest.approx(0.5)
    spared = result(found, GOLD[:1], [0, 55, 200, 200])
    assert precision.of_text([spared]).averages[0] == pytest.approx(1)
    assert count_kinds([pair_up(spared)]) == {("heading", "heading"): 1}


def test_nothing_found_no_text_to_find_and_very_many_blocks():
    assert precision.of_text([result([])]).averages == (0, 0, 0)
    assert precision.of_text([result([(TOP, "heading", 1)], GOLD[2:])]) is None
    many = [([0, y, 9, y + 1], "paragraph", 1) for y in range(150)]
    assert precision.of_text([result(many, many)]).averages[0] == pytest.approx(1)


def test_mistakes_name_the_background_that_was_taken_for_text():
    found = [(TOP, "heading", 0.9), (TOP, "heading", 0.8), (FOOT, "paragraph", 0.9), (MIDDLE, "paragraph", 0.2)]
    assert count_kinds([pair_up(result(found))]) == {
        ("heading", "heading"): 1,
        (None, "heading"): 1,
        ("page_footer", "paragraph"): 1,
        ("paragraph", None): 1,
    }
