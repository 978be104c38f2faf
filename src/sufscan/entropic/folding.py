"""Recognise the shifted, nested and reverse-complement variants of a motif."""

import math

from sufscan.core.alphabet import reverse_complement
from sufscan.index.index import Index

_LONGEST_FLANK = 500
_PART_OF_REPEAT = 8
"""A word that shares so many letters with a motif's repeat is taken for a part of it."""


class Family:
    """A motif and the words that are only other views of it."""

    def __init__(self, index: Index, word: str, count: int, in_excess: bool) -> None:
        self._word = word
        self._repeat = _consensus(index, word, count) if in_excess else word

    def __contains__(self, word: str) -> bool:
        two_thirds = math.ceil((len(word) + len(self._word)) / 3)
        run = min(two_thirds, len(word), len(self._word))
        return any(
            _share(strand, self._word, run) or _share(strand, self._repeat, _PART_OF_REPEAT)
            for strand in (word, reverse_complement(word))
        )


def _share(one: str, other: str, run: int) -> bool:
    """Whether two words have `run` letters in a row in common."""
    return any(one[end - run : end] in other for end in range(run, len(one) + 1))


def _consensus(index: Index, word: str, count: int) -> str:
    """`word`, extended both ways while most copies agree, as they do along a longer repeat."""
    context, overlap = word, len(word) - 1
    for leftwards in (False, True) if overlap else ():
        for _ in range(_LONGEST_FLANK):
            steps = [
                base + context[:overlap] if leftwards else context[-overlap:] + base
                for base in "ACGT"
            ]
            counts = index.count(steps)
            step, copies = steps[int(counts.argmax())], int(counts.max())
            if 2 * copies <= counts.sum() or 4 * copies < count or step in context:
                break
            context = step[0] + context if leftwards else context + step[-1]
    return context
