"""The text and style of a block, as facts."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from rubricator.arrays import Array, commonest
from rubricator.document import Block

_TOKEN = re.compile(r"[^\W\d_]+|\d+|[^\w\s]")
_DIGIT = re.compile(r"\d")
_SUBSET_PREFIX = re.compile(r"^[A-Z]{6}\+")
_NARROW = re.compile(r"[ fijlrtI.,:;!|'’()\[\]-]")
_WIDE = re.compile(r"[mwMW%@]")
_CAPITALISED = re.compile(r"\b[A-Z]")
_READ = 300  # characters from each end of a block
_LINES = 4
_OPENING = 40  # characters of a line
_SHAPE_TOKENS = 4


def tokens(text: str) -> list[str]:
    """Lower-cased words and single marks. Every digit is 0, so numbers of one length are alike."""
    ends = text if len(text) <= 2 * _READ else f"{text[:_READ]} {text[-_READ:]}"
    return _TOKEN.findall(_DIGIT.sub("0", ends.lower()))


def shape(text: str) -> str:
    """The kinds of the first tokens, runs of one kind taken together: "12 March 2024" gives "0 Aa 0"."""
    kinds: list[str] = []
    for token in _TOKEN.findall(text[:_READ]):
        if token.isalpha():
            kind = "A" if token.isupper() else "Aa" if token[0].isupper() else "a"
        else:
            kind = "0" if token.isdigit() else token
        if kinds[-1:] != [kind]:
            kinds.append(kind)
        if len(kinds) == _SHAPE_TOKENS:
            break
    return " ".join(kinds)


def font_of(block: Block) -> str:
    return _SUBSET_PREFIX.sub("", block.spans[0].font) if block.spans else ""


def line_openings(block: Block) -> list[str]:
    """How the lines at each end of the block open."""
    lines = block.lines if len(block.lines) <= 2 * _LINES else block.lines[:_LINES] + block.lines[-_LINES:]
    return [block.text[line.start : line.end][:_OPENING] for line in lines] or [block.text[:_OPENING]]


def text_numbers(blocks: Sequence[Block], split: Sequence[Sequence[str]]) -> dict[str, Array]:
    """`split` holds each block's tokens. Shares run from 0 to 1."""
    heads = [block.text[:_READ] for block in blocks]
    lengths = np.array([len(block.text) for block in blocks], float)
    sizes = np.array([max(block.spans, key=lambda s: s.end - s.start).size if block.spans else 0.0 for block in blocks])
    body = commonest(sizes, lengths, 0.5) if blocks else 0.0
    repeats = Counter(map(tuple, split))
    numbers = {
        "characters": lengths,
        "font_size": sizes,
        "relative_font_size": sizes / (body or 1.0),
        "repeats": np.array([repeats[tuple(words)] for words in split], float),
    }
    for name, test in (("digit_share", str.isdigit), ("letter_share", str.isalpha), ("capital_share", str.isupper)):
        numbers[name] = np.array([sum(map(test, head)) / (len(head) or 1) for head in heads])
    numbers["capitalised_share"] = np.array([len(_CAPITALISED.findall(h)) / (len(h.split()) or 1) for h in heads])
    widths = [[line.box[2] - line.box[0] for line in block.lines] for block in blocks]
    half = max((max(own) for own in widths if own), default=0) / 2
    numbers["short_lines"] = np.array([sum(width < half for width in own) for own in widths], float)
    # How wide the type runs. It tells sizes and weights apart where the spans do not, as on a scan.
    inked = np.array(list(map(sum, widths)), float)
    narrow, wide = (np.array([len(kind.findall(h)) / (len(h) or 1) for h in heads]) for kind in (_NARROW, _WIDE))
    ems = lengths * (0.48 - 0.2 * narrow + 0.28 * wide + 0.2 * numbers["capital_share"])
    numbers["em_width"] = inked / np.maximum(ems, 0.5)
    for style in ("bold", "italic", "underline"):
        styled = [sum(span.end - span.start for span in block.spans if getattr(span, style)) for block in blocks]
        numbers[f"{style}_share"] = np.array(styled) / np.maximum(lengths, 1)
    return numbers


def text_categories(blocks: Sequence[Block], split: Sequence[Sequence[str]]) -> dict[str, list[str]]:
    return {
        "role": [block.role for block in blocks],
        "zone": [block.zone or "" for block in blocks],
        "font": list(map(font_of, blocks)),
        "color": [block.spans[0].color if block.spans else "" for block in blocks],
        "first_word": [words[0] if words else "" for words in split],
        "first_words": [" ".join(words[:2]) for words in split],
        "ending": [shape(block.text[-1:]) for block in blocks],
        "shape": [shape(block.text) for block in blocks],
    }
