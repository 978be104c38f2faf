"""The shortest unique word at each base."""

import numpy as np

from sufscan.core.track import Track
from sufscan.index import moving, sorting
from sufscan.index import repeat_kernels as kernels
from sufscan.index.text import Reading, Text
from sufscan.runtime.arrays import Array, frozen
from sufscan.runtime.memory import require_memory
from sufscan.runtime.threads import map_threads, tiles


def shortest_unique(text: Text, at_end: bool, bin: int | None, view: str | None) -> Track:
    """The track of `Index.uniqueness`. A word that ends at a base starts there, read backwards."""
    positions, lcp, packed = text.positions, text.lcp, text.packed()
    size, both = len(text.genome.codes), text.reading is Reading.BOTH
    require_memory(8 * size, "this track", "work on one record or region at a time")
    values = np.full(size, np.nan, np.float32)
    by_suffix = values[-2::-1] if at_end else values
    strand_start = size if both and at_end else 0

    def measure(ranks: slice) -> None:
        starts, lengths = positions[ranks], np.empty(ranks.stop - ranks.start, np.float32)
        rooms, mirror_sum = sorting.suffix_lengths(packed, starts), 2 * size - 1 if both else 0
        kernels.shortest_unique(positions, lcp, ranks.start, rooms, mirror_sum, lengths)
        if both:
            wanted = np.flatnonzero((starts >= size) == at_end)
            starts, lengths = frozen(starts[wanted] - strand_start), lengths[wanted]
        moving.scatter(lengths, starts, by_suffix)

    def fill(first: int, out: Array) -> None:
        out[:] = values[first : first + len(out)]

    map_threads(measure, tiles(0, len(positions)), "Measuring words")
    return Track.compute(text.genome, fill, "shortest unique word", bin=bin, view=view)
