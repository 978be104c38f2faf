"""The array type used in annotations, and the array habits that kernels rely on."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

NARROW_LIMIT = 2**32 - 1


def frozen(array: Array) -> Array:
    """A read-only view. Numba compiles read-only and writable arguments separately."""
    view = array.view()
    view.flags.writeable = False
    return view


def counter_type(largest: int) -> type[np.integer[Any]]:
    """The type for positions and counts up to `largest`."""
    return np.uint32 if largest < NARROW_LIMIT else np.int64
