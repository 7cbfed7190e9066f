"""What the models know of a line by itself: its characters, its style against the body text, and its place."""

import numpy as np

from rubricator.arrays import Array, group_ids, group_mean, group_sizes
from rubricator.layout.figures import RULE_REACH
from rubricator.networks.network import as_matrix
from rubricator.structure.sheet import Sheet
from rubricator.structure.text import (
    ASK,
    AT,
    BLANK,
    CLOSE,
    COLON,
    COMMA,
    DASH,
    DIGIT,
    LOWER,
    MATH,
    MONEY,
    OPEN,
    OTHER,
    QUOTE,
    SEMICOLON,
    STOP,
    UPPER,
)

_LINES_A_PAGE = 100
_COUNTED = [STOP, COMMA, COLON, DASH, OPEN, QUOTE, BLANK, MATH, MONEY, AT, OTHER]
_OPENERS = np.array([LOWER, UPPER, DIGIT, OPEN, QUOTE])[:, None]
CLOSERS = np.array([LOWER, UPPER, DIGIT, STOP, COMMA, COLON, SEMICOLON, DASH, CLOSE, QUOTE, BLANK, ASK])[:, None]


def soft(values: Array) -> Array:
    """Keeps small differences apart and large ones within bounds."""
    softened: Array = np.arcsinh(values.clip(-40, 40))
    return softened


def own_features(sheet: Sheet) -> Array:
    text, lines, size = sheet.text, sheet.lines, sheet.size
    left, top, right, bottom = lines["box"].T
    width, height, page = sheet.page_width, sheet.page_height, sheet.page_index
    relative_size = np.log2(size / sheet.body_size)
    largest_on_page = np.zeros(len(sheet.pages), np.float32)
    np.maximum.at(largest_on_page, page, size * (text.word_count > 0))
    columns: list[Array | float] = [
        np.log(np.minimum(text.length, 160)),
        np.log1p(np.minimum(text.word_count, 30)),
        text.word_count == 0,
        *(text.counts[:, :4].T / text.length),
        *np.log1p(np.minimum(text.counts[:, _COUNTED], 12)).T,
        *(text.first_kind == _OPENERS),
        *(text.last_kind == CLOSERS),
        *text.casing(text.first_word, text.end_word),
        sheet.capitals,
        relative_size.clip(-1, 1.5),
        np.tanh(relative_size * 10),
        np.log2(sheet.largest_size / size).clip(0, 1),
        np.log2(np.maximum(sheet.opening_traits[:, 0], 1) / size).clip(-1, 1),
        size >= largest_on_page[page],
        sheet.bold,
        sheet.italic,
        sheet.underline,
        *sheet.opening_traits[:, 3:].T,
        *sheet.closing_traits[:, 3:].T,
        sheet.font == sheet.body_font,
        np.sqrt(sheet.math_font),
        sheet.fixed_font * (sheet.font != sheet.body_font),
        sheet.color == sheet.body_color,
        np.log(np.minimum(np.diff(sheet.first_span), 12)),
        np.log(np.maximum(np.bincount(sheet.look, text.length) / text.length.sum(), 1e-3))[sheet.look],
        ((right - left) / size / text.length).clip(0, 1.5),
        (left / width).clip(0, 1),
        (right / width).clip(0, 1),
        np.abs((left + right) / width - 1) < 0.04,
        (top / height).clip(0, 1),
        np.exp(-12 * (top / height).clip(0, 1)),
        np.exp(-12 * (1 - bottom / height).clip(0, 1)),
        lines["askew"],
        lines["apart"],
        np.log1p(np.minimum(lines["gaps"], 8)),
        soft(lines["widest_gap"]),
        np.log(np.minimum(lines["abreast"], 8)),
        np.exp(-lines["rule_above"] / 15),
        np.exp(-lines["rule_below"] / 15),
        (lines["rule_above"] < RULE_REACH) & (lines["rule_below"] < RULE_REACH),
        np.log1p(np.minimum(lines["uprights"], 6)),
        np.log1p(np.minimum(lines["dividers"], 6)),
        np.sqrt(lines["backing"].clip(0, 1)),
        np.log1p(np.minimum(lines["curves"], 30)),
        lines["to_picture"] <= 0,
        1 - lines["to_picture"].clip(0, RULE_REACH) / RULE_REACH,
        lines["page"] == 1,
        1 / np.sqrt(np.maximum(lines["page"], 1)),
        len(sheet.pages) == 1,
        *_repetition(sheet),
    ]
    return as_matrix(columns, len(sheet))


def _repetition(sheet: Sheet) -> list[Array]:
    """How often the same words, numbers aside, stand elsewhere in the document, and at the same height."""
    pages = len(sheet.pages)
    same = sheet.wording
    # Within one short page, words that come again are no running head. A text without page marks is one long page.
    anywhere = (group_sizes(same) - 1) * (pages > 1 or len(sheet) > _LINES_A_PAGE)
    level = np.zeros(len(sheet))
    for offset in (0, 4):
        placed = group_ids(same, (sheet.lines["baseline"] + offset) // 8, np.rint(sheet.size))
        level = np.maximum(level, group_sizes(placed) - 1)
    others = max(pages - 1, 1)
    return [
        np.log1p(np.minimum(anywhere, 10)),
        np.log1p(np.minimum(level, 10)),
        np.minimum(anywhere / others, 1.5),
        np.minimum(level / others, 1),
        level / np.maximum(anywhere, 1),
        # Where whole pages recur, as in a run of form letters, recurring is no sign of furniture.
        group_mean(level > 0, sheet.page_index),
        (anywhere > 0) & sheet.first_of_wording,
    ]


def own_words(sheet: Sheet) -> Array:
    """The hashes of each line's first, second and last word."""
    text = sheet.text
    return np.stack(
        [
            text.hash_at(text.first_word, text.word_count > 0),
            text.hash_at(text.first_word + 1, text.word_count > 1),
            text.hash_at(text.end_word - 1, text.word_count > 0),
        ],
        axis=1,
    )
