"""How often words get a small p on sequence drawn from the model. These are not timings."""

from itertools import pairwise

import numba
import numpy as np

import sufscan as ss
from benchmarks import inputs, measure
from sufscan.core.alphabet import SEPARATOR
from sufscan.core.layout import Layout

LENGTH = 6
LEVELS = np.array([0.01, 0.001, 0.0001])
EDGES = [0.1, 1, 10, 100, 1000, 10_000]
RUNS = {1_500: 600, 12_000: 600, 120_000: 600, 1_200_000: 400, 10_000_000: 300}
"""How many sequences of each size are drawn."""
ORDERS = (0, 1, 3, 4)


@numba.njit(nogil=True)
def _draw(bounds: np.ndarray, uniform: np.ndarray, codes: np.ndarray) -> None:
    context = 0
    for position, number in enumerate(uniform):
        row = bounds[context]
        codes[position] = (number >= row[0]) + (number >= row[1]) + (number >= row[2])
        context = (4 * context + codes[position]) & (len(bounds) - 1)


def _simulated(bounds: np.ndarray, size: int, random: np.random.Generator) -> ss.Index:
    codes = np.full(size + 1, SEPARATOR, np.uint8)
    _draw(bounds, random.random(size, np.float32), codes)
    return ss.Index(ss.Genome.from_codes(codes, Layout.whole(["simulated"], [size])))


def run(folder: inputs.Folder) -> None:
    index, random = ss.Index(ss.read("example:hpylori")), np.random.default_rng(1)
    print(
        "\n| Order | Strands | " + " | ".join(f"{a:,g} to {b:,}" for a, b in pairwise(EDGES)) + " |"
    )
    print("|--:|---|" + "---|" * (len(EDGES) - 1))
    for order in ORDERS:
        counts = index.kmers(order + 1, min_count=0).counts.reshape(-1, 4)
        bounds = (np.cumsum(counts, axis=1) / counts.sum(axis=1, keepdims=True)).astype(np.float32)
        tallies = {"forward": np.zeros((len(EDGES) - 1, 4)), "both": np.zeros((len(EDGES) - 1, 4))}
        for size, runs in RUNS.items():
            for _ in range(runs):
                genome = _simulated(bounds, size, random)
                for strands, tally in tallies.items():
                    table = ss.word_stats(genome, LENGTH, order=order, strands=strands)
                    p, expected = table["p"].to_numpy(), table["expected"].to_numpy()
                    for column, level in enumerate([np.inf, *LEVELS]):
                        tally[:, column] += np.histogram(expected[p < level], EDGES)[0]
        for strands, tally in tallies.items():
            ratios = tally[:, 1:] / tally[:, :1] / LEVELS
            measure.row(
                str(order), strands, *(" / ".join(f"{r:.2f}" for r in row) for row in ratios)
            )
