"""The regions that set a target apart from a background, with no parameters to choose."""

from typing import TYPE_CHECKING

import numpy as np

from sufscan.core.genome import Genome
from sufscan.core.intervals import flat_bounds, spanned
from sufscan.index.contrast import Contrast
from sufscan.index.index import Index
from sufscan.peculiar.compositions import checked_pair, hit_table
from sufscan.peculiar.evidence import SHORT_WORD, WORD, Evidence, count_in, medians
from sufscan.peculiar.mining import Miner
from sufscan.runtime.errors import SufscanError

if TYPE_CHECKING:
    import polars as pl


def peculiar_regions(target: Genome | Index, background: Genome | Index) -> "pl.DataFrame":
    """The regions of `target` that stand out against `background`: rRNA, mobile elements.

    Returns
    -------
    A table in genome order of chrom, start, end and these columns:

    kind
        ``"conserved"`` if the region shares long words with the background, as rRNA does, and
        otherwise ``"specific"``, as mobile elements are.
    copies, background_copies
        The median count of the region's 25-mers in the target, and that of its repeat family's
        shared 25-mers in the background; both strands count.
    shared_words, hits
        How many of its 25-mers the background has, and how many compositions start in it.
    evidence
        Which of ``repeat``, ``shared`` and ``compositions`` it rests on, joined by ``+``.

    Examples
    --------
    >>> import sufscan as ss
    >>> regions = ss.peculiar_regions(ss.read("example:hpylori"), ss.read("example:ecoli"))
    >>> regions.filter(kind="conserved")["copies"].unique().to_list()
    [2]
    """
    return regions_and_hits(target, background)[0]


def regions_and_hits(
    target: Genome | Index, background: Genome | Index
) -> tuple["pl.DataFrame", "pl.DataFrame"]:
    """The tables of `peculiar_regions` and of the default `peculiar_compositions`, in one sort."""
    import polars as pl

    genome, other = checked_pair(target, background)
    contrast = Contrast(genome, other, "both", least=2, lengths=[WORD, SHORT_WORD])
    evidence = Evidence(contrast)
    is_all_shared = 0 < len(evidence.shared_at) == genome.stretches.windows(WORD)
    if is_all_shared and other.stretches.bases < 2 * genome.stretches.bases:
        raise SufscanError(
            "the background is the target itself, so nothing sets them apart; give another genome"
        )
    found = Miner(contrast, theta_t=2.0, power=1).automatic()
    hits = hit_table(contrast, found)
    spans, background_copies = evidence.regions(found)
    grounds = {
        "repeat": pl.col("copies") > 1,
        "shared": pl.col("background_copies") > 0,
        "compositions": pl.col("hits") > 0,
    }
    named = [pl.when(holds).then(pl.lit(name)) for name, holds in grounds.items()]
    words = spanned(spans[0], spans[1] - WORD + 1)
    table = genome.layout.flat_intervals(*spans).with_columns(
        kind=pl.Series(["specific", "conserved"]).gather(np.minimum(background_copies, 1)),
        copies=np.maximum(medians(spans, words, evidence.copies), 1),
        background_copies=background_copies,
        shared_words=count_in(spans, evidence.shared_at),
        hits=count_in(spans, flat_bounds(genome.layout, hits)[0]),
    )
    return table.with_columns(evidence=pl.concat_str(named, separator="+", ignore_nulls=True)), hits
