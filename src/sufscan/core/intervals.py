"""Interval algebra. Intervals are half-open, in a layout's flat positions."""

from typing import TYPE_CHECKING

import numpy as np

from sufscan.core.layout import Layout
from sufscan.runtime.arrays import Array

if TYPE_CHECKING:
    import polars as pl


def flat_bounds(layout: Layout, table: "pl.DataFrame") -> tuple[Array, Array]:
    """The flat starts and ends of a table's intervals, cut to what the layout holds."""
    numbers = layout.numbers_of(table["chrom"])
    starts, ends = (
        layout.starts[numbers]
        + (table[name].to_numpy() - layout.origins[numbers]).clip(0, layout.lengths[numbers])
        for name in ("start", "end")
    )
    return starts, ends


def merged(starts: Array, ends: Array) -> tuple[Array, Array]:
    """The sorted runs that the intervals cover. Those that touch are joined."""
    order = np.argsort(starts, kind="stable")
    starts, reach = starts[order], np.maximum.accumulate(ends[order])
    is_first = np.append(True, starts[1:] > reach[:-1])[: len(starts)]
    return starts[is_first], reach[np.roll(is_first, -1)]


def covered_bases(layout: Layout, table: "pl.DataFrame") -> int:
    """The number of bases in at least one of a table's intervals."""
    starts, ends = merged(*flat_bounds(layout, table))
    return int((ends - starts).sum())
