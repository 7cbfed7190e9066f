"""Pieces: the stretches of a table's lines that surely lie in one cell."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rubricator.arrays import Array, pairs_within, run_ends
from rubricator.document.bullets import BULLET
from rubricator.read.page import Style

_USUAL_SPACE_EMS = 0.3
_SAME_LEVEL_EMS = 0.3
_CURRENCY, _DOTS = "$€£¥₹", ".·…"
_IS_CURRENCY, _IS_BULLET = re.compile(rf"(?:US|[ACRS])?[{_CURRENCY}]").fullmatch, re.compile(BULLET).fullmatch
_LEADER = re.compile(r"(?: ?[.·]){4,}$|(?: ?…){2,}[. ]*$").search
# The spaces that part two cells however narrow they are: around leading dots, and between two amounts.
_AROUND_LEADER = re.compile(
    r"(?:[.·] ?[.·] ?[.·] ?[.·]|… ?…) ?(?=[^.·… ])|(?<![.·…]) (?=[.·] ?[.·] ?[.·] ?[.·]|… ?…)|(?<=[^.·… ])(?=\.{4})"
)
_HAS_TWO_DOTS = re.compile(r"[.·…] ?[.·…]").search
_BETWEEN_AMOUNTS = re.compile(rf"[\d)%—] (?=[{_CURRENCY}])|\d[,.]\d+%? (?=[-−]?\d+[,.]\d)|\d\) (?=\(?\d)")
_DOTTED_WORD = re.compile(r"(.*?)(\.{4,})(.*)").fullmatch
_HAS_WORD = re.compile(r"[^\W\d_]{2}").search
_TYPED_RULE = re.compile(r"[-=_─━═—]{3,}(?: [-=_─━═—]+)*").fullmatch
_VALUE = re.compile(
    r"(?:[^\w]|US\$|[a-z] )*\d[\d\W]*(?:[a-zA-Z]{1,2}\b[\d\W]*)?|[-–—−.…*†‡#]{1,3}|\(?(?i:n\.?/?a|x|n\.?s)\.?\)?"
).fullmatch


@dataclass(slots=True, eq=False)
class Piece:
    """The characters of a line from `start`. The last `filler` of them are leading dots, which its box leaves out.

    It covers the columns from `first` up to and including `last`.
    """

    line: int
    start: int
    text: str
    left: float
    top: float
    right: float
    bottom: float
    size: float
    bold: bool
    first_word_right: float
    filler: int = 0
    level: int = 0
    first: int = 0
    last: int = 0

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def is_value(self) -> bool:
        """Whether it is a number, or a sign that stands for one."""
        return bool(_VALUE(self.text))

    def absorb(self, following: "Piece", line: str) -> None:
        self.text, self.filler = line[self.start : following.start + len(following.text)], following.filler
        self.left, self.right = min(self.left, following.left), max(self.right, following.right)
        self.top, self.bottom = min(self.top, following.top), max(self.bottom, following.bottom)


def cut_pieces(places: Array, texts: Sequence[str], styles: Sequence[Style], uprights: Array) -> list[Piece]:
    """`places` are words in the order of their lines' texts."""
    places = _with_leaders_apart(places, texts)
    size, bold = np.array([(max(style.size, 1), style.bold) for style in styles])[places["style"]].T
    parted, wide = _gaps(places, size, uprights)
    starts = parted | wide
    firsts = np.flatnonzero(starts)
    pieces = _group(places, firsts, texts, size, bold)
    if inner := [
        word
        for piece, first in zip(pieces, firsts.tolist(), strict=True)
        for word in _inner_starts(piece, first, places)
    ]:
        starts[inner] = True
        firsts = np.flatnonzero(starts)
        pieces = _group(places, firsts, texts, size, bold)
    joined: list[Piece] = []
    for piece, is_parted in zip(pieces, parted[firsts].tolist(), strict=True):
        if not is_parted and piece.text[0] in _DOTS and _is_leader(piece.text):
            right = joined[-1].right
            joined[-1].absorb(piece, texts[piece.line])
            joined[-1].right = right
        elif not is_parted and _belong_together(joined[-1], piece):
            joined[-1].absorb(piece, texts[piece.line])
        else:
            joined.append(piece)
    for piece in joined:
        if piece.text[-1] in _DOTS and (leader := _LEADER(piece.text)) and leader.start():
            piece.filler = len(leader[0])
    return joined


def _with_leaders_apart(places: Array, texts: Sequence[str]) -> Array:
    """ "Total......12" is one word, and becomes three. Where they meet is reckoned from their lengths."""
    if not any("...." in texts[line] for line in set(places["line"].tolist())):
        return places
    words = []
    for word in places.tolist():
        line, start, left, right, top, bottom, end, style, spaced, askew = word
        match = _DOTTED_WORD(texts[line], start, end) if end - start > 4 else None
        if not match or askew:
            words.append(word)
            continue
        letter = (right - left) / (end - start - len(match[2]) / 2)  # a dot is half as wide
        edges = [left, left + letter * len(match[1]), right - letter * len(match[3]), right]
        for part in (1, 2, 3):
            if match[part]:
                box = edges[part - 1], edges[part], top, bottom
                words.append(
                    (line, match.start(part), *box, match.end(part), style, spaced or match.start(part) > start, askew)
                )
    return np.array(words, places.dtype)


def _gaps(places: Array, size: Array, uprights: Array) -> tuple[Array, Array]:
    """Whether each word is surely in another cell than the one before, and whether more than a space parts them."""
    line, left, right, spaced = places["line"], places["left"], places["right"], places["spaced"][1:]
    em = np.maximum(size[1:], size[:-1])
    gap = np.maximum(left[1:] - right[:-1], left[:-1] - right[1:]) / em
    stacked = (np.abs(np.diff(places["top"] + places["bottom"])) > 1.3 * em) & ~places["askew"][1:]
    parted = (line[1:] != line[:-1]) | (places["start"][1:] > places["end"][:-1] + 1) | stacked
    if len(uprights):
        parted |= _ruled_apart(places, uprights)
    spaces = np.sort(gap[~parted & spaced & (gap < 0.7) & (gap > 0.1)])
    space = spaces[len(spaces) // 2] if len(spaces) > 2 else _USUAL_SPACE_EMS
    return np.hstack([True, parted]), np.hstack([True, (gap > min(1.3 * space + 0.12, 0.9)) & spaced])


def _group(places: Array, firsts: Array, texts: Sequence[str], size: Array, bold: Array) -> list[Piece]:
    lines, starts = places["line"][firsts].tolist(), places["start"][firsts].tolist()
    ends = places["end"][run_ends(firsts, len(places)) - 1].tolist()
    columns = (
        *(np.minimum.reduceat(places[edge], firsts) for edge in ("left", "top")),
        *(np.maximum.reduceat(values, firsts) for values in (places["right"], places["bottom"], size)),
        bold[firsts] > 0,
        places["right"][firsts],
    )
    own = [texts[line][start:end] for line, start, end in zip(lines, starts, ends, strict=True)]
    return list(map(Piece, lines, starts, own, *(column.tolist() for column in columns)))


def _inner_starts(piece: Piece, first: int, places: Array) -> list[int]:
    """The words, counted as `first` is, that start a cell inside the piece."""
    text = piece.text
    if " " not in text and "...." not in text:
        return []
    spaces = list(_AROUND_LEADER.finditer(text)) if _HAS_TWO_DOTS(text) else []
    if not spaces and (_HAS_WORD(text) or not (spaces := list(_BETWEEN_AMOUNTS.finditer(text)))):
        return []
    starts, words = {(piece.line, piece.start + match.end()) for match in spaces}, places[first : first + len(text)]
    return [word for word, start in enumerate(words[["line", "start"]].tolist(), first) if start in starts]


def _is_leader(text: str) -> bool:
    """Two or three dots may stand for a missing value."""
    return len(text) > 3 and not text.strip(_DOTS + " ")


def _belong_together(piece: Piece, following: Piece) -> bool:
    gap = (following.left - piece.right) / piece.size
    if following.text in (")", "%", ")%", "%)"):
        return piece.text[-1].isdigit() and gap < 1.2
    if len(piece.text) > 3:
        return False
    if _IS_CURRENCY(piece.text):
        return following.is_value and following.text[0] not in _CURRENCY
    return bool(_IS_BULLET(piece.text)) and gap < 2.5 and not _IS_BULLET(following.text)


def _ruled_apart(places: Array, uprights: Array) -> Array:
    """Whether an upright rule passes between each word and the next."""
    centres, middles = (places["left"] + places["right"]) / 2, (places["top"] + places["bottom"])[1:] / 2
    low, high = np.minimum(centres[:-1], centres[1:]), np.maximum(centres[:-1], centres[1:])
    word, rule = pairs_within(low, high, uprights[:, 0])
    parted = np.zeros(len(middles), bool)
    parted[word[(uprights[rule, 1] < middles[word]) & (middles[word] < uprights[rule, 2])]] = True
    parted &= places["spaced"][1:]
    return parted


def into_levels(pieces: list[Piece]) -> list[list[Piece]]:
    """The pieces at each height, from the top and from the left."""
    levels: list[list[Piece]] = []
    height = -np.inf
    for piece in sorted(pieces, key=lambda piece: piece.middle):
        if piece.middle - height > _SAME_LEVEL_EMS * piece.size:
            levels.append([])
            height = piece.middle
        levels[-1].append(piece)
    return [sorted(level, key=lambda piece: piece.left) for level in levels]


def is_typed_rule(level: list[Piece]) -> bool:
    return all(_TYPED_RULE(piece.text) for piece in level)


def follow_on(first: Piece, second: Piece) -> bool:
    """Whether two pieces are neighbours in one line's text."""
    return first.line == second.line and 0 <= second.start - first.start - len(first.text) <= 1
