"""A block's place and size against what is usual in its document."""

from collections.abc import Mapping

import numpy as np

from rubricator.arrays import Array, commonest

_STEPS = {"line_height": 0.5, "width": 4, "em_width": 0.25}


def text_weights(numbers: Mapping[str, Array]) -> Array:
    """Roughly how much text each block holds."""
    weights: Array = numbers["width"] * np.maximum(numbers["lines"], 1) + 1
    return weights


def against_norms(numbers: Mapping[str, Array]) -> dict[str, Array]:
    weights = text_weights(numbers)
    relative = {
        f"relative_{name}": numbers[name] / max(commonest(numbers[name], weights, step) if len(weights) else 1, 1)
        for name, step in _STEPS.items()
        if name in numbers
    }
    return relative | _insets(numbers["left"], numbers["right"], weights)


def _insets(left: Array, right: Array, weights: Array) -> dict[str, Array]:
    """The distances to the usual edges of the text, taken apart for blocks that start in each half of its width."""
    is_second = left > ((np.quantile(left, 0.05) + np.quantile(right, 0.95)) / 2 if len(left) else 0)
    inset, short = np.zeros(len(left)), np.zeros(len(left))
    for half in (half for half in (is_second, ~is_second) if half.any()):
        inset[half] = left[half] - commonest(left[half], weights[half], 2)
        short[half] = commonest(right[half], weights[half], 2) - right[half]
    return {"left_inset": inset, "right_inset": short, "off_centre": np.abs(inset - short)}
