"""Kernels that count words in a target and in a background, from their joint suffix array."""

from typing import NamedTuple

from sufscan.runtime.arrays import Array
from sufscan.runtime.jit import kernel, prefetch, signed, unsigned


class Nodes(NamedTuple):
    """Words, each after all the longer ones that it begins. Those on an edge share its counts."""

    parent_depth: Array
    depth: Array
    target: Array
    background: Array


@kernel
def count_fixed(
    positions: Array, lcp: Array, length: int, target_end: int, target: Array, background: Array
) -> None:
    """Put both counts of each word of `length` that occurs twice at its sites in the target."""
    first = 0
    while first < len(positions):
        end = first + 1
        while end < len(lcp) and lcp[unsigned(end)] >= length:
            end += 1
        if end - first > 1:
            in_target = 0
            for position in positions[first:end]:
                in_target += position < target_end
            for position in positions[first:end]:
                if position < len(target):
                    target[position], background[position] = in_target, end - first - in_target
        first = end


@kernel
def list_nodes(
    nodes: Nodes,
    target_end: int,
    least: int,
    first_node: int,
    stack: Array,
    waiting: Array,
    loci: Array,
) -> int:
    """List the words of a run of suffixes that occur `least` times in the target; return how many.

    `nodes.target` and `nodes.depth` come holding the suffixes and their LCPs, which are overwritten
    as they are used. Each position in `loci` gets its deepest word, counted from `first_node`.
    """
    positions, lcp = nodes.target, nodes.depth
    depth = first = targets_before = mark = 0  # the deepest word still open
    top = targets = held = listed = 0
    for rank in range(len(positions)):
        position = signed(positions[unsigned(rank)])
        shared = signed(lcp[unsigned(rank + 1)]) if rank + 1 < len(lcp) else 0
        if shared > depth:
            top += 1
            stack[top, 0], stack[top, 1], stack[top, 2], stack[top, 3] = (
                depth,
                first,
                targets_before,
                mark,
            )
            depth, first, targets_before, mark = shared, rank, targets, held
        targets += position < target_end
        waiting[unsigned(held)] = position
        prefetch(loci, min(position, len(loci)))
        held += position < len(loci)
        while depth > shared:
            outer_depth, in_target = stack[top, 0], targets - targets_before
            if in_target >= least:
                at = unsigned(listed)
                nodes.parent_depth[at], nodes.depth[at] = max(outer_depth, shared), depth
                nodes.target[at], nodes.background[at] = in_target, rank + 1 - first - in_target
                for site in waiting[mark:held]:
                    loci[site] = first_node + listed
                held, listed = mark, listed + 1
            if outer_depth < shared:
                depth = shared
            else:
                depth, first, targets_before, mark = (
                    stack[top, 0],
                    stack[top, 1],
                    stack[top, 2],
                    stack[top, 3],
                )
                top -= 1
    return listed


@kernel
def find_ancestors(nodes: Nodes, below: Array, depths: Array, path: Array, found: Array) -> None:
    """The node whose edge holds each of `depths` above the nodes `below`, which come last first."""
    node, height = len(nodes.depth), 0
    for number in range(len(below)):
        while node > below[number]:
            node -= 1
            while height and nodes.depth[path[height - 1]] > nodes.parent_depth[node]:
                height -= 1
            path[height], height = node, height + 1
        low, high = 0, height - 1
        while low < high:
            middle = (low + high) >> 1
            low, high = (
                (middle + 1, high) if nodes.depth[path[middle]] < depths[number] else (low, middle)
            )
        found[number] = path[low]
