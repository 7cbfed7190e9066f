"""What a block's neighbours add to its measures: their own measures, and their likely labels."""

from collections.abc import Sequence

import numpy as np

from rubricator.arrays import Array, group_ids, group_mean, group_sizes, latest
from rubricator.tasks.labels.facts.description import Description
from rubricator.tasks.labels.facts.relative_measures import Columns, runs

PREVIOUS, NEXT = "the previous block", "the next block"
ABOVE, BELOW = "the block above", "the block below"
LEFT, RIGHT = "the block to the left", "the block to the right"
FIRST, LAST = "the first block of its run", "the last block of its run"
OUTDENTED, PARENT = "the block that it is indented from", "its parent"

ABSENT = 1000.0  # far from any real value
_INDENT = (3, 40)  # points
_LOOK_BACK = 12  # blocks
_COMPARED = "left right x_pos_centre top relative_line_height relative_font_size relative_em_width".split()
_BORROWED = "width height gap_above gap_below bold_share digit_share capital_share prose_share".split()
_AVERAGED = """width gap_above left_recurs right_recurs right_inset digit_share letter_share prose_share symbol_share
    lone_letter_share capitalised_share""".split()


def neighbours(description: Description) -> Columns:
    """The position of each block's neighbour of each kind, or -1."""

    def nearest(relation: str, side: int) -> Array:
        pairs = description.relations.get(relation, np.zeros((0, 2), int))
        blocks, firsts = np.unique(pairs[:, 1 - side], return_index=True)
        found = np.full(len(description), -1)
        found[blocks] = pairs[firsts, side]
        return found

    groups = runs(description.numbers)
    return {
        PREVIOUS: nearest("precedes", 0),
        NEXT: nearest("precedes", 1),
        ABOVE: nearest("on_top", 0),
        BELOW: nearest("on_top", 1),
        LEFT: nearest("to_right", 0),
        RIGHT: nearest("to_right", 1),
        FIRST: groups.searchsorted(groups),
        LAST: groups.searchsorted(groups, side="right") - 1,
        OUTDENTED: _outdented(description.numbers["left"]),
        PARENT: nearest("parent_of", 0),
    }


def _outdented(left: Array) -> Array:
    """The latest block that starts a little further left, unless one that starts further right comes between."""
    found = np.full(len(left), -1)
    for back in range(_LOOK_BACK, 0, -1):
        other = np.maximum(np.arange(len(left)) - back, 0)
        indent = left - left[other]
        differs = (np.abs(indent) > _INDENT[0]) & (np.abs(indent) < _INDENT[1])
        found[differs] = np.where(indent > 0, other, -1)[differs]
    return found


def surroundings(description: Description, own: Columns, near: Columns) -> Columns:
    columns, groups = {}, runs(own)
    for side, other in near.items():
        for name in (name for name in _COMPARED if name in own):
            columns[f"{name} less that of {side}"] = np.where(other < 0, -ABSENT, own[name] - own[name][other])
        for name in (name for name in _BORROWED if name in own):
            columns[f"{name} of {side}"] = np.where(other < 0, -ABSENT, own[name][other])
    for name in (name for name in _AVERAGED if name in own):
        columns[f"mean {name} of the 4 blocks before"] = _window(own[name], -4, 0)
        columns[f"mean {name} of the 4 blocks after"] = _window(own[name], 1, 5)
        columns[f"mean {name} of its run"] = group_mean(own[name], groups)
    columns["bottom of its run"] = own["bottom"][near[LAST]]
    second = np.minimum(near[FIRST] + 1, near[LAST])
    columns["hanging indent of its run"] = own["left"][second] - own["left"][near[FIRST]]
    columns["length of its run"] = group_sizes(groups)
    for relation, pairs in description.relations.items():
        for place, blocks in zip(("first", "second"), pairs.T, strict=True):
            columns[f"count of {relation} pairs with it {place}"] = np.bincount(blocks, minlength=len(description))
    return columns


def feedback(scores: Array, names: Sequence[str], own: Columns, near: Columns) -> Columns:
    """What the first round's scores (a column a name) say about each block and its surroundings."""
    places, groups = np.arange(len(scores)), runs(own)
    look = own.get("font_size", own["line_height"]) * 2, own["left"] / 4, own.get("bold_share", places * 0)
    alike = group_ids(*map(np.rint, look))
    columns: Columns = {}
    for name, score in zip(names, scores.T, strict=True):
        before, after = latest(score > 0.4), latest(score[::-1] > 0.4)
        columns |= {
            f"first score for {name}": score,
            f"score for {name} less the document's best": score - score.max(),
            **{
                f"score for {name} of {side}": np.where(near[side] < 0, 0, score[near[side]])
                for side in (PREVIOUS, NEXT, ABOVE, BELOW, FIRST, OUTDENTED)
            },
            f"mean score for {name} of the 5 blocks before": _window(score, -5, 0),
            f"mean score for {name} of the 5 blocks after": _window(score, 1, 6),
            f"mean score for {name} of its run": group_mean(score, groups),
            f"mean score for {name} of the blocks that look like it": group_mean(score, alike),
            f"distance back to a likely {name}": np.where(before < 0, ABSENT, places - before),
            f"distance on to a likely {name}": np.where(after < 0, ABSENT, places - after)[::-1],
        }
    return columns


def _window(values: Array, start: int, stop: int) -> Array:
    """The mean of the items from `start` places on to before `stop` places on; zeros beyond the ends."""
    sums, places = np.concatenate([[0], values.cumsum()]), np.arange(len(values))
    means: Array = (sums.take(places + stop, mode="clip") - sums.take(places + start, mode="clip")) / (stop - start)
    return means
