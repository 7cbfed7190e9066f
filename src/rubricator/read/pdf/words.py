"""Characters to words with boxes, and the styles that drawn rules give them."""

import numpy as np

from rubricator.arrays import Array, changes, pairs_within, run_ends
from rubricator.read.page import ASCENT, DESCENT, HORIZONTAL, VERTICAL, WORD, WORD_GAP, Style
from rubricator.read.pdf.characters import Characters

_TOUCHING = 0.08  # ems
LOWEST_STRIKE, _HIGHEST_STRIKE = 0.13, 0.45  # ems above the baseline


def cut_words(characters: Characters, kinds: Array | None = None) -> Array:
    """No word holds characters of two `kinds`."""
    run, after_space = characters.run, characters.after_space
    looks = (characters.page * len(characters.styles) + characters.style) * 2 + characters.askew
    starts = after_space | characters.starts_line | changes(looks.take(run))
    firsts = np.flatnonzero(starts if kinds is None else starts | changes(kinds))
    stops, word_run, tied = run_ends(firsts, len(run)), run[firsts], characters.tied[firsts]

    # Asked for in their order, since pdfium's records of them are no longer in the cache.
    ends = characters.loose_boxes(np.column_stack([firsts, stops - 1]).ravel()).T
    heads, tails = ends[:, ::2], ends[:, 1::2]
    (left, top), (right, bottom) = np.minimum(heads[:2], tails[:2]), np.maximum(heads[2:], tails[2:])
    size, askew = np.maximum(characters.size, 0.1)[word_run], characters.askew[word_run]
    # A level run keeps the baseline that it starts on. Only words that have left it need their own.
    baseline = characters.frames.place_points(characters.origin, characters.page)[:, 1][word_run]
    if len(adrift := np.flatnonzero(characters.tilted[word_run] | (baseline < top) | (baseline > bottom))):
        baseline[adrift] = characters.origins(firsts[adrift])[:, 1]
    top, bottom = np.where(askew, top, baseline - ASCENT * size), np.where(askew, bottom, baseline + DESCENT * size)

    # pdfium invents white space around a raised or lowered character, and misses some between styles.
    gap = (left[1:] - right[:-1]) / np.maximum(size[1:], size[:-1])
    touching = (gap < _TOUCHING) & (gap > -0.5) & (np.abs(baseline[1:] - baseline[:-1]) > 0.1 * size[1:])
    spaced, page = after_space[firsts], characters.page[word_run]
    spaced[1:] = np.where((askew | tied)[1:], spaced[1:], (spaced[1:] & ~touching) | (gap > WORD_GAP))

    words = np.zeros(len(firsts), WORD)
    words["start"], words["end"], words["baseline"], words["page"] = firsts, stops, baseline, page
    for side, edge in enumerate((left, top, right, bottom)):
        words["box"][:, side] = edge
    words["size"], words["style"], words["spaced"] = size, characters.style[word_run], spaced | changes(page)
    words["askew"], words["tied"], words["backward"] = askew, tied, characters.backward[firsts]
    return words


def restyle(words: Array, styles: list[Style], chosen: Array, **change: bool | str) -> None:
    """Give the chosen words a variant of their style, which is added to `styles`."""
    if not len(old := words["style"][chosen]):
        return
    variant = np.zeros(len(styles), np.int32)
    for number in set(old.tolist()):
        variant[number] = len(styles)
        styles.append(styles[number]._replace(**change))
    words["style"][chosen] = variant[old]


def apply_rules(words: Array, styles: list[Style], graphics: Array) -> Array:
    """Mark underlined and struck words, and return the graphics less the rules that did it."""
    candidates = np.flatnonzero(graphics["kind"] == HORIZONTAL)
    rules = graphics.take(candidates)
    word, rule, level = rules_near(words, rules, -0.3)
    if not len(word):
        return graphics
    (left, _, right, _), near = rules["box"].T, words.take(word)
    shared = np.maximum(np.minimum(near["box"][:, 2], right[rule]) - np.maximum(near["box"][:, 0], left[rule]), 0)
    # A border or a blank to fill in is much longer than the words that happen to lie on it.
    fits = np.bincount(rule, shared, len(rules)) > 0.68 * (right - left)
    fits[fits] = ~_are_borders(rules.compress(fits), graphics.compress(graphics["kind"] == VERTICAL))
    shared *= fits[rule] & ~near["askew"]
    through = level < near["baseline"] - LOWEST_STRIKE * near["size"]
    width = near["box"][:, 2] - near["box"][:, 0]
    for name, part in (("underline", ~through), ("struck", through)):
        restyle(words, styles, word[np.bincount(word, shared * part)[word] > 0.5 * width + 0.01], **{name: True})
    return np.delete(graphics, candidates[fits])


def rules_near(words: Array, rules: Array, lowest: float) -> tuple[Array, Array, Array]:
    """Each word, level rule and its height, where that is at least `lowest` ems above the word's baseline."""
    level, baseline, size = (rules["box"][:, 1] + rules["box"][:, 3]) / 2, words["baseline"], words["size"]
    pages = words["page"], rules["page"]
    word, rule = pairs_within(baseline - _HIGHEST_STRIKE * size, baseline - lowest * size, level, pages)
    return word, rule, level[rule]


def _are_borders(rules: Array, uprights: Array) -> Array:
    """A rule that ends on an upright one is a cell's border, however well it fits the words above it."""
    (left, top, right, bottom), pages = uprights["box"].T, (uprights["page"], rules["page"])
    upright, rule = pairs_within(top - 2, bottom + 2, rules["box"][:, 1], pages)
    meets = (np.abs(rules["box"][:, ::2].T[:, rule] - ((left + right) / 2)[upright]) < 1.5).any(axis=0)
    return np.bincount(rule[meets], minlength=len(rules)) > 0
