"""Fonts that do not say truly which letters they draw.

Text with few vowels makes a font suspect. Its glyphs then decide: an "e" is short, a "T" tall, and a "p" hangs down.
"""

import re
import string

import numpy as np

from rubricator.arrays import Array
from rubricator.read.pdf.characters import UNKNOWN, Characters

# Every language in Latin letters has far more vowels. Letters that a false map has shuffled have about 0.15.
_LETTERS_TO_JUDGE, _FEWEST_VOWELS, _SUSPECT_VOWELS = 300, 0.2, 0.27
_MOST_MEANINGLESS, _MOST_MISFITS, _MOST_UNMAPPED = 0.3, 0.3, 0.5
_HIGHEST_SHORT = 0.59  # ems
_FEWEST, _SAMPLE, _FEWEST_DISTINCT = 8, 200, 6
_HOLDS_SIGNS = re.compile(
    r"(?i)math|sym|dings|bats|icon|awesome|bar ?code|3 ?of ?9|micr\b|^(?:cm|lm|tx|px|mt|ms|eu)"
).search

_VOWEL, _CONSONANT, _OTHER, _MEANINGLESS, _KIND_COUNT = range(1, 6)
_KINDS = np.full(0x10000, _OTHER, np.int8)
_KINDS[0xE000:0xF900] = _KINDS[UNKNOWN] = _MEANINGLESS
_KINDS[list(string.ascii_letters.encode())] = _CONSONANT
_KINDS[list(b"AEIOUYaeiouy")] = _VOWEL
_KINDS[list(b"0123456789.,-_")] = 0  # figures, leaders and blanks say nothing either way

_SHORT, _TALL, _HANGING = 1, 2, 3
_SHAPES = np.zeros(0x101, np.int8)
_SHAPES[list(b"acemnorsuvwxz")] = _SHORT
_SHAPES[list(b"ABCDEFGHIKLMNOPRSTUVWXYZbdhkl!\"#%&'?")] = _TALL
_SHAPES[[ord(letter) for letter in "ÀÁÂÃÄÅÈÉÊËÌÍÎÏÑÒÓÔÕÖÙÚÛÜàáâãäåèéêëìíîïðñòóôõöùúûü"]] = _TALL
_SHAPES[list(b"gpqy")] = _HANGING


def is_garbled(codes: Array) -> bool:
    """A whole page's text, whatever its fonts and glyphs."""
    _, vowels, consonants, _, meaningless = np.bincount(_KINDS.take(codes, mode="clip"), minlength=_KIND_COUNT).tolist()
    letters = vowels + consonants
    shuffled = letters > max(_LETTERS_TO_JUDGE, len(codes) / 2) and vowels < _FEWEST_VOWELS * letters
    return bool(shuffled or meaningless > _MOST_MEANINGLESS * len(codes))


def find_false_runs(characters: Characters, hidden: Array) -> Array:
    fonts, kinds = characters.fonts, _KINDS.take(characters.codes, mode="clip") * ~hidden
    cells = (_KIND_COUNT * fonts).take(characters.run) + kinds
    counts = np.bincount(cells, minlength=_KIND_COUNT * (fonts.max() + 1))
    vowels, judged = counts[_VOWEL::_KIND_COUNT], counts.reshape(-1, _KIND_COUNT)[:, 1:].sum(axis=1)
    is_false = (judged >= _FEWEST) & (vowels < _SUSPECT_VOWELS * judged)
    for suspect in np.flatnonzero(is_false).tolist():
        first = (uses_it := fonts == suspect).argmax()
        name, page = characters.styles[characters.style[first]].font, characters.on_page(characters.page[first])
        is_false[suspect] = False
        if not _HOLDS_SIGNS(name):
            # Bullets and mathematical signs stand alone, while letters follow one another.
            own = uses_it[characters.run[page]] & ~hidden[page]
            follows = own[1:] & own[:-1] & ~characters.after_space[page][1:] & (kinds[page][1:] > 0)
            sample = np.flatnonzero(follows)[:_SAMPLE] + page.start + 1
            # TeX's bitmap fonts have neither a name nor a map, and need none.
            is_false[suspect] = len(sample) >= _FEWEST and (
                (bool(name) and _is_unmapped(characters, sample)) or _misfits(characters, sample)
            )
    found: Array = is_false[fonts]
    return found


def _is_unmapped(characters: Characters, sample: Array) -> bool:
    """Without a map, pdfium takes a glyph's number for its letter."""
    codes, places = characters.codes[sample], characters.inked[sample]
    stated = characters.source.ask("FPDFText_GetUnicode", places)
    unmapped = characters.source.ask("FPDFText_HasUnicodeMapError", places) > 0
    unmapped &= codes == stated  # and not since spelled out
    unmapped |= _KINDS.take(codes, mode="clip") == _MEANINGLESS
    return bool(unmapped.mean() > _MOST_UNMAPPED and len(set(stated.tolist())) >= _FEWEST_DISTINCT)


def _misfits(characters: Characters, sample: Array) -> bool:
    stated = _SHAPES.take(characters.codes[sample], mode="clip")
    sample, stated = sample[stated > 0], stated[stated > 0]
    run = characters.run[sample]
    if len(np.unique(characters.codes[sample])) < _FEWEST_DISTINCT or characters.askew[run].any():
        return False
    rise = characters.origins(sample)[:, 1] - characters.glyph_boxes(sample)[:, 1::2].T
    top, bottom = rise / np.maximum(characters.size[run], 0.1)
    is_tall = top > min(0.87 * top.max(), _HIGHEST_SHORT)
    drawn = np.where(is_tall, _TALL, np.where(bottom < -0.1, _HANGING, _SHORT))
    # Capitals alone are all of one height, whichever letters they are said to be.
    return bool((drawn == _SHORT).mean() > 0.2 and (drawn != stated).mean() > _MOST_MISFITS)
