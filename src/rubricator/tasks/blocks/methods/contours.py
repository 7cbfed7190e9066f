"""The OpenCV baseline's proposals: Otsu's threshold, dilation and contours."""

from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from rubricator.tasks.blocks.methods.normalised_page import Sheet
from rubricator.tasks.blocks.methods.two_stage import FILE, Proposals, TwoStageDetector

# How far ink grows across and down. No one size suits both a dense article and a double-spaced contract.
_GROWTHS = ((7, 1), (7, 2), (12, 3), (12, 5), (32, 7))
_SMALLEST = 4


class Contours:
    def propose(self, sheet: Sheet) -> Proposals:
        """A box's support is the share of the dilations that give it."""
        room = int(np.max(_GROWTHS))
        ink = np.pad(sheet.ink(), room)
        votes = Counter[tuple[int, int, int, int]]()
        for across, down in _GROWTHS:
            grown = cv2.dilate(ink, np.ones((2 * down + 1, 2 * across + 1), np.uint8))
            # Outermost contours alone would lose all the text inside a frame or a scanner's border.
            contours, family = cv2.findContours(grown, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
            for number, (x, y, width, height) in enumerate(map(cv2.boundingRect, contours)):
                is_hole = family[0, number, 3] >= 0
                if not is_hole and height - 2 * down >= _SMALLEST:
                    votes[x + across, y + down, x + width - across, y + height - down] += 1
        return Proposals(np.reshape(list(votes), (-1, 4)) - room, np.array(list(votes.values())) / len(_GROWTHS))

    def save(self, folder: Path) -> None:
        """It learns nothing."""


def load(folder: Path) -> TwoStageDetector:
    return TwoStageDetector(Contours(), (folder / FILE).read_bytes())
