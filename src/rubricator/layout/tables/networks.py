"""The networks that find tables and read them. Each is loaded when a document first needs it."""

from functools import cache
from typing import Literal

import numpy as np

from rubricator.c_types import Hash
from rubricator.networks.features import FeatureRows
from rubricator.networks.network import SHIPPED, Inputs, Network

Subject = Literal["regions", "columns", "spans", "rows"]


@cache
def table_network(subject: Subject) -> Network:
    return Network.load(SHIPPED / f"table_{subject}.npz")


def as_one_group(rows: FeatureRows, words: list[Hash]) -> Inputs:
    """The items of one table. Each has the same number of `words`, which may be none."""
    features = rows.features()
    count = len(features.values)
    hashes = np.array(words, np.uint64).reshape(count, -1) if words else np.zeros((count, 1), np.uint64)
    return Inputs(features, hashes, np.zeros((count, 1), np.int64))
