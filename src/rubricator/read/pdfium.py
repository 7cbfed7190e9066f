"""Access to pdfium: its lock, and cheap calls in bulk.

A page needs thousands of calls. Made through `starmap`, with no argument conversion and no release of the GIL,
each costs about 0.1 µs.
"""

import ctypes
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable
from functools import cache
from itertools import starmap
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from pypdfium2 import raw

from rubricator.arrays import Array, expand_ranges

# pdfium keeps global state, so even separate documents must not be used from two threads at once.
LOCK = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=LOCK.acquire, after_in_parent=LOCK.release, after_in_child=LOCK.release)

_ROWS, _ROW_BYTES = 1024, 32
_SCRATCH = (ctypes.c_char * (_ROWS * _ROW_BYTES))()
_FARTHEST = 1e7

Handle = Any


def address(pointer: Handle) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


def handles(addresses: ArrayLike) -> Array:
    """Addresses in the form that the calls below take."""
    listed = np.asarray(addresses).tolist()
    return np.fromiter(map(ctypes.c_void_p.from_param, listed), object, len(listed))


def handles_of(pointers: Iterable[Handle]) -> Array:
    return handles(list(map(address, pointers)))


def rows_of(buffer: Array) -> Array:
    """The handles through which a call can write to each row."""
    return handles(buffer.ctypes.data + buffer.strides[0] * np.arange(len(buffer)))


@cache
def _bare(name: str, result: Any) -> Callable[..., int]:
    function = ctypes.PYFUNCTYPE(result)(address(getattr(raw, name)))
    function.argtypes = None  # type: ignore[assignment]
    return function


@cache
def _slots(offset: int) -> list[Handle]:
    return [ctypes.byref(_SCRATCH, row * _ROW_BYTES + offset) for row in range(_ROWS)]


def each(name: str, *arguments: Array, pointers: bool = False) -> Array:
    """What the function returns for each row of its arguments: whole numbers, or addresses."""
    rows = zip(*map(np.ndarray.tolist, arguments), strict=True)
    results = starmap(_bare(name, ctypes.c_size_t if pointers else ctypes.c_int), rows)
    return np.fromiter(results, np.int64, len(arguments[0]))


def each_into(name: str, *arguments: Array, dtype: str, width: int, as_struct: bool = False) -> Array:
    """What such a call writes after its arguments, through `width` pointers or into one struct of `width` fields."""
    result = np.empty((len(arguments[0]), width), dtype)
    outputs = [_slots(position * result.itemsize) for position in range(1 if as_struct else width)]
    function, scratch = _bare(name, None), np.frombuffer(memoryview(_SCRATCH), dtype).reshape(_ROWS, -1)
    for start in range(0, len(result), _ROWS):
        rows = result[start : start + _ROWS]
        scratch[: len(rows)] = 0
        inputs = [column[start : start + _ROWS].tolist() for column in arguments]
        deque(starmap(function, zip(*inputs, *outputs, strict=False)), 0)
        rows[:] = scratch[: len(rows), :width]
    return bounded(result) if dtype[0] == "f" else result


def children(name: str, owners: Array, counts: Array, pointers: bool = True) -> tuple[Array, Array]:
    """For every index below each owner's count: the owner's position, and what `name(owner, index)` returns."""
    owner, index = expand_ranges(np.zeros_like(counts), counts)
    return owner, each(name, owners[owner], index, pointers=pointers)


def bounded(values: Array) -> Array:
    """A damaged file can hold any number, or none. These lie far off any page, and are safe to compute with."""
    return np.fmin(np.fmax(values, -_FARTHEST, out=values), _FARTHEST, out=values)


def read_string(function: Any, *arguments: Handle, encoding: str = "utf-16-le") -> str:
    """The string from one of the functions that end in (buffer, length) and return the length needed."""
    size = function(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    function(*arguments, ctypes.cast(buffer, function.argtypes[-2]), size)
    return buffer.raw.decode(encoding, "replace").rstrip("\0")
