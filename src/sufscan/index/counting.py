"""Count words: short ones in a table, and long ones by bisecting the suffix array."""

import numpy as np

from sufscan.core import alphabet
from sufscan.index import search_kernels, table_kernels, tables
from sufscan.index.queries import Words
from sufscan.index.text import Text
from sufscan.runtime.arrays import Array
from sufscan.runtime.threads import map_threads, tiles

_BASES_PER_BISECTION = 500
"""A table pays for itself when there is a word to look up for every so many bases."""
_BATCH = 1 << 14


def count_plain(text: Text, words: Words, strands: str) -> Array:
    """The count of each word of A, C, G and T."""
    if strands == "forward":
        return _count_forward(text, words)
    mirrored = _count_forward(text, words.mirrored())[::-1]
    if strands == "reverse":
        return mirrored
    is_palindrome = np.empty(len(words), bool)
    search_kernels.find_palindromes(words.codes, words.starts, is_palindrome)
    return np.where(is_palindrome, 0, mirrored) + _count_forward(text, words)


def rank_ranges(text: Text, words: Words) -> Array:
    """For each word of A, C, G and T, the half-open ranks of the suffixes that it begins."""
    codes, positions = text.genome.codes, text.positions
    ranks = np.empty((len(words), 2), np.int64)
    if prefix := text.longest_tabled if _are_many(text, words) else text.tabled_length:
        slots = _slots(words, prefix)
        ranks[:, 0] = text.first_ranks(prefix)[slots]
        ranks[:, 1] = ranks[:, 0] + text.table(prefix)[slots]
    else:
        ranks[:] = 0, len(positions)

    def narrow(batch: slice) -> None:
        starts = words.starts[batch.start : batch.stop + 1]
        search_kernels.narrow_ranks(codes, positions, words.codes, starts, ranks[batch])

    map_threads(narrow, tiles(0, len(words), _BATCH))
    return ranks


def commonest(text: Text, length: int, most: int) -> list[str]:
    """Up to `most` of the repeated words of `length` with the highest counts."""
    if length <= text.longest_tabled:
        counts = text.table(length)[tables.level(length)]
        chosen = _highest(counts, most)
        return _spell(chosen[counts[chosen] > 1], length)
    continues = np.append(text.lcp >= length, False)
    firsts, lasts = np.flatnonzero(continues[1:] != continues[:-1]).reshape(-1, 2).T
    starts = text.positions[firsts[_highest(lasts - firsts, most)]].tolist()
    return [alphabet.decode(text.genome.codes[start : start + length]) for start in starts]


def rarest(text: Text, length: int, most: int) -> list[str]:
    """The `most` words of `length` with the lowest counts. None past the tables' reach.

    There, a word's mean count is about 1 or less, so that absence is no sign of avoidance.
    """
    if length > text.longest_tabled:
        return []
    counts = text.table(length)[tables.level(length)]
    return _spell(_highest(counts.max() - counts, most), length)


def _highest(values: Array, most: int) -> Array:
    """The places of the `most` highest values; of equal ones, the first."""
    if len(values) <= most:
        return np.arange(len(values))
    sample = values[:: max(1, len(values) // (most << 8))]
    floor = np.sort(sample)[-most]  # no higher than the true cut, and far cheaper to find
    above = np.flatnonzero(values > floor)
    if len(above) < most:
        return np.union1d(above, np.flatnonzero(values == floor)[: most - len(above)])
    return np.sort(above[np.argsort(-values[above].astype(np.int64), kind="stable")[:most]])


def _spell(numbers: Array, length: int) -> list[str]:
    codes = numbers[:, None] >> 2 * np.arange(length - 1, -1, -1) & 3
    return [alphabet.decode(word) for word in codes.astype(np.uint8)]


def _count_forward(text: Text, words: Words) -> Array:
    longest = int(words.lengths.max(initial=1))
    table_pays = not text.is_sorted or _are_many(text, words)
    if longest <= (text.longest_tabled if table_pays else text.tabled_length):
        return text.table(longest)[_slots(words, longest)].astype(np.int64)
    ranks = rank_ranges(text, words)
    return ranks[:, 1] - ranks[:, 0]


def _are_many(text: Text, words: Words) -> bool:
    return len(words) * _BASES_PER_BISECTION > len(text.genome.codes)


def _slots(words: Words, length: int) -> Array:
    slots = np.empty(len(words), np.int64)
    table_kernels.slots_of_words(words.codes, words.starts, length, slots)
    return slots
