import math
from itertools import product

import numpy as np
import polars as pl
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

import sufscan as ss
from sufscan.words.ranking import _sorted
from tests.oracles import profiles_and_words as oracle
from tests.support import genome_of, machinery, random_dna, records, running

STRANDS = st.sampled_from(["forward", "both"])


def close(value):
    return pytest.approx(value, rel=1e-7, abs=1e-7, nan_ok=True)


@st.composite
def cases(draw, longest=9):
    """Records, a pattern that is likely to occur in them, and an order."""
    drawn = draw(records())
    drawn[0] += random_dna(draw(st.sampled_from([12, 200])), draw(st.integers(0, 9)))
    text = "".join(base for base in "".join(drawn).upper() if base in "ACGT")
    size = draw(st.integers(2, longest))
    word = list(text[(start := draw(st.integers(0, len(text) - size))) : start + size])
    for _ in range(draw(st.integers(0, 2))):
        place = draw(st.integers(0, size - 1))
        word[place] = draw(st.sampled_from("NRYS" if 0 < place < size - 1 else "RYS"))
    return drawn, "".join(word), draw(st.integers(0, size - 2))


@given(cases(), STRANDS, st.sampled_from([None, None, 0, 2, "all"]), machinery())
def test_moments_equal_the_oracle(case, strands, phase, settings):
    drawn, word, order = case
    skew = strands == "forward" and len(drawn) % 2 == 1
    with running(**settings):
        table = ss.word_stats(
            genome_of(drawn), word, order=order, strands=strands, phase=phase, skew=skew
        )
    (row,) = table.to_dicts()
    chain = oracle.Markov(drawn, order, 1 if phase is None else 3)
    family, label = oracle.expand(word, strands == "both"), None if phase == "all" else phase
    assert row["count"] == chain.observed(family, label)
    assert row["expected"] == close(chain.expected(family, label))
    assert row["variance"] == close(max(0, chain.covariance(family, family, label)))
    assert row["z"] == close(chain.z(family, label))
    assert 0 <= row["p"] <= 1
    if skew and label is None:
        assert row["reverse_count"] == chain.observed(list(map(oracle.revcomp, family)))
        assert row["skew"] == close(chain.skew(family)[1])


@given(cases(longest=6), STRANDS)
def test_compound_poisson_equals_the_oracle(case, strands):
    drawn, word, order = case
    chain, family = oracle.Markov(drawn, order), oracle.expand(word, strands == "both")
    assume(all(sum(row) < 0.7 for row in chain.overlap_matrix(family)))
    assume(
        all(
            sum(
                chain.expected([v]) * row[j]
                for v, row in zip(family, chain.overlap_matrix(family), strict=True)
            )
            <= chain.expected([w])
            for j, w in enumerate(family[:8])
        )
    )
    options = {"order": order, "strands": strands, "tail": "compound-poisson"}
    (row,) = ss.word_stats(genome_of(drawn), word, **options).to_dicts()
    tails = oracle.compound_poisson_log_tails(chain.clump_rates(family, 150), row["count"])
    assume(abs(row["count"] - row["expected"]) > 1e-9)
    expected = tails[row["count"] > row["expected"]] / math.log(10)
    assert row["log10_tail"] == pytest.approx(expected, abs=1e-6)


@given(records(), st.sampled_from([2, 3, 4, 13, 34]), STRANDS, st.booleans(), machinery())
def test_a_length_gives_the_rows_of_its_words(drawn, length, strands, is_maximal, settings):
    words = {word for word, _ in oracle.count_words(drawn, length)}
    words = set(map("".join, product("ACGT", repeat=length))) if length < 13 else words
    words = {min(word, oracle.revcomp(word)) for word in words} if strands == "both" else words
    options = {"strands": strands, "order": None if is_maximal else 0}
    with running(**settings):
        table = ss.word_stats(genome_of(drawn), length, **options)
    assert sorted(table["word"]) == sorted(words)
    assert table["log10_p"].is_sorted()
    if words:
        listed = ss.word_stats(genome_of(drawn), sorted(words), **options)
        assert table.drop("q").equals(listed.drop("q"))


def test_maximal_order_is_hypergeometric():
    letters = random_dna(30_000, weights=[5, 1, 1, 3]) + "ACGT" * 400
    index = ss.Index(ss.Genome(letters + "NN"))
    for word, count, *_, log10_p, _ in ss.word_stats(index, 4).rows():
        law = stats.hypergeom(*index.count([word[1:-1] + "N", word[1:], word[:-1] + "N"]))
        tail = law.logsf(count - 1) if count > law.mean() else law.logcdf(count)
        assert log10_p == pytest.approx(min(0, (tail + math.log(2)) / math.log(10)), abs=1e-6)


def test_q_is_benjamini_hochberg_over_all_words():
    genome = ss.read("example:lambda")
    table = ss.word_stats(genome, 5, order=1)
    np.testing.assert_allclose(table["q"], stats.false_discovery_control(table["p"]), rtol=1e-9)
    bounded = ss.word_stats(genome, 5, order=1, min_count=60, top=7)
    assert bounded.equals(table.filter(pl.col("count") >= 60).head(7))


def test_q_of_long_words_allows_for_the_unseen():
    element = random_dna(20, 5)
    genome = ss.Genome("".join(random_dna(300, seed) + element for seed in range(10, 18)))
    first = ss.word_stats(genome, 20, order=0, min_count=2, top=1).row(0, named=True)
    assert (first["word"], first["count"]) == (element, 8)
    assert first["q"] == pytest.approx(first["p"] * 4**20)


def test_log10_p_does_not_underflow():
    genome = ss.Genome("".join(random_dna(100, seed) + "GATTACAGGC" for seed in range(1000)))
    for tail in ("calibrated", "gaussian", "compound-poisson"):
        row = ss.word_stats(genome, "GATTACAGGC", order=0, tail=tail).row(0, named=True)
        assert row["p"] == 0
        assert -math.inf < row["log10_p"] < -1000


@pytest.mark.parametrize("order", [1, 3, 4])
@pytest.mark.parametrize("strands", ["forward", "both"])
@pytest.mark.parametrize("size", [2000, 600_000])
def test_p_is_calibrated_on_random_sequence(order, strands, size):
    random = np.random.default_rng(order)
    letters = np.frombuffer(b"ACGT", np.uint8)
    genomes = (ss.Genome(random.choice(letters, size).tobytes()) for _ in range(25))
    p = np.concatenate([ss.word_stats(g, 6, order=order, strands=strands)["p"] for g in genomes])
    assert (0.005 if size > 10**5 else 0) <= np.mean(p < 0.01) <= 0.015
    assert np.mean(p < 0.001) <= 0.0015


@pytest.mark.parametrize("order", [0, 2])
def test_p_is_calibrated_in_short_contigs(order):
    def contigs(seed):
        letters = random_dna(300_000, seed)
        return ss.Genome("N".join(letters[at : at + 50] for at in range(0, len(letters), 50)))

    p = np.concatenate([ss.word_stats(contigs(seed), 4, order=order)["p"] for seed in range(20)])
    assert 0.005 <= np.mean(p < 0.01) <= 0.015


def test_n_at_the_ends_is_stripped():
    genome = ss.read("example:lambda")
    padded, plain = (ss.word_stats(genome, word).drop("word") for word in ("NNGATCN", "GATC"))
    assert padded.equals(plain)
    assert (
        ss.word_stats(genome, "GATCN", phase=0)["count"][0]
        == (ss.word_stats(genome, "GATC", phase=2)["count"][0])
    )


@pytest.mark.parametrize(
    ("words", "options", "message"),
    [
        (8, {"order": 7}, "order 7 is too high for words of 8; the most is 6"),
        (["ACGTAC", "NACGN"], {"order": 2}, "too high for word 'NACGN'"),
        (["ACGT", "A"], {}, "'A' is too short"),
        ("ACXT", {}, "'X'"),
        ([], {}, "empty"),
        (1, {}, "at least 2"),
        (30, {"min_count": 0}, "memory"),
        (900, {"min_count": 0}, "memory"),
        ("A" + "N" * 17 + "T", {}, "stands for"),
        (4, {"phase": 3}, "phase must be"),
        (4, {"skew": True, "strands": "both"}, "strands must be 'forward'"),
        (4, {"model": "bernoulli", "order": 1}, "no order"),
    ],
)
def test_refusals(words, options, message):
    with pytest.raises(ss.SufscanError, match=message):
        ss.word_stats(ss.Genome("ACGTACGT"), words, **options)


@pytest.mark.parametrize("tile", [7, 1 << 18])
def test_ranking_tells_apart_values_that_differ_in_their_last_bits(tile):
    random = np.random.default_rng(0)
    values = -random.integers(0, 9, 3000) * (1 + random.integers(0, 50, 3000) * 2.0**-50)
    with running(tile=tile):
        order, ranked = _sorted(values)
    np.testing.assert_array_equal(order, np.argsort(values, kind="stable"))
    np.testing.assert_array_equal(ranked, np.sort(values))
