from itertools import combinations

import pytest
from hypothesis import given

import sufscan as ss
from tests.oracles import profiles_and_words as oracle
from tests.support import genome_of, random_dna, records, running

PAPER = {"ATC": range(30, 2000, 30), "ATCG": range(49, 2000, 100), "ATCGA": range(49, 2000, 100)}


def implanted(size, seed, sites):
    letters = list(random_dna(size, seed))
    for word, starts in sites.items():
        for start in starts:
            letters[start : start + len(word)] = word
    return "".join(letters)


def over(table):
    return table.filter(kind="over")["word"].to_list()


@pytest.mark.parametrize("word", PAPER)
def test_the_papers_implanted_words_come_first(word):
    genomes = [ss.Genome(implanted(2000, seed, {word: PAPER[word]})) for seed in range(40)]
    assert sum(over(ss.motifs(genome))[:1] == [word] for genome in genomes) >= 38


def test_random_sequence_has_no_motif():
    genomes = [ss.Genome(random_dna(20_000, seed, [3, 2, 2, 3])) for seed in range(20)]
    assert sum(len(ss.motifs(genome)) for genome in genomes) <= 1


def test_the_uptake_sequence_comes_first(influenzae, influenzae_leading):
    for source in (influenzae, influenzae_leading, influenzae.reverse_complement()):
        assert over(ss.motifs(source))[0] in ("AAGTGCGGT", "ACCGCACTT")


def test_ecoli_has_chi_and_avoids_ctag(ecoli_leading):
    table = ss.motifs(ecoli_leading)
    assert table.filter(word="GCTGGTGG").select("phi", "count").rows() == [(10, 761)]
    assert table.filter(kind="under")["word"][0] == "CTAG"
    assert table.filter(kind="over")["score"].is_sorted(descending=True)
    for one, other in combinations(over(table), 2):
        short, long = sorted((one, other), key=len)
        assert short not in long
        assert oracle.revcomp(short) not in long


def test_a_long_element_on_both_strands_is_one_row():
    element = random_dna(40, 99)
    sites = {element: range(0, 90_000, 3000), oracle.revcomp(element): range(1500, 90_000, 3000)}
    (word,) = over(ss.motifs(ss.Genome(implanted(100_000, 1, sites))))
    assert word in element or word in oracle.revcomp(element)


def test_masking_the_top_motif_raises_the_next():
    sites = {"GATTACAC": range(0, 50_000, 100), "CCGTTAGG": range(50, 50_000, 1000)}
    genome = ss.Genome(implanted(50_010, 2, sites))
    plain, peeled = (ss.motifs(genome, mask_top=flag).filter(kind="over") for flag in (False, True))
    assert over(peeled)[:2] == list(sites)
    assert peeled["score"][1] > 3 * max(plain.filter(word="CCGTTAGG")["score"], default=0)


def test_a_word_that_never_occurs_is_reported():
    letters = random_dna(200_000)
    while "GAATTC" in letters:
        letters = letters.replace("GAATTC", "GAACTC")
    rare = ss.motifs(ss.Genome(letters)).filter(kind="under")
    assert rare.select("word", "count").rows() == [("GAATTC", 0)]


@pytest.mark.parametrize("tabled", [0, 8])
def test_scores_are_the_profile(tabled):
    letters = implanted(2000, 3, {"ATCGA": PAPER["ATCGA"]})
    with running(tabled=tabled):
        row = ss.motifs(ss.Genome(letters)).row(0, named=True)
    end = letters.index("ATCGA") + 4
    assert row["score"] == pytest.approx(oracle.profile([letters], 5, row["phi"])[0][end])
    assert row["count"] == letters.count("ATCGA")


@given(records())
def test_counts_hold_in_any_genome(drawn):
    for row in ss.motifs(genome_of(drawn)).to_dicts():
        assert row["count"] == oracle.count_words(drawn, row["length"])[row["word"], 0]
