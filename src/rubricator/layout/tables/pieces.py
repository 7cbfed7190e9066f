"""Pieces: the stretches of a table's lines that surely lie in one cell."""

# Compiled with Cython.

from dataclasses import dataclass
from typing import final

from rubricator.geometry import Rectangle, count_below
from rubricator.layout.line import Rule, TextLine
from rubricator.layout.runs import BY_LEFT
from rubricator.layout.tables.wording import (
    cell_starts,
    is_bullet,
    is_currency_sign,
    is_leader,
    is_value,
    leader_length,
)
from rubricator.read.words import Word

_USUAL_SPACE_EMS = 0.3
_SAME_HEIGHT_EMS = 0.3
_PARTED = 1e9  # the gap before a word that is surely in another cell than the one before


@final
@dataclass(slots=True, eq=False)
class Piece(Rectangle):
    """A line's characters from `start` to `end`. The last `filler` are leading dots, which its box leaves out."""

    line: TextLine
    start: int
    end: int
    text: str
    size: float
    bold: bool
    first_word_right: float
    order: int  # rises with the reading order of a table's pieces
    gap: float = _PARTED  # from the word before, in ems
    is_value: bool = False
    filler: int = 0
    text_row: int = 0
    first: int = 0  # it covers the columns from `first` to `last`, both included
    last: int = 0

    def absorb(self, following: "Piece") -> None:
        self.grow_to(following)
        self.end, self.filler = following.end, following.filler
        self.read_text()

    def has_space_near(self, left: float, right: float) -> bool:
        """Whether one of its spaces reaches between these two x."""
        words = self.line.words
        for k in range(self.line.place_at(self.start) + 1, len(words)):
            if words[k].start >= self.end or words[k - 1].right > right:
                break
            if words[k].spaced and words[k].left >= left:
                return True
        return False

    def read_text(self) -> None:
        self.text = self.line.text[self.start : self.end]
        self.is_value = is_value(self.text)


@final
@dataclass(slots=True, eq=False)
class TextRow:
    """The pieces at one height, from the left. A row of the table has several where the text of its cells wraps."""

    pieces: list[Piece]

    def has_stub(self) -> bool:
        """Whether there is text in the first column, where the rows have their labels."""
        return self.pieces[0].first == 0


def cut_pieces(lines: list[TextLine], upright_rules: list[Rule]) -> list[Piece]:
    words: list[Piece] = []
    rule_xs: list[float] = [rule.at for rule in upright_rules]
    for line in lines:
        _add_words(words, line, upright_rules, rule_xs)
    widest_space = _widest_space(words)
    pieces: list[Piece] = []
    start = 0
    for stop in range(1, len(words) + 1):
        if stop == len(words) or words[stop].gap > widest_space:
            _add_run(pieces, words, start, stop)
            start = stop
    for piece in pieces:
        piece.filler = leader_length(piece.text)
    return pieces


def _add_words(words: list[Piece], line: TextLine, upright_rules: list[Rule], rule_xs: list[float]) -> None:
    """Add a piece for each word of the line."""
    style, size, bold, first = None, 1.0, False, len(words)
    own: list[Word] = _with_leaders_apart(line.words) if "...." in line.text else line.words
    for word in own:
        if word.style is not style:
            style, size, bold = word.style, word.style.size, word.style.bold
        start, end = word.start, word.start + len(word.text)
        left, top, right, bottom = word.left, word.top, word.right, word.bottom
        piece = Piece(left, top, right, bottom, line, start, end, word.text, max(size, 1.0), bold, right, len(words))
        if len(words) > first and not (word.spaced and _is_ruled_apart(words[-1], piece, upright_rules, rule_xs)):
            piece.gap = _gap(words[-1], piece, word)
        words.append(piece)


def _with_leaders_apart(words: list[Word]) -> list[Word]:
    """ "Total......12" is one word, and becomes three. Where they meet is reckoned from their lengths."""
    parts: list[Word] = []
    for word in words:
        text = word.text
        start = text.find("....")
        if start < 0 or word.askew:
            parts.append(word)
            continue
        end = len(text) - len(text[start:].lstrip("."))
        letter = word.width() / (len(text) - (end - start) / 2)  # a dot is half as wide
        left, right = word.left + letter * start, word.right - letter * (len(text) - end)
        _add_part(parts, word, 0, start, word.left, left)
        _add_part(parts, word, start, end, left, right)
        _add_part(parts, word, end, len(text), right, word.right)
    return parts


def _add_part(parts: list[Word], word: Word, start: int, end: int, left: float, right: float) -> None:
    if end > start:
        part = Word(left, word.top, right, word.bottom, word.text[start:end], word.baseline, word.size, word.style)
        part.spaced, part.start = word.spaced or start > 0, word.start + start
        parts.append(part)


def _is_ruled_apart(before: Piece, piece: Piece, upright_rules: list[Rule], rule_xs: list[float]) -> bool:
    left, right = min(before.centre_x(), piece.centre_x()), max(before.centre_x(), piece.centre_x())
    for k in range(count_below(rule_xs, left), count_below(rule_xs, right)):
        if upright_rules[k].start < piece.centre_y() < upright_rules[k].end:
            return True
    return False


def _gap(before: Piece, piece: Piece, word: Word) -> float:
    em = max(before.size, piece.size)
    is_stacked = abs(piece.centre_y() - before.centre_y()) > 0.65 * em and not word.askew
    if is_stacked or piece.start > before.end + 1:
        return _PARTED
    return max(piece.left - before.right, before.left - piece.right) / em if word.spaced else 0.0


def _widest_space(words: list[Piece]) -> float:
    """The widest gap, in ems, that is only a space between two words."""
    spaces: list[float] = [word.gap for word in words if 0.1 < word.gap < 0.7]
    spaces.sort()
    usual = spaces[len(spaces) // 2] if len(spaces) > 2 else _USUAL_SPACE_EMS
    return min(1.3 * usual + 0.12, 0.9)


def _add_run(pieces: list[Piece], words: list[Piece], start: int, stop: int) -> None:
    """Add some words that only spaces part. They are one piece unless their text shows otherwise."""
    piece = words[start]
    if stop > start + 1:
        offset = piece.start
        starts = cell_starts(piece.line.text[offset : words[stop - 1].end])
        for k in range(start + 1, stop):
            word = words[k]
            if starts and word.start - offset in starts:
                _add_piece(pieces, piece)
                piece = word
            else:
                piece.grow_to(word)
                piece.end, piece.size = word.end, max(piece.size, word.size)
    _add_piece(pieces, piece)


def _add_piece(pieces: list[Piece], piece: Piece) -> None:
    piece.read_text()
    if piece.gap < _PARTED and is_leader(piece.text):
        right = pieces[-1].right
        pieces[-1].absorb(piece)
        pieces[-1].right = right
    elif piece.gap < _PARTED and _belong_together(pieces[-1], piece):
        pieces[-1].absorb(piece)
    else:
        pieces.append(piece)


def _belong_together(piece: Piece, following: Piece) -> bool:
    """Whether one of the two is only a closing sign, a currency or a bullet that is set off from the other."""
    text, gap = piece.text, (following.left - piece.right) / piece.size
    if len(following.text) < 3 and following.text in (")", "%", ")%", "%)"):
        return text[-1].isdigit() and gap < 1.2
    if len(text) > 3:
        return False
    if is_currency_sign(text[-1]) and text[:-1] in ("", "US", "A", "C", "R", "S"):
        return following.is_value and not is_currency_sign(following.text[0])
    return gap < 2.5 and is_bullet(text) and not is_bullet(following.text)


def into_text_rows(pieces: list[Piece]) -> list[TextRow]:
    """The text rows, from the top."""
    text_rows: list[TextRow] = []
    height = 0.0
    pieces.sort(key=Rectangle.centre_y)
    for piece in pieces:
        if not text_rows or piece.centre_y() - height > _SAME_HEIGHT_EMS * piece.size:
            text_rows.append(TextRow([]))
            height = piece.centre_y()
        text_rows[-1].pieces.append(piece)
    for text_row in text_rows:
        text_row.pieces.sort(key=BY_LEFT)
    return text_rows
