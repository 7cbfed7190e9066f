"""The default zone classifier: a small network over the whole sequence of blocks, then the likeliest run of zones."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rubricator.arrays import Array, changes, latest, shifted
from rubricator.document import ZONES, Block, Zone
from rubricator.structure.line_features import CLOSERS, soft
from rubricator.structure.network import Inputs, Network, as_matrix, softmax
from rubricator.structure.numbering import ARABIC, ATTACHMENT_WORD, BULLET, UPPER_LETTER, UPPER_ROMAN, read_marker
from rubricator.structure.text import BLANK, LOWER, QUOTE, STOP
from rubricator.structure.zones.cues import CUE, CUES, CuedText

_HEAD, _TAIL = 200, 50
_ROLES = ("title", "heading", "paragraph", "list_item", "contents_entry", "signature", "form", "table")
_ROLE_NUMBER = {role: number for number, role in enumerate(_ROLES)}
_CERTAIN = 0.995


@dataclass(frozen=True)
class LightClassifier:
    """The network's "transitions" hold the log probability of each zone after each other, and at the start."""

    network: Network

    def classify(self, blocks: Sequence[Block]) -> list[Zone]:
        chances = softmax(self.network(zone_inputs(blocks)))
        return [ZONES[number] for number in _likeliest_path(chances, self.network.weights["transitions"])]

    def save(self, folder: Path) -> None:
        self.network.save(folder / "zones.npz")


def load(folder: Path) -> LightClassifier:
    return LightClassifier(Network.load(folder / "zones.npz"))


def _likeliest_path(chances: Array, transitions: Array) -> list[int]:
    """Viterbi. A stretch of blocks that are all certain of one zone moves as one, which leaves few steps."""
    certain = np.where(chances.max(axis=1) > _CERTAIN, chances.argmax(axis=1), -1)
    starts_step = changes(certain) | (certain < 0)
    evidence = np.add.reduceat(np.log(chances + 1e-4), np.flatnonzero(starts_step))
    best, choices = transitions[-1] + evidence[0], []
    for row in evidence[1:]:
        routes = best[:, None] + transitions[:-1]
        choices.append(routes.argmax(axis=0))
        best = routes.max(axis=0) + row
    path = [int(best.argmax())]
    for choice in reversed(choices):
        path.append(int(choice[path[-1]]))
    zones: list[int] = np.array(path[::-1])[starts_step.cumsum() - 1].tolist()
    return zones


def zone_inputs(blocks: Sequence[Block]) -> Inputs:
    """Blocks with no regions, such as bare segments of text, simply lack the layout features."""
    texts = [
        block.text if len(block.text) < _HEAD + _TAIL else f"{block.text[:_HEAD]} {block.text[-_TAIL:]}"
        for block in blocks
    ]
    text = CuedText([words or " " for words in texts])
    length, role, run_in, root, depth = _describe(blocks).T
    word_kind, system, value, parts = _numbers(texts).T
    first_cue, second_cue, has = text.cue_at(0), text.cue_at(1), text.cue_counts > 0
    short, read = length < 120, length.cumsum()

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
    columns: list[Array | float] = [
        *(role == np.arange(len(_ROLES))[:, None]),
        *(depth == np.arange(3)[:, None]),
        run_in,
        attachment[root],
        section[root],
        np.log1p(length) / 2,
        *(text.counts[:, :3].T / text.length),
        *(text.counts[:, [BLANK, QUOTE]].T > 0),
        text.counts[:, STOP] > 8,
        text.first_kind == LOWER,
        *(text.last_kind == CLOSERS),
        *text.casing(text.first_word, text.end_word),
        *(system == np.array([ARABIC, UPPER_LETTER, UPPER_ROMAN, BULLET])[:, None]),
        system >= 0,
        word_kind > 0,
        value == 1,
        parts > 1,
        *has.T,
        *(first_cue == np.arange(len(CUES))[:, None]),
        soft((read - length) / 400),
        soft((read[-1] - read) / 400),
        read / max(read[-1], 1),
        1 / np.arange(1, len(blocks) + 1),
        *(feature for flags in landmarks for feature in _bearings(flags)),
        *_layout(blocks),
    ]
    words = [text.hash_at(text.first_word + place, text.word_count > place) for place in range(3)]
    words.append(text.hash_at(text.end_word - 1, text.word_count > 0))
    return Inputs(as_matrix(columns, len(blocks)), np.stack(words, axis=1), root[:, None])


def _describe(blocks: Sequence[Block]) -> Array:
    rows, places = [], dict[str | None, tuple[int, int]]()
    for position, block in enumerate(blocks):
        root, depth = places.get(block.parent, (position, -1))
        places[block.id] = root, depth + 1
        rows.append((len(block.text), _ROLE_NUMBER.get(block.role, -1), block.run_in, root, depth + 1))
    return np.array(rows)


def _numbers(texts: Sequence[str]) -> Array:
    rows = []
    for marker in map(read_marker, texts):
        if marker:
            scheme, value, _ = min(marker.readings, key=lambda reading: reading.value)
            rows.append((marker.word_kind, scheme[1], value[0] if value else 0, scheme[3]))
        else:
            rows.append((0, -1, 0, 0))
    return np.array(rows)


def _bearings(flags: Array) -> list[Array]:
    """Whether a landmark is here, lies behind or lies ahead, and how near."""
    position = np.arange(len(flags))
    behind, ahead = latest(flags), latest(flags[::-1])[::-1]
    return [
        flags,
        behind >= 0,
        ahead >= 0,
        (behind >= 0) * np.exp((behind - position) / 6),
        (ahead >= 0) * np.exp((ahead - position[::-1]) / 6),
    ]


def _layout(blocks: Sequence[Block]) -> list[Array]:
    rows = [
        (block.regions[0].page, *block.regions[0].box, block.spans[0].size, block.spans[0].bold)
        if block.regions and block.spans
        else (0,) * 7
        for block in blocks
    ]
    page, left, top, right, bottom, size, bold = np.array(rows, np.float32).T
    placed = page > 0
    if not placed.any():
        return [placed] * 10
    margin, edge, usual_size = np.median(left[placed]), np.quantile(right[placed], 0.8), np.median(size[placed])
    new_page = changes(np.maximum.accumulate(page))
    return [
        placed,
        page == 1,
        new_page,
        shifted(new_page, 1),
        placed & (left > margin + 30) & (np.abs(left + right - margin - edge) < 60),
        placed & (left > (margin + edge) / 2 - 20),
        placed * np.tanh(4 * (size / max(usual_size, 1) - 1)),
        bold,
        placed * ~new_page * soft((top - shifted(bottom, -1)).clip(0) / 12),
        placed * (np.bincount(page.astype(int), [len(block.text) for block in blocks])[page.astype(int)] < 700),
    ]
