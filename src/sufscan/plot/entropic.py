"""Figures of the entropic profile's scales and motifs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from sufscan.plot import style

if TYPE_CHECKING:
    import polars as pl

_MOST_LINES = 12
_KINDS = {"over": style.VERMILION, "under": style.BLUE}


def surface(table: "pl.DataFrame", *, axes: Sequence[Axes] | None = None) -> list[Axes]:
    """Draw a `scale_surface` on two axes: against length for each phi, and the other way round."""
    by_length, by_phi = panels = style.prepared(axes, 3.4, panels=2)
    scored = table.drop_nans("score")
    _draw_lines(by_length, scored, "length", "phi")
    _draw_lines(by_phi, scored, "phi", "length")
    by_length.set(xlabel="word length", ylabel="entropic profile")
    by_length.xaxis.set_major_locator(MaxNLocator(integer=True))
    by_phi.set_xlabel("phi")
    if scored.is_empty():
        style.say_empty(by_length, "no word ends here")
        return panels
    best = scored.row(scored["score"].arg_max() or 0, named=True)
    for ax, along in zip(panels, ("length", "phi"), strict=True):
        ax.plot(best[along], best["score"], "o", ms=10, mfc="none", mec=style.VERMILION, mew=1.5)
    by_length.set_title(
        f"highest: {style.plain(best['word'], 20)}, {best['score']:.2f} at phi {best['phi']:g}",
        loc="left",
        size=10,
    )
    return panels


def motifs(table: "pl.DataFrame", *, ax: Axes | None = None) -> Axes:
    """Draw the scores of a table of `motifs` as bars."""
    (ax,) = style.prepared(None if ax is None else [ax], 1.0 + 0.22 * max(len(table), 4))
    for kind, colour in _KINDS.items():
        rows = np.flatnonzero((table["kind"] == kind).to_numpy())
        if len(rows):
            bars = ax.barh(rows, table["score"][rows], color=colour, label=f"{kind}-represented")
            ax.bar_label(bars, [f"{n:,} sites" for n in table["count"][rows]], padding=3, size=8)
    ax.set_yticks(range(len(table)), table["word"].to_list(), family="monospace", size=9)
    ax.use_sticky_edges = False
    ax.margins(x=0.12, y=0.02)
    ax.yaxis.set_inverted(True)
    ax.set_xlabel("entropic profile (standard deviations from the genome's mean)")
    if table.is_empty():
        style.say_empty(ax, "no word stands out from chance")
    else:
        ax.legend(frameon=False, loc="lower right")
    return ax


def _draw_lines(ax: Axes, table: "pl.DataFrame", along: str, each: str) -> None:
    lines = table.sort(each, along).partition_by(each)
    shown = np.unique(np.linspace(0, len(lines) - 1, min(len(lines), _MOST_LINES)).astype(int))
    colours = colormaps[style.ORDERED_COLOURS](np.linspace(0.85, 0, len(shown)))
    for number, colour in zip(shown, colours, strict=True):
        line = lines[number]
        marker = "." if len(line) <= 40 else ""
        ax.plot(line[along], line["score"], marker=marker, color=colour, label=f"{line[each][0]:g}")
    if lines:
        ax.legend(title=each, frameon=False, fontsize=8, loc="upper left", bbox_to_anchor=(1, 1.05))
