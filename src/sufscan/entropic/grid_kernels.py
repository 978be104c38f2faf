"""Kernels that weigh the words of a tree at every length and several phis in one walk.

Arrays have a row for each word length and a column for each phi.
"""

from typing import NamedTuple

import numpy as np

from sufscan.entropic.moments import Moments
from sufscan.runtime.arrays import Array
from sufscan.runtime.jit import inline, kernel, signed, unsigned

_TIE = 1e-9
"""A later scale must beat the best so far by this share to replace it."""


class Recurrence(NamedTuple):
    """excess[k] = decay[k] * excess[k - 1] + gain[k] * (count[k] - baseline[k])"""

    decay: Array
    gain: Array
    baseline: Array


@kernel
def count_ranges(nodes: Array, lowest: Array, highest: Array) -> int:
    """Widen each length's range of counts. Return the shortest unique word that has no node."""
    shortest_unique = len(lowest)
    for node in nodes:
        count, depth = signed(node["count"]), signed(node["depth"])
        for level in range(signed(node["parent_depth"]) + 1, depth + 1):
            lowest[level], highest[level] = min(lowest[level], count), max(highest[level], count)
        shortest_unique = min(shortest_unique, depth + 1) if node["weight"] else shortest_unique
    return shortest_unique


@inline
def _step(rule: Recurrence, excess: Array, level: int, count: int) -> None:
    surplus, row, above = count - rule.baseline[level], unsigned(level), unsigned(level - 1)
    for phi in range(excess.shape[1]):
        excess[row, phi] = rule.decay[row, phi] * excess[above, phi] + rule.gain[row, phi] * surplus


@inline
def _add(moments: Moments, excess: Array, level: int, copies: int) -> None:
    row = unsigned(level)
    before = moments.size[row, 0]
    moments.size[row, 0] = before + copies
    share = copies / (before + copies)
    for phi in range(excess.shape[1]):
        gap = excess[row, phi] - moments.mean[row, phi]
        moments.mean[row, phi] += gap * share
        moments.squares[row, phi] += gap * gap * (before * share)


@kernel
def gather_moments(
    nodes: Array, inherited: int, rule: Recurrence, excess: Array, listed: Moments, leaving: Moments
) -> None:
    """Gather the excess of the words in the tree, and of positions where they turn unique."""
    for number, node in enumerate(nodes):
        count, depth = signed(node["count"]), signed(node["depth"])
        for level in range(signed(node["parent_depth"]) + 1, depth + 1):
            _step(rule, excess, level, count)
            if number >= inherited:
                _add(listed, excess, level, count)
        if node["weight"] and depth < len(excess) - 1:
            _add(leaving, excess, depth, node["weight"])


@kernel
def best_scales(
    nodes: Array,
    rule: Recurrence,
    mean: Array,
    precision: Array,
    phis: Array,
    excess: Array,
    best: Array,
    out: Array,
) -> None:
    """Put in `out` the best score, length and phi among each node's repeated words.

    `precision` is 1 / sd, and NaN for the scales that are left out. `best` has a row for each
    depth, and NaN in the first.
    """
    for number, node in enumerate(nodes):
        count, depth = signed(node["count"]), signed(node["depth"])
        top = signed(node["parent_depth"])
        score, length, best_phi = best[top, 0], best[top, 1], best[top, 2]
        bar = score + _TIE * max(1.0, abs(score)) if score == score else -np.inf
        for level in range(top + 1, depth + 1 if count > 1 else 0):
            _step(rule, excess, level, count)
            row = unsigned(level)
            for phi in range(len(phis)):
                candidate = (excess[row, phi] - mean[row, phi]) * precision[row, phi]
                if candidate > bar:
                    score, length, best_phi = candidate, level, phis[phi]
                    bar = score + _TIE * max(1.0, abs(score))
        best[depth, 0], best[depth, 1], best[depth, 2] = score, length, best_phi
        out[0, number], out[1, number], out[2, number] = score, length, best_phi
