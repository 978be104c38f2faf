"""Stretches: the runs of A, C, G and T within which words lie."""

from typing import NamedTuple

import numpy as np

from sufscan.core.alphabet import BASES
from sufscan.runtime.arrays import Array, frozen
from sufscan.runtime.threads import tiles


class Stretches(NamedTuple):
    """The half-open bounds of every run of bases in an array of codes."""

    starts: Array
    ends: Array

    @classmethod
    def find(cls, codes: Array) -> "Stretches":
        """The stretches of `codes`, which must end with a break."""
        edges = [np.flatnonzero(codes[:1] < BASES)]
        for tile in tiles(1, len(codes)):
            part = codes[tile.start - 1 : tile.stop]
            if part.max() >= BASES:
                is_base = part < BASES
                edges.append(np.flatnonzero(is_base[1:] != is_base[:-1]) + tile.start)
        starts, ends = np.concatenate(edges).reshape(-1, 2).T
        return cls(frozen(starts.copy()), frozen(ends.copy()))

    @property
    def bases(self) -> int:
        """The number of A, C, G and T."""
        return int((self.ends - self.starts).sum())

    def windows(self, length: int) -> int:
        """The number of positions at which a word of `length` starts."""
        return int(np.maximum(self.ends - self.starts - length + 1, 0).sum())

    @property
    def longest(self) -> int:
        """The length of the longest word."""
        return int((self.ends - self.starts).max(initial=0))
