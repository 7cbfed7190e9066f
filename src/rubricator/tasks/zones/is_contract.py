"""Whether a document is a contract, judged by how its opening pages speak."""

from collections.abc import Sequence
from math import sqrt

import numpy as np

from rubricator.document import Block
from rubricator.networks.features import FeatureRows
from rubricator.networks.network import Inputs, Network
from rubricator.tasks.zones.cues import CUES
from rubricator.tasks.zones.wording import Wording

_OPENING, _SAMPLE = 400, 16_000
# A contract without zones is a worse mistake than zones on a doubtful document.
_LEAST_SCORE = -1.5


def contract_inputs(blocks: Sequence[Block]) -> Inputs:
    texts, length = [], 0
    for block in blocks:
        if block.role not in ("contents_entry", "table", "figure"):
            texts.append(block.text[: _SAMPLE // 4])
            if (length := length + len(texts[-1])) > _SAMPLE:
                break
    sample = " ".join(texts)
    opening, whole = Wording(sample[:_OPENING]), Wording(sample)
    rows = FeatureRows(1)
    for name, count in zip(CUES, opening.cue_counts, strict=True):
        rows.add(f"opening has cue {name}", count > 0)
    for name, count in zip(CUES, whole.cue_counts, strict=True):
        rows.add(f"rate of cue {name}", min(sqrt(100 * count / (whole.words.count + 50)), 2))
    rows.end_row()
    return Inputs(rows.features(), np.zeros((1, 1), np.uint64), np.zeros((1, 0), int))


def is_contract(blocks: Sequence[Block], network: Network) -> bool:
    return bool(network(contract_inputs(blocks))[0, 0] > _LEAST_SCORE)
