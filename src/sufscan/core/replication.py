"""The two halves of a circular chromosome, which replicate in opposite directions."""

import numpy as np

from sufscan.core import alphabet
from sufscan.runtime.arrays import Array

_MOST_WINDOWS = 100_000


def skew_extremes(codes: Array) -> tuple[int, int]:
    """Where the running sum of G minus C is lowest (the origin) and highest (the terminus)."""
    window = len(codes) // _MOST_WINDOWS + 1
    windows = codes[: len(codes) // window * window].reshape(-1, window)
    guanines, cytosines = (
        np.count_nonzero(windows == alphabet.LETTERS.index(base), axis=1) for base in "GC"
    )
    skew = np.concatenate([[0], np.cumsum(guanines - cytosines)])
    # Closing the curve makes the answer independent of where the circle was cut.
    closed = skew - np.linspace(0, skew[-1], len(skew))
    return int(closed.argmin()) * window, int(closed.argmax()) * window


def leading_strands(codes: Array, ori: int | None, ter: int | None) -> Array:
    """The stretch [ori, ter) of a circle, then the reverse complement of the rest."""
    if len(codes) == 0:
        return codes
    if ori is None or ter is None:
        lowest, highest = skew_extremes(codes)
        ori, ter = lowest if ori is None else ori, highest if ter is None else ter
    turned = np.roll(codes, -ori)
    cut = (ter - ori - 1) % len(codes) + 1
    turned[cut:] = alphabet.reverse_complement_codes(turned[cut:])
    return turned
