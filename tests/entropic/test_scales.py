import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sufscan as ss
from tests.oracles import profiles_and_words as oracle
from tests.support import genome_of, machinery, random_dna, records, running

LENGTHS = st.sets(st.one_of(st.integers(1, 6), st.integers(1, 25)), min_size=1, max_size=4)
PHIS = st.sets(st.sampled_from([0.1, 0.25, 1, 2, 10]), min_size=1, max_size=3)


def assert_best_equals_oracle(drawn, lengths, phis):
    best = ss.best_scale(genome_of(drawn), lengths=lengths, phis=phis)
    for number, row in enumerate(oracle.best_scale(drawn, lengths, phis)):
        expected = np.array([cell or (np.nan,) * 3 for cell in row]).reshape(-1, 3).T
        found = [track[f"r{number}"] for track in best]
        np.testing.assert_allclose(found, expected, rtol=1e-5, atol=1e-5)


@given(records(longest=15), LENGTHS, PHIS, machinery())
def test_best_scale_equals_the_oracle(drawn, lengths, phis, settings):
    with running(**settings):
        assert_best_equals_oracle(drawn, lengths, phis)


def test_best_scale_of_a_duplicated_record():
    assert_best_equals_oracle([random_dna(120)] * 2, [2, 9, 30, 60], [0.25, 10])


@given(records(longest=15), LENGTHS, PHIS, machinery(), st.data())
def test_the_surface_equals_the_oracle(drawn, lengths, phis, settings, data):
    drawn[0] += "C"
    position = data.draw(st.integers(0, len(drawn[0]) - 1))
    with running(**settings):
        table = ss.scale_surface(genome_of(drawn), position, chrom="r0", lengths=lengths, phis=phis)
    assert len(table) == len(lengths) * len(phis)
    for length, phi, score, word, count in table.rows():
        expected = oracle.profile(drawn, length, phi)[0][position]
        assert score == pytest.approx(expected, rel=1e-6, abs=1e-6, nan_ok=True)
        assert word == oracle.word_at(drawn[0], position, length)
        assert count == oracle.count_words(drawn, length).get((word, 0))


@pytest.mark.parametrize("longest", [10, 40])
def test_the_published_best_scale_of_chi(ecoli_leading, longest):
    best = ss.best_scale(ecoli_leading, lengths=range(1, longest + 1))
    found = [track["NC_000913.2"][35_839] for track in best]
    assert found == pytest.approx([8.08, 9, 5], abs=0.005)


def test_bad_positions_and_grids():
    genome = ss.Genome({"a": "ACGT", "b": "AC"})
    for position, options, message in [
        (1, {}, "name one of 'a', 'b'"),
        (4, {"chrom": "a"}, "outside"),
        (1, {"chrom": "a", "lengths": []}, "at least one"),
        (1, {"chrom": "a", "phis": [1, -1]}, "each of phis"),
    ]:
        with pytest.raises(ss.SufscanError, match=message):
            ss.scale_surface(genome, position, **options)
