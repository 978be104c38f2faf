import struct
from pathlib import Path

import numpy as np
import pytest

import sufscan as ss
from tests.support import INPUTS, random_dna

SEQUENCES = {"é 1": "ACGTTGCANNGGATCCACGTTGCAGGATCC", "empty": "", "b": "GGCCAATT"}
VERSION_1 = Path(__file__).with_name("version-1.sufscan")


def answers(index):
    return (
        {name: index.genome.sequence(name) for name in index.genome.names},
        index.suffix_array.tolist(),
        index.lcp.tolist(),
        index.count(["GC", "ACGTTGCAGGA"]).tolist(),
        index.locate("GGNTCC").rows(),
        ss.entropic_profile(index, length=10).to_frame().rows(),
        index.repeats(6).rows(),
    )


@pytest.fixture
def saved(tmp_path):
    ss.Index(ss.Genome(SEQUENCES)).build(reverse=True, both=True).save(tmp_path / "g.sufscan")
    return tmp_path / "g.sufscan"


@pytest.mark.parametrize("is_fixture", [False, True])
def test_a_saved_index_answers_without_sorting(saved, is_fixture, monkeypatch):
    expected = answers(ss.Index(ss.Genome(SEQUENCES)))
    monkeypatch.setattr("sufscan.index.sorting.sort_suffixes", None)
    assert answers(ss.Index.load(VERSION_1 if is_fixture else saved).build()) == expected


def test_opening_maps_the_file_and_writes_nothing(saved):
    saved.chmod(0o444)
    array = ss.Index.load(saved).suffix_array
    assert not array.flags.writeable
    while isinstance(array, np.ndarray):
        array = array.base
    assert type(array.obj).__name__ == "mmap"
    assert list(saved.parent.iterdir()) == [saved]


def test_a_loaded_index_can_replace_its_own_file(saved):
    before = saved.read_bytes()
    ss.Index.load(saved).save(saved)
    assert saved.read_bytes() == before


def test_regions_and_gaps_alone_survive(tmp_path):
    for genome in (ss.Genome({"a": random_dna(99)}).region("a:11-50"), ss.Genome("NN")):
        ss.Index(genome).save(tmp_path / "x")
        assert ss.Index.load(tmp_path / "x").locate("A").equals(ss.Index(genome).locate("A"))


def test_every_cut_is_refused(saved):
    whole = saved.read_bytes()
    for size in range(1, len(whole), 7):
        saved.write_bytes(whole[:size])
        with pytest.raises(ss.SufscanError, match=r"g\.sufscan is truncated"):
            ss.Index.load(saved)


def test_a_flipped_bit_never_changes_an_answer(saved):
    whole, expected, refused = saved.read_bytes(), answers(ss.Index.load(saved)), 0
    for place in range(0, len(whole), 3):
        damaged = saved.with_name(f"{place}.sufscan")
        damaged.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        try:
            assert answers(ss.Index.load(damaged)) == expected
        except ss.SufscanError:
            refused += 1
    assert refused > len(whole) / 6  # the rest is padding


def test_foreign_and_newer_files(saved):
    for foreign in (INPUTS / "clean.fa", INPUTS / "refused/empty.fa"):
        with pytest.raises(ss.SufscanError, match=f"{foreign.name} is not a sufscan index"):
            ss.Index.load(foreign)
    whole = saved.read_bytes()
    saved.write_bytes(whole[:8] + struct.pack("<I", 99) + whole[12:])
    with pytest.raises(ss.SufscanError, match=r"g\.sufscan has the newer format version 99"):
        ss.Index.load(saved)
