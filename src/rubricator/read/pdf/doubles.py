"""Text that is drawn twice, a hair apart, to look bold. It is read once, and as bold."""

import numpy as np

from rubricator.arrays import Array, centres_inside, stacked
from rubricator.read.pdf.characters import Characters
from rubricator.read.pdf.objects import Objects
from rubricator.read.pdfium import each_into

_REACH = 0.1  # ems; the narrowest letters stand twice as far apart
_LEAST_OFFSET, _MOST_OFFSET = 0.04, 1.0  # points


def find_copies(characters: Characters, words: Array, hidden: Array) -> tuple[Array, Array]:
    """Which characters repeat another, and which are thickened by a copy."""
    copies, thickened = np.zeros((2, len(hidden)), bool)
    if not (doubtful := _may_repeat(characters, words)).any():
        return copies, thickened
    shown = np.flatnonzero(~hidden & doubtful[characters.page][characters.run])
    points, size = characters.origins(shown), characters.size[characters.run[shown]]
    height = stacked(points[:, 1], characters.page_of(shown))
    pairs = np.sort(_coinciding(points[:, 0] + characters.codes[shown] * 3e9, height), axis=0)
    offset = np.abs(points[pairs[0]] - points[pairs[1]]).max(axis=1)
    near = offset < _REACH * size[pairs[0]]
    pairs, shifted = shown[pairs[:, near]], offset[near] > _LEAST_OFFSET
    # Two texts that overlap may share a letter by chance. A copy repeats all that its text object draws.
    run, matched = characters.run, hidden.copy()
    matched[pairs] = True
    is_whole = np.bincount(run, ~matched) == 0
    pairs = np.where(is_whole[run[pairs[1]]], pairs, pairs[::-1])
    # The letters of a ligature share one place, and one text object.
    repeated = is_whole[run[pairs[1]]] & ((run[pairs[0]] != run[pairs[1]]) | shifted)
    copies[pairs[1, repeated]] = thickened[pairs[0, repeated & shifted]] = True
    return copies, thickened


def _may_repeat(characters: Characters, words: Array) -> Array:
    """A quick look at each page: two text objects start in one place, or two words end in one."""
    doubtful = np.zeros(len(characters.frames.turns), bool)
    for x, y, page in ((*characters.origin.T, characters.page), (words["box"][:, 2], words["baseline"], words["page"])):
        doubtful[page[_coinciding(x, stacked(y, page))[0]]] = True
    return doubtful


def overstruck_runs(characters: Characters, objects: Objects, depths: Array) -> Array:
    """pdfium passes over a text object that repeats one of the last few. Flags the runs that it has kept."""
    found = np.zeros(len(depths), bool)
    passed_over = objects.is_text
    passed_over[depths] = False
    copies = np.flatnonzero(passed_over)
    boxes = _bounds(objects.drawn[copies])
    inked = boxes[:, 3] - boxes[:, 1] > 0.1  # most hold only a space
    if inked.any():
        boxes, copies = boxes[inked], copies[inked]
        runs = np.flatnonzero(np.isin(characters.page, objects.page[copies]))
        own = _bounds(characters.drawn[runs])
        copy, run = centres_inside(own, boxes, (characters.page[runs], objects.page[copies]))
        offset, run = np.abs(own[run] - boxes[copy]).max(axis=1), runs[run]
        shifted = (offset < _MOST_OFFSET) & (offset > _LEAST_OFFSET)
        found[run[shifted & (objects.holder[copies[copy]] == objects.holder[depths[run]])]] = True
    return found


def _bounds(drawn: Array) -> Array:
    return each_into("FPDFPageObj_GetBounds", drawn, dtype="f4", width=4)


def _coinciding(x: Array, y: Array) -> Array:
    """Two rows of positions: the neighbours among points that lie within the offset of each other."""
    downward = y.argsort(kind="stable")
    level = np.zeros(len(y))
    level[downward[1:]] = (np.diff(y[downward]) > _MOST_OFFSET).cumsum()
    key = level * 3e4 + x
    order = key.argsort(kind="stable")
    near = np.flatnonzero(np.diff(key[order]) < _MOST_OFFSET)
    pairs = np.stack([order[near], order[near + 1]])
    found: Array = pairs[:, np.abs(y[pairs[0]] - y[pairs[1]]) < _MOST_OFFSET]
    return found
