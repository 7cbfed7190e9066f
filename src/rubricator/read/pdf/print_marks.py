"""Whether a scan shows print where a word of its OCR layer stands.

Print is full of upright edges. A bar, a marker's stroke and a whited-out word have none, and a scribble is too dark.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rubricator.arrays import true_runs
from rubricator.read.pdf.drawing import Flags, Item, Pixels, cut_out

# Heights above the baseline, in ems. The body is where all letters have ink.
BODY, _ABOVE_LETTERS, _BELOW_LETTERS, _LINE = 0.6, 0.72, -0.1, 0.7
# Widths, in ems. A layer's boxes may be out by `_SLACK`, and a letter wider than `_WIDEST_LETTER` has been stretched.
_NARROWEST_WORD, _WORD_GAP, _SLACK, _WIDEST_LETTER = 0.7, 0.2, 0.15, 0.8
_SHORTEST_BAR, _SHORTEST_BLOT, _SHORTEST_BLANK = 0.45, 0.75, 1.5
# Differences in levels of grey.
_EDGE, _STROKE, _DARKER = 20, 30, 50
# How dark a word's body is, from 0 for paper to 1 for ink.
_HEAVY, _DARK, _BLOTTED = 0.45, 0.55, 0.78
# Shares of a body's rows or columns.
_FLECK, _FEW, _SOME, _MOST = 0.2, 0.1, 0.3, 0.75
_LEAST_CORRELATION, _SAMPLE = 0.4, 50


class LayerWord(NamedTuple):
    """Positions are in points. `middles` are those of its letters, and a sign has no letter or digit."""

    left: float
    right: float
    baseline: float
    size: float
    middles: NDArray[np.float64]
    is_level: bool
    is_sign: bool

    def widened(self) -> "LayerWord":
        """The box of an "I" may hold its stem and no paper."""
        spare = max(_NARROWEST_WORD * self.size - (self.right - self.left), 0) / 2 if self.is_level else 0
        return self._replace(left=self.left - spare, right=self.right + spare)

    def body(self, picture: NDArray[Item], scale: float, margin: float = 0.0, rise: float = 0.0) -> NDArray[Item]:
        """Its pixels, with a margin to either side, and moved up. Both are in ems."""
        spare, bottom = margin * self.size, self.baseline - rise * self.size
        return cut_out(picture, scale, self.left - spare, bottom - BODY * self.size, self.right + spare, bottom)


class Look(NamedTuple):
    """For each letter of a word, whether it is `covered`, and whether the paper is `bare` where it should be."""

    covered: Flags
    bare: Flags
    is_dark: bool


class ScanPicture:
    """A page as a viewer shows it, but always dark on light. `paper` and `ink` are its usual levels of grey."""

    def __init__(self, pixels: Pixels, scale: float, words: list[LayerWord]) -> None:
        sample = words[:: 1 + len(words) // _SAMPLE]
        # Between the letters there is more ground than ink.
        around = np.concatenate([word.body(pixels, scale, rise=-BODY / 2).ravel() for word in sample])
        lightest, usual, darkest = np.quantile(around, [0.98, 0.5, 0.02])
        self._is_negative = bool(lightest - usual > 2 * (usual - darkest) and usual < 128)
        self.pixels, self.scale = ~pixels if self._is_negative else pixels, scale
        bodies = [word.body(self.pixels, scale) for word in sample]
        self.paper, self.ink = float(np.median([body.max() for body in bodies])), float(min(map(np.min, bodies)))
        self._usual_size = float(np.median([word.size for word in sample]))
        # In a dark photocopy the letters run together, so it takes more to tell a cover from them.
        self._heaviness = max(float(np.median([self._darkness(body) for body in bodies])) - _HEAVY, 0)

    def _darkness(self, body: Pixels) -> float:
        return float((self.paper - body.mean()) / max(self.paper - self.ink, _DARKER))

    def look_at(self, words: list[LayerWord]) -> list[Look]:
        looks = [self._look(word) for word in words]
        blank = [place for place, look in enumerate(looks) if look.bare.all() and not words[place].is_sign]
        if blank:
            # A layer now and then sets a word a line too high or too low. Then there is print that no word claims.
            unclaimed = self.pixels.copy()
            for word, look in zip(words, looks, strict=True):
                for rise in (-_LINE / 2, _LINE / 2) if not look.bare.all() else ():
                    word.body(unclaimed, self.scale, 2 * _SLACK, rise)[:] = self.paper
            for place in blank:
                beside = (words[place].body(unclaimed, self.scale, rise=rise) for rise in (-_LINE, _LINE))
                looks[place].bare[:] = all(_edges(body).mean() < _SOME for body in beside)
        return looks

    def _look(self, word: LayerWord) -> Look:
        body, none = word.body(self.pixels, self.scale), np.zeros(len(word.middles), bool)
        darkness = self._darkness(body) - self._heaviness
        if not word.is_level:
            return Look(none, none | (np.ptp(body) < _EDGE), darkness > _DARK)
        is_blot = darkness > _BLOTTED and word.right - word.left > _SHORTEST_BLOT * word.size
        covered = (
            ~none if (is_blot and not self.is_on_a_bar(word)) or self._is_patterned(word) else self._under_bars(word)
        )
        return Look(covered, self._on_bare_paper(word, _edges(body)), darkness > _DARK)

    def _is_patterned(self, word: LayerWord) -> bool:
        """Hatching and noise have edges as print has, but are equally dark from above the letters to below them."""
        if word.right - word.left < _SHORTEST_BLANK * word.size or word.size < _MOST * self._usual_size:
            return False
        top, bottom = word.baseline - _ABOVE_LETTERS * word.size, word.baseline - 2 * _BELOW_LETTERS * word.size
        whole = cut_out(self.pixels, self.scale, word.left, top, word.right, bottom)
        rows = whole.mean(axis=1)
        return bool(rows.max() < self.paper - _DARKER and np.ptp(rows) < _EDGE and _edges(whole).mean() > _SOME)

    def _on_bare_paper(self, word: LayerWord, edges: Flags) -> Flags:
        bare = np.zeros(len(word.middles), bool)
        if edges.mean() < _FEW:
            wider = (word.body(self.pixels, self.scale, _SLACK, rise) for rise in (-_SLACK, _SLACK))
            bare[:] = word.is_sign or all(_edges(body).mean() < _FEW for body in wider)
        if not bare.all() and word.right - word.left < _WIDEST_LETTER * word.size * len(bare):
            columns = (word.middles - max(word.left, 0)) * self.scale
            for start, end in true_runs(~edges).tolist():
                # Leader dots and the blank of a form have no edges either, but they have ink.
                is_long = end - start > _SHORTEST_BLANK * word.size * self.scale
                if (
                    is_long
                    and np.ptp(word.body(self.pixels, self.scale, rise=-_SLACK)[:, start + 1 : end - 1]) < _DARKER
                ):
                    bare |= (start <= columns) & (columns < end)
        return bare

    def _under_bars(self, word: LayerWord) -> Flags:
        around = word.body(self.pixels, self.scale, _NARROWEST_WORD)
        # A column's mean evens out grain and halftone dots, but not the strokes of letters.
        levels, is_even = around.mean(axis=0), np.ones(around.shape[1], bool)
        for half in (around[: (len(around) + 1) // 2], around[len(around) // 2 :]):  # A whole "w" is even too.
            means = half.mean(axis=0)
            is_even[1:-1] &= np.abs(means[2:] - means[:-2]) < _STROKE
        bars, shortest = np.zeros(len(levels), bool), (_SHORTEST_BAR + 3 * self._heaviness) * word.size * self.scale
        for start, end in true_runs(is_even & (levels < self.paper - _DARKER)).tolist():
            # A dash is even too, but leaves most rows bare.
            if end - start >= shortest:
                is_solid = (around[:, start:end].mean(axis=1) < self.paper - _DARKER).mean() > _MOST
                bars[max(start - 1, 0) : end + 1] |= is_solid
        if not bars.any():
            return np.zeros(len(word.middles), bool)
        middles = (word.middles - max(word.left - _NARROWEST_WORD * word.size, 0)) * self.scale
        columns = middles.astype(int).clip(0, len(bars) - 1)
        under: Flags = bars[columns]
        if under.mean() > _MOST:
            return np.ones(len(under), bool)
        # The shading of a cell or a heading is also dark and even, but it is no darker than the word on it.
        return under & bool(levels[bars].mean() < levels[columns[~under]].mean() - _DARKER)

    def is_on_a_bar(self, word: LayerWord) -> bool:
        """Light type on a dark bar is as dark as a scribble, but the bar is solid above and below it."""
        for rise in (_ABOVE_LETTERS, _BELOW_LETTERS):
            height = word.baseline - rise * word.size
            row = cut_out(self.pixels, self.scale, word.left, height, word.right, height)
            if (row > (self.paper + self.ink) / 2).mean() > _FEW:
                return False
        return True

    def replaces(self, under: Pixels, word: LayerWord) -> bool:
        """Whether a picture of what lies `under` has print at this word, and the page shows something else."""
        hidden, shown = (word.body(pixels, self.scale).astype(float) for pixels in (under, self.pixels))
        covariance = ((hidden - hidden.mean()) * (shown - shown.mean())).mean() * (-1 if self._is_negative else 1)
        has_print = np.ptp(hidden) > (self.paper - self.ink) / 2
        return bool(has_print and covariance <= _LEAST_CORRELATION * hidden.std() * shown.std())

    def has_gaps_before(self, words: list[LayerWord]) -> bool:
        """Whether these words begin where those of the print do. Some layers only keep to the lines."""
        in_gaps = in_words = 0.0
        for word in words:
            if word.is_level:
                body = word.body(self.pixels, self.scale, 2 * _WORD_GAP)
                ink = (body.max() - body.astype(float)).mean(axis=0)
                width = max(round(_WORD_GAP * word.size * self.scale), 1)
                # The gap may lie a little to either side.
                in_gaps += np.convolve(ink[: 3 * width], np.ones(width) / width, "valid").min()
                in_words += ink.mean()
        return in_gaps <= _SOME * in_words


def _edges(body: Pixels) -> Flags:
    """Flags the columns in which a stroke begins or ends. A fleck is too short to count."""
    levels = body.astype(np.int16)
    found = np.zeros(body.shape[1], bool)
    found[1:-1] = (np.abs(levels[:, 2:] - levels[:, :-2]) > _EDGE).sum(axis=0) > _FLECK * len(body)
    return found
