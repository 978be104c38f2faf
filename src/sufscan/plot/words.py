"""Figures of word counts, sites and repeats."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from sufscan.core.genome import Genome
from sufscan.plot import positions, style
from sufscan.runtime.arrays import Array
from sufscan.runtime.errors import whole_number

if TYPE_CHECKING:
    import polars as pl

_CELLS = 500
"""Points are thinned to one in each cell of a grid this wide, which looks the same."""
_SITE_BINS = 200
_COUNTS = FuncFormatter(
    lambda value, _: f"{abs(value):,.0f}" if abs(value) >= 1 else f"{abs(value):g}"
)


def word_stats(table: "pl.DataFrame", *, ax: Axes | None = None, outliers: int = 6) -> Axes:
    """Draw observed against expected counts, naming the most significant words on each side."""
    outliers = whole_number("outliers", outliers, 0)
    (ax,) = style.prepared(None if ax is None else [ax], 4.6)
    expected, count = table["expected"].to_numpy(), table["count"].to_numpy()
    shown = _thinned(np.log1p(expected), np.log1p(count))
    ax.plot(expected[shown], count[shown], ".", color=style.GREY, markersize=3, rasterized=True)
    ends = [expected.min(), expected.max()] if len(table) else [0, 1]
    ax.plot(ends, ends, color=style.INK, linewidth=0.7)
    ax.set_xscale("symlog", linthresh=1, linscale=0.3, subs=range(2, 10))
    ax.set_yscale("symlog", linthresh=1, linscale=0.3, subs=range(2, 10))
    _count_axes(ax, "expected count", "observed count")
    significance = table["log10_p"].to_numpy()
    for side, colour, corner in (
        (1, style.VERMILION, (0.02, 0.97)),
        (-1, style.BLUE, (0.98, 0.03)),
    ):
        rows = np.flatnonzero(side * (count - expected) > 0)
        rows = rows[np.argsort(significance[rows], kind="stable")[:outliers]]
        ax.plot(expected[rows], count[rows], "o", color=colour, markersize=4)
        # Labels are stacked in the empty corners, in the order of their points.
        for rank, row in enumerate(rows[np.argsort(-side * count[rows], kind="stable")].tolist()):
            ax.annotate(
                style.plain(table["word"][row], 24),
                (expected[row], count[row]),
                xytext=(corner[0], corner[1] - side * 0.05 * rank),
                textcoords="axes fraction",
                ha="left" if side > 0 else "right",
                va="center",
                size=9,
                family="monospace",
                color=colour,
                arrowprops={
                    "arrowstyle": "-",
                    "color": colour,
                    "linewidth": 0.4,
                    "relpos": (side > 0, 0.5),
                },
            )
    return ax


def sites(table: "pl.DataFrame", genome: Genome, *, ax: Axes | None = None) -> Axes:
    """Draw how many sites of `Index.locate` lie along the genome: forward up, reverse down."""
    (ax,) = style.prepared(None if ax is None else [ax], 2.6)
    positions.genome_axis(ax, genome.layout)
    start, end = ax.get_xlim()
    width = int(np.ceil((end - start) / _SITE_BINS))
    edges = np.arange(start, end + width, width)
    for strand, sign, colour in (("+", 1, style.VERMILION), ("-", -1, style.BLUE)):
        places = positions.midpoints(genome.layout, table.filter(strand=strand))
        counts, _ = np.histogram(np.minimum(places, end), edges)
        ax.stairs(
            sign * counts, edges, fill=True, color=colour, label=f"{strand} strand: {len(places):,}"
        )
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    ax.yaxis.set_major_formatter(_COUNTS)
    ax.set_ylabel(f"sites in\n{width:,} bases")
    ax.legend(frameon=False, fontsize=9, loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def repeats(table: "pl.DataFrame", genome: Genome, *, ax: Axes | None = None) -> Axes:
    """Draw the length of each copy of `Index.repeats` along the genome."""
    (ax,) = style.prepared(None if ax is None else [ax], 3.2)
    for label, is_many, colour in (
        ("2 copies", False, style.SKY),
        ("3 or more", True, style.VERMILION),
    ):
        rows = table.filter((table["copies"] > 2) == is_many)
        places, lengths = positions.midpoints(genome.layout, rows), rows["length"].to_numpy()
        shown = _thinned(places, np.log(lengths))
        ax.plot(places[shown], lengths[shown], ".", color=colour, label=label, rasterized=True)
    positions.genome_axis(ax, genome.layout)
    ax.set_ylabel("length of repeat")
    if table.is_empty():
        style.say_empty(ax, "no repeat is this long")
    else:
        ax.set_yscale("log")
        ax.yaxis.set_major_formatter(_COUNTS)
        ax.legend(frameon=False, fontsize=9, loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def spectrum(table: "pl.DataFrame", *, ax: Axes | None = None) -> Axes:
    """Draw `Kmers.spectrum`: how many words have each count."""
    (ax,) = style.prepared(None if ax is None else [ax], 3.2)
    ax.plot(table["count"], table["words"], ".", color=style.BLUE)
    ax.set_xscale("symlog", linthresh=1, linscale=0.3)
    ax.set_yscale("symlog", linthresh=1, linscale=0.3)
    _count_axes(ax, "count", "words")
    return ax


def _count_axes(ax: Axes, across: str, up: str) -> None:
    """Label logarithmic axes, which may span many powers of ten or less than one."""
    ax.set(xlabel=across, ylabel=up)
    ax.autoscale_view()
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(_COUNTS)
        low, high = axis.get_view_interval()
        if high < 30 * max(low, 1):
            axis.set_major_locator(MaxNLocator(6))


def _thinned(across: Array, up: Array) -> Array:
    """The numbers of a few points that cover all the others."""
    if not len(across):
        return np.empty(0, int)
    column, row = (
        ((values - values.min()) * (_CELLS / (np.ptp(values) or 1))).astype(int)
        for values in (across, up)
    )
    holder = np.full((_CELLS + 1, _CELLS + 1), -1)
    holder[column, row] = np.arange(len(across))
    return holder[holder >= 0]
