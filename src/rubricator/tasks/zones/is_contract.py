"""Whether a document is a contract, judged by how its opening pages speak."""

from collections.abc import Sequence

import numpy as np

from rubricator.document import Block
from rubricator.networks.network import Inputs, Network
from rubricator.tasks.zones.cues import CuedText

_OPENING, _SAMPLE = 400, 16_000
# A contract without zones is a worse mistake than zones on a doubtful document.
_LEAST_SCORE = -2.0


def contract_inputs(blocks: Sequence[Block]) -> Inputs:
    texts, length = [], 0
    for block in blocks:
        if block.role not in ("contents_entry", "table", "figure"):
            texts.append(block.text[: _SAMPLE // 4])
            if (length := length + len(texts[-1])) > _SAMPLE:
                break
    sample = " ".join(texts)
    text = CuedText([sample[:_OPENING] or " ", sample or " "])
    rates = np.sqrt(100 * text.cue_counts[1] / (text.word_count[1] + 50)).clip(max=2)
    numbers = np.concatenate([text.cue_counts[0] > 0, rates]).astype(np.float32)
    return Inputs(numbers[None], np.zeros((1, 1), np.uint64), np.zeros((1, 0), int))


def is_contract(blocks: Sequence[Block], network: Network) -> bool:
    return bool(network(contract_inputs(blocks))[0, 0] > _LEAST_SCORE)
