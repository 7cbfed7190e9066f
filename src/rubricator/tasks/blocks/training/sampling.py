"""Drawing pages to learn from, as a scanner might have left them."""

from collections.abc import Iterator, Sequence

import numpy as np

from rubricator.arrays import Array
from rubricator.learn.degrade import degrade, mark_up
from rubricator.tasks.blocks.training.examples import LabelledPage


def kinds_of(pages: Sequence[LabelledPage]) -> list[str]:
    return sorted({kind for page in pages for kind in page.kinds})


def scans(pages: Sequence[LabelledPage], random: np.random.Generator) -> Iterator[tuple[LabelledPage, Array]]:
    """Without end, and each page once before any comes again."""
    while True:
        for number in random.permutation(len(pages)).tolist():
            page = pages[number]
            picture = page.to_learn_from()
            mark_up(picture, page.boxes, page.kinds, random)
            yield page, degrade(picture, random)
