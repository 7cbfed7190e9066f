"""Arabic and Hebrew, from the order in which they stand on the page to the order in which they are read.

pdfium turns only some stretches round, and which depends on how the file draws them. So positions alone count here.
"""

import re
import unicodedata
from bisect import bisect_left
from itertools import accumulate, groupby, pairwise

from rubricator.geometry import Rectangle
from rubricator.read import scripts
from rubricator.read.page import RUN_GAP, WORD_GAP
from rubricator.read.pdf.characters import AFTER_SPACE, BACKWARD, STARTS_LINE, TIED, Characters
from rubricator.read.pdf.spacing import script_at

_NARROWEST_SPACE = 0.13
# One letter for each of Unicode's direction classes: letters, marks, digits, and what stands in or beside a number.
_CLASSES = {"L": "L", "R": "R", "AL": "R", "NSM": "M", "EN": "N", "AN": "N", "CS": "S", "ES": "S", "ET": "T"}
_FORWARD = re.compile(r"N*L(?:[^R]*[LN])?|T?N+(?:SN+)*[T%]?")
_BACKWARD = re.compile(r"R(?:[^L]*R)?")
_LIGATURES = ("لا", "لأ", "لإ", "لآ", "الله")
_BRACKETS = {bracket: pair for pair in ("()", "[]", "{}", "«»") for bracket in pair}

# The characters that one glyph stands for, with their marks. A space has none.
_Cluster = list[int]


def in_logical_order(characters: Characters) -> Characters:
    text, places = list(characters.text), range(len(characters.text))
    classes = "".join("%" if one == "%" else _CLASSES.get(unicodedata.bidirectional(one), "O") for one in text)
    boxes, page_share = list(map(characters.loose_box, places)), _backward_share(classes, 0.5)
    stated_words = list(accumulate(int(characters.has(place, AFTER_SPACE)) for place in places))
    order: list[int] = []
    for row in _rows(characters, classes):
        is_mixed = any(script_at(characters.text, place) == scripts.BACKWARD and classes[place] != "M" for place in row)
        if not is_mixed or characters.run_at(row.start).askew:
            order += row
            continue
        pieces = _pieces(_clusters(row, classes, boxes, text), characters, boxes, stated_words, classes)
        row_share = _backward_share(classes[row.start : row.stop], page_share)
        for piece in reversed(pieces) if row_share + page_share > 1 else pieces:
            pattern = "".join(classes[cluster[0]] if cluster else " " for cluster in piece)
            is_backward = 2 * _backward_share(pattern, row_share) + page_share > 1.5
            read = [piece[place] for place in _reading_order(pattern, is_backward)]
            if "R" in pattern or is_backward:
                _face_brackets(read, text)
            order += _tie(read, characters, is_backward)
    return characters.pick(order, "".join(text[place] for place in order))


def _rows(characters: Characters, classes: str) -> list[range]:
    """Marks stand above and below their line, so only letters say where one ends."""
    starts = [0]
    for before, place in pairwise(place for place, kind in enumerate(classes) if kind != "M"):
        run, step = characters.run_at(place), abs(characters.baseline(place) - characters.baseline(before))
        if step > 0.55 * max(run.size, 0.1) or run.askew != characters.run_at(before).askew:
            starts.append(place)
    return list(map(range, starts, [*starts[1:], len(classes)]))


def _tie(read: list[_Cluster], characters: Characters, is_backward: bool) -> list[int]:
    """Make one line of a piece that is in reading order, and return the places of its characters."""
    members = [member for cluster in read for member in cluster]
    for member in members:
        characters.mark(member, AFTER_SPACE | STARTS_LINE, False)
        characters.mark(member, BACKWARD, is_backward)
        characters.mark(member, STARTS_LINE if member == members[0] else TIED)
    for before, cluster in pairwise([[], *read]):
        if cluster and not before:
            characters.mark(cluster[0], AFTER_SPACE)
    return members


def _backward_share(classes: str, default: float) -> float:
    backward, forward = classes.count("R"), classes.count("L")
    return backward / (backward + forward) if backward + forward else default


def _clusters(row: range, classes: str, boxes: list[Rectangle], text: list[str]) -> list[_Cluster]:
    """From left to right."""
    bases = sorted((place for place in row if classes[place] != "M"), key=lambda place: boxes[place].centre_x())
    clusters = [list(own) for _, own in groupby(bases, lambda place: (boxes[place].left, boxes[place].right))]
    for cluster in clusters:
        # pdfium turns the letters of a ligature round, unless it has taken the ligature apart itself.
        letters = "".join(text[member] for member in cluster)
        if len(cluster) > 1 and letters not in _LIGATURES and not letters.isascii():
            cluster.reverse()
    lefts = [boxes[cluster[0]].left for cluster in clusters]
    for mark in (place for place in row if classes[place] == "M"):
        clusters[max(bisect_left(lefts, boxes[mark].centre_x()) - 1, 0)].append(mark)
    return clusters


def _pieces(
    clusters: list[_Cluster], characters: Characters, boxes: list[Rectangle], stated_words: list[int], classes: str
) -> list[list[_Cluster]]:
    """The row cut at its wide gaps, with spaces put in."""
    pieces = [[clusters[0]]]
    for (before, *_), cluster in pairwise(clusters):
        head = cluster[0]
        gap = (boxes[head].left - boxes[before].right) / max(characters.run_at(head).size, 0.1)
        # pdfium can leave a space on the wrong side of a bracket, and the tail of a letter can reach across one.
        narrowest = 0.02 if classes[head] == classes[before] == "R" else _NARROWEST_SPACE
        if gap > RUN_GAP:
            pieces.append([])
        elif gap > WORD_GAP or (stated_words[head] != stated_words[before] and gap > narrowest):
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
