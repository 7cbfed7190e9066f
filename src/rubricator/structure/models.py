"""The three networks that find a document's structure."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from rubricator.networks.network import SHIPPED, Network


class Models(NamedTuple):
    furniture: Network
    lines: Network
    tree: Network


@cache
def load_models(folder: Path = SHIPPED) -> Models:
    return Models(*(Network.load(folder / f"{name}.npz") for name in Models._fields))
