"""What the boosted trees read from a row or a candidate."""

import re
from collections.abc import Sequence

import numpy as np

from rubricator.arrays import Array, shifted
from rubricator.networks.network import as_matrix
from rubricator.structure.line_features import own_features, own_words
from rubricator.structure.text import KINDS, TextStatistics
from rubricator.tasks.titles.candidates import Candidates
from rubricator.tasks.titles.text_rows import Row

_WORDS = re.compile(r"[^\W\d_]+").findall
_OPENING = 80
# Stored trees know their columns by position. So they read just the first of the line model's inputs from the line
# alone, and the first of those from the flow, however many more either list gains at its end.
_OWN_INPUTS, _FLOW_INPUTS = 89, 149


def words_of(row: Row) -> set[str]:
    """Its opening words, and the first and the last marked as such."""
    words = _WORDS(row.text[:_OPENING].casefold())
    last = _WORDS(row.text[-_OPENING:].casefold())[-1:]
    return {*words, *(f"^{word}" for word in words[:1]), *(f"{word}$" for word in last)}


def row_features(rows: Sequence[Row], vocabulary: Sequence[str]) -> Array:
    text = TextStatistics([row.text for row in rows])
    columns: list[Array | float] = [
        *np.array([row[1:] for row in rows]).T,
        text.length,
        text.word_count,
        *text.casing(text.first_word, text.end_word),
        *(text.counts[:, :4].T / np.maximum(text.length, 1)),
        *text.counts[:, 4:].T,
        *(text.first_kind == np.arange(KINDS)[:, None]),
        *(text.last_kind == np.arange(KINDS)[:, None]),
    ]
    column_of = {word: column for column, word in enumerate(vocabulary)}
    has_word = np.zeros((len(rows), len(vocabulary)), np.float32)
    for flags, row in zip(has_word, rows, strict=True):
        flags[[column_of[word] for word in words_of(row) if word in column_of]] = 1
    return np.hstack([as_matrix(columns, len(rows)), has_word])


def candidate_features(candidates: Candidates, vocabulary: Sequence[str]) -> Array:
    """What the line model reads from the first line, and the piece's own text and ending."""
    flow, first, last = candidates.flow, candidates.first, candidates.last
    own = own_features(flow.sheet)[:, :_OWN_INPUTS]
    lines = flow.inputs(own, own_words(flow.sheet)).numbers[:, : _OWN_INPUTS + _FLOW_INPUTS]
    columns: list[Array | float] = [
        candidates.stop > 0,
        last - first,
        flow.size[first],
        flow.slack[last],
        (shifted(flow.pitch, 1) / flow.usual_pitch)[last],
        (shifted(flow.indent, 1) - flow.indent)[last],
        (shifted(flow.look, 1) == flow.look)[last],
        shifted(flow.sheet.text.first_kind[flow.chosen], 1)[last],
    ]
    return np.hstack([lines[first], as_matrix(columns, len(first)), row_features(candidates.rows, vocabulary)])
