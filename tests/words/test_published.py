import math

import polars as pl
import pytest

import sufscan as ss


def stats(index, word, **options):
    return ss.word_stats(index, word, **options).row(0, named=True)


def reference(data, name):
    path = data.parent / "expected" / name
    if not path.exists():
        pytest.skip(f"{name} is not beside the data")
    return pl.read_csv(
        path, separator="\t", comment_prefix="#", null_values=["NA", "nan"]
    ).to_dicts()


def test_chi_in_ecoli(ecoli_leading):
    chi = stats(ecoli_leading, "GCTGGTGG", order=1)
    assert (round(chi["expected"], 2), round(chi["z"], 2)) == (85.06, 73.37)
    motif = ss.motifs(ecoli_leading).filter(word="GCTGGTGG").row(0, named=True)
    assert [motif[name] for name in ("expected", "z", "p")] == [chi["expected"], chi["z"], chi["p"]]


def test_the_papers_words_in_influenzae(influenzae_leading):
    chi = stats(influenzae_leading, "GCTGGTGG", order=1)
    assert (round(chi["expected"], 2), round(chi["z"], 2)) == (12.34, 12.43)
    assert round(stats(influenzae_leading, "AAAATTTT", order=1)["z"], 2) == -10.70


@pytest.mark.parametrize(
    ("length", "threshold", "words"), [(6, -30, 58), (6, -33, 9), (9, -4.2, 177), (9, -4.29, 18)]
)
def test_bernoulli_scores_of_ikeda_and_others(ecoli, length, threshold, words):
    table = ss.word_stats(ecoli, length, model="bernoulli", min_count=1)
    assert (table["z"] < threshold).sum() == words


def test_bernoulli_scores_in_subtilis(data):
    index = ss.Index(ss.read(data / "genomes" / "NC_000964.3.fa.gz"))
    z = {k: ss.word_stats(index, k, model="bernoulli", min_count=1)["z"] for k in (6, 9)}
    cuts = [(6, -30), (6, -32), (9, -5), (9, -5.2)]
    assert [(z[k] < cut).sum() for k, cut in cuts] == [11, 2, 78, 16]


def test_reference_values(data, ecoli_leading, influenzae_leading):
    rows = reference(data, "word_stats.tsv")
    assert rows
    for row in rows:
        index = ecoli_leading if row["sequence"] == "NC_000913.2" else influenzae_leading
        both = row["both_strands"]
        options = {"strands": "both" if both else "forward", "skew": not both}
        ours = stats(index, row["word"], order=row["order"], tail="compound-poisson", **options)
        names = {
            "skew_score": "skew",
            "log10_p_compound_poisson": "log10_tail",
            "overlap_probability": "overlap",
        }
        for theirs in ("count", "expected", "variance", "z", *names):
            if row[theirs] is not None:
                assert ours[names.get(theirs, theirs)] == pytest.approx(row[theirs], abs=1e-6), row
        assert both or math.isnan(ours["skew"]) == (row["skew_score"] is None)


def test_figures_printed_by_rmes(data, ecoli, ecoli_leading, influenzae_leading):
    letters = list(influenzae_leading.genome.sequence())
    for _, start, end, _ in influenzae_leading.locate("AAGTGCGGT").rows():
        letters[start:end] = "N" * 9
    masked = ss.Index(ss.Genome("".join(letters)))
    rows = reference(data, "rmes_published.tsv")
    assert rows
    for row in rows:
        source, options, ours, theirs, tolerance = {
            1: (ecoli, {}, "z", "pub_score", 0.004),
            2: (influenzae_leading, {"tail": "compound-poisson"}, "score", "pub_score", 0.0021),
            3: (masked, {}, "variance", "pub_aux", 0.0005),
            6: (ecoli_leading, {"skew": True}, "skew", "pub_score", 0.007),
        }[row["table"]]
        found = stats(source, row["word"], order=row["order"], **options)
        assert found["count"] == row["our_count"]
        assert found[ours] == pytest.approx(row[theirs], rel=tolerance), row
