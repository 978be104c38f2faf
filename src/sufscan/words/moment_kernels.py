"""Kernels for the expected count and variance of word families under a fitted Markov chain.

For a word and an order m, `counts[j]` is the count of its j-th subword of m + 1 letters, and
`contexts[j]` that of the same subword's first m letters followed by any base.

The variance sums over pairs of members that share a subword, or in which one ends as the other
begins. Members are therefore pooled by a 64-bit hash of those letters, which makes it linear in
the size of a family.
"""

from typing import NamedTuple

from sufscan.runtime.arrays import Array
from sufscan.runtime.jit import choose, inline, kernel, unsigned
from sufscan.words.families import Families

_BASE = 0x2545F4914F6CDD1D
_PHASE_SALT = 0x1B03738712FAD5C9
_RESOLUTION = 1e-12
"""A variance this small beside its terms is rounding: the model fixes the count."""


class Pools(NamedTuple):
    """A hash table of sums. A cell is in use only if it bears the current round."""

    keys: Array
    sums: Array
    rounds: Array


class Hashes(NamedTuple):
    """Working space for hashing any part of a family's members."""

    prefixes: Array
    """For each member, the hash of each of its prefixes."""
    powers: Array
    salts: Array
    """What is added to a hash for the phase in which its letters end."""


@kernel
def expected_counts(counts: Array, contexts: Array, expected: Array) -> None:
    """Each word's expected count."""
    for word in range(len(expected)):
        expected[word] = counts[word, 0] * _onward(counts[word], contexts[word], 1)


@inline
def _onward(counts: Array, contexts: Array, first: int) -> float:
    """The chance of a word's subwords from `first` on, given the letters before."""
    chance = 1.0
    for offset in range(first, len(counts)):
        chance *= counts[unsigned(offset)] / max(contexts[unsigned(offset)], 1)
    return chance


@inline
def _add(pools: Pools, round: int, key: int, amount: float) -> float:
    """Add to a pool, and return what it held."""
    mask = unsigned(len(pools.keys) - 1)
    cell = unsigned(key >> 36) & mask
    while (pools.rounds[cell] == round) & (pools.keys[cell] != key):
        cell = (cell + unsigned(1)) & mask
    held: float = choose(pools.rounds[cell] == round, pools.sums[cell], 0.0)
    pools.rounds[cell], pools.keys[cell], pools.sums[cell] = round, key, held + amount
    return held


@inline
def _key(hashes: Hashes, row: int, start: int, end: int, phase: int) -> int:
    """The hash of a member's letters [start, end), with the phase in which they end."""
    before = hashes.prefixes[unsigned(row), unsigned(start)] * hashes.powers[unsigned(end - start)]
    letters = hashes.prefixes[unsigned(row), unsigned(end)] - before
    return int(letters + hashes.salts[unsigned(end + phase)])


@kernel
def variances(
    families: Families,
    weights: Array,
    expected: Array,
    counts: Array,
    contexts: Array,
    phased: bool,
    pools: Pools,
    hashes: Hashes,
    out: Array,
) -> None:
    """The variance of each family's weighted sum of counts, allowing for the chain's fit."""
    length, subwords = families.letters.shape[1], counts.shape[1]
    order, round, power = length - subwords, 0, 1
    for size in range(length + 3):
        hashes.powers[size], power = power, power * _BASE
        hashes.salts[size] = size % 3 * _PHASE_SALT if phased else 0
    for family in range(len(out)):
        first, end = families.starts[family], families.starts[family + 1]
        round += 1
        gained = lost = 0.0
        for member in range(first, end):
            row, phase, prefix = member - first, families.phases[member], 0
            letters, prefixes = families.letters[member], hashes.prefixes[row]
            for size in range(length):
                prefixes[size + 1] = prefix = (prefix + letters[size] + 1) * _BASE
            mass = weights[member] * expected[member]
            gained += weights[member] * mass
            own, before = counts[member], contexts[member]
            for at in range(subwords if mass != 0 else 0):
                held = _add(pools, round, _key(hashes, row, at, at + order + 1, phase), mass)
                lost += (2 * held + mass) * mass / own[at]
                if at:
                    held = _add(pools, round, _key(hashes, row, at, at + order, phase), mass)
                    gained += (2 * held + mass) * mass / before[at]

        for shift in range(1, subwords):
            endings = beginnings = 0  # a bit for each hash: at most shifts, nothing overlaps
            for member in range(first, end):
                row, phase = member - first, families.phases[member]
                endings |= 1 << (_key(hashes, row, shift, length, phase) >> 58 & 63)
                beginnings |= 1 << (_key(hashes, row, 0, length - shift, phase) >> 58 & 63)
            if endings & beginnings == 0:
                continue
            round += 1
            for member in range(first, end):
                key = _key(hashes, member - first, shift, length, families.phases[member])
                _add(pools, round, key, weights[member] * expected[member])
            for member in range(first, end):
                key = _key(hashes, member - first, 0, length - shift, families.phases[member])
                onward = _onward(counts[member], contexts[member], subwords - shift)
                gained += 2 * _add(pools, round, key, 0.0) * weights[member] * onward
        out[family] = gained - lost if gained - lost > _RESOLUTION * lost else 0.0
