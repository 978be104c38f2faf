"""Slow reference implementations of suffix sorting and pattern search."""

import re
from itertools import pairwise, takewhile

from tests.oracles.profiles_and_words import IUPAC, revcomp


def suffix_array(records):
    """Positions and LCPs, in the text that has one separator after each record."""
    text = "".join(record.upper() + "#" for record in records)
    suffixes = sorted(
        (text[start : run.end()], start)
        for run in re.finditer("[ACGT]+", text)
        for start in range(*run.span())
    )
    words = [word for word, _ in suffixes]
    pairs = (zip(one, other, strict=False) for one, other in pairwise(["", *words]))
    lcp = [len(list(takewhile(lambda two: two[0] == two[1], pair))) for pair in pairs]
    return [start for _, start in suffixes], lcp


def sites(records, pattern, strands, circular=False):
    """(record number, start, strand) of each match; one on both strands is listed as +."""

    def matches(letters, word):
        return all(letter in IUPAC[wanted] for letter, wanted in zip(letters, word, strict=True))

    found, size = [], len(pattern)
    for number, record in enumerate(records):
        text = record.upper()
        if circular and size <= len(text):
            text += text[: size - 1]
        for start in range(len(text) - size + 1):
            if strands != "reverse" and matches(text[start : start + size], pattern):
                found.append((number, start, "+"))
            elif strands != "forward" and matches(text[start : start + size], revcomp(pattern)):
                found.append((number, start, "-"))
    return found
