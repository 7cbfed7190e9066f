"""Annotations that mean more to the compiler than to Python. `int`, `float` and `bool` need no name of their own."""

import numpy as np
from numpy.typing import NDArray

Hash = int  # 64 bits with no sign; `& HASH_MASK` makes the uncompiled source overflow as the compiled does
HASH_MASK = 0xFFFF_FFFF_FFFF_FFFF
# Flat, contiguous arrays, whose items a compiled loop reads and writes directly.
FloatBuffer = NDArray[np.float32]
DoubleBuffer = NDArray[np.float64]
IntBuffer = NDArray[np.int32]
