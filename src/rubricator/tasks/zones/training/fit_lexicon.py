"""Counting which words and pairs of words each zone uses."""

from collections.abc import Sequence

import numpy as np

from rubricator.document import ZONES, Block
from rubricator.tasks.zones.methods.lexicon import Lexicon
from rubricator.tasks.zones.methods.light_features import excerpt
from rubricator.tasks.zones.numbered_zones import zone_numbers
from rubricator.tasks.zones.wording import KEY_BITS, phrase_keys

_LEAST_DOCUMENTS = 8
_RARE = 0.004  # of a zone's blocks


def count_lexicon(contracts: Sequence[Sequence[Block]]) -> Lexicon:
    """Each contract has an equal say on each of its zones. Only phrases that many use are kept, and so no names."""
    shares, users = np.zeros((1 << KEY_BITS, len(ZONES))), np.zeros(1 << KEY_BITS, int)
    having = np.full(len(ZONES), 1e-9)
    for blocks in contracts:
        phrases, counts = phrase_keys([excerpt(block.text) for block in blocks]).arrays()
        owners, zones = np.repeat(np.arange(len(blocks)), counts), zone_numbers(blocks)
        owners, keys = np.divmod(np.unique(owners << KEY_BITS | phrases), 1 << KEY_BITS)
        sizes = np.bincount(zones, minlength=len(ZONES))
        np.add.at(shares, (keys, zones[owners]), 1 / sizes[zones[owners]])
        users[keys] += 1
        having += sizes > 0
    keys = np.flatnonzero(users >= _LEAST_DOCUMENTS)
    scores = np.log(shares[keys] / having + _RARE)
    return Lexicon(keys.astype(np.int32), (scores - scores.mean(axis=1, keepdims=True)).astype(np.float16))
