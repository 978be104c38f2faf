"""Interval algebra. Intervals are half-open, in a layout's flat positions."""

from typing import TYPE_CHECKING

import numpy as np

from sufscan.core.layout import Layout
from sufscan.runtime.arrays import Array
from sufscan.runtime.errors import SufscanError, preview

if TYPE_CHECKING:
    import polars as pl


def on_records(table: "pl.DataFrame", layout: Layout) -> "pl.DataFrame":
    """The rows that lie on the layout's records. If there are rows but none does, names differ."""
    import polars as pl

    _check_columns(table, "features")
    chroms = table["chrom"].cast(pl.String)
    kept = table.filter(chroms.is_in(layout.names))
    if kept.is_empty() and not table.is_empty():
        names = preview(chroms.unique(maintain_order=True).to_list())
        raise SufscanError(
            f"the features lie on {names}, but the genome has {preview(layout.names)}; rename one"
        )
    return kept


def flat_bounds(
    layout: Layout, table: "pl.DataFrame", what: str = "intervals"
) -> tuple[Array, Array]:
    """The flat starts and ends of a table's intervals, cut to what the layout holds."""
    _check_columns(table, what)
    numbers = layout.numbers_of(table["chrom"])
    starts, ends = (table[name].to_numpy().astype(np.int64) for name in ("start", "end"))
    for row in np.flatnonzero(
        (starts < 0) | (starts > ends) | (starts > layout.full_lengths[numbers])
    )[:1]:
        raise SufscanError(
            f"{what}: {starts[row]:,} to {ends[row]:,} is no interval of "
            f"{layout.names[numbers[row]]!r}, which has {layout.full_lengths[numbers[row]]:,} "
            "bases; is it from another assembly?"
        )
    starts, ends = (
        layout.starts[numbers] + (bound - layout.origins[numbers]).clip(0, layout.lengths[numbers])
        for bound in (starts, ends)
    )
    return starts[starts < ends], ends[starts < ends]


def _check_columns(table: object, what: str) -> None:
    if not {"chrom", "start", "end"} <= set(getattr(table, "columns", ())):
        raise SufscanError(f"{what} must be a polars table with the columns chrom, start and end")


def spanned(starts: Array, ends: Array) -> Array:
    """Every position of every interval, in turn."""
    sizes = ends - starts
    positions: Array = np.repeat(ends - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
    return positions


def overlap_sizes(starts: Array, ends: Array, run_starts: Array, run_ends: Array) -> Array:
    """How many bases of each interval lie in runs, which are sorted and do not overlap."""
    totals, stops = np.append(0, np.cumsum(run_ends - run_starts)), np.append(0, run_ends)

    def covered_before(positions: Array) -> Array:
        begun = np.searchsorted(run_starts, positions)
        covered: Array = totals[begun] - np.maximum(stops[begun] - positions, 0)
        return covered

    sizes: Array = covered_before(ends) - covered_before(starts)
    return sizes


def merged(starts: Array, ends: Array, gap: int = 0) -> tuple[Array, Array]:
    """The sorted runs that the intervals cover. Those at most `gap` apart are joined."""
    order = np.argsort(starts, kind="stable")
    starts, reach = starts[order], np.maximum.accumulate(ends[order])
    is_first = np.append(True, starts[1:] > reach[:-1] + gap)[: len(starts)]
    return starts[is_first], reach[np.roll(is_first, -1)]


def covered_bases(layout: Layout, table: "pl.DataFrame") -> int:
    """The number of bases in at least one of a table's intervals."""
    starts, ends = merged(*flat_bounds(layout, table))
    return int((ends - starts).sum())
