"""The profile's mean and spread over a grid of word lengths and phis.

As in `density`, the work is done on the excess of counts over a baseline. Here the excess is
carried from each length to the next, and its unit follows the lengths at which counts vary.
"""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from sufscan.entropic import grid_kernels as kernels
from sufscan.entropic.moments import Moments
from sufscan.index.index import Index
from sufscan.index.tree import Branch, WordTree
from sufscan.runtime.arrays import Array

PHIS = (0.25, 0.5, 1.0, 2.0, 5.0, 10.0)


class Grid:
    """Every length up to `longest` that the genome holds, at each of `phis`."""

    def __init__(self, index: Index, longest: int, phis: Sequence[float]) -> None:
        self.index = index
        self.longest = max(1, min(longest, index.genome.stretches.longest))
        self.phis = np.array(phis, float)
        self.tree = index.tree(self.longest, reverse=True)
        self._rule = _recurrence(self.tree, self.phis)
        moments = self._moments()
        self._mean, self._precision = moments.mean, 1 / moments.deviation()

    def suffix_counts(self, words: Sequence[str]) -> Array:
        """For words of one length, the count of each suffix, the shortest first."""
        suffixes = [word[-size:] for word in words for size in range(1, len(word) + 1)]
        return self.index.count(suffixes).reshape(len(words), -1)

    def scores(self, suffix_counts: Array) -> Array:
        """The profile by word, length (from 1) and phi, for rows of `suffix_counts`."""
        words, length = suffix_counts.shape
        excess = np.zeros((words, length + 1, len(self.phis)))
        for level in range(1, length + 1):
            surplus = suffix_counts[:, level - 1, None] - self._rule.baseline[level]
            carried = self._rule.decay[level] * excess[:, level - 1]
            excess[:, level] = carried + self._rule.gain[level] * surplus
        scores: Array = (excess - self._mean[: length + 1]) * self._precision[: length + 1]
        return scores[:, 1:]

    def best_tables(self, lengths: Sequence[int]) -> Array:
        """The tree's tables of the best score among `lengths`, with its length and phi."""
        is_wanted = np.isin(np.arange(self.longest + 1), lengths)
        precision = np.where(is_wanted[:, None], self._precision, np.nan)

        def best_of(branch: Branch) -> Array:
            excess, best = np.zeros_like(precision), np.full((len(precision), 3), np.nan)
            out = np.empty((3, len(branch.nodes)), np.float32)
            kernels.best_scales(
                branch.nodes, self._rule, self._mean, precision, self.phis, excess, best, out
            )
            return out[:, branch.inherited :]

        return self.tree.tables(best_of, columns=3)

    def _moments(self) -> Moments:
        shape = self._rule.decay.shape

        def empty() -> Moments:
            return Moments(np.zeros((shape[0], 1)), np.zeros(shape), np.zeros(shape))

        def gathered(branch: Branch) -> tuple[Moments, Moments]:
            parts = empty(), empty()
            kernels.gather_moments(*branch, self._rule, np.zeros(shape), *parts)
            return parts

        listed, leaving = reduce(
            lambda one, other: (one[0].merged(other[0]), one[1].merged(other[1])),
            self.tree.walk(gathered),
        )
        # A position whose word has turned unique gains nothing more; its excess only decays.
        unique = empty()
        for level in range(1, self.longest + 1):
            size, mean, squares = Moments(*(part[level - 1] for part in unique)).merged(
                Moments(*(part[level - 1] for part in leaving))
            )
            decay = self._rule.decay[level]
            unique.size[level], unique.mean[level] = size, mean * decay
            unique.squares[level] = squares * decay * decay
        return listed.merged(unique)


def _recurrence(tree: WordTree, phis: Array) -> kernels.Recurrence:
    def ranges(branch: Branch) -> Array:
        lowest = np.full(tree.length + 1, np.iinfo(np.int64).max)
        highest = np.zeros_like(lowest)
        lowest[kernels.count_ranges(branch.own, lowest, highest) :] = 1
        return np.array([lowest, -highest])

    lowest, negated_highest = reduce(np.minimum, tree.walk(ranges))
    varies = -negated_highest > lowest
    levels, log_x = np.arange(tree.length + 1), np.log(4) + np.log(phis)
    # Growing weights are measured against the latest length that varies; others, the first.
    latest = np.maximum.accumulate(np.where(varies, levels, 0))
    log_decay = -np.diff(latest, prepend=0)[:, None] * np.maximum(log_x, 0)
    log_gain = np.maximum(levels - varies.argmax(), 0)[:, None] * np.minimum(log_x, 0)
    return kernels.Recurrence(np.exp(log_decay), np.exp(log_gain) * varies[:, None], lowest)
