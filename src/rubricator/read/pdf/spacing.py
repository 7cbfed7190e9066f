"""Gaps that are no spaces: those of a letter-spaced heading, and those that are set around Chinese and Japanese."""

import re

import numpy as np

from rubricator.arrays import Array, true_runs
from rubricator.read.pdf.characters import Characters
from rubricator.read.scripts import IDEOGRAPHIC

# Gaps, in ems.
_LEAST_TRACKING, _MOST_TRACKING, _MOST_IDEOGRAPH_TRACKING, _WIDEST = 0.06, 0.75, 1.3, 2.5
_WORD_SPACE = 0.14
_BETWEEN_IDEOGRAPHS, _BESIDE_IDEOGRAPH = 0.2, 0.27
_FEWEST_LETTERS, _LONGEST_LINE = 4, 120
_NO_LETTERS = re.compile(r"[\W\d_]+").split
_IN_ONE_WORD = re.compile(r"[^\W\d_]{2}|[\d.]\d|[^\W_][.,:;’')]|[’'(][^\W_]").match
_HAS_VOWEL = re.compile(r"[aeiouy]|[^\x00-\x7f]").search
# A number that opens a line is a clause's, unless a unit follows.
_CLAUSE_NUMBER = re.compile(r"[\d.()]+(?=[^\d.()%年月日天个個时時元円万件份名次])").match


def close_letter_spacing(characters: Characters, scripts: Array) -> None:
    alone = characters.after_space[:-1] & characters.after_space[1:] & (scripts[:-1] > 0)
    seeds = np.flatnonzero(alone[:-1] & alone[1:])
    seeds = seeds[characters.page_of(seeds) == characters.page_of(seeds + 2)]
    if not len(seeds):
        return
    # Single letters in italics are mathematics.
    seeds = seeds[~np.array([style.italic for style in characters.styles])[characters.style[characters.run[seeds]]]]
    edges = np.hstack([np.flatnonzero(characters.starts_line), len(scripts)])
    for line in np.unique(edges.searchsorted(seeds, "right")).tolist():
        start, end = edges[line - 1 : line + 1].tolist()
        if end - start <= _LONGEST_LINE:
            gaps = _gaps(characters, slice(start, end))
            open_gaps = (gaps > _LEAST_TRACKING) & (gaps < _WIDEST)
            for first, stop in true_runs(open_gaps).tolist():
                # The stretch may start and end with one letter of an ordinary word.
                first += not characters.after_space[start + first]
                following = start + stop + 1
                stop -= bool(following < end and scripts[following] and not characters.after_space[following])
                _close(characters, scripts, start + first, gaps[first:stop])


def _close(characters: Characters, scripts: Array, first: int, gaps: Array) -> None:
    """`gaps` follow the character at `first`."""
    end = first + len(gaps) + 1
    text = characters.text(first, end)
    ideographs = (scripts[first:end] == IDEOGRAPHIC).all()
    if not (len(gaps) > 1 if ideographs else _is_word(text)):
        return
    unspaced = gaps[~characters.after_space[first + 1 : end]]
    tracking = np.median(unspaced if len(unspaced) > 1 else gaps)
    if tracking < (_MOST_IDEOGRAPH_TRACKING if ideographs else _MOST_TRACKING):
        inside = np.array([bool(_IN_ONE_WORD(text, place)) for place in range(len(gaps))])
        characters.after_space[first + 1 : end] &= (gaps > tracking + _WORD_SPACE) | ~inside
        characters.tied[first + 1 : end] = True


def _is_word(text: str) -> bool:
    """Not the letters of an index, the ticks in a table's row, or the days of the week."""
    letters = list(max(_NO_LETTERS(text.lower()), key=len))
    varied = len(set(letters)) > 2 and letters != sorted(letters)
    return len(letters) >= _FEWEST_LETTERS and varied and bool(_HAS_VOWEL("".join(letters)))


def close_ideograph_gaps(characters: Characters, scripts: Array) -> None:
    """Justifying widens the gaps between ideographs, and word processors pad the Latin words among them."""
    ideographs = (scripts[1:] == IDEOGRAPHIC).astype(int) + (scripts[:-1] == IDEOGRAPHIC)
    gaps = _gaps(characters, slice(None))
    close = (gaps > -1) & (gaps < np.take([-1, _BESIDE_IDEOGRAPH, _BETWEEN_IDEOGRAPHS], ideographs))
    closed = np.hstack([False, close]) & ~characters.starts_line
    for start in np.flatnonzero(characters.starts_line).tolist():
        if number := _CLAUSE_NUMBER(characters.text(start, start + 12)):
            closed[start + number.end()] = False
    spaced = np.flatnonzero(closed & characters.after_space)
    characters.after_space[spaced] = characters.source.ask("FPDFText_IsGenerated", characters.inked[spaced] - 1) < 1
    characters.tied |= closed


def _gaps(characters: Characters, chosen: slice) -> Array:
    boxes = characters.loose_boxes(chosen)
    gaps: Array = (boxes[1:, 0] - boxes[:-1, 2]) / np.maximum(characters.size[characters.run[chosen][1:]], 0.1)
    return gaps
