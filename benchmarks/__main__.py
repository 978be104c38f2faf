"""Run the benchmarks named on the command line, or all of them, and print a Markdown table."""

import sys
import tempfile
from pathlib import Path

import sufscan as ss
from benchmarks import accuracy, commands, inputs, measure, profiles, sorting

SUITES = {"sorting": sorting, "profiles": profiles, "commands": commands, "accuracy": accuracy}

ss.set_threads(measure.THREADS)
print(measure.HEADING)
with tempfile.TemporaryDirectory() as scratch:
    folder = inputs.Folder(Path(scratch))
    for name in sys.argv[1:] or SUITES:
        SUITES[name].run(folder)
