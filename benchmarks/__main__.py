"""Run the benchmarks named on the command line, or all timings, and print Markdown tables."""

import sys
import tempfile
from pathlib import Path

import sufscan as ss
from benchmarks import accuracy, calibration, commands, inputs, measure, profiles, sorting, words

TIMINGS = {"sorting": sorting, "profiles": profiles, "words": words, "commands": commands}
SIMULATIONS = {"accuracy": accuracy, "calibration": calibration}

ss.set_threads(measure.THREADS)
chosen = sys.argv[1:] or list(TIMINGS)
if TIMINGS.keys() & chosen:
    print(measure.HEADING)
with tempfile.TemporaryDirectory() as scratch:
    folder = inputs.Folder(Path(scratch))
    for name in chosen:
        (TIMINGS | SIMULATIONS)[name].run(folder)
