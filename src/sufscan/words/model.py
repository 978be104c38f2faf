"""A Markov chain fitted to a genome, and what it says about families of words."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from sufscan.core.alphabet import BASES
from sufscan.index.index import Index
from sufscan.index.subwords import PHASES, Counter, subword_counter
from sufscan.runtime.arrays import Array, frozen
from sufscan.runtime.errors import SufscanError
from sufscan.words import moment_kernels, tail_kernels
from sufscan.words.families import Families

Columns = dict[str, Array]

_LARGEST_CLUMPED_FAMILY = 256


@dataclass(frozen=True)
class Settings:
    """The checked options of `word_stats`."""

    both: bool
    skew: bool
    phases: tuple[int, ...]
    """Empty for a model without phases."""
    bernoulli: bool
    tail: str


class Model:
    """The chain of one order, for words of one length. It may be used from any thread."""

    def __init__(
        self, index: Index, length: int, order: int, settings: Settings, words: int
    ) -> None:
        self.length, self.order, self.settings = length, order, settings
        self._index = index
        # The formulas ignore the words that record ends cut short. In short contigs p must not.
        stretches = index.genome.stretches
        self._room = stretches.windows(length) / max(stretches.windows(order + 1), 1)

        def counter(size: int) -> Counter:
            return subword_counter(index.text(), size, bool(settings.phases), words)

        self._count_words, self._count_subwords = counter(length), counter(order + 1)

    def measure(self, families: Families, observed: Array | None = None) -> Columns:
        """Each family's count, expected count, variance and log tail, and any further columns.

        `observed` spares looking up the families' counts, if the caller has them.
        """
        settings = self.settings
        counts, contexts = self._count_subwords(families.letters, families.phases)
        expected = np.empty(len(counts))
        moment_kernels.expected_counts(counts, contexts, expected)
        is_maximal = counts.shape[1] == 2 and len(counts) == len(families.starts) - 1
        if observed is None or settings.skew or settings.phases or is_maximal:
            by_member, prefixes = self._count_words(families.letters, families.phases)
            by_member = by_member[:, 0]
            observed = families.totals(by_member * families.is_own)
        observed = observed.astype(np.int64)
        mean = families.totals(expected * families.is_own)

        def variance_of(weights: Array) -> Array:
            return _variances(families, weights, expected, counts, contexts, bool(settings.phases))

        log_tail = np.empty(len(mean))
        if is_maximal:
            middles = np.maximum(contexts[:, 1], 1)
            variance = np.maximum(
                mean * (1 - counts[:, 0] / middles) * (1 - counts[:, 1] / middles), 0
            )
            if settings.tail == "calibrated":
                margins = prefixes[:, 0].copy(), counts[:, 1].copy(), middles
                tail_kernels.given_margins(observed, *margins, _log_factorials(), log_tail)
        else:
            variance = variance_of(families.is_own.astype(float))
            if settings.tail == "calibrated":
                moments, work = (mean * self._room, variance * self._room), np.empty((8, 1))
                tail_kernels.given_moments(observed, *moments, _log_factorials(), work, log_tail)
        columns = {"count": observed, "expected": mean, "variance": variance, "log_tail": log_tail}
        if settings.tail == "compound-poisson":
            columns |= _clumped(families, observed, expected, counts, contexts)
        if settings.bernoulli:
            columns |= self._bernoulli(mean)
        if settings.skew:
            mirrored = families.totals(by_member * families.is_mirror)
            sizes = np.diff(families.starts)
            weights = np.repeat(mirrored, sizes) * families.is_own.astype(float)
            weights -= np.repeat(observed, sizes) * families.is_mirror
            lead = observed * families.totals(expected * families.is_mirror) - mirrored * mean
            columns |= {"reverse_count": mirrored, "skew": standardised(lead, variance_of(weights))}
        return columns

    def _bernoulli(self, order_0_expected: Array) -> Columns:
        stretches = self._index.genome.stretches
        chance = order_0_expected / max(stretches.bases, 1)
        expected = stretches.windows(self.length) * chance
        return {"expected": expected, "variance": expected * (1 - chance)}


def standardised(excess: Array, variance: Array) -> Array:
    """`excess` in standard deviations; NaN where the variance is not positive."""
    scores: Array = excess / np.sqrt(np.where(variance > 0, variance, np.nan))
    return scores


@cache
def _log_factorials() -> Array:
    from scipy.special import gammaln

    return frozen(gammaln(np.arange(1, 1 << 15)))


def _variances(
    families: Families,
    weights: Array,
    expected: Array,
    counts: Array,
    contexts: Array,
    phased: bool,
) -> Array:
    largest, length = int(np.diff(families.starts).max(initial=1)), families.letters.shape[1]
    subwords = counts.shape[1]
    kinds = min(largest * subwords, PHASES * BASES ** min(length - subwords + 1, 20))
    cells = 1 << max(4 * kinds, 4 * largest, 1023).bit_length()
    pools = moment_kernels.Pools(
        np.empty(cells, np.int64), np.empty(cells), np.zeros(cells, np.int64)
    )
    hashes = moment_kernels.Hashes(
        np.zeros((largest, length + 1), np.int64), *np.empty((2, length + PHASES), np.int64)
    )
    out = np.empty(len(families.starts) - 1)
    moment_kernels.variances(
        families, weights, expected, counts, contexts, phased, pools, hashes, out
    )
    return out


def _clumped(
    families: Families, observed: Array, expected: Array, counts: Array, contexts: Array
) -> Columns:
    """The compound Poisson tail, and the chance that a site is overlapped by the next."""
    kept = np.flatnonzero(families.is_own & (expected > 0))
    starts = np.searchsorted(kept, families.starts)
    largest = int(np.diff(starts).max(initial=1))
    if largest > _LARGEST_CLUMPED_FAMILY:
        raise SufscanError(
            f"the compound Poisson tail takes families of up to {_LARGEST_CLUMPED_FAMILY} words, "
            f"and one has {largest:,}; use the default tail"
        )
    log_tail, overlap = np.zeros(len(observed)), np.zeros(len(observed))
    members = families.letters[kept], expected[kept], counts[kept], contexts[kept]
    work = np.empty((6 + largest, largest))
    tail_kernels.given_clumps(observed, starts, *members, work, log_tail, overlap)
    return {"log_tail": log_tail, "overlap": overlap}
