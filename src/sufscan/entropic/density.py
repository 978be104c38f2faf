"""The fractal-kernel density at one length and one phi, in a form that cannot overflow.

With x = 4 phi and c[k] the count of the word of length k at a position, the density is

    f = (1 + sum(x**k * c[k]) / bases) / sum(phi**k)

and x**k overflows within 200 letters. What is computed instead is the *excess*, the sum of
x**k * (c[k] - baseline) in units of its largest weight. The baseline is the lowest count of a
full-length word, usually 1: it takes out the constant that would swamp all differences.
"""

import math
from functools import cached_property, reduce

import numpy as np

from sufscan.entropic import profile_kernels as kernels
from sufscan.entropic.moments import Moments
from sufscan.index.tree import Branch, WordTree
from sufscan.runtime.arrays import Array


class Density:
    """The density of the full-length words of `tree`."""

    def __init__(self, tree: WordTree, phi: float) -> None:
        self.tree, self.phi = tree, phi
        self._log_x = math.log(4) + math.log(phi)
        self.baseline, deepest = _varying_counts(tree)
        self._unit_level = deepest if self._log_x > 0 else 1
        self.weights = np.zeros(tree.length + 1)
        self.weights[1 : deepest + 1] = np.exp(
            self._log_x * (np.arange(1, deepest + 1) - self._unit_level)
        )
        self._summed_weights = np.cumsum(self.weights)
        parts = np.array(tree.map(lambda b: kernels.summarise(b.own, self.excess(b))))
        moments = reduce(Moments.merged, (Moments(*part[:3]) for part in parts))
        self._mean, self._deviation = float(moments.mean), float(moments.deviation())
        self._highest = float(parts[:, 3].max())

    def excess(self, branch: Branch) -> Array:
        """The excess of each of a branch's own nodes; NaN for words short of the full length."""
        by_depth, excesses = np.zeros(self.tree.length + 1), np.empty(len(branch.nodes))
        kernels.excess(branch.nodes, self._summed_weights, self.baseline, by_depth, excesses)
        return excesses[branch.inherited :]

    def standardised(self, excess: Array) -> Array:
        """(f - mean) / sd, over the positions that hold a full-length word."""
        return (excess - self._mean) * (1 / self._deviation)

    def logarithm(self, excess: Array) -> Array:
        """The natural logarithm of f."""
        floor, ratio = self._affine_terms
        logs: Array = np.log1p(excess * ratio) + floor
        return logs

    def share_of_maximum(self, excess: Array) -> Array:
        """f / max f."""
        _, ratio = self._affine_terms
        return (1 + excess * ratio) / (1 + self._highest * ratio)

    @cached_property
    def _affine_terms(self) -> tuple[float, float]:
        """`floor` and `ratio` such that f = exp(floor) * (1 + ratio * excess)."""
        levels = np.arange(self.tree.length + 1)
        log_bases = math.log(max(self.tree.genome.stretches.bases, 1))
        log_shared = math.log(self.baseline) + np.logaddexp.reduce(self._log_x * levels[1:])
        log_constant = float(np.logaddexp(log_bases, log_shared))
        log_normaliser = float(np.logaddexp.reduce(math.log(self.phi) * levels))
        ratio = math.exp(self._log_x * self._unit_level - log_constant)
        return log_constant - log_bases - log_normaliser, ratio


def _varying_counts(tree: WordTree) -> tuple[int, int]:
    """The baseline, and the greatest length at which some position's count is above it."""
    lows, highs = zip(*tree.map(lambda b: kernels.count_range(b.own, tree.length)), strict=True)
    baseline = max(1, min(*lows, max(highs)))
    if max(highs) > baseline:
        return baseline, tree.length

    def deepest(branch: Branch) -> int:
        return kernels.deepest_excess(branch.nodes, baseline, np.zeros(tree.length + 1, np.int64))

    return baseline, max(1, *tree.map(deepest))
