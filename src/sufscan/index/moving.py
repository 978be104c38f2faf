"""Kernels that move values to and from scattered places, loading ahead of themselves."""

from sufscan.runtime.arrays import Array
from sufscan.runtime.jit import inline, kernel, prefetch, unsigned

_AHEAD = 64
_CACHED = 1 << 17
"""A table of this size stays in the cache anyway."""


@inline
def _load_ahead(table: Array, places: Array, number: int) -> None:
    if len(table) > _CACHED:
        prefetch(table, places[unsigned(min(number + _AHEAD, len(places) - 1))])


@kernel
def gather(table: Array, places: Array, out: Array) -> None:
    """out[i] = table[places[i]]"""
    for number in range(len(places)):
        _load_ahead(table, places, number)
        out[number] = table[unsigned(places[number])]


@kernel
def scatter(values: Array, places: Array, table: Array) -> None:
    """table[places[i]] = values[i]"""
    for number in range(len(places)):
        _load_ahead(table, places, number)
        table[unsigned(places[number])] = values[number]


@kernel
def tally(places: Array, table: Array) -> None:
    """table[places[i]] += 1"""
    for number in range(len(places)):
        _load_ahead(table, places, number)
        table[unsigned(places[number])] += 1
