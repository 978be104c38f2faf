"""Means and spreads that can be gathered in parts without losing digits."""

from typing import NamedTuple

import numpy as np

from sufscan.runtime.arrays import Array

_RESOLUTION = 1e-13
"""A spread this small beside the mean is rounding, not variation."""


class Moments(NamedTuple):
    """A number of values, their mean, and the sum of their squared deviations from it."""

    size: Array
    mean: Array
    squares: Array

    def merged(self, other: "Moments") -> "Moments":
        """The moments of both sets of values (Chan, Golub and LeVeque)."""
        size = self.size + other.size
        share, gap = other.size / np.maximum(size, 1), other.mean - self.mean
        squares = self.squares + other.squares + gap * gap * self.size * share
        return Moments(size, self.mean + gap * share, squares)

    def deviation(self) -> Array:
        """The sample standard deviation, or NaN where the values do not vary."""
        deviation = np.sqrt(self.squares / np.maximum(self.size - 1, 1))
        return np.where(deviation > _RESOLUTION * np.abs(self.mean), deviation, np.nan)
