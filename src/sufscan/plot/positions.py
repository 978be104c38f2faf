"""The x axis of a figure that runs along a genome."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from sufscan.core.layout import Layout
from sufscan.plot import style
from sufscan.runtime.arrays import Array

if TYPE_CHECKING:
    import polars as pl

LETTERS_ACROSS = 110
"""About how many letters of a label fit across a figure."""
_NAMED_RECORDS = 30


def along_axis(layout: Layout, numbers: Array, coordinates: Array) -> Array:
    """The x of places in records: their coordinate or, with several, their distance along all."""
    if len(layout.names) == 1:
        return coordinates
    places: Array = (
        coordinates + (np.cumsum(layout.lengths) - layout.lengths - layout.origins)[numbers]
    )
    return places


def midpoints(layout: Layout, intervals: "pl.DataFrame") -> Array:
    """The x of the middle of each interval."""
    middles = ((intervals["start"] + intervals["end"]) / 2).to_numpy()
    return along_axis(layout, layout.numbers_of(intervals["chrom"]), middles)


def genome_axis(ax: Axes, layout: Layout, marks_records: bool = True) -> None:
    """Span the records, number the axis in bases, and mark where records meet."""
    names, ends = layout.names, np.cumsum(layout.lengths)
    start = int(layout.origins[0]) if len(names) == 1 else 0
    ax.set_xlim(start, start + max(1, int(ends[-1])))
    ax.xaxis.set_major_locator(MaxNLocator(7, integer=True))
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    if len(names) == 1:
        ax.set_xlabel(f"position in {style.plain(names[0])}")
        return
    ax.set_xlabel(f"position along {len(names):,} records, end to end")
    if len(names) > _NAMED_RECORDS or not marks_records:
        return
    for end in ends[:-1]:
        ax.axvline(end, color=style.GREY, linewidth=0.6, zorder=0)
    above = ax.get_xaxis_transform()
    for name, length, end in zip(names, layout.lengths, ends, strict=True):
        room = int(LETTERS_ACROSS * length / max(ends[-1], 1))
        if room >= min(len(name), 6):
            label = style.plain(name, room)
            ax.text(end - length / 2, 1, label, ha="center", va="bottom", size=8, transform=above)
