"""Kernels that find the longest composition at positions of the target.

The lengths at which the words from one position pass a test form a few *runs*. A run is a row of
a table, which links to the run before it; positions with a common prefix share rows. Row 0 is none.
"""

from typing import NamedTuple

from sufscan.index.contrast_kernels import Nodes
from sufscan.runtime.arrays import Array
from sufscan.runtime.jit import choose, inline, kernel, signed, unsigned

SHORTEST, LONGEST, PREVIOUS = range(3)


class Runs(NamedTuple):
    """The lengths that pass a test, at every position of the target."""

    table: Array
    last_at: Array
    """For each position, the row of its longest run."""
    longest: int


@kernel
def find_runs(
    nodes: Nodes,
    test: tuple[int, int, int],
    first_row: int,
    by_depth: Array,
    table: Array,
    last: Array,
) -> int:
    """Give each node its last run, in new rows from `first_row`. Return the greatest length.

    With `test` = (a, b, least), a word passes if a * target + b * background > 0 and
    target >= least.
    """
    per_target, per_background, least = test
    row, longest = first_row, 0
    for number in range(len(last) - 1, -1, -1):
        at = unsigned(number)
        top, depth, count = nodes.parent_depth[at], nodes.depth[at], signed(nodes.target[at])
        above = unsigned(by_depth[top])
        passes = (per_target * count + per_background * signed(nodes.background[at]) > 0) & (
            count >= least
        )
        # The row is written either way, and kept only if the word passes: a branch here is a guess.
        continues = (above > 0) & (table[above, LONGEST] == top)
        table[unsigned(row), SHORTEST] = choose(
            continues, signed(table[above, SHORTEST]), signed(top) + 1
        )
        table[unsigned(row), LONGEST] = depth
        table[unsigned(row), PREVIOUS] = choose(
            continues, signed(table[above, PREVIOUS]), signed(above)
        )
        by_depth[depth] = last[at] = choose(passes, row, signed(above))
        longest, row = max(longest, signed(depth) * passes), row + passes
    return longest


@inline
def _reach(parts: Runs, position: int) -> int:
    return position + signed(parts.table[parts.last_at[unsigned(position)], LONGEST])


@kernel
def link_further(parts: Runs, further: Array) -> None:
    """Link each position to the nearest earlier one whose longest part ends later, or to -1."""
    for position in range(len(further)):
        earlier = position - 1
        while earlier >= 0 and _reach(parts, earlier) <= _reach(parts, position):
            earlier = signed(further[earlier])
        further[position] = earlier


@inline
def _longest_common(parts: Array, part: int, split: int, wholes: Array, whole: int) -> int:
    """The greatest length in the runs of `whole` that is `split` plus one in those of `part`."""
    while part and whole:
        part_low, whole_low = split + parts[part, SHORTEST], signed(wholes[whole, SHORTEST])
        high = min(split + parts[part, LONGEST], signed(wholes[whole, LONGEST]))
        if max(part_low, whole_low) <= high:
            return int(high)
        if part_low > whole_low:
            part = signed(parts[part, PREVIOUS])
        else:
            whole = signed(wholes[whole, PREVIOUS])
    return 0


@inline
def _longest_at(parts: Runs, wholes: Runs, further: Array, start: int) -> tuple[int, int]:
    """The longest composition that starts here and its split, trying long first parts first."""
    whole, first = signed(wholes.last_at[start]), signed(parts.last_at[start])
    ceiling, lowest = signed(wholes.table[whole, LONGEST]), whole
    while wholes.table[lowest, PREVIOUS]:
        lowest = signed(wholes.table[lowest, PREVIOUS])
    best, best_split, split = signed(wholes.table[lowest, SHORTEST]) - 1, 0, ceiling - 1
    while first and best < ceiling and split + parts.longest > best:
        split = min(split, signed(parts.table[first, LONGEST]))
        if split < parts.table[first, SHORTEST]:
            first = signed(parts.table[first, PREVIOUS])
        elif _reach(parts, start + split) <= start + best:
            split = signed(further[start + split]) - start if len(further) else split - 1
        else:
            second = signed(parts.last_at[start + split])
            length = _longest_common(parts.table, second, split, wholes.table, whole)
            if length > best:
                best, best_split = length, split
            split -= 1
    return best, best_split


@kernel
def longest_compositions(
    parts: Runs, wholes: Runs, further: Array, starts: Array, found: Array
) -> int:
    """Write start, length and split for each of `starts` with a composition; count the rows."""
    listed = 0
    for number in range(len(starts)):
        start = signed(starts[number])
        if wholes.last_at[start] and parts.last_at[start]:
            length, split = _longest_at(parts, wholes, further, start)
            found[listed, 0], found[listed, 1], found[listed, 2] = start, length, split
            listed += split > 0
    return listed
