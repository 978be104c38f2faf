"""The Chi analysis of Vinga and Almeida (2007), with the paper's figures beside ours.

    python examples/chi.py [NC_000907.1.fa]

With the genome of Haemophilus influenzae Rd as an argument, its figures are printed too.
"""

import sys

import sufscan as ss


def show(quantity, paper, ours):
    print(f"{quantity:<48}{paper:>10}{ours:>12.6g}")


def show_word(index, word, **paper):
    ours = ss.word_stats(index, word, order=1).row(0, named=True)
    for column, figure in paper.items():
        show(f"  {word}, {column} at order 1", figure, ours[column])


def show_profile(index, position, length, phi, paper):
    """`position` counts from 1, as the paper's do."""
    ours = ss.scale_surface(index, position - 1, lengths=length, phis=phi)["score"][0]
    show(f"  profile at {position}, length {length}, phi {phi}", paper, ours)


print(f"{'Escherichia coli':<48}{'paper':>10}{'sufscan':>12}")
ecoli = ss.Index(ss.read("example:ecoli").leading_strands(ori=3_923_499, ter=1_588_800))
show_word(ecoli, "GCTGGTGG", count=761, expected=85.06, z=73.37)
show_profile(ecoli, 35_840, 8, 10, paper=8.04)
show_profile(ecoli, 35_840, 9, 5, paper=8.08)
rank = ss.word_stats(ecoli, 8)["word"].index_of("GCTGGTGG") + 1
print(f"  At maximal order, Chi ranks {rank} of all 65,536 words of 8 letters.")

for path in sys.argv[1:]:
    print("Haemophilus influenzae")
    influenzae = ss.Index(ss.read(path).leading_strands(ori=602_999, ter=1_518_000))
    show_word(influenzae, "GCTGGTGG", count=56, expected=12.34, z=12.43)
    show_word(influenzae, "AAGTGCGGT", count=740, z=293.28)
    show_word(influenzae, "AAAATTTT", z=-10.70)
    show_profile(influenzae, 36_532, 8, 10, paper=0.1252)
    show_profile(influenzae, 36_549, 8, 10, paper=11.1281)
