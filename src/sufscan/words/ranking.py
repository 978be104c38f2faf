"""From each word's tail to a ranked table with p and q."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from sufscan.index import moving
from sufscan.runtime.arrays import Array
from sufscan.runtime.threads import map_threads, shares, sort_in_place, tiles
from sufscan.words.model import Columns, standardised

if TYPE_CHECKING:
    import polars as pl


def ranked_table(
    columns: Columns,
    spell: Callable[[Array], "pl.Series"],
    tests: int,
    tail: str,
    min_count: int,
    top: int | None,
) -> "pl.DataFrame":
    """The rows with the smallest p first. `tests` beyond the rows count as p = 1."""
    import polars as pl

    if tail == "gaussian":
        from scipy.special import log_ndtr

        z = standardised(columns["count"] - columns["expected"], columns["variance"])
        columns["log_tail"] = np.nan_to_num(log_ndtr(-np.abs(z)))
    log_p = columns.pop("log_tail")
    if tail == "compound-poisson":
        columns |= _one_sided(log_p, columns["count"] > columns["expected"])
    log_p += math.log(2)
    order, log_p = _sorted(np.minimum(log_p, 0, out=log_p))
    log_q = _benjamini_hochberg(log_p, tests)
    if min_count or top:
        kept = np.flatnonzero(columns["count"][order] >= min_count)[:top]
        order, log_p, log_q = order[kept], log_p[kept], log_q[kept]
    # One column at a time, so that each takes the memory that the last gave up.
    ranked = {name: _reordered(columns.pop(name), order) for name in list(columns)}
    count, expected, variance = (ranked.pop(name) for name in ("count", "expected", "variance"))
    z, p = np.empty(len(order)), np.empty(len(order))

    def finish(tile: slice) -> None:
        z[tile] = standardised(count[tile] - expected[tile], variance[tile])
        np.exp(log_p[tile], out=p[tile])
        np.exp(log_q[tile], out=log_q[tile])
        log_p[tile] /= math.log(10)

    map_threads(finish, tiles(0, len(order)))
    table = {"word": spell(order), "count": count, "expected": expected, "variance": variance}
    return pl.DataFrame(table | {"z": z, "p": p, "log10_p": log_p, "q": log_q} | ranked)


def _reordered(values: Array, order: Array) -> Array:
    result = np.empty(len(order), values.dtype)
    map_threads(lambda part: moving.gather(values, order[part], result[part]), shares(len(order)))
    return result


def _sorted(log_p: Array) -> tuple[Array, Array]:
    """A stable argsort of values up to 0, and the sorted values.

    Sorting the values with their places in the lowest bits is several times faster than an
    argsort. Those that differ only in these bits are then put right by a merge sort, which is
    quick on values that are nearly in order.
    """
    place_bits = (1 << len(log_p).bit_length()) - 1
    keys, ranked, parts = np.empty(len(log_p), np.int64), np.empty_like(log_p), tiles(0, len(log_p))

    def make_keys(tile: slice) -> None:
        keys[tile] = ~(np.abs(log_p[tile]).view(np.int64) | place_bits) | np.r_[tile]

    def finish(part: slice) -> None:
        order = keys[part] & place_bits
        values = np.empty(len(order))
        moving.gather(log_p, order, values)
        righted = np.argsort(values, kind="stable")
        keys[part], ranked[part] = order[righted], values[righted]

    map_threads(make_keys, parts)
    sort_in_place(keys)
    cuts = keys.searchsorted([keys[part.start] & ~place_bits for part in parts]).tolist()
    map_threads(finish, [slice(*ends) for ends in pairwise([*cuts, len(keys)])])
    return keys, ranked


def _benjamini_hochberg(log_p: Array, tests: int) -> Array:
    log_q = np.arange(1.0, len(log_p) + 1)
    np.log(log_q, out=log_q)
    np.subtract(log_p, log_q, out=log_q)
    log_q += math.log(max(tests, 1))
    np.minimum.accumulate(log_q[::-1], out=log_q[::-1])
    np.minimum(log_q, 0, out=log_q)
    return log_q


def _one_sided(log_tail: Array, is_excess: Array) -> Columns:
    from scipy.special import ndtri_exp

    quantile = np.where(log_tail < 0, ndtri_exp(np.minimum(log_tail, -1e-300)), np.nan)
    return {
        "log10_tail": log_tail / math.log(10),
        "score": np.where(is_excess, -quantile, quantile),
    }
