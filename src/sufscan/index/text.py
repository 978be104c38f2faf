"""One reading of a genome, with the tables and sorted suffixes built for it so far."""

import threading
from collections.abc import Callable
from enum import StrEnum

import numpy as np

from sufscan.core.alphabet import SEPARATOR, complement
from sufscan.core.genome import Genome
from sufscan.index import sorting, tables
from sufscan.index.sort_kernels import Packed
from sufscan.runtime.arrays import Array, frozen
from sufscan.runtime.threads import map_threads, tiles

StoredArray = Callable[[str], Array]


class Reading(StrEnum):
    """The texts that can be made of a genome."""

    FORWARD = "forward"
    REVERSED = "reversed"
    """From the last base to the first, not complemented."""
    BOTH = "both"
    """The forward text, then its reverse complement. It has suffixes, but no tables."""


class Text:
    """One reading of a genome. Everything is built once, when first asked for, by any thread."""

    def __init__(self, genome: Genome, reading: Reading, stored: StoredArray | None = None) -> None:
        self.genome, self.reading = genome, reading
        self.reverse = reading is Reading.REVERSED
        self.longest_tabled = tables.longest_tabled(len(genome.codes))
        self.tabled_length = 0
        self._stored = stored
        self._suffixes: sorting.Suffixes | None = None
        self._packed: Packed | None = None
        self._counts = self._first_ranks = np.empty(0)
        self._lock = threading.RLock()

    @property
    def is_sorted(self) -> bool:
        """Whether the suffixes are at hand."""
        return self._suffixes is not None or self._stored is not None

    @property
    def positions(self) -> Array:
        """The suffix array, in the positions of `codes`."""
        return self._stored("positions") if self._stored else self.sort().positions

    @property
    def lcp(self) -> Array:
        """The bases that each suffix shares with the one before it."""
        return self._stored("lcp") if self._stored else self.sort().lcp

    def codes(self) -> Array:
        """The text, which ends with a separator. All but the forward one are made on demand."""
        codes = self.genome.codes
        if self.reading is Reading.FORWARD:
            return codes
        text = np.empty(len(codes) * (1 if self.reverse else 2), np.uint8)
        text[: -len(codes)], text[-1] = codes[: len(text) - len(codes)], SEPARATOR
        letters, backwards = codes[:-1], text[-len(codes) : -1][::-1]

        def turn(tile: slice) -> None:
            backwards[tile] = letters[tile] if self.reverse else complement(letters[tile])

        map_threads(turn, tiles(0, len(letters)))
        return frozen(text)

    def aligned(self, array: Array) -> Array:
        """A view of an array over the genome's positions, indexed by those of this text."""
        return array[-2::-1] if self.reverse else array

    def packed(self, codes: Array | None = None) -> Packed:
        """The text at two bits a base; `codes` spares a copy, if the caller has them."""
        with self._lock:
            if self._packed is None:
                self._packed = sorting.pack(self.codes() if codes is None else codes)
            return self._packed

    def sort(self) -> sorting.Suffixes:
        """Sort the suffixes, unless that is done."""
        with self._lock:
            if self._suffixes is None:
                codes = self.codes()
                arrays = sorting.sort_suffixes(codes, self.packed(codes))
                self._suffixes = sorting.Suffixes(*map(frozen, arrays))
            return self._suffixes

    def table(self, length: int) -> Array:
        """The counts of all words up to `length`, which is at least 1, laid out as in `tables`."""
        with self._lock:
            if length > self.tabled_length:
                self._counts = tables.count_table(self.genome.codes, length, self.reverse)
                self.tabled_length = length
            return self._counts[: tables.level(length).stop]

    def first_ranks(self, length: int) -> Array:
        """Where the suffixes of each word of `table` begin in the suffix array."""
        with self._lock:
            counts = self.table(length)
            if len(self._first_ranks) < len(counts):
                self._first_ranks = tables.first_ranks(counts)
            return self._first_ranks[: len(counts)]
