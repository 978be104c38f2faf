"""What only a real process shows: pipes, terminals, forks, imports and the kernel cache."""

import os
import subprocess
import sys

import pytest

from tests.support import INPUTS

SUFSCAN = [sys.executable, "-m", "sufscan"]
COUNT = ["count", str(INPUTS / "clean.fa"), "GG"]


def python(code, **environment):
    return subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=120,
        check=True,
    ).stdout


def test_help_loads_nothing_heavy():
    loaded = python(
        "import sys, sufscan.cli.entry as cli\n"
        "cli.run(['--help']), cli.run(['scan', '--help'])\n"
        "print({'numpy', 'numba', 'polars', 'scipy', 'matplotlib'} & set(sys.modules))"
    )
    assert loaded.endswith("set()\n")


def test_compressed_standard_input():
    packed = (INPUTS / "same/bzip2.fa.bz2").read_bytes()
    result = subprocess.run([*SUFSCAN, "count", "-", "GG"], input=packed, capture_output=True)
    assert result.stdout == b"word\tcount\nGG\t2\n"


def test_a_closed_pipe_is_quiet():
    command = [*SUFSCAN, "profile", "example:hpylori"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"NC_011333.1\t7\t8\t")
        process.stdout.close()
        assert [line for line in process.stderr if b"compiling" not in line] == []
    assert process.returncode == 0


def test_only_the_first_run_says_that_it_compiles(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    first, second = (
        subprocess.run([*SUFSCAN, *COUNT], env=environment, capture_output=True) for _ in range(2)
    )
    assert (first.stderr.count(b"compiling"), second.stderr) == (1, b"")


def test_no_writable_cache_folder():
    out = python(
        "import numba.core.caching as caching, sufscan as ss\n"
        "def refuse(self): raise PermissionError\n"
        "caching._CacheLocator.ensure_cache_path = refuse\n"
        "print(ss.Index(ss.Genome('ACGACGACGA')).count('ACGA'))\n"
        "from sufscan.index.moving import tally\n"
        "print(type(tally._cache).__name__)"
    )
    assert out == "3\nNullCache\n"


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU sets")
def test_threads_follow_the_jobs_cores():
    report = "import os; os.cpu_count = lambda: 64\n{}\n"
    report += "from sufscan.runtime.threads import thread_count; print(thread_count())"
    assert python(report.format("os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])")) == "1\n"
    on_a_node = "os.sched_getaffinity = lambda _: range(64)"
    assert python(report.format(on_a_node), SLURM_CPUS_PER_TASK="1") == "1\n"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_forks_and_threads_after_an_analysis():
    out = python(
        "import os, sufscan as ss\n"
        "from concurrent.futures import ThreadPoolExecutor\n"
        "genome = ss.read('example:hpylori')\n"
        "def work(index):\n"
        "    ss.Index(ss.Genome('ACG' * 200_000)).build()\n"
        "    peak = ss.entropic_profile(index, length=20)['NC_011333.1'][1000]\n"
        "    return float(peak), len(index.locate(['GATTACA'])), len(ss.motifs(index))\n"
        "expected = work(ss.Index(genome))\n"
        "with ThreadPoolExecutor(2) as pool:\n"
        "    print(list(pool.map(work, [ss.Index(genome)] * 2)) == [expected] * 2, flush=True)\n"
        "if os.fork() == 0:\n"
        "    import signal; signal.alarm(30)\n"
        "    os._exit(work(ss.Index(genome)) != expected)\n"
        "print(os.wait()[1])"
    )
    assert out == "True\n0\n"
