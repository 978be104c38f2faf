"""From each word's tail to a ranked table with p and q."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from sufscan.runtime.arrays import Array
from sufscan.runtime.threads import map_threads, sort_in_place, tiles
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
    if min_count:
        kept = np.flatnonzero(columns["count"][order] >= min_count)[:top]
        order, log_p, log_q = order[kept], log_p[kept], log_q[kept]
    order, log_p, log_q = order[:top], log_p[:top], log_q[:top]

    def rows(tile: slice) -> Columns:
        ranked = {name: values[order[tile]] for name, values in columns.items()}
        count, expected, variance = (ranked.pop(name) for name in ("count", "expected", "variance"))
        return {
            "count": count,
            "expected": expected,
            "variance": variance,
            "z": standardised(count - expected, variance),
            "p": np.exp(log_p[tile]),
            "log10_p": log_p[tile] / math.log(10),
            "q": np.exp(log_q[tile]),
            **ranked,
        }

    table = gather_columns(rows, tiles(0, len(order)), len(order))
    return pl.DataFrame({"word": spell(order), **table})


def gather_columns(
    work: Callable[[slice], Columns], parts: list[slice], size: int, label: str | None = None
) -> Columns:
    """Columns of `size` rows, filled part by part on all threads."""
    first = work(parts[0] if parts else slice(0, 0))
    columns = {name: np.empty(size, values.dtype) for name, values in first.items()}

    def fill(part: slice) -> None:
        for name, values in (first if part is parts[0] else work(part)).items():
            columns[name][part] = values

    map_threads(fill, parts, label)
    return columns


def _sorted(log_p: Array) -> tuple[Array, Array]:
    """A stable argsort of values up to 0, and the sorted values.

    Sorting the values with their places in the lowest bits is several times faster than an
    argsort. The few that differ only in those bits are put right afterwards.
    """
    place_bits = (1 << len(log_p).bit_length()) - 1
    keys, ranked, parts = np.empty(len(log_p), np.int64), np.empty_like(log_p), tiles(0, len(log_p))

    def make_keys(tile: slice) -> None:
        keys[tile] = ~(np.abs(log_p[tile]).view(np.int64) | place_bits) | np.r_[tile]

    def fetch(tile: slice) -> None:
        ranked[tile] = log_p[keys[tile] & place_bits]

    map_threads(make_keys, parts)
    sort_in_place(keys)
    map_threads(fetch, parts)
    muddled = np.unique(keys[:-1][ranked[1:] < ranked[:-1]] & ~place_bits)
    firsts, ends = keys.searchsorted(muddled), keys.searchsorted(muddled | place_bits, "right")
    sizes = ends - firsts
    places = np.repeat(ends - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
    righted = places[np.argsort(ranked[places], kind="stable")]
    keys[places], ranked[places] = keys[righted], ranked[righted]
    keys &= place_bits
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
