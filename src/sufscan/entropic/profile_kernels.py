"""Kernels that weigh the words of a tree at one length and one phi."""

import numpy as np

from sufscan.runtime.arrays import Array
from sufscan.runtime.jit import choose, kernel, signed, unsigned


@kernel
def count_range(nodes: Array, length: int) -> tuple[int, int]:
    """The lowest and the highest count among the words of the full `length`."""
    lowest, highest = np.iinfo(np.int64).max, 0
    for node in nodes:
        count = choose(node["depth"] == length, signed(node["count"]), 1)
        is_full = node["weight"] > 0
        lowest = choose(is_full, min(lowest, count), lowest)
        highest = choose(is_full, max(highest, count), highest)
    return lowest, highest


@kernel
def deepest_excess(nodes: Array, baseline: int, by_depth: Array) -> int:
    """The longest word with a count above `baseline` that leads to a word of the full length."""
    deepest = 0
    for node in nodes:
        reached = node["depth"] if node["count"] > baseline else by_depth[node["parent_depth"]]
        by_depth[node["depth"]] = reached
        deepest = max(deepest, reached) if node["weight"] > 0 else deepest
    return deepest


@kernel
def excess(
    nodes: Array, summed_weights: Array, baseline: int, by_depth: Array, excesses: Array
) -> None:
    """Each node's sum of weight[k] * (count[k] - baseline) over its words; NaN if it is short."""
    for number, node in enumerate(nodes):
        top, bottom = unsigned(node["parent_depth"]), unsigned(node["depth"])
        surplus = signed(node["count"]) - baseline
        total = by_depth[top] + surplus * (summed_weights[bottom] - summed_weights[top])
        by_depth[bottom] = total
        excesses[number] = choose(node["weight"] > 0, total, np.nan)


@kernel
def summarise(nodes: Array, excesses: Array) -> tuple[float, float, float, float]:
    """The number of positions, and their excesses' mean, squared deviations and maximum."""
    positions = total = squares = highest = 0.0
    for number, node in enumerate(nodes):
        value = choose(node["weight"] > 0, excesses[number], 0.0)
        positions += node["weight"]
        total += node["weight"] * value
        highest = max(highest, value)
    mean = total / max(positions, 1.0)
    for number, node in enumerate(nodes):
        deviation = choose(node["weight"] > 0, excesses[number] - mean, 0.0)
        squares += node["weight"] * deviation * deviation
    return positions, mean, squares, highest
