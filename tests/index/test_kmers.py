import shutil
import subprocess
from collections import Counter
from itertools import product

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sufscan as ss
from tests.oracles.profiles_and_words import count_words, revcomp
from tests.support import genome_of, machinery, random_dna, records, running

STRANDS = st.sampled_from(["forward", "both"])


@given(
    records(longest=45), st.integers(1, 40), STRANDS, st.integers(1, 3), st.booleans(), machinery()
)
def test_kmers_equal_brute_force(drawn, length, strands, least, is_sorted, settings):
    truth = Counter()
    for (word, _), count in count_words(drawn, length).items():
        truth[min(word, revcomp(word)) if strands == "both" else word] += count
    rows = sorted(item for item in truth.items() if item[1] >= least)
    with running(**settings):
        index = ss.Index(genome_of(drawn))
        table = (index.build() if is_sorted else index).kmers(
            length, strands=strands, min_count=least
        )
        assert table.to_frame().rows() == rows
    assert table.spectrum().rows() == sorted(Counter(count for _, count in rows).items())
    assert table.extremes(3).rows() == sorted(rows, key=lambda row: -row[1])[:3]
    assert table.extremes(3, highest=False).rows() == sorted(rows, key=lambda row: row[1])[:3]


def test_a_complete_table_includes_the_zeros():
    table = ss.Index(ss.Genome("ACGACGACGA")).kmers(3, min_count=0)
    assert table["word"].to_list() == list(map("".join, product("ACGT", repeat=3)))
    assert table.filter(pl.col("count") > 0).rows() == [("ACG", 3), ("CGA", 3), ("GAC", 2)]
    assert "64 words of 3" in repr(table)
    with pytest.raises(ss.SufscanError, match="cannot fit"):
        ss.Index(ss.Genome("ACGT")).kmers(20, min_count=0)


def test_a_packed_table_is_written_in_parts(tmp_path, monkeypatch):
    monkeypatch.setattr("sufscan.io.writing._ROWS_AT_ONCE", 70)
    table = ss.Index(ss.Genome(random_dna(500))).kmers(21)
    for name, read in (("x.csv", pl.read_csv), ("x.parquet", pl.read_parquet)):
        ss.write(table, tmp_path / name)
        assert read(tmp_path / name).equals(table.to_frame())


@pytest.mark.skipif(not shutil.which("jellyfish"), reason="Jellyfish is not installed")
@pytest.mark.parametrize("strands", ["forward", "both"])
@pytest.mark.parametrize("length", [8, 21, 31, 45])
def test_counts_equal_jellyfish(tmp_path, length, strands):
    letters = ss.read("example:human").sequence()
    parts = (letters[at : at + 30_000] for at in range(0, len(letters), 25_000))
    lines = [f">r{n}\n{part.replace('GATCC', 'GRTNC')}\n" for n, part in enumerate(parts)]
    (tmp_path / "g.fa").write_text("".join(lines))
    options = ["-m", str(length), "-s", "1M", *(["-C"] if strands == "both" else [])]
    subprocess.run(["jellyfish", "count", *options, "-o", "g.jf", "g.fa"], cwd=tmp_path, check=True)
    dump = subprocess.check_output(["jellyfish", "dump", "-c", tmp_path / "g.jf"], text=True)
    theirs = sorted((word, int(count)) for word, count in map(str.split, dump.splitlines()))
    assert ss.Index(ss.read(tmp_path / "g.fa")).kmers(length, strands=strands).rows() == theirs
