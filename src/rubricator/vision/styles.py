"""Size, baseline and emphasis from the pixels of a line. A small network judges every fourth column."""

from collections.abc import Iterable
from functools import cache

import cv2
import numpy as np

from rubricator.arrays import Array, weighted_quantile
from rubricator.networks.network import SHIPPED
from rubricator.vision.ink import PAPER
from rubricator.vision.runtime import Network, open_network
from rubricator.vision.strips import Strips, cut_strips

WIDTH, HEIGHT, STEP, PADDING = 4096, 40, 4, 0.4
# The network's outputs: four logits, the logarithm of the type size, and the baseline, both in heights of the cut.
BOLD, ITALIC, UNDERLINE, STRUCK, SIZE, BASELINE = range(6)
_APART = 16
FILE = "styles.onnx"


def style_cuts(picture: Array, strips: Strips, chosen: Iterable[int]) -> list[Array]:
    cuts = cut_strips(picture, strips, chosen, PADDING)
    widths = (STEP * max(round(cut.shape[1] * HEIGHT / len(cut) / STEP), 1) for cut in cuts)
    return [
        cv2.resize(cut, (width, HEIGHT), interpolation=cv2.INTER_AREA) for cut, width in zip(cuts, widths, strict=True)
    ]


def stroke_weight(cuts: list[Array]) -> float:
    """How thick this page's strokes usually are. A dark photocopy makes all of its type look bold."""
    cores = [PAPER - cut[2 * HEIGHT // 5 : 3 * HEIGHT // 5].astype(np.float32) for cut in cuts]
    widths = [core.sum() / (np.abs(np.diff(core)).sum() + 1) for core in cores]
    return weighted_quantile(np.array(widths), np.array([cut.shape[1] for cut in cuts]), 0.4)


@cache
def _network() -> Network:
    return open_network((SHIPPED / FILE).read_bytes())


def judge_styles(cuts: list[Array]) -> list[Array]:
    """For each cut, the outputs by column."""
    if not cuts:
        return []
    # The cuts are laid end to end with blanks between them, since a run for each would be slower.
    row = np.hstack([np.pad(PAPER - cut, ((0, 0), (0, STEP * _APART))) for cut in cuts])
    row, weight = np.pad(row, ((0, 0), (0, -row.shape[1] % WIDTH))), np.array([stroke_weight(cuts)], np.float32)
    parts = (part[None, None].astype(np.float32) / PAPER for part in np.hsplit(row, row.shape[1] // WIDTH))
    columns = np.hstack([_network().run({"ink": ink, "weight": weight})[0][0] for ink in parts])
    ends = np.cumsum([cut.shape[1] // STEP + _APART for cut in cuts])
    return [part[:, :-_APART] for part in np.split(columns, ends, axis=1)[:-1]]
