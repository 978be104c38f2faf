"""Peculiar compositions: words common in a target, made of parts common in a background."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from sufscan.core import alphabet
from sufscan.core.accuracy import Truth
from sufscan.core.genome import Genome
from sufscan.core.intervals import merged, spanned
from sufscan.index.contrast import STRANDS, Contrast
from sufscan.index.index import Index
from sufscan.peculiar.mining import ETAS, Hits, Miner, outermost
from sufscan.runtime import progress
from sufscan.runtime.errors import (
    SufscanError,
    check_choice,
    positive_number,
    several,
    whole_number,
)
from sufscan.runtime.memory import require_memory

if TYPE_CHECKING:
    import polars as pl

_TRAINING_THETAS = tuple(tenths / 10 for tenths in range(12, 36))


def peculiar_compositions(
    target: Genome | Index,
    background: Genome | Index,
    *,
    theta_b: float | None = None,
    theta_t: float = 2.0,
    eta: int | None = None,
    strands: str = "both",
    power: int = 1,
) -> "pl.DataFrame":
    """The occurrences of peculiar compositions in `target` that lie inside no other.

    A composition occurs `eta` times or more in the target, is `theta_t` times more frequent there
    than in the background, and splits into two parts that are each `theta_b` times more frequent
    in the background (Ikeda, Maruyama and Kuhara 2013, doi:10.5220/0004241203080311).

    Parameters
    ----------
    theta_b
        Left out, the least at which hits start in at most 2.5% of the target's 1 kb windows.
    eta
        At least 2. Left out, the hits at 2, 3, 4, 6 and 8 are joined.
    strands
        ``"both"`` counts on both strands and ``"forward"`` on one. ``"complement"`` adds the
        complement without reversing it, which with ``power=2`` reproduces the paper.
    power
        A frequency is a count divided by the number of bases to this power: 0, 1 or 2.

    Returns
    -------
    A table in genome order of chrom, start, end, word, split (the first part's length),
    target_count, background_count, and the theta_b and eta that found the hit.

    Examples
    --------
    >>> target, background = Genome("ACGAC"), Genome("AAAAATCCCCC")
    >>> hits = peculiar_compositions(target, background, theta_b=2, strands="forward", power=0)
    >>> hits.select("start", "word", "split", "target_count", "background_count").rows()
    [(0, 'AC', 1, 2, 0), (3, 'AC', 1, 2, 0)]
    """
    etas = ETAS if eta is None else (whole_number("eta", eta, 2),)
    theta_b = None if theta_b is None else positive_number("theta_b", theta_b)
    miner = _miner(target, background, theta_t, etas[0], strands, power)
    found = miner.automatic(etas) if theta_b is None else [miner.hits(theta_b, etas[0])]
    return hit_table(miner.contrast, found)


def peculiar_sweep(
    target: Genome | Index,
    background: Genome | Index,
    *,
    theta_b: float | Iterable[float] = _TRAINING_THETAS,
    theta_t: float = 2.0,
    eta: int | Iterable[int] = ETAS,
    strands: str = "both",
    power: int = 1,
    features: "pl.DataFrame | None" = None,
    beta: float = 0.25,
) -> "pl.DataFrame":
    """Mine at every pair of `theta_b` and `eta`, sorting only once.

    With `features` this is the paper's training: each setting is scored against them by base, as
    in `evaluate`, and the best comes first. Other arguments are those of `peculiar_compositions`.

    Returns
    -------
    A table of theta_b, eta and the numbers of hits, regions (runs of bases that hits cover) and
    bases; with `features`, also precision, recall and f.

    Examples
    --------
    >>> target, background = Genome("ACGAC"), Genome("AAAAATCCCCC")
    >>> options = {"eta": 2, "strands": "forward", "power": 0}
    >>> peculiar_sweep(target, background, theta_b=[2, 2.5], **options).rows()
    [(2.0, 2, 2, 2, 4), (2.5, 2, 0, 0, 0)]
    """
    import polars as pl

    thetas = several("theta_b", theta_b, positive_number)
    etas = several("eta", eta, lambda name, value: whole_number(name, value, 2))
    truth = None if features is None else Truth(features, Index.of(target).genome, beta)
    miner = _miner(target, background, theta_t, etas[0], strands, power)

    def rows() -> Iterator[dict[str, float]]:
        for least, theta in progress.steps(
            product(etas, thetas), "Mining", len(etas) * len(thetas)
        ):
            hits = miner.hits(theta, least)
            starts, ends = merged(hits.starts, hits.starts + hits.lengths)
            row = {"theta_b": theta, "eta": least, "hits": len(hits.starts), "regions": len(starts)}
            row["bases"] = int((ends - starts).sum())
            scores = truth.by_base(starts, ends) if truth else {}
            yield row | {name: scores[name] for name in ("precision", "recall", "f") if scores}

    table = pl.DataFrame(list(rows()))
    return table.sort("f", descending=True, maintain_order=True) if truth else table


def checked_pair(target: Genome | Index, background: Genome | Index) -> tuple[Genome, Genome]:
    """The two genomes, if the background has anything to compare with."""
    genomes = Index.of(target).genome, Index.of(background).genome
    if not genomes[1].stretches.bases:
        raise SufscanError("the background holds no A, C, G or T; give another genome")
    return genomes


def hit_table(contrast: Contrast, found: Sequence[Hits]) -> "pl.DataFrame":
    """The table of the hits, from one setting or several, that lie inside no other."""
    import polars as pl

    none = np.empty(0, np.int64)
    starts, lengths, splits = (
        np.concatenate([none, *(hits[n] for hits in found)]) for n in range(3)
    )
    settings = np.repeat(np.arange(len(found)), [len(hits.starts) for hits in found])
    order = np.lexsort((-lengths, starts))
    kept = order[outermost((starts + lengths)[order])]
    starts, lengths, genome = starts[kept], lengths[kept], contrast.target
    require_memory(20 * int(lengths.sum()), "spelling out these hits", "raise theta_b or eta")
    letters = genome.codes[spanned(starts, starts + lengths + 1)]
    letters[np.cumsum(lengths + 1) - 1] = alphabet.SEPARATOR
    in_target, in_background = contrast.counts(starts, lengths)
    return genome.layout.flat_intervals(starts, starts + lengths).with_columns(
        word=pl.Series(alphabet.decode(letters).split(), dtype=pl.String),
        split=splits[kept],
        target_count=in_target,
        background_count=in_background,
        theta_b=np.array([hits.theta_b for hits in found], float)[settings[kept]],
        eta=np.array([hits.eta for hits in found], np.int64)[settings[kept]],
    )


def _miner(
    target: Genome | Index,
    background: Genome | Index,
    theta_t: float,
    least: int,
    strands: str,
    power: int,
) -> Miner:
    check_choice("strands", strands, STRANDS)
    if power not in (0, 1, 2):
        raise SufscanError(f"power must be 0, 1 or 2, not {power!r}")
    theta_t = positive_number("theta_t", theta_t)
    return Miner(Contrast(*checked_pair(target, background), strands, least), theta_t, power)
