"""Access to pdfium: its lock, its pointers and its strings."""

import ctypes
import os
import threading
from typing import Any

# pdfium keeps global state, so even separate documents must not be used from two threads at once.
LOCK = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=LOCK.acquire, after_in_parent=LOCK.release, after_in_child=LOCK.release)


Handle = Any


def address(pointer: Handle) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


def read_string(function: Any, *arguments: Handle, encoding: str = "utf-16-le") -> str:
    """The string from one of the functions that end in (buffer, length) and return the length needed."""
    size = function(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    function(*arguments, ctypes.cast(buffer, function.argtypes[-2]), size)
    return buffer.raw.decode(encoding, "replace").rstrip("\0")
