"""A block's measures set against the rest of its document, so that they carry over to other documents."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from rubricator.arrays import Array, group_mean
from rubricator.tasks.labels.facts.description import Description
from rubricator.tasks.labels.facts.norms import text_weights

Columns = dict[str, Array]
_COMMON_WORDS = 25


def measures(description: Description) -> Columns:
    """The description's numbers, and those that follow from them. There must be a block."""
    own = dict(description.numbers)
    weights = text_weights(own)
    own["blocks_before"] = np.arange(len(description), dtype=float)
    own["blocks_after"] = own["blocks_before"][::-1]
    own["place_in_document"] = own["blocks_before"] / len(description)
    own["line_pitch"] = own["height"] / np.maximum(own["lines"], 1)
    for name in ("gap_above", "gap_below"):
        own[f"relative_{name}"] = own[name] - np.median(own[name])
    steps = np.clip(np.diff(own["bottom"], prepend=0), 0, 40)
    own["relative_step"] = steps / max(np.median(steps), 1)
    for edge in ("left", "right", "top"):
        own[f"{edge}_recurs"] = _recurrence(own[edge])
    if "characters" in own:
        own |= _word_measures(description.words)
    groups = runs(own)
    for name in (name for name in ("relative_line_height", "relative_em_width", "left_inset") if name in own):
        own[f"run_{name}"] = group_mean(own[name], groups, weights)
    own["run_relative_step"] = group_mean(own["relative_step"], groups, 1.0 * (np.diff(groups, prepend=-1) == 0))
    return own


def runs(own: Mapping[str, Array]) -> Array:
    """Rising numbers, equal for blocks that follow each other as closely as the lines of a paragraph."""
    is_apart = own["gap_above"] > 0.45 * np.median(own["line_height"]) + 0.5
    return np.cumsum(is_apart | (np.diff(own["page"], prepend=0) != 0))


def _recurrence(values: Array) -> Array:
    """The share of the blocks that have nearly the same value."""
    ordered = np.sort(values)
    shares: Array = (ordered.searchsorted(values + 1.5) - ordered.searchsorted(values - 1.5)) / len(values)
    return shares


def _word_measures(words: Sequence[Sequence[str]]) -> Columns:
    """Running text is rich in the document's commonest words, whatever the language."""
    counts = Counter(word for own in words for word in own)
    common = [word for word, _ in counts.most_common() if len(word) > 1 and word.isalpha()][:_COMMON_WORDS]
    kinds = {
        "prose_share": set(common),
        "mark_share": {word for word in counts if not word.isalnum()},
        "lone_letter_share": {word for word in counts if len(word) == 1 and word.isalpha()},
        "symbol_share": {word for word in counts if len(word) == 1 and (not word.isascii() or word in "=+<>|{}^_")},
    }
    totals = {name: [sum(map(kind.__contains__, own)) for own in words] for name, kind in kinds.items()}
    totals["word_length"] = [sum(map(len, own)) for own in words]
    sizes = np.array([len(own) for own in words], float)
    return {"words": sizes} | {name: np.array(total) / np.maximum(sizes, 1) for name, total in totals.items()}
