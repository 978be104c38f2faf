import math
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sufscan as ss
from tests.oracles import profiles_and_words as oracle
from tests.support import genome_of, machinery, random_dna, records, running

PHIS = st.sampled_from([0.15, 0.25, 0.5, 1, 10, 1000])
LENGTHS = st.one_of(st.integers(1, 8), st.integers(1, 30))


def assert_close(track, expected):
    for values, row in zip(track.values(), expected, strict=True):
        assert values.dtype == np.float32
        np.testing.assert_allclose(values, np.array(row, float), rtol=1e-5, atol=1e-5)


@given(records(), LENGTHS, PHIS, machinery())
def test_profile_equals_the_oracle(drawn, length, phi, settings):
    with running(**settings):
        track = ss.entropic_profile(genome_of(drawn), length=length, phi=phi)
    assert_close(track, oracle.profile(drawn, length, phi))


@given(records(), LENGTHS, PHIS, machinery())
def test_log_density_and_fastep_equal_the_oracle(drawn, length, phi, settings):
    with running(**settings):
        index, scale = ss.Index(genome_of(drawn)), {"length": length, "phi": phi}
        logs = ss.entropic_profile(index, normalize="log", **scale)
        fastep = ss.entropic_profile(index, normalize="max", anchor="start", **scale)
    ends = oracle.density(drawn, length, phi)
    assert_close(logs, [[f and math.log(f) for f in row] for row in ends])
    starts = oracle.density([record[::-1] for record in drawn], length, phi)
    highest = max((f for row in starts for f in row if f), default=None)
    assert_close(fastep, [[f and f / highest for f in row[::-1]] for row in starts])


@pytest.mark.parametrize("length", [3, 12])
def test_wide_counts(length):
    drawn = [random_dna(150) + "N" + random_dna(40)]
    with running(wide=True):
        track = ss.entropic_profile(genome_of(drawn), length=length)
    assert_close(track, oracle.profile(drawn, length, 10))


@pytest.mark.parametrize(
    "drawn",
    [
        [random_dna(260)],
        [random_dna(260)] * 2,
        [random_dna(260), random_dna(200, 1), random_dna(200, 1)],
        [random_dna(230) + "C" + random_dna(230)],
    ],
    ids=["unique", "duplicated record", "repeat only in short records", "long repeat"],
)
def test_lengths_at_which_the_weights_overflow(drawn):
    expected = oracle.profile(drawn, 220, 10)
    assert not np.isnan(expected[0][-1])
    assert_close(ss.entropic_profile(genome_of(drawn), length=220), expected)
    surface = ss.scale_surface(genome_of(drawn), 250, chrom="r0", lengths=220, phis=10)
    assert surface["score"][0] == pytest.approx(expected[0][250], rel=1e-6)


@given(records(), st.integers(1, 12), st.integers(1, 40), machinery(), st.data())
def test_bins_and_views_are_parts_of_the_whole(drawn, length, bin, settings, data):
    def means(values):
        with warnings.catch_warnings(action="ignore"):
            return [np.nanmean(values[at : at + bin]) for at in range(0, len(values), bin)]

    drawn[0] += "A"
    start = data.draw(st.integers(0, len(drawn[0]) - 1))
    end = data.draw(st.integers(start + 1, len(drawn[0])))
    with running(**settings):
        index, view = ss.Index(genome_of(drawn)), f"r0:{start + 1}-{end}"
        whole = ss.entropic_profile(index, length=length)
        for binned in (ss.entropic_profile(index, length=length, bin=bin), whole.binned(bin)):
            assert_close(binned, [means(values) for values in whole.values()])
        part = ss.entropic_profile(index, length=length, bin=bin, view=view)
    assert part.start() == start
    assert_close(part, [means(whole["r0"][start:end])])


def test_published_values_in_ecoli(ecoli_leading):
    for length, phi, published in ((8, 10, 8.036), (9, 5, 8.080)):
        track = ss.entropic_profile(ecoli_leading, length=length, phi=phi)
        assert track["NC_000913.2"][35_839] == pytest.approx(published, abs=5e-4)
    longest = ss.entropic_profile(ecoli_leading, length=5000)
    assert np.nanmax(longest["NC_000913.2"]) == pytest.approx(1521.8, abs=0.05)


def test_published_values_in_influenzae(influenzae_leading):
    published = {
        "GGTGGTGG": 0.1252, "AAGTGCGG": 11.1281, "AGTGCGGT": 9.7819,
        "CCGCACTT": 10.4869, "ACCGCACT": 9.5784, "AAAGTGCG": 8.8696,
    }  # fmt: skip
    track = ss.entropic_profile(influenzae_leading)
    assert [track.word("NC_000907.1", end - 1) for end in (36_532, 36_549, 36_550)] == [*published][
        :3
    ]
    for word, value in published.items():
        end = influenzae_leading.locate(word, strands="forward")["end"][0]
        assert track["NC_000907.1"][end - 1] == pytest.approx(value, abs=0.001)


@pytest.mark.parametrize("length", [8, 20])
def test_the_thread_count_changes_no_bit(length):
    genome, cells = ss.read("example:hpylori"), []
    for threads in (1, 5):
        with running(threads=threads):
            cells.append(ss.entropic_profile(genome, length=length, bin=1000).cells.tobytes())
    assert cells[0] == cells[1]


@pytest.mark.parametrize(
    "options",
    [{"length": 0}, {"length": 2.5}, {"phi": 0}, {"phi": math.nan}, {"bin": 0},
     {"normalize": "y"}, {"anchor": "middle"}],
)  # fmt: skip
def test_bad_options_are_named(options):
    with pytest.raises(ss.SufscanError, match=f"^{next(iter(options))} must be"):
        ss.entropic_profile(ss.Genome("ACGT"), **options)
