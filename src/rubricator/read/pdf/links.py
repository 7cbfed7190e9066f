"""The links on words, less those whose address could give away what is covered."""

from collections.abc import Sequence

import numpy as np

from rubricator.arrays import Array, centres_inside, runs_of
from rubricator.read.page import CURVE, FILL, Style
from rubricator.read.pdf.characters import Characters
from rubricator.read.pdf.words import restyle

_DARK, _LOWEST_BAR = 0.5, 5.0


def apply_links(words: Array, styles: list[Style], targets: Sequence[str | None], boxes: Array, page: Array) -> None:
    link, word = centres_inside(words["box"], boxes, (words["page"], page))
    for number, own in runs_of(link):
        if target := targets[number]:
            restyle(words, styles, word[own], link=target)


def uncovered_targets(
    targets: Sequence[str],
    boxes: Array,
    page: Array,
    characters: Characters,
    hidden: Array,
    words: Array,
    graphics: Array,
) -> list[str | None]:
    """None for each link that is partly covered, and for the others on its page that have the same address."""
    places = np.flatnonzero(hidden)
    covered = centres_inside(characters.loose_boxes(places), boxes, (characters.page_of(places), page))[0]

    # A proper redaction takes the letters away and leaves a bar, but often forgets the link. An icon is about square.
    kind, (widths, heights) = graphics["kind"], (graphics["box"][:, 2:] - graphics["box"][:, :2]).T
    is_filled = ((kind == FILL) | (kind == CURVE)) & (graphics["shade"] >= 0)
    bars = graphics[is_filled & (heights > _LOWEST_BAR) & (widths > 1.5 * heights)]
    barred, bar = centres_inside(bars["box"], boxes, (bars["page"], page))
    if len(bar):
        on_bar = np.bincount(
            centres_inside(words["box"], bars["box"], (words["page"], bars["page"]))[0], None, len(bars)
        )
        on_link = np.bincount(centres_inside(words["box"], boxes, (words["page"], page))[0], None, len(boxes))
        # A bar may bear a label, but a button bears all of its link's words, and shading is light.
        barred = barred[(on_bar[bar] == 0) | ((on_bar[bar] < on_link[barred]) & (bars["shade"][bar] < _DARK))]

    secret = {(targets[link], page[link]) for link in np.concatenate([covered, barred]).tolist()}
    return [None if (target, index) in secret else target for target, index in zip(targets, page, strict=True)]
