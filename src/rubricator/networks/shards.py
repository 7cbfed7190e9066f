"""A network over a long sequence, a stretch at a time, on several threads."""

import numpy as np

from rubricator.networks.features import Features
from rubricator.networks.network import Inputs, Matrix, Network

# A shard is about 60 pages. It stays in the processor's cache, and its groups are large enough to show their habits.
_MOST_ROWS = 3000
_OVERLAP = 16  # more rows than any network's layers reach together


def score_in_shards(network: Network, inputs: Inputs, threads: int = 1) -> Matrix:
    """A group's mean is taken within each shard. The shards depend on the count of rows alone, and so do the scores."""
    count = len(inputs.words)
    if count <= _MOST_ROWS:
        return network(inputs)
    bounds = np.linspace(0, count, -(-count // _MOST_ROWS) + 1).astype(int).tolist()

    def score(start: int, end: int) -> Matrix:
        rows = slice(max(start - _OVERLAP, 0), end + _OVERLAP)
        features = Features(inputs.features.names, inputs.features.values[rows])
        return network(Inputs(features, inputs.words[rows], inputs.groups[rows]))[start - rows.start : end - rows.start]

    if threads == 1:
        return np.vstack(list(map(score, bounds, bounds[1:])))
    from concurrent.futures import ThreadPoolExecutor

    # numpy lets go of the interpreter's lock while it computes.
    with ThreadPoolExecutor(threads) as pool:
        return np.vstack(list(pool.map(score, bounds, bounds[1:])))
