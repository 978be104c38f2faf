"""Kernels for tracks."""

from sufscan.runtime.arrays import Array
from sufscan.runtime.jit import kernel


@kernel
def sum_bins(values: Array, starts: Array, cell_starts: Array, bin: int, sums: Array) -> int:
    """Put the sum and the number of each bin's values in `sums`; return the rows used.

    `starts` and `cell_starts` place the records in `values` and in `sums`. The first record
    may start before either, and the last may end after.
    """
    rows = 0
    for record in range(len(starts) - 1):
        position, end = max(starts[record], 0), min(starts[record + 1] - 1, len(values))
        while position < end:
            number = (position - starts[record]) // bin
            bin_end = min(starts[record] + (number + 1) * bin, end)
            total, present = 0.0, 0
            for value in values[position:bin_end]:
                if value == value:
                    total += value
                    present += 1
            rows = cell_starts[record] + number + 1
            sums[rows - 1, 0], sums[rows - 1, 1] = total, present
            position = bin_end
    return rows
