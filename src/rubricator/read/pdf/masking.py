"""Objects that may go undrawn: those that a clipping path cuts into, and those in an optional layer."""

import ctypes
from functools import partial

import numpy as np
from pypdfium2 import raw

from rubricator.arrays import Array, changes, expand_ranges
from rubricator.read.pdf.characters import Characters
from rubricator.read.pdf.file import HiddenLayers
from rubricator.read.pdf.objects import Objects
from rubricator.read.pdfium import children, each, each_into, handles, rows_of

# Table cells often shave the edges of their letters.
_LEAST_WIDTH, _LEAST_HEIGHT = 0.97, 0.5
_MOST_SEGMENTS, _LONGEST_NAME = 16, 256
_EVERYWHERE = (-1e7, -1e7, 1e7, 1e7)
_LAYER_MARK = int.from_bytes("OC".encode("utf-16-le"), "little")


def masked_words(characters: Characters, boxes: Array, run: Array, forms: Array) -> tuple[Array, Array]:
    """The words that a clip slices lengthwise, as printed web pages do, and the others that may go undrawn.

    Each word has a box and a run, and each run is inside one of `forms` (0: none).
    """
    drawn, frames = characters.drawn, characters.frames
    sliced, doubtful = np.zeros(len(drawn), bool), _in_layer(drawn)
    clipped, clips = _clip_boxes(drawn)
    shares = _shown_shares(each_into("FPDFPageObj_GetBounds", drawn[clipped], dtype="f4", width=4).T, clips.T)
    along, across = np.where(frames.turns[characters.page[clipped]] % 2, shares[::-1], shares)
    sliced[clipped] = across < _LEAST_HEIGHT
    doubtful[clipped] |= along < _LEAST_WIDTH
    sliced, doubtful = sliced[run], doubtful[run]
    if forms.any():
        distinct, firsts, form = np.unique(np.hstack([0, forms]), return_index=True, return_inverse=True)
        holders, form = handles(distinct), form[1:][run]
        doubtful |= _in_layer(holders)[form]
        clipped, clips = _clip_boxes(holders)
        if len(clipped):
            placed = np.tile(np.multiply(_EVERYWHERE, 100), (len(holders), 1))
            placed[clipped] = frames.place(clips, characters.page[firsts[clipped] - 1])
            along, across = _shown_shares(boxes.T, placed.T.take(form, axis=1))
            sliced |= across < _LEAST_HEIGHT
            doubtful |= along < _LEAST_WIDTH
    return sliced, doubtful


def surely_masked(characters: Characters, objects: Objects, places: Array, layers: HiddenLayers) -> Array:
    """For letters that cannot be drawn to see: those outside their clip, and any that may be in a hidden layer."""
    runs, page = characters.run[places], characters.page_of(places)
    boxes = characters.loose_boxes(places)
    middles, masked = (boxes[:, :2] + boxes[:, 2:]) / 2, np.zeros(len(places), bool)
    depths = objects.depths_of(characters.objects[runs])
    forms = objects.form[depths]
    # The clip of an object within a form is in that form's own space.
    clipped, clips = _clip_boxes(handles(np.where(forms > 0, forms, characters.objects[runs])))
    clips = characters.frames.place(clips, page[clipped])
    masked[clipped] = ((middles[clipped] < clips[:, :2]) | (middles[clipped] > clips[:, 2:])).any(axis=1)
    if layers.names:
        for drawn in (characters.objects[runs], objects.holder[depths], forms):
            off = [one for one in set(drawn.tolist()) - {0} if _is_marked_as(one, layers.names)]
            masked |= np.isin(drawn, off)
    return masked | (layers.hold_a_form & (forms > 0))


def _is_marked_as(address: int, names: frozenset[str]) -> bool:
    """Whether an object is in one of these layers, or in a combination of layers, which has no name."""
    drawn, length = ctypes.cast(address, raw.FPDF_PAGEOBJECT), ctypes.c_ulong()
    for index in range(raw.FPDFPageObj_CountMarks(drawn)):
        mark, texts = raw.FPDFPageObj_GetMark(drawn, index), []
        for ask in (
            partial(raw.FPDFPageObjMark_GetName, mark),
            partial(raw.FPDFPageObjMark_GetParamStringValue, mark, b"Name"),
        ):
            buffer = (ctypes.c_ushort * _LONGEST_NAME)()
            ask(buffer, ctypes.sizeof(buffer), length)
            texts.append(bytes(buffer).decode("utf-16-le", "replace").rstrip("\0"))
        if texts[0] == "OC" and (not texts[1] or texts[1] in names):
            return True
    return False


def _shown_shares(boxes: Array, clips: Array) -> Array:
    """Of the widths and of the heights. Both arguments have a row for each edge."""
    shown = np.minimum(boxes[2:], clips[2:], order="C") - np.maximum(boxes[:2], clips[:2], order="C")
    shares: Array = (shown + 1e-3) / (np.subtract(boxes[2:], boxes[:2], order="C") + 1e-3)
    return shares


def _in_layer(objects: Array) -> Array:
    found = np.zeros(len(objects), bool)
    owner, marks = children("FPDFPageObj_GetMark", objects, each("FPDFPageObj_CountMarks", objects))
    if len(marks):
        distinct, mark = np.unique(marks, return_inverse=True)
        # A name that is longer than its eight bytes leaves them empty.
        names, lengths = np.zeros((2, len(distinct)), "<u8")
        each("FPDFPageObjMark_GetName", handles(distinct), rows_of(names), np.full(len(names), 8), rows_of(lengths))
        found[owner[names[mark] == _LAYER_MARK]] = True
    return found


def _clip_boxes(objects: Array) -> tuple[Array, Array]:
    """Which objects are clipped, and to what. pdfium drops a rectangular clip that holds all of its object."""
    clips = handles(each("FPDFPageObj_GetClipPath", objects, pointers=True))
    counts = each("FPDFClipPath_CountPaths", clips)
    owner, path = expand_ranges(np.zeros_like(counts), counts)
    if not len(owner):
        return owner, np.zeros((0, 4))
    # Objects share their clipping paths, which are known by where their first segments lie.
    heads = each("FPDFClipPath_GetPathSegment", clips[owner], path, np.zeros_like(path), pointers=True)
    _, firsts, shared = np.unique(heads, return_index=True, return_inverse=True)
    bounds, starts = _path_boxes(clips[owner[firsts]], path[firsts])[shared], np.flatnonzero(changes(owner))
    low, high = np.maximum.reduceat(bounds[:, :2], starts), np.minimum.reduceat(bounds[:, 2:], starts)
    return owner[starts], np.hstack([low, high])


def _path_boxes(clips: Array, path: Array) -> Array:
    counts = each("FPDFClipPath_CountPathSegments", clips, path)
    boxes = np.tile(_EVERYWHERE, (len(clips), 1))
    # A long path is a shape whose box says little.
    counts[counts > _MOST_SEGMENTS] = 0
    of_path, segment = expand_ranges(np.zeros_like(counts), counts)
    segments = each("FPDFClipPath_GetPathSegment", clips[of_path], path[of_path], segment, pointers=True)
    points = each_into("FPDFPathSegment_GetPoint", handles(segments), dtype="f4", width=2)
    starts = np.flatnonzero(segment == 0)
    boxes[of_path[starts]] = np.hstack([np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)])
    return boxes
