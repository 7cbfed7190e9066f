"""Worker processes: the pool, its limits, and the guard that leaves no orphan. They know nothing of documents."""

import gc
from collections.abc import Callable

# Takes the work that is done, and its total.
Progress = Callable[[int, int], None]

# The matrices are small: threads inside a process would only spin.
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_ALLOCATIONS_A_COLLECTION = 1_000_000


def collect_less() -> None:
    """For a process of our own: parsing makes many small objects and hardly any cycles."""
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_A_COLLECTION)
