"""The one suffix sorter: a DNA radix sort, with libdivsufsort behind it for long repeats."""

import threading
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sufscan.core.alphabet import BASES
from sufscan.core.stretches import Stretches
from sufscan.index import moving
from sufscan.index import sort_kernels as kernels
from sufscan.index.sort_kernels import Packed
from sufscan.runtime.arrays import Array, counter_type, frozen
from sufscan.runtime.memory import require_memory
from sufscan.runtime.threads import in_own_thread, map_threads, shares, tiles

_BUCKET_SIZE = 1 << 14
_ALWAYS_SMALL = 1 << 18
_LONGEST_PREFIX = 8

# The work for each base that the radix sort may spend before it has earned any. It is all that
# is lost on a text that ends up with libdivsufsort.
_WORK_UP_FRONT = 2
_WORK_ALWAYS = 1 << 20

_WAY_OUT = "work on one record or region at a time, or with shorter words"


class Suffixes(NamedTuple):
    """The sorted suffixes of a text that start with a base."""

    positions: Array
    lcp: Array
    """The bases that each suffix shares with the one before it; 0 for the first."""


def sort_suffixes(codes: Array, text: Packed) -> Suffixes:
    """Sort the suffixes of `codes`, which must end with a break. Both paths give equal arrays."""
    require_memory(8.5 * len(codes), "sorting the suffixes", _WAY_OUT)
    positions, lcp = radix_sort(codes, text) or library_sort(codes, text)
    return Suffixes(positions, lcp)


def pack(codes: Array) -> Packed:
    """`codes` at two bits a base."""
    words = np.zeros(len(codes) // 32 + 3, np.uint64)

    def pack_part(part: slice) -> None:
        kernels.pack(frozen(codes[32 * part.start : 32 * part.stop]), words[part])

    map_threads(pack_part, tiles(0, len(words)))
    ends = np.append(Stretches.find(codes).ends, len(codes))
    block_starts = np.arange(0, len(codes), 1 << kernels.BLOCK_BITS)
    return Packed(words, ends, np.searchsorted(ends, block_starts).astype(counter_type(len(ends))))


def suffix_lengths(text: Packed, positions: Array) -> Array:
    """The number of bases from each of `positions` to the next break."""
    lengths = np.empty_like(positions)
    kernels.suffix_lengths(text, frozen(positions), lengths)
    return lengths


def runs(lcp: Array, length: int) -> list[slice]:
    """Tiles of ranks, at least one, that part no suffixes which share `length` bases."""
    cuts = [0]
    for tile in tiles(0, len(lcp))[1:]:
        cut = tile.start + int(np.argmax(lcp[tile] < length))
        cuts += [cut] if lcp[cut] < length else []
    return [slice(*ends) for ends in pairwise([*cuts, len(lcp)])]


def radix_sort(codes: Array, text: Packed) -> Suffixes | None:
    """Sort bucket by bucket inside the cache. None if repeats would make that slow."""
    if counter_type(len(codes)) is not np.uint32:
        return None
    codes = frozen(codes)
    prefix = min(_LONGEST_PREFIX, (len(codes) // _BUCKET_SIZE).bit_length() // 2 + 1)
    parts = shares(len(codes))
    sizes = np.zeros((len(parts), BASES**prefix), np.int64)

    def count_part(number: int) -> None:
        part = parts[number]
        kernels.count_buckets(codes, part.start, part.stop, prefix, sizes[number])

    map_threads(count_part, range(len(parts)))
    bounds = np.concatenate([[0], np.cumsum(sizes.sum(axis=0))])
    if _is_one_long_repeat(np.diff(bounds), prefix):
        return None
    cursors = bounds[:-1] + np.cumsum(sizes, axis=0)
    positions, keys = np.empty(bounds[-1], np.uint32), np.empty(bounds[-1], np.uint32)

    def fill_part(number: int) -> None:
        start, stop = parts[number].start, parts[number].stop
        kernels.fill_buckets(codes, start, stop, prefix, cursors[number], positions, keys)

    map_threads(fill_part, range(len(parts)))
    bounds = np.unique(bounds)
    if not _sort_buckets(text, bounds, positions, keys, prefix):
        return None
    kernels.lcp_at(text, positions, bounds[:-1], keys)
    return Suffixes(positions, keys)


def _is_one_long_repeat(bucket_sizes: Array, prefix: int) -> bool:
    """Whether one bucket holds much of the text, or three letters could fill more buckets."""
    total = bucket_sizes.sum()
    is_lopsided = bucket_sizes.max() > max(total // 8, _ALWAYS_SMALL)
    is_monotonous = total > _ALWAYS_SMALL and np.count_nonzero(bucket_sizes > 16) < 3**prefix
    return bool(is_lopsided or is_monotonous)


def _sort_buckets(text: Packed, bounds: Array, positions: Array, keys: Array, prefix: int) -> bool:
    largest = int(np.diff(bounds).max(initial=0))
    match_slots = 1 << (len(positions) >> kernels.BLOCK_BITS | 1023).bit_length()
    budget = _WORK_ALWAYS + _WORK_UP_FRONT * len(positions)
    lock, own = threading.Lock(), threading.local()

    def sort_batch(batch: Array) -> bool:
        nonlocal budget
        if not hasattr(own, "scratch"):
            own.scratch = kernels.Scratch(
                items=np.empty(largest, np.int64),
                spare=np.empty(largest, np.int64),
                digit_counts=np.empty(1 << 11, np.uint32),
                groups=np.empty((largest // 2 + 1, 4), np.uint32),
                matches=np.zeros((match_slots, 2), np.int64),
            )
        if (pooled := budget) < 0:
            return False
        left = kernels.sort_buckets(text, own.scratch, batch, positions, keys, prefix, pooled)
        with lock:
            budget = -1 if left < 0 or budget < 0 else max(0, budget + left - pooled)
        return left >= 0

    first_buckets = np.searchsorted(bounds, [tile.start for tile in tiles(0, len(positions))])
    edges = np.unique(np.append(first_buckets, len(bounds) - 1)).astype(np.int64)
    batches = [bounds[first : last + 1] for first, last in pairwise(edges)]
    return all(map_threads(sort_batch, batches, "Sorting suffixes"))


def library_sort(codes: Array, text: Packed) -> Suffixes:
    """Sort with libdivsufsort, in near-linear time whatever the text, and derive the LCP."""
    from pydivsufsort import divsufsort

    require_memory((13 if len(codes) < 2**31 else 25) * len(codes), "sorting repeats", _WAY_OUT)
    # OpenMP's threads would hang a forked child, and they end with the thread that began them.
    order = in_own_thread(partial(divsufsort, _with_breaks_lowest(codes)))
    order = order[len(codes) - Stretches.find(codes).bases :]
    dtype = counter_type(len(codes))
    positions = order.view(dtype) if order.itemsize == dtype().itemsize else order.astype(dtype)
    del order
    lcp = _derive_lcp(frozen(codes), text, frozen(positions))
    if len(text.ends) > 2:
        _order_equal_suffixes(text, positions, lcp)
    return Suffixes(positions, lcp)


def _with_breaks_lowest(codes: Array) -> Array:
    letters = np.empty_like(codes)
    for tile in tiles(0, len(codes)):
        np.multiply(codes[tile] + 1, (codes[tile] < BASES).view(np.uint8), out=letters[tile])
    return letters


def _derive_lcp(codes: Array, text: Packed, positions: Array) -> Array:
    by_position, lcp = np.empty(len(codes), positions.dtype), np.empty_like(positions)
    by_position[positions[:1]] = positions[:1]

    def link(ranks: slice) -> None:
        moving.scatter(positions[:-1][ranks], positions[1:][ranks], by_position)

    def measure(part: slice) -> None:
        kernels.lcp_by_position(text, codes[part], part.start, by_position[part])

    def collect(ranks: slice) -> None:
        moving.gather(by_position, positions[ranks], lcp[ranks])

    map_threads(link, shares(len(positions)))
    map_threads(measure, shares(len(codes)))
    map_threads(collect, shares(len(positions)))
    return lcp


def _order_equal_suffixes(text: Packed, positions: Array, lcp: Array) -> None:
    """libdivsufsort orders equal suffixes by what follows their break; order them by position."""

    def repeats_previous(ranks: slice) -> Array:
        is_equal: Array = suffix_lengths(text, positions[ranks]) == lcp[ranks]
        return is_equal

    def order_tile(ranks: slice) -> None:
        part, later = positions[ranks], follows[ranks]
        tied = np.flatnonzero(later | np.roll(later, -1))
        part[tied] = part[tied][np.lexsort((part[tied], np.cumsum(~later[tied])))]

    follows = np.concatenate(map_threads(repeats_previous, tiles(0, len(positions))))
    map_threads(order_tile, runs(follows, 1))
