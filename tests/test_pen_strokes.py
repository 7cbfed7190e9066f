"""Text that is crossed out by hand, and the strokes that cross nothing out."""

import math
import re

import numpy as np
import pytest
from pdfs import HEIGHT, PROSE, Sheet, all_text
from pikepdf import Name
from scans import scanned
from test_annotations import SENTENCE, annotated, edges, marked, over

import rubricator
from rubricator.read.pdf.stroke_shapes import is_outline

WORDS = "shall pay"
LEFT, RIGHT = edges(WORDS)


def wave(height=2.5, y=197):
    return [(LEFT + step, y + height * math.sin(step / 1.5)) for step in range(round(RIGHT - LEFT) + 1)]


def zigzag(turns):
    return [(LEFT + (RIGHT - LEFT) * turn / turns, (193, 201)[turn % 2]) for turn in range(turns + 1)]


def ring(y):
    middle, reach = (LEFT + RIGHT) / 2, (RIGHT - LEFT) / 2 + 2
    return [(middle + reach * math.cos(step / 5), y + 7 * math.sin(step / 5)) for step in range(33)]


def drawn(*strokes, width=0.8):
    def draw(sheet):
        for points in strokes:
            path = " ".join(f"{x:.2f} {HEIGHT - y:.2f} {'l' if place else 'm'}" for place, (x, y) in enumerate(points))
            sheet.canvas.addLiteral(f"q 1 0 0 RG 1 j {width} w {path} S Q")

    return annotated(draw=draw)


def inked(*strokes):
    lists = [[value for x, y in points for value in (x, HEIGHT - y)] for points in strokes]
    return annotated(over(WORDS, Name.Ink, InkList=lists, Border=[0, 0, 0.8]))


STRIKES = {
    "wavy": [wave()],
    "diagonal": [[(LEFT, 202), (RIGHT, 191)]],
    "cross": [[(LEFT, 202), (RIGHT, 191)], [(LEFT, 191), (RIGHT, 202)]],
    "zigzag": [zigzag(4)],
    "loose scribble": [zigzag(16)],
    "in pieces": [zigzag(10)[place : place + 2] for place in range(10)],
}


@pytest.mark.parametrize("make", [drawn, inked])
@pytest.mark.parametrize("way", STRIKES)
def test_a_stroke_through_words_strikes_them(way, make):
    assert marked(make(*STRIKES[way])) == [WORDS]


@pytest.mark.parametrize(
    "strokes",
    [
        [[(72, 131), (450, 91)]],
        [[(200, 131), (260, 91)]],
        [[(72, 131), (450, 91)], [(72, 91), (450, 131)]],
        [[(72, 91), (450, 91), (72, 131), (450, 131)]],
    ],
    ids=["diagonal", "slash", "cross", "Z"],
)
def test_a_stroke_across_a_paragraph_strikes_all_of_it(strokes):
    assert marked(drawn(*strokes)) == [" ".join(PROSE)]


@pytest.mark.parametrize(
    "points",
    [
        ring(197),
        ring(192),
        wave(1.2, 203),
        [(LEFT + 5, 196), (LEFT + 8, 201), (LEFT + 16, 189)],
        [(120 + 3 * step + 14 * math.sin(step), 112 + 19 * math.cos(1.3 * step)) for step in range(35)],
        [(LEFT - 1, 196), (LEFT + 5, 201), (LEFT + 27, 186)],
        [(LEFT + x + 5 * math.cos(x / 2.5), 191 - 10 * math.sin(x / 2.5)) for x in range(80)],
        [(270 + 200 * math.cos(step / 10), 111 + 14 * math.sin(step / 10)) for step in range(56)],
        [(450, 88), (130, 130), (138, 125), (130, 130), (139, 133)],
    ],
    ids=[
        "ring",
        "ring that cuts the letters",
        "wavy underline",
        "tick",
        "signature",
        "wide tick",
        "low signature",
        "flat ring",
        "arrow",
    ],
)
def test_other_strokes_strike_nothing(points):
    assert marked(drawn(points)) == []


def test_a_frame_with_round_corners_strikes_nothing():
    sheet = Sheet()
    sheet.lines(72, 100)
    sheet.canvas.roundRect(69, HEIGHT - 134, 400, 46, 5)
    assert marked(sheet.pdf()) == []


def test_a_thick_scribble_hides_the_words():
    assert all_text(rubricator.parse(drawn(zigzag(44), width=1.5))).endswith(SENTENCE.replace(f"{WORDS} ", ""))


def test_a_wavy_stroke_on_a_scan_strikes_too():
    document = rubricator.parse(scanned(drawn(*STRIKES["wavy"], width=0.6)))
    before, struck, after = re.split("</?del>", rubricator.to_markdown(document))
    assert (before.endswith("The buyer "), bool(struck), after.startswith(" within")) == (True, True, True)


def test_a_broad_stroke_leaves_the_words_beside_it():
    pdf = drawn([(LEFT - 1, 196), (RIGHT + 1, 196.5)], width=13)
    assert (all_text(rubricator.parse(pdf)).endswith(SENTENCE.replace(f"{WORDS} ", "")), marked(pdf)) == (True, [])


def test_the_outline_of_a_letter_is_told_from_a_stroke_through_it():
    letter = np.zeros((20, 20), bool)
    letter[2:18, [3, 4, 14, 15]] = letter[9:11, 3:16] = True
    assert is_outline(letter | np.roll(letter, 1, axis=1), letter)
    assert not is_outline(np.eye(20, dtype=bool), letter)
