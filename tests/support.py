"""Random genomes, and switches that make tiny inputs take the paths of huge ones."""

import random
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

from hypothesis import strategies as st

import sufscan as ss
from tests.oracles.profiles_and_words import revcomp

INPUTS = Path(__file__).parent / "inputs"


def random_dna(size, seed=0, weights=None):
    return "".join(random.Random(seed).choices("ACGT", weights, k=size))


def genome_of(records):
    return ss.Genome({f"r{number}": letters for number, letters in enumerate(records)})


@st.composite
def records(draw, longest=25, most_parts=6):
    """Records with gaps, tandem runs, and copies on either strand within and between them."""
    pool = draw(st.lists(st.text("ACGT", min_size=1, max_size=longest), min_size=1, max_size=3))
    part = st.one_of(
        st.sampled_from(pool),
        st.sampled_from(pool).map(revcomp),
        st.text("ACGTacgt", max_size=longest),
        st.builds(str.__mul__, st.text("ACGT", min_size=1, max_size=3), st.integers(2, longest)),
        st.sampled_from(["N", "NNN", "R", "-"]),
    )
    drawn = draw(st.lists(st.lists(part, max_size=most_parts).map("".join), min_size=1, max_size=3))
    return drawn * 2 if draw(st.integers(0, 7)) == 0 else drawn


def machinery(tiers=(0, 3, 8)):
    """Settings that must not change any result."""
    return st.fixed_dictionaries(
        {
            "tile": st.sampled_from([7, 32, 1 << 18]),
            "threads": st.sampled_from([1, 3]),
            "tabled": st.sampled_from(tiers),
            "branch_levels": st.sampled_from([1, 2, 8]),
        }
    )


@contextmanager
def running(tile=1 << 18, threads=2, tabled=8, branch_levels=8, wide=False):
    """Run with small tiles, a chosen reach of the tables or, if `wide`, 64-bit positions."""
    replacements = {
        "sufscan.runtime.threads.TILE": tile,
        "sufscan.runtime.threads._chosen_threads": threads,
        "sufscan.index.tables.longest_tabled": lambda size: tabled,
        "sufscan.index.tree._BRANCH_LEVELS": branch_levels,
        "sufscan.runtime.arrays.NARROW_LIMIT": 0 if wide else 2**32 - 1,
    }
    with ExitStack() as stack:
        for target, value in replacements.items():
            stack.enter_context(patch(target, value))
        yield
