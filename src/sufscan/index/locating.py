"""Find the sites of IUPAC patterns, through the suffix array or by scanning the text."""

from typing import NamedTuple

import numpy as np

from sufscan.core import alphabet
from sufscan.core.genome import Genome
from sufscan.core.stretches import Stretches
from sufscan.index import counting
from sufscan.index import search_kernels as kernels
from sufscan.index.queries import Words
from sufscan.index.text import Text
from sufscan.runtime.arrays import Array, frozen
from sufscan.runtime.errors import SufscanError
from sufscan.runtime.threads import map_threads, tiles

_SCANS_PER_SORT = 12
_BASES_PER_CANDIDATE = 64
"""Checking one candidate from the suffix array costs as much as scanning so many bases."""


class Sites(NamedTuple):
    """Where a pattern starts, in flat positions, and whether it is on the reverse strand."""

    starts: Array
    is_reverse: Array


def find_sites(text: Text, patterns: list[Array], strands: str, circular: bool) -> list[Sites]:
    """The sites of each pattern. One that matches on both strands is listed once, as forward."""
    layout = text.genome.layout
    if circular and (layout.lengths != layout.full_lengths).any():
        raise SufscanError("circular needs whole records, and this genome is a region of one")
    use_suffixes = text.is_sorted or len(patterns) > _SCANS_PER_SORT
    nowhere = np.empty(0, np.int64)

    def starts_of(pattern: Array) -> Array:
        starts = _seeded(text, pattern) if use_suffixes else None
        starts = _scanned(text.genome.codes, pattern) if starts is None else starts
        return np.append(starts, _across_origins(text.genome, pattern)) if circular else starts

    def sites_of(pattern: Array) -> Sites:
        forward = nowhere if strands == "reverse" else starts_of(pattern)
        mirror = alphabet.reverse_complement_codes(pattern)
        reverse = nowhere if strands == "forward" else starts_of(mirror)
        starts, firsts = np.unique(np.append(forward, reverse), return_index=True)
        return Sites(starts, firsts >= len(forward))

    return [sites_of(pattern) for pattern in patterns]


def _seeded(text: Text, pattern: Array) -> Array | None:
    """Check the sites of the pattern's longest run of plain bases, unless they are too many."""
    separator = np.uint8(alphabet.SEPARATOR)
    runs = Stretches.find(np.append(pattern, separator))
    if not runs.bases:
        return None
    longest = np.argmax(runs.ends - runs.starts)
    start, end = runs.starts[longest], runs.ends[longest]
    seed = Words(frozen(np.append(pattern[start:end], separator)))
    candidates = text.positions[slice(*counting.rank_ranges(text, seed)[0])]
    if len(candidates) * _BASES_PER_CANDIDATE > len(text.genome.codes):
        return None
    return _matching(text.genome.codes, pattern, candidates.astype(np.int64) - start)


def _scanned(codes: Array, pattern: Array) -> Array:
    head = alphabet.BASE_SETS[pattern[: kernels.SCANNED_LETTERS]].astype(np.int64)
    letter_bits = np.zeros(256, np.int64)
    for base in range(alphabet.BASES):
        letter_bits[base] = ((head >> base & 1) << np.arange(len(head))).sum()

    def scan_tile(tile: slice) -> Array:
        starts = np.empty(tile.stop - tile.start, np.int64)
        part = codes[tile.start : tile.stop + len(head) - 1]
        starts = starts[: kernels.scan(part, letter_bits, len(head), starts)] + tile.start
        return starts if len(head) == len(pattern) else _matching(codes, pattern, starts)

    return np.concatenate(map_threads(scan_tile, tiles(0, len(codes))))


def _matching(codes: Array, pattern: Array, starts: Array) -> Array:
    return starts[: kernels.keep_matches(codes, alphabet.BASE_SETS[pattern], starts)]


def _across_origins(genome: Genome, pattern: Array) -> Array:
    """The sites that run off the end of a record and on from its start."""
    reach = len(pattern) - 1
    records = np.flatnonzero(genome.layout.lengths > reach)
    if not len(records):
        return records
    firsts, separators = genome.layout.starts[records], genome.layout.starts[records + 1] - 1
    steps = np.arange(reach)
    junctions = np.hstack(
        [separators[:, None] - reach + steps, firsts[:, None] + steps, separators[:, None]]
    ).ravel()
    return junctions[_scanned(frozen(genome.codes[junctions]), pattern)]
