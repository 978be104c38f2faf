import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sufscan as ss

GENOME = ss.Genome({"a": "A" * 30, "b": "C" * 30})
INTERVALS = st.lists(
    st.tuples(st.sampled_from("ab"), st.integers(0, 29), st.integers(1, 9)), max_size=6
)


def table(rows):
    return pl.DataFrame(rows, {"chrom": str, "start": int, "end": int}, orient="row")


def bases(name, start, end):
    return {(name, at) for at in range(start, min(end, 30))}


@given(INTERVALS, INTERVALS, st.sampled_from([0.25, 1, 2]))
def test_scores_equal_set_arithmetic(predicted, known, beta):
    rows = [
        [(name, start, start + size) for name, start, size in each] for each in (predicted, known)
    ]
    by_base, by_feature = ss.evaluate(*map(table, rows), GENOME, beta=beta).to_dicts()
    calls, features = ([bases(*row) for row in each] for each in rows)
    called, true = set().union(*calls), set().union(*features)
    tp, fp, fn = len(called & true), len(called - true), len(true - called)
    assert [by_base[name] for name in ("tp", "fp", "fn", "tn")] == [tp, fp, fn, 60 - tp - fp - fn]
    assert by_base["accuracy"] == pytest.approx(1 - (fp + fn) / 60)
    assert by_base["f"] == pytest.approx(tp and tp / (tp + (beta**2 * fn + fp) / (1 + beta**2)))
    if 0 < len(called) < 60 and 0 < len(true) < 60:
        flags = [
            [(name, at) in each for name in "ab" for at in range(30)] for each in (called, true)
        ]
        assert by_base["correlation"] == pytest.approx(np.corrcoef(flags)[0, 1], abs=1e-12)
    assert by_feature["recall"] * len(features) == pytest.approx(
        sum(bool(f & called) for f in features)
    )
    assert by_feature["precision"] * len(calls) == pytest.approx(sum(bool(c & true) for c in calls))
    free = bases("a", 0, 30) | bases("b", 0, 30)
    gaps = sum((name, at - 1) not in free - true for name, at in free - true)
    assert by_feature["fp"] + by_feature["tn"] == gaps


def test_a_region_is_scored_on_its_own_bases():
    known = table([("a", 0, 15), ("a", 25, 30), ("b", 0, 30)])
    scores = ss.evaluate(table([("a", 12, 18)]), known, GENOME.region("a:11-20"))
    assert scores.select("tp", "fp", "fn", "tn").rows() == [(3, 3, 2, 2), (1, 0, 0, 1)]


def test_features_of_another_genome():
    with pytest.raises(ss.SufscanError, match=r"'1'.*'a', 'b'"):
        ss.evaluate(table([]), table([("1", 0, 5)]), GENOME)
    with pytest.raises(ss.SufscanError, match="another assembly"):
        ss.evaluate(table([]), table([("a", 500, 600)]), GENOME)
