"""The profile across scales: the best one at every position, and all of them at one position."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sufscan.core import alphabet
from sufscan.core.genome import Genome
from sufscan.core.layout import Region
from sufscan.core.track import Track, check_shape
from sufscan.entropic.density import Density
from sufscan.entropic.grid import PHIS, Grid
from sufscan.index.index import Index
from sufscan.runtime.errors import positive_number, several, whole_number

if TYPE_CHECKING:
    import polars as pl

LENGTHS = range(1, 11)


class BestScale(NamedTuple):
    """At each position, the highest profile value and the length and phi that give it."""

    score: Track
    length: Track
    phi: Track


def best_scale(
    source: Genome | Index,
    *,
    lengths: int | Iterable[int] = LENGTHS,
    phis: float | Iterable[float] = PHIS,
    bin: int | None = None,
    view: str | None = None,
) -> BestScale:
    """The length and phi at which each position's word stands out most.

    Only lengths at which the word occurs at least twice compete; where there is none, all three
    tracks are NaN. Ties go to the shorter length, then to the smaller phi.

    Parameters
    ----------
    lengths, phis
        The grid to search.
    bin, view
        As for `entropic_profile`.

    Examples
    --------
    >>> import sufscan as ss
    >>> genome = ss.read("example:ecoli").leading_strands(ori=3_923_499, ter=1_588_800)
    >>> best = ss.best_scale(genome, view="NC_000913.2:35,840-35,840")
    >>> [round(float(track["NC_000913.2"][0]), 2) for track in best]
    [8.08, 9.0, 5.0]
    """
    lengths, phis = (
        several("lengths", lengths, whole_number),
        several("phis", phis, positive_number),
    )
    index = Index.of(source)
    check_shape(index.genome, bin, view)
    grid = Grid(index, lengths[-1], phis)
    labels = ("entropic profile at the best scale", "best length", "best phi")
    tables = zip(grid.best_tables(lengths), labels, strict=True)
    return BestScale(*(grid.tree.track(*table, bin=bin, view=view) for table in tables))


def scale_surface(
    source: Genome | Index,
    position: int,
    *,
    chrom: str | None = None,
    lengths: int | Iterable[int] = LENGTHS,
    phis: float | Iterable[float] = PHIS,
) -> "pl.DataFrame":
    """The profile at one position, for every length and phi.

    Parameters
    ----------
    position
        The last base of the words, 0-based.
    chrom
        The record; needed only if there are several.

    Returns
    -------
    A table of length, phi, score, word and count. Where no word of a length ends at the
    position, the score is NaN and the word and count are null.

    Examples
    --------
    >>> import sufscan as ss
    >>> surface = ss.scale_surface(ss.Genome("ACGTACGAACGT"), 3, lengths=[2, 4], phis=1)
    >>> surface.select("word", "count").rows()
    [('GT', 2), ('ACGT', 2)]
    """
    import polars as pl

    lengths, phis = (
        several("lengths", lengths, whole_number),
        several("phis", phis, positive_number),
    )
    index = Index.of(source)
    context = _context(index.genome, chrom, whole_number("position", position, 0), lengths[-1])
    fitting = [length for length in lengths if length <= len(context)]
    scores = np.full((len(lengths), len(phis)), np.nan)
    counts: list[int | None] = [None] * len(lengths)
    if fitting:
        grid = Grid(index, fitting[-1], phis)
        suffix_counts = grid.suffix_counts([context[-fitting[-1] :]])
        rows = np.array(fitting) - 1
        scores[: len(rows)] = grid.scores(suffix_counts)[0, rows]
        counts[: len(rows)] = suffix_counts[0, rows].tolist()
        # The grid's unit can underflow past the end of a repeat that fills its whole record.
        for row, column in np.argwhere(np.isnan(scores[: len(rows)])):
            density = Density(index.tree(fitting[row], reverse=True), phis[column])
            surplus = suffix_counts[0, : fitting[row]] - density.baseline
            scores[row, column] = density.standardised(density.weights[1:] @ surplus)
    words = [context[-length:] if length <= len(context) else None for length in lengths]
    row_of = np.repeat(np.arange(len(lengths)), len(phis))
    return pl.DataFrame(
        {
            "length": np.array(lengths)[row_of],
            "phi": np.tile(phis, len(lengths)),
            "score": scores.ravel(),
            "word": pl.Series(words, dtype=pl.String).gather(row_of),
            "count": pl.Series(counts, dtype=pl.Int64).gather(row_of),
        }
    )


def _context(genome: Genome, chrom: str | None, position: int, longest: int) -> str:
    """The longest word, up to `longest`, that ends at a position."""
    name = genome.names[genome.layout.number(chrom)]
    _, last = genome.layout.select(str(Region(name, position, position + 1)))
    codes = genome.codes[max(0, last + 1 - longest) : last + 1]
    return alphabet.decode(codes[np.flatnonzero(codes >= alphabet.BASES).max(initial=-1) + 1 :])
