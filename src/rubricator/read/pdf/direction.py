"""Arabic and Hebrew, from the order in which they stand on the page to the order in which they are read.

pdfium turns only some stretches round, and which depends on how the file draws them. So positions alone count here.
"""

import re
import unicodedata

import numpy as np

from rubricator.arrays import Array, changes
from rubricator.read.page import RUN_GAP, WORD_GAP
from rubricator.read.pdf.characters import Characters
from rubricator.read.scripts import BACKWARD

_NARROWEST_SPACE = 0.13
# One letter for each of Unicode's direction classes: letters, marks, digits, and what stands in or beside a number.
_CLASSES = {"L": "L", "R": "R", "AL": "R", "NSM": "M", "EN": "N", "AN": "N", "CS": "S", "ES": "S", "ET": "T"}
_FORWARD = re.compile(r"N*L(?:[^R]*[LN])?|T?N+(?:SN+)*[T%]?")
_BACKWARD = re.compile(r"R(?:[^L]*R)?")
_LIGATURES = ("لا", "لأ", "لإ", "لآ", "الله")
_BRACKETS = {bracket: pair for pair in ("()", "[]", "{}", "«»") for bracket in pair}

# The characters that one glyph stands for, with their marks. A space has none.
_Cluster = list[int]


def put_in_logical_order(characters: Characters, scripts: Array) -> None:
    """For the characters of one page."""
    text = list(map(chr, characters.codes.tolist()))
    classes = np.array(["%" if one == "%" else _CLASSES.get(unicodedata.bidirectional(one), "O") for one in text])
    boxes, starts = characters.loose_boxes(slice(None)), characters.origins(slice(None))
    size = np.maximum(characters.size[characters.run], 0.1)
    page_share = _backward_share("".join(classes), 0.5)
    stated_words = characters.after_space.cumsum()

    # Marks stand above and below their line, so only letters say where one ends.
    bases = np.flatnonzero(classes != "M")
    breaks = np.abs(np.diff(starts[bases, 1])) > 0.55 * size[bases[1:]]
    breaks |= changes(characters.askew[characters.run[bases]])[1:]
    order: list[int] = []
    for row in np.split(np.arange(len(text)), bases[1:][breaks]):
        if not (scripts[row] == BACKWARD).any() or characters.askew[characters.run[row[0]]]:
            order += row.tolist()
            continue
        clusters = _clusters(row, classes[row] == "M", boxes, text)
        pieces = _pieces(clusters, boxes, size, stated_words, classes)
        row_share = _backward_share("".join(classes[row]), page_share)
        for piece in reversed(pieces) if row_share + page_share > 1 else pieces:
            pattern = "".join(classes[cluster[0]] if cluster else " " for cluster in piece)
            is_backward = 2 * _backward_share(pattern, row_share) + page_share > 1.5
            read = [piece[place] for place in _reading_order(pattern, is_backward)]
            if "R" in pattern or is_backward:
                _face_brackets(read, text)
            members = [member for cluster in read for member in cluster]
            spaced = [cluster[0] for before, cluster in zip([[], *read], read, strict=False) if cluster and not before]
            characters.after_space[members], characters.after_space[spaced] = False, True
            characters.starts_line[members], characters.backward[members] = False, is_backward
            characters.tied[members[1:]] = characters.starts_line[members[0]] = True
            order += members
    characters.codes[:] = list(map(ord, text))
    characters.reorder(np.array(order))


def _backward_share(classes: str, default: float) -> float:
    backward, forward = classes.count("R"), classes.count("L")
    return backward / (backward + forward) if backward + forward else default


def _clusters(row: Array, is_mark: Array, boxes: Array, text: list[str]) -> list[_Cluster]:
    """From left to right."""
    bases, marks = row[~is_mark], row[is_mark]
    bases = bases[(boxes[bases, 0] + boxes[bases, 2]).argsort(kind="stable")]
    own_box = np.flatnonzero(changes(boxes[bases, 0]) | changes(boxes[bases, 2]))
    clusters: list[_Cluster] = [part.tolist() for part in np.split(bases, own_box[1:])]
    for cluster in clusters:
        # pdfium turns the letters of a ligature round, unless it has taken the ligature apart itself.
        letters = "".join(text[member] for member in cluster)
        if len(cluster) > 1 and letters not in _LIGATURES and not letters.isascii():
            cluster.reverse()
    lefts = boxes[bases[own_box], 0]
    under = (lefts.searchsorted((boxes[marks, 0] + boxes[marks, 2]) / 2) - 1).clip(0)
    for mark, place in zip(marks.tolist(), under.tolist(), strict=True):
        clusters[place].append(mark)
    return clusters


def _pieces(
    clusters: list[_Cluster], boxes: Array, size: Array, stated_words: Array, classes: Array
) -> list[list[_Cluster]]:
    """The row cut at its wide gaps, with spaces put in."""
    heads = np.array([cluster[0] for cluster in clusters])
    gaps = (boxes[heads[1:], 0] - boxes[heads[:-1], 2]) / size[heads[1:]]
    # pdfium can leave a space on the wrong side of a bracket, and the tail of a letter can reach across one.
    letters = (classes[heads[1:]] == "R") & (classes[heads[:-1]] == "R")
    stated = changes(stated_words[heads])[1:] & (gaps > np.where(letters, 0.02, _NARROWEST_SPACE))
    pieces = [[clusters[0]]]
    for cluster, gap, is_stated in zip(clusters[1:], gaps.tolist(), stated.tolist(), strict=True):
        if gap > RUN_GAP:
            pieces.append([])
        elif gap > WORD_GAP or is_stated:
            pieces[-1].append([])
        pieces[-1].append(cluster)
    return pieces


def _reading_order(pattern: str, is_backward: bool) -> list[int]:
    """The places of a piece, given from left to right by their classes. Numbers and Latin words read forwards."""
    order = list(range(len(pattern)))
    for start, end in [(0, len(pattern))] if is_backward else [run.span() for run in _BACKWARD.finditer(pattern)]:
        for run in _FORWARD.finditer(pattern, start, end):
            order[slice(*run.span())] = order[slice(*run.span())][::-1]
        order[start:end] = order[start:end][::-1]
    return order


def _face_brackets(read: list[_Cluster], text: list[str]) -> None:
    """A file may name a mirrored bracket by its shape or by its meaning. Its neighbours show which way it faces."""
    letters = [" ", *(text[cluster[0]] if cluster else " " for cluster in read), " "]
    is_open = False
    for cluster, before, letter, after in zip(read, letters, letters[1:], letters[2:], strict=False):
        if pair := _BRACKETS.get(letter):
            if (before == " ") != (after == " "):
                is_open = before == " "
            else:
                is_open = after.isalnum() if before.isalnum() != after.isalnum() else not is_open
            text[cluster[0]] = pair[not is_open]
