"""How often the statistical methods are right, on simulated sequence. These are not timings."""

import numpy as np

import sufscan as ss
from benchmarks import inputs, measure

_SEEDS = 400
_IMPLANTS = {
    "ATC": range(30, 2000, 30),
    "ATCG": range(49, 2000, 100),
    "ATCGA": range(49, 2000, 100),
}


def run(folder: inputs.Folder) -> None:
    def motifs(seed: int, word: str = "", starts: range = range(0)) -> list[str]:
        letters = list(np.random.default_rng(seed).choice(list("ACGT"), 2000))
        for start in starts:
            letters[start : start + len(word)] = word
        return ss.motifs(ss.Genome("".join(letters)))["word"].to_list()

    print("\n| 2,000 random bases with | Outcome | Share |\n|---|---|--:|")
    for word, starts in _IMPLANTS.items():
        found = np.mean([motifs(seed, word, starts)[:1] == [word] for seed in range(_SEEDS)])
        measure.row(f"{word} implanted {len(starts)} times", "It is the first row", f"{found:.1%}")
    alarms = np.mean([bool(motifs(seed)) for seed in range(_SEEDS)])
    measure.row("Nothing implanted", "There is any row", f"{alarms:.1%}")
