"""Peculiar compositions, beside sorting the same text."""

from pydivsufsort import divsufsort, kasai

import sufscan as ss
from benchmarks import inputs, measure, sorting

_SETTING = {"theta_b": 1.9, "eta": 8}
_SWEEP = [tenths / 10 for tenths in range(19, 30)]


def run(folder: inputs.Folder) -> None:
    path = inputs.data_file("NC_000964.3.fa.gz")
    name, source = ("*B. subtilis*", path) if path else ("*H. pylori*", "example:hpylori")
    pair = ss.read(source), ss.read("example:ecoli")
    strands = [
        strand.sequence() for genome in pair for strand in (genome, genome.reverse_complement())
    ]
    text = "N".join(strands).encode()
    cases = {
        "Compositions": (lambda: ss.peculiar_compositions(*pair, **_SETTING), 2),
        "The same at eta 2": (lambda: ss.peculiar_compositions(*pair, theta_b=1.9, eta=2), 2),
        "Regions": (lambda: ss.peculiar_regions(*pair), 1),
    }
    works = [work for work, _ in cases.values()]
    peer, *times = measure.side_by_side(lambda: kasai(text, divsufsort(text)), *works)
    for (case, (_, target)), time in zip(cases.items(), times, strict=True):
        measure.ratio_row(f"{case}, {name} against *E. coli*", time, sorting.PEER, peer, target)
    for eta in (8, 2):
        measure.peak_memory(
            f"Compositions at eta {eta}: peak memory for each symbol",
            f"pair = ss.read({str(source)!r}), ss.read('example:ecoli')\n"
            "ss.peculiar_compositions(*[ss.read('example:lambda')] * 2)",
            f"ss.peculiar_compositions(*pair, theta_b=1.9, eta={eta})",
            len(text),
            limit=16,
        )
        first, whole = measure.side_by_side(
            lambda eta=eta: ss.peculiar_sweep(*pair, theta_b=_SWEEP[0], eta=eta),
            lambda eta=eta: ss.peculiar_sweep(*pair, theta_b=_SWEEP, eta=eta),
            rounds=3,
        )
        further = (whole - first) / (len(_SWEEP) - 1)
        measure.ratio_row(
            f"A further setting of a sweep at eta {eta}", further, "the first", first, 5
        )

    families = {
        "Poly-A": inputs.poly_a,
        "A tandem repeat": inputs.tandem,
        "Ten-copy 5 kb repeats": inputs.ten_copies,
    }
    for family, make in families.items():
        sized = [
            (
                make(size),
                ss.Genome({"a": make(size // 2).sequence(), "b": pair[1].sequence()[:size]}),
            )
            for size in (400_000, 4_000_000)
        ]
        small, large = measure.side_by_side(
            *(
                lambda both=both: ss.peculiar_compositions(*both, theta_b=1.1, eta=2)
                for both in sized
            ),
            rounds=3,
        )
        growth = f"{large / small:.1f} times as long" + " (missed)" * (large > 15 * small)
        measure.row(
            f"{family}: compositions in 4 Mbp",
            f"{large:.3f} s",
            f"0.4 Mbp: {small:.3f} s",
            growth,
            "at most 15",
        )
