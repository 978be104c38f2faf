"""Kernels that move values to and from scattered places, loading ahead of themselves."""

from sufscan.runtime.arrays import Array
from sufscan.runtime.jit import kernel, prefetch, unsigned

_AHEAD = 32


@kernel
def gather(table: Array, places: Array, out: Array) -> None:
    """out[i] = table[places[i]]"""
    for number in range(len(places)):
        if number + _AHEAD < len(places):
            prefetch(table, places[number + _AHEAD])
        out[number] = table[unsigned(places[number])]


@kernel
def scatter(values: Array, places: Array, table: Array) -> None:
    """table[places[i]] = values[i]"""
    for number in range(len(places)):
        if number + _AHEAD < len(places):
            prefetch(table, places[number + _AHEAD])
        table[unsigned(places[number])] = values[number]


@kernel
def tally(places: Array, table: Array) -> None:
    """table[places[i]] += 1"""
    for number in range(len(places)):
        if number + _AHEAD < len(places):
            prefetch(table, places[number + _AHEAD])
        table[unsigned(places[number])] += 1
