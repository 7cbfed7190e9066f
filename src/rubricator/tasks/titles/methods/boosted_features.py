"""What the boosted trees read from a row or a candidate. A feature whose meaning changes needs a new name."""

import re
from collections.abc import Sequence

import numpy as np

from rubricator.lettering import KIND_NAMES, STOP, Letters, Phrase
from rubricator.networks.features import FeatureRows, Features, side_by_side
from rubricator.structure.lines.context_features import line_inputs
from rubricator.structure.lines.own_features import own_inputs
from rubricator.tasks.titles.candidates import Candidates
from rubricator.tasks.titles.text_rows import Row

_WORDS = re.compile(r"[^\W\d_]+").findall
_OPENING = 80


def words_of(row: Row) -> set[str]:
    """Its opening words, and the first and the last marked as such."""
    words = _WORDS(row.text[:_OPENING].casefold())
    last = _WORDS(row.text[-_OPENING:].casefold())[-1:]
    return {*words, *(f"^{word}" for word in words[:1]), *(f"{word}$" for word in last)}


def row_features(rows: Sequence[Row], vocabulary: Sequence[str]) -> Features:
    features, has_word = FeatureRows(len(rows)), np.zeros((len(rows), len(vocabulary)), np.float32)
    column_of = {word: column for column, word in enumerate(vocabulary)}
    for flags, row in zip(has_word, rows, strict=True):
        for name, flag in zip(Row._fields[1:], row[1:], strict=True):
            features.add(name, flag)
        _add_text(features, row.text)
        features.end_row()
        flags[[column_of[word] for word in words_of(row) if word in column_of]] = 1
    return side_by_side([features.features(), Features(tuple(vocabulary), has_word).prefixed("word_is_")])


def _add_text(features: FeatureRows, text: str) -> None:
    letters, phrase, length = Letters(text), Phrase().read(text, 0, len(text)), max(len(text), 1)
    features.add("length", len(text))
    features.add("word_count", phrase.count)
    features.add("words_capitalised", phrase.capitalised_share())
    features.add("words_in_capitals", phrase.capitals_share())
    features.add("share_lower", letters.lower / length)
    features.add("share_upper", letters.upper / length)
    features.add("share_digits", letters.digits / length)
    features.add("share_spaces", letters.spaces / length)
    for kind in range(STOP, len(KIND_NAMES)):
        features.add(f"count_{KIND_NAMES[kind]}", letters.signs(kind))
    for end, found in (("starts", letters.first), ("ends", letters.last)):
        for kind, name in enumerate(KIND_NAMES):
            features.add(f"{end}_{name}", found == kind)


def candidate_features(candidates: Candidates, vocabulary: Sequence[str]) -> Features:
    """What the line network reads from the first line, and the piece's own ending and text."""
    content, features = candidates.content, FeatureRows(len(candidates))
    for lines, stop in candidates.pieces:
        first, last, after = lines[0], lines[-1], content.near(lines[-1], 1)
        features.add("run_in", stop > 0)
        features.add("further_lines", last.position - first.position)
        features.add("size", first.size)
        features.add("last_slack", last.slack)
        features.add("next_pitch", after.pitch / content.usual_pitch)
        features.add("next_indent", after.indent - last.indent)
        features.add("look_as_next", after.look == last.look)
        features.add("next_first_kind", after.letters.first)
        features.end_row()
    by_line = line_inputs(content, own_inputs(content.style)).features.prefixed("line_")
    first_lines = by_line.rows([piece.lines[0].position for piece in candidates.pieces])
    return side_by_side([first_lines, features.features(), row_features(candidates.rows, vocabulary)])
