"""Kernels that list the nodes of a word tree, parents first. `tree` describes the nodes."""

from sufscan.runtime.arrays import Array
from sufscan.runtime.jit import choose, inline, kernel, signed, unsigned


@inline
def _set(
    nodes: Array, at: int, parent_depth: int, depth: int, count: int, weight: int, slot: int
) -> None:
    node = nodes[unsigned(at)]
    node["parent_depth"], node["depth"] = parent_depth, depth
    node["count"], node["weight"], node["slot"] = count, weight, slot


@kernel
def nodes_from_table(
    counts: Array, root: int, root_depth: int, deepest: int, length: int, nodes: Array
) -> int:
    """List the words below slot `root` that occur, down to `deepest`. Return how many."""
    slot, depth, listed = 4 * root + 1, root_depth + 1, 0
    while depth > root_depth:
        count = counts[slot]
        if count:
            _set(nodes, listed, depth - 1, depth, count, count if depth == length else 0, slot)
            listed += 1
            if depth < deepest:
                slot, depth = 4 * slot + 1, depth + 1
                continue
        while slot % 4 == 0 and depth > root_depth:  # the last of four siblings
            slot, depth = slot // 4 - 1, depth - 1
        slot += 1
    return listed


@kernel
def nodes_from_suffixes(
    lcp: Array, rooms: Array, root_depth: int, length: int, stack: Array, nodes: Array, slots: Array
) -> int:
    """List the words that a run of sorted suffixes repeats, and give each suffix its node's slot.

    `rooms` are the suffixes' lengths. Going from the last rank to the first closes children before
    parents, so `nodes` is filled from its end. Return how many there are; slots count from 0.
    """
    depth, end, weight, slot = root_depth, len(lcp), 0, 0  # the deepest word still open
    waiting, opened, unfilled = 0, 1, len(nodes)
    for rank in range(len(lcp) - 1, -1, -1):
        at = unsigned(rank)
        shared = min(signed(lcp[at]), length) if rank else root_depth
        # Whether a word opens here is a coin toss, so that is decided without a branch.
        above, opens = unsigned(waiting + 1), shared > depth
        stack[above, 0], stack[above, 1] = depth, end
        stack[above, 2], stack[above, 3] = weight, slot
        depth, end = max(depth, shared), choose(opens, rank + 1, end)
        weight, slot = choose(opens, 0, weight), choose(opens, opened, slot)
        waiting, opened = waiting + opens, opened + opens

        if rooms[at] >= length:
            weight += 1
            slots[at] = slot
        else:
            unfilled -= 1
            _set(nodes, unfilled, depth, rooms[at], 1, 0, opened)
            slots[at] = opened
            opened += 1

        while depth > shared:
            top = unsigned(waiting)
            outer_depth = stack[top, 0]
            unfilled -= 1
            _set(nodes, unfilled, max(shared, outer_depth), depth, end - rank, weight, slot)
            opens = outer_depth < shared
            depth, end = max(outer_depth, shared), choose(opens, end, stack[top, 1])
            weight, slot = choose(opens, 0, stack[top, 2]), choose(opens, opened, stack[top, 3])
            waiting, opened = waiting - 1 + opens, opened + opens
    _set(nodes, unfilled - 1, root_depth, root_depth, len(lcp), weight, slot)
    return opened


@kernel
def copy_nodes(nodes: Array, first_slot: int, out: Array) -> None:
    """Copy `nodes`, counting their slots from `first_slot`."""
    for at in range(len(nodes)):
        out[at] = nodes[at]
        out[at]["slot"] += first_slot


@kernel
def fill_slots(nodes: Array, values: Array, table: Array) -> None:
    """Put each node's value in its slot."""
    for at in range(len(nodes)):
        table[unsigned(nodes[at]["slot"])] = values[at]
