import numpy as np
import polars as pl
import pytest
from hypothesis import given

import sufscan as ss
from tests.oracles.profiles_and_words import revcomp
from tests.support import genome_of, random_dna, records


def score(target, background, kind, features):
    regions = ss.peculiar_regions(target, background).filter(kind=kind)
    return ss.evaluate(regions, features, target)["f"][0]


def test_two_copy_rrna(ecoli):
    features = ss.read_features("example:hpylori-rna")
    assert score(ss.read("example:hpylori"), ecoli, "conserved", features) >= 0.9


@pytest.mark.parametrize(
    ("name", "against", "kind", "types", "least"),
    [
        ("NC_000964.3", "NC_000913.2", "conserved", "RNA", 0.9),
        ("CP000246.1", "NC_000913.2", "conserved", "RNA", 0.9),
        ("NC_000907.1", "NC_000913.2", "conserved", "RNA", 0.9),
        ("AE003852.1+AE003853.1", "NC_000913.2", "conserved", "RNA", 0.9),
        ("AP026446.1", "NC_000913.2", "conserved", "RNA", 0.9),
        ("NC_000913.2", "NC_000964.3", "conserved", "RNA", 0.9),
        ("NC_000962.3", "NC_000913.2", "specific", "transposon", 0.85),
    ],
)
def test_regions_match_annotations(data, name, against, kind, types, least):
    target, background = (ss.read(data / "genomes" / f"{each}.fa.gz") for each in (name, against))
    features = ss.read_features(data / "genomes" / f"{name}.features.bed")
    assert (
        score(target, background, kind, features.filter(pl.col("type").str.contains(types)))
        >= least
    )


@pytest.mark.parametrize("name", ["lambda", "human", "hpylori"])
def test_a_shuffled_genome_has_no_region(ecoli, name):
    letters = np.frombuffer(ss.read(f"example:{name}").sequence().encode(), np.uint8)
    shuffled = ss.Genome(np.random.default_rng(0).permutation(letters).tobytes())
    assert ss.peculiar_regions(shuffled, ecoli).is_empty()


def test_a_plasmid():
    mobile, gene = random_dna(800, 1), random_dna(1200, 2)
    spacers = [random_dna(3000, seed) for seed in range(10, 14)]
    letters = (
        spacers[0] + f"A{mobile}A" + spacers[1] + f"A{gene}A" + spacers[2] + f"A{revcomp(mobile)}A"
    )
    background = ss.Genome(random_dna(50_000, 3) + f"C{gene}C")
    regions = ss.peculiar_regions(ss.Genome(letters + spacers[3]), background)
    assert regions.select("start", "end", "kind", "copies", "background_copies").rows() == [
        (3001, 3801, "specific", 2, 0),
        (6803, 8003, "conserved", 1, 1),
        (11_005, 11_805, "specific", 2, 0),
    ]
    assert regions["evidence"][1] == "shared"


def test_a_near_relative_shares_mobile_elements_too():
    core, rrna, mobile = random_dna(520_000, 1), random_dna(3000, 2), random_dna(1000, 3)

    def genome(elements, seed):
        parts = [random_dna(500, seed + number) + part for number, part in enumerate(elements)]
        return ss.Genome(core + "".join(parts) + random_dna(5000, seed + 50))

    regions = ss.peculiar_regions(
        genome([rrna] * 7 + [mobile] * 2, 100), genome([rrna, mobile] * 7, 200)
    )
    assert regions.select("kind", "copies").rows() == [("conserved", 7)] * 7


def test_a_target_rich_in_repeats(ecoli):
    element = random_dna(1000, 1)
    target = ss.Genome("".join(random_dna(2000, seed) + element for seed in range(10, 310)))
    assert ss.peculiar_regions(target, ecoli)["copies"].to_list() == [300] * 300


@given(records(longest=70), records(longest=70))
def test_regions_stay_inside_their_records_and_apart(target, background):
    background = [*background, target[0][:150], "ACGT" * 500]
    regions = ss.peculiar_regions(genome_of(target), genome_of(background))
    for (chrom,), rows in regions.group_by("chrom"):
        edges = [0, *np.ravel(rows.select("start", "end").rows()), len(target[int(chrom[1:])])]
        assert edges == sorted(edges)
    assert regions["evidence"].str.len_chars().min() != 0


def test_nothing_to_compare():
    genome = ss.read("example:lambda")
    assert ss.peculiar_compositions(genome, genome).is_empty()
    with pytest.raises(ss.SufscanError, match="the target itself"):
        ss.peculiar_regions(genome, genome)
    for mine in (ss.peculiar_compositions, ss.peculiar_regions):
        for tiny in ("A", "", "NN"):
            assert mine(ss.Genome(tiny), genome).is_empty()
        with pytest.raises(ss.SufscanError, match="background holds no A"):
            mine(genome, ss.Genome("NNN"))
