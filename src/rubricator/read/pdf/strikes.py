"""Text that is struck out letter by letter: by an annotation, or by a rule that ends inside a word."""

import numpy as np

from rubricator.arrays import Array, expand_ranges, pairs_within
from rubricator.read.page import HORIZONTAL
from rubricator.read.pdf.characters import Characters
from rubricator.read.pdf.words import LOWEST_STRIKE, rules_near

_LEAST_PART = 0.2  # ems


def struck_characters(characters: Characters, words: Array, graphics: Array, strikes: Array, page: Array) -> Array:
    """`strikes` are the boxes of strike-out annotations, each on its `page`.

    Rules through whole words are left to `apply_rules`.
    """
    struck = np.zeros(len(characters.codes), bool)
    rules = graphics.compress(graphics["kind"] == HORIZONTAL)
    crossed, rule, _ = rules_near(words, rules, LOWEST_STRIKE)
    if not len(rule) and not len(strikes):
        return struck
    (left, top, right, bottom), ends = words["box"].T, rules["box"][rule, ::2].T
    margin = _LEAST_PART * words["size"][crossed]
    in_part = ((ends > left[crossed] + margin) & (ends < right[crossed] - margin)).any(axis=0)
    in_part &= ~words["askew"][crossed]
    box, marked = pairs_within(strikes[:, 1], strikes[:, 3], (top + bottom) / 2, (page, words["page"]))

    word, areas = np.hstack([crossed[in_part], marked]), np.concatenate([rules["box"][rule[in_part]], strikes[box]])
    area, places = expand_ranges(words["start"][word], words["end"][word])
    middles = characters.loose_boxes(places)[:, ::2].mean(axis=1)
    inside = (areas[area, 0] < middles) & (middles < areas[area, 2])
    # A numerator may be a part of the word before it, and its bar is no strike.
    level = np.abs(characters.origins(places)[:, 1] - words["baseline"][word[area]]) < 1
    struck[places[inside & (level | (area >= in_part.sum()))]] = True
    return struck
