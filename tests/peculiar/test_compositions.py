from fractions import Fraction
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sufscan as ss
from sufscan.peculiar import mining
from tests.oracles import peculiar as oracle
from tests.support import genome_of, machinery, random_dna, records, running

SETTINGS = st.fixed_dictionaries(
    {
        "theta_t": st.sampled_from([0.5, 1, 2]),
        "strands": st.sampled_from(["both", "forward", "complement"]),
        "power": st.integers(0, 2),
    }
)
THETAS, ETAS = st.sampled_from([0.1, 0.5, 1, 1.1, 2.3]), st.integers(2, 4)


@st.composite
def pairs(draw):
    """A target, and a background that holds pieces of it many times."""
    target = draw(records(longest=10))
    target[0] += "A"
    text, size = "".join(target), draw(st.integers(1, 14))
    starts = draw(st.lists(st.integers(0, len(text)), max_size=6))
    pieces = [text[start : start + size] for start in starts] * draw(st.integers(1, 12))
    return target, [*draw(records(longest=6, most_parts=3)), *pieces, "C"]


@given(pairs(), THETAS, ETAS, SETTINGS, st.sampled_from([0, 64]), machinery())
def test_hits_equal_the_oracle(pair, theta_b, eta, options, short_part, settings):
    found = oracle.compositions(*pair, theta_b=theta_b, eta=eta, **options)
    with running(**settings), patch.object(mining, "_SHORT_PART", short_part):
        table = ss.peculiar_compositions(*map(genome_of, pair), theta_b=theta_b, eta=eta, **options)
    expected = [
        (f"r{n}", *hit) for n, record in enumerate(pair[0]) for hit in oracle.hits(record, found)
    ]
    assert table.select("chrom", "start", "end").rows() == expected
    for chrom, start, end, word, split, in_target, in_background, *_ in table.rows():
        assert word == pair[0][int(chrom[1:])][start:end].upper()
        assert (in_target, in_background) == found[word][:2]
        assert split in found[word][2]


@given(pairs(), st.sets(THETAS, min_size=2), st.sets(ETAS, min_size=1), SETTINGS)
def test_a_sweep_equals_the_oracle(pair, thetas, etas, options):
    pair[0].append(random_dna(60))
    table = ss.peculiar_sweep(*map(genome_of, pair), theta_b=thetas, eta=etas, **options)
    assert len(table) == len(thetas) * len(etas)
    for theta_b, eta, *totals in table.rows():
        found = oracle.compositions(*pair, theta_b=theta_b, eta=eta, **options)
        regions = [region for record in pair[0] for region in oracle.regions(record, found)]
        hits = sum(len(oracle.hits(record, found)) for record in pair[0])
        assert totals == [hits, len(regions), sum(end - start for start, end in regions)]


AC = [(0, 2, "AC", 2, 0), (3, 5, "AC", 2, 0)]


@pytest.mark.parametrize(
    ("target", "changes", "rows"),
    [
        ("ACGAC", {}, AC),
        ("ACGAC", {"theta_b": 2.5}, []),
        ("ACGAC", {"eta": 3}, []),
        ("ACGAC", {"background": ["AAAAACCCCC"]}, []),
        ("ACGAC", {"theta_b": 1.1, "power": 1}, AC),
        ("ACGAC", {"theta_b": 1.1, "power": 2}, []),
        ("ACNGT", {"strands": "both"}, [AC[0], (3, 5, "GT", 2, 0)]),
        ("ACNGT", {"strands": "complement"}, []),
        ("ACNGT", {}, []),
        ("ACNTG", {"strands": "complement"}, [AC[0], (3, 5, "TG", 2, 0)]),
        ("ACNTG", {"strands": "both"}, []),
        ("AAAAAA", {"background": ["AA"] * 11}, [(at, at + 4, "AAAA", 3, 0) for at in range(3)]),
        ("ACN" * 100, {"background": ["A" * 230, "C" * 230], "theta_b": 2.3}, []),
    ],
)
def test_worked_examples(target, changes, rows):
    options = {"theta_b": 2, "eta": 2, "strands": "forward", "power": 0} | changes
    background = genome_of(options.pop("background", ["AAAAATCCCCC"]))
    table = ss.peculiar_compositions(ss.Genome(target), background, **options)
    assert table.select("start", "end", "word", "target_count", "background_count").rows() == rows


def test_words_have_no_cap_on_length():
    left, right = random_dna(400, 1), random_dna(300, 2)
    target, background = genome_of([left + right] * 2), genome_of([left, right] * 5)
    table = ss.peculiar_compositions(target, background, theta_b=2, eta=2, power=0)
    assert table.select("end", "split").rows() == [(700, 400)] * 2


@given(st.fractions(min_value=0, max_denominator=10**6), st.integers(1, 12))
def test_a_threshold_is_replaced_by_an_equivalent_one(ratio, largest):
    with patch.object(mining, "_LARGEST_COUNT", largest):
        simple = Fraction(*mining._simplest_below(ratio))
    candidates = {Fraction(a, b) for a in range(largest + 1) for b in range(1, largest + 1)}
    assert simple == max(each for each in candidates if each <= ratio)


def test_the_automatic_rule(ecoli):
    target = ss.read("example:hpylori")
    union = ss.peculiar_compositions(target, ecoli)
    for eta in (2, 6):
        hits = ss.peculiar_compositions(target, ecoli, eta=eta)
        lower = mining.THETAS[mining.THETAS.index(hits["theta_b"][0]) - 1]
        more = ss.peculiar_compositions(target, ecoli, eta=eta, theta_b=lower)
        assert (
            (hits["start"] // 1000).n_unique() <= 1653 * 0.025 < (more["start"] // 1000).n_unique()
        )
        assert ss.evaluate(union, hits, target)["recall"][0] == 1


@pytest.mark.parametrize(
    ("name", "strands", "theta_b", "eta", "totals"),
    [
        (
            "CP000246.1",
            "complement",
            [2.7, 2.8, 2.9, 3.0, 3.1],
            6,
            [
                (3002, 673, 17456),
                (2904, 673, 17352),
                (2761, 662, 17057),
                (2582, 639, 16403),
                (2435, 617, 15530),
            ],
        ),
        ("NC_000964.3", "complement", 1.9, 8, [(1058, 678, 11323)]),
        ("NC_000962.3", "complement", 1.9, 7, [(565, 428, 5273)]),
        ("AP026446.1", "complement", 1.8, 2, [(156, 115, 1683)]),
        ("CP000246.1", "both", 2.9, 6, [(4505, 894, 24051)]),
        ("NC_000964.3", "both", 1.9, 8, [(1905, 1129, 17345)]),
        ("NC_000962.3", "both", 1.9, 7, [(898, 653, 8195)]),
    ],
)
def test_reference_totals(data, ecoli, name, strands, theta_b, eta, totals):
    target = ss.read(data / "genomes" / f"{name}.fa.gz")
    table = ss.peculiar_sweep(target, ecoli, theta_b=theta_b, eta=eta, strands=strands, power=2)
    assert table.select("hits", "regions", "bases").rows() == totals


def test_training_finds_the_papers_setting(data, ecoli):
    target = ss.read(data / "genomes" / "CP000246.1.fa.gz")
    features = ss.read_features(data / "genomes" / "CP000246.1.features.bed")
    options = {"theta_b": [2, 2.9, 4], "eta": [2, 6], "strands": "complement", "power": 2}
    best = ss.peculiar_sweep(target, ecoli, features=features, **options).row(0, named=True)
    assert (best["theta_b"], best["eta"]) == (2.9, 6)
    assert best["f"] == pytest.approx(0.8816, abs=0.01)


@pytest.mark.parametrize("options", [{"eta": 1}, {"theta_b": 0}, {"power": 3}, {"strands": "+"}])
def test_bad_options_are_named(options):
    with pytest.raises(ss.SufscanError, match=f"^{next(iter(options))} must be"):
        ss.peculiar_compositions(ss.Genome("ACGT"), ss.Genome("ACGT"), **options)
