"""Text objects that a clipping path cuts into."""

import numpy as np

from rubricator.arrays import Array, expand_ranges
from rubricator.read.pdfium import each, each_into, handles

# Table cells often shave the tops and tails of their letters.
_LEAST_WIDTH, _LEAST_HEIGHT = 0.97, 0.5


def clipped(text_objects: Array) -> Array:
    """pdfium drops a rectangular clip that holds all of its object, so few objects have one left."""
    found = np.zeros(len(text_objects), bool)
    clips = each("FPDFPageObj_GetClipPath", handles(text_objects.tolist()), pointers=True)
    path_counts = each("FPDFClipPath_CountPaths", handles(clips.tolist()))
    if (path_counts <= 0).all():
        return found
    owner, path = expand_ranges(np.zeros_like(path_counts), path_counts)
    counts = each("FPDFClipPath_CountPathSegments", handles(clips[owner].tolist()), more=[path.tolist()])
    # A long path is a shape whose box says little, and reading all of it for each object would be slow.
    simple = (counts > 0) & (counts <= 16)
    owner, path, counts = owner[simple], path[simple], counts[simple]
    if not len(owner):
        return found
    of_path, segment = expand_ranges(np.zeros_like(counts), counts)
    indexes = [path[of_path].tolist(), segment.tolist()]
    segments = each("FPDFClipPath_GetPathSegment", handles(clips[owner[of_path]].tolist()), pointers=True, more=indexes)
    points, starts = (
        each_into("FPDFPathSegment_GetPoint", handles(segments.tolist()), "f4", 2),
        counts.cumsum() - counts,
    )
    bounds = each_into("FPDFPageObj_GetBounds", handles(text_objects[owner].tolist()), "f4", 4)
    low = np.maximum(np.minimum.reduceat(points, starts), bounds[:, :2])
    high = np.minimum(np.maximum.reduceat(points, starts), bounds[:, 2:])
    found[owner[(high - low < (bounds[:, 2:] - bounds[:, :2]) * [_LEAST_WIDTH, _LEAST_HEIGHT]).any(axis=1)]] = True
    return found
