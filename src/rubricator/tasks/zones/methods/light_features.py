"""What the default zone classifier reads from each block."""

from collections.abc import Sequence

import numpy as np

from rubricator.arrays import Array, changes, shifted
from rubricator.document import Block
from rubricator.document.numbering import ARABIC, ATTACHMENT_WORD, BULLET, UPPER_LETTER, UPPER_ROMAN, read_marker
from rubricator.networks.network import Inputs
from rubricator.structure.line_features import CLOSERS, soft
from rubricator.structure.text import BLANK, COLON, COMMA, LOWER, OPEN, QUOTE, STOP
from rubricator.tasks.zones.cues import CUE, CUES, CuedText
from rubricator.tasks.zones.methods.lexicon import Lexicon
from rubricator.tasks.zones.skeleton import Skeleton

_HEAD, _TAIL = 200, 50
_OPENERS = 12  # blocks
_ROLES = ("title", "heading", "paragraph", "list_item", "contents_entry", "signature", "form", "table")
_ROLE_NUMBER = {role: number for number, role in enumerate(_ROLES)}


def excerpts(blocks: Sequence[Block]) -> list[str]:
    """The start and the end of each block's text."""
    texts = (block.text or " " for block in blocks)
    return [text if len(text) < _HEAD + _TAIL else f"{text[:_HEAD]} {text[-_TAIL:]}" for text in texts]


def zone_inputs(skeleton: Skeleton, lexicon: Lexicon) -> Inputs:
    """Blocks with no regions, such as bare segments of text, simply lack the layout features.

    A stored model reads as many columns as there were in its day, so new ones go at the end.
    """
    blocks, root, depth, length, read, on_page, _ = skeleton
    texts = excerpts(blocks)
    text = CuedText(texts)
    role, run_in = np.array([(_ROLE_NUMBER.get(block.role, -1), block.run_in) for block in blocks]).T
    page, layout = _layout(blocks, on_page)
    word_kind, system, value, parts = _numbers(texts).T
    first_cue, second_cue, has = text.cue_at(0), text.cue_at(1), text.cue_counts > 0
    short = length < 120

    def opens_with(name: str) -> Array:
        found: Array = (first_cue == CUE[name]) | (second_cue == CUE[name])
        return found

    attachment = short & opens_with("attachment") & (role != _ROLE_NUMBER["contents_entry"]) & (read > 1500)
    section = ((system == ARABIC) | (system == UPPER_ROMAN)) & (word_kind != ATTACHMENT_WORD) & (value < 60)
    section &= role != _ROLE_NUMBER["contents_entry"]
    landmarks = [
        has[:, CUE["agreement"]] & (has[:, CUE["made"]] | has[:, CUE["between"]]) & ~short,
        opens_with("whereas") | (short & opens_with("recitals")),
        opens_with("therefore") | (has[:, CUE["agree"]] & has[:, CUE["follows"]]),
        section & (value == 1),
        section & (value > 1),
        has[:, CUE["witness"]],
        (role == _ROLE_NUMBER["signature"]) | (short & opens_with("field")),
        attachment,
        attachment & (depth == 0) & (role == _ROLE_NUMBER["heading"]),
        role == _ROLE_NUMBER["contents_entry"],
        length > 250,
    ]
    columns: list[Array] = [
        role == np.arange(len(_ROLES))[:, None],
        depth == np.arange(3)[:, None],
        run_in,
        attachment[root],
        section[root],
        np.log1p(length) / 2,
        text.counts[:, :3].T / text.length,
        text.counts[:, [BLANK, QUOTE]].T > 0,
        text.counts[:, STOP] > 8,
        text.first_kind == LOWER,
        text.last_kind == CLOSERS,
        *text.casing(text.first_word, text.end_word),
        system == np.array([ARABIC, UPPER_LETTER, UPPER_ROMAN, BULLET])[:, None],
        system >= 0,
        word_kind > 0,
        value == 1,
        parts > 1,
        has.T,
        first_cue == np.arange(len(CUES))[:, None],
        soft((read - length) / 400),
        soft((read[-1] - read) / 400),
        read / max(read[-1], 1),
        1 / np.arange(1, len(blocks) + 1),
        _bearings(np.array(landmarks)),
        *layout,
        np.log1p(text.counts[:, [COMMA, COLON, OPEN, QUOTE]].T),
        np.minimum(text.cue_counts[:, [CUE["entity"], CUE["shall"]]].T, 3) / 2,
        _repeats_an_opener(text, short),
        *_wording(lexicon.judge(text).T, page),
    ]
    words = [text.hash_at(text.first_word + place, text.word_count > place) for place in range(3)]
    words.append(text.hash_at(text.end_word - 1, text.word_count > 0))
    return Inputs(np.vstack(columns, dtype=np.float32).T, np.stack(words, axis=1), root[:, None])


def _numbers(texts: Sequence[str]) -> Array:
    rows = []
    for marker in map(read_marker, texts):
        if marker:
            scheme, value, _ = min(marker.readings, key=lambda reading: reading.value)
            rows.append((marker.word_kind, scheme[1], value[0] if value else 0, scheme[3]))
        else:
            rows.append((0, -1, 0, 0))
    return np.array(rows)


def _bearings(flags: Array) -> Array:
    """Five rows for each landmark's one: whether it is here, lies behind or lies ahead, and how near."""
    position = np.arange(flags.shape[1])
    marked = np.where(np.stack([flags, flags[:, ::-1]]), position, -np.inf)
    last = _best_before(marked, -np.inf)
    (behind, ahead), nearness = last >= 0, np.exp((last - position) / 6, dtype=np.float32)
    return np.stack([flags, behind, ahead[:, ::-1], nearness[0], nearness[1, :, ::-1]], 1).reshape(-1, len(position))


def _best_before(values: Array, least: float) -> Array:
    best = np.full(values.shape, least, np.float32)
    np.maximum.accumulate(values[..., :-1], axis=-1, out=best[..., 1:])
    return best


def _repeats_an_opener(text: CuedText, short: Array) -> Array:
    """The title comes again above the opening paragraph."""
    wording = text.signature(text.first_word, text.end_word)
    openers = wording[:_OPENERS]
    same = (wording[:, None] == openers) & (np.arange(len(wording))[:, None] > np.arange(len(openers)))
    repeats: Array = same.any(axis=1) & short & (text.word_count > 0)
    return repeats


def _wording(scores: Array, page: Array) -> list[Array]:
    """How much the block reads like each zone (row), and how much the likest before it, after it and on its page."""
    scores = soft(scores)
    turns = changes(page)
    return [
        scores,
        _best_before(scores, -1),
        _best_before(scores[:, ::-1], -1)[:, ::-1],
        np.maximum.reduceat(scores, np.flatnonzero(turns), axis=1)[:, turns.cumsum() - 1] * (page > 0),
    ]


def _layout(blocks: Sequence[Block], on_page: Array) -> tuple[Array, list[Array]]:
    """With the page of each block, or 0."""
    rows = [
        (block.regions[0].page, *block.regions[0].box, block.spans[0].size, block.spans[0].bold)
        if block.regions and block.spans
        else (0,) * 7
        for block in blocks
    ]
    page, left, top, right, bottom, size, bold = np.array(rows, np.float32).T
    placed = page > 0
    if not placed.any():
        return page.astype(int), [placed] * 10
    ranked = np.sort(np.array([left, right, size])[:, placed])
    margin, edge, usual_size = ranked[range(3), (np.array([0.5, 0.8, 0.5]) * ranked.shape[1]).astype(int)]
    new_page = changes(np.maximum.accumulate(page))
    return page.astype(int), [
        placed,
        page == 1,
        new_page,
        shifted(new_page, 1),
        placed & (left > margin + 30) & (np.abs(left + right - margin - edge) < 60),
        placed & (left > (margin + edge) / 2 - 20),
        placed * np.tanh(4 * (size / max(usual_size, 1) - 1)),
        bold,
        placed * ~new_page * soft((top - shifted(bottom, -1)).clip(0) / 12),
        placed * (on_page < 700),
    ]
