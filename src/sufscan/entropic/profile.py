"""The entropic profile at one word length and one phi."""

from dataclasses import replace

import numpy as np

from sufscan.core.genome import Genome
from sufscan.core.track import Track, check_shape
from sufscan.entropic.density import Density
from sufscan.index.index import Index
from sufscan.runtime.errors import check_choice, positive_number, whole_number

_NORMALIZATIONS = {
    "z": (Density.standardised, "entropic profile"),
    "log": (Density.logarithm, "log density"),
    "max": (Density.share_of_maximum, "density / maximum"),
}


def entropic_profile(
    source: Genome | Index,
    *,
    length: int = 8,
    phi: float = 10.0,
    normalize: str = "z",
    anchor: str = "end",
    bin: int | None = None,
    view: str | None = None,
) -> Track:
    """How common the word at each position is, with all its shorter suffixes weighed in.

    This is the profile of Vinga and Almeida (2007, doi:10.1186/1471-2105-8-393). It is NaN where
    no word of the full length fits.

    Parameters
    ----------
    length
        The longest word, from 1 up.
    phi
        Above 0. Each further letter weighs 4 * phi times more, so a large phi stresses the whole
        word and a small one its last few letters.
    normalize
        ``"z"``: standard deviations above the genome's mean density, NaN if nothing varies.
        ``"log"``: the natural logarithm of the density. ``"max"``: the density over its maximum.
    anchor
        ``"end"`` scores the words that end at a position, ``"start"`` those that start there.
        FastEP's profile is ``normalize="max", anchor="start"``.
    bin
        Give the mean of every so many bases.
    view
        Give only this region, such as ``"chr20:1,001-2,000"``, of the whole genome's profile.

    Examples
    --------
    >>> import sufscan as ss
    >>> genome = ss.read("example:ecoli").leading_strands(ori=3_923_499, ter=1_588_800)
    >>> track = ss.entropic_profile(genome, length=8, phi=10)
    >>> track.word("NC_000913.2", 35_839), round(float(track["NC_000913.2"][35_839]), 3)
    ('GCTGGTGG', 8.036)
    """
    length, phi = whole_number("length", length), positive_number("phi", phi)
    check_choice("normalize", normalize, _NORMALIZATIONS)
    check_choice("anchor", anchor, ("end", "start"))
    index = Index.of(source)
    check_shape(index.genome, bin, view)
    transform, quantity = _NORMALIZATIONS[normalize]
    label = f"{quantity} (length {length}, phi {phi:g})"
    if length > index.genome.stretches.longest:
        return Track.compute(
            index.genome, lambda _, out: out.fill(np.nan), label, bin=bin, view=view
        )

    tree = index.tree(length, reverse=anchor == "end")
    density = Density(tree, phi)
    (table,) = tree.tables(lambda branch: transform(density, density.excess(branch)))
    track = tree.track(table, label, bin=bin, view=view)
    return replace(track, word_length=length, word_anchor=anchor)
