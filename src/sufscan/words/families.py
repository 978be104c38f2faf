"""Families: the sets of plain words whose counts are added up into one row of a table."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sufscan.core import alphabet
from sufscan.index.subwords import PHASES
from sufscan.runtime.arrays import Array, frozen
from sufscan.runtime.errors import SufscanError

LARGEST_FAMILY = 4**10


class Families(NamedTuple):
    """Families of words of one length. No word with a flag set is in one family twice."""

    letters: Array
    """A row of codes for each member."""
    starts: Array
    """Where each family's members start, then their number."""
    is_own: Array
    """Whether a member counts towards its family."""
    is_mirror: Array
    """Whether it counts towards the family's reverse complement, for the skew."""
    phases: Array
    """The phase of its last letter; 0 in a model without phases."""

    @classmethod
    def of_words(cls, letters: Array, both: bool, skew: bool) -> "Families":
        """One family for each plain word, with its reverse complement if that is needed."""
        size = 2 if both or skew else 1
        is_own, is_mirror = (
            np.ones((len(letters), size), bool),
            np.zeros((len(letters), size), bool),
        )
        if size == 2:
            mirrors = alphabet.reverse_complement_codes(letters)
            differs = _as_keys(letters) != _as_keys(mirrors)
            letters = np.hstack([letters, mirrors]).reshape(-1, letters.shape[1])
            is_own[:, 1] = differs & both
            is_mirror[:, 0], is_mirror[:, 1] = ~differs, differs
        starts, phases = np.arange(0, len(letters) + 1, size), np.zeros(len(letters), np.int64)
        return cls(frozen(letters), starts, is_own.ravel(), is_mirror.ravel(), phases)

    @classmethod
    def of_pattern(cls, pattern: Array, both: bool, skew: bool) -> "Families":
        """The one family that the codes of an IUPAC pattern stand for."""
        letters = _expanded(pattern)
        own = len(letters)
        if both or skew:
            letters = np.vstack([letters, alphabet.reverse_complement_codes(letters)])
        _, firsts, members = np.unique(_as_keys(letters), return_index=True, return_inverse=True)
        is_mirror = np.isin(np.arange(len(firsts)), members[own:])
        is_own, phases = (firsts < own) | both, np.zeros(len(firsts), np.int64)
        return cls(frozen(letters[firsts]), np.array([0, len(firsts)]), is_own, is_mirror, phases)

    def labelled(self, phases: Sequence[int], shift: int) -> "Families":
        """A copy of each member for each of `phases`, less `shift` for letters cut off the end."""
        letters, is_own, is_mirror = (
            np.repeat(part, len(phases), axis=0)
            for part in (self.letters, self.is_own, self.is_mirror)
        )
        labels = np.tile((np.array(phases) - shift) % PHASES, len(self.letters))
        return Families(frozen(letters), self.starts * len(phases), is_own, is_mirror, labels)

    def totals(self, values: Array) -> Array:
        """The sum of the members' values in each family."""
        return (
            values if len(self.starts) > len(values) else np.add.reduceat(values, self.starts[:-1])
        )


def _expanded(pattern: Array) -> Array:
    choices = [alphabet.IUPAC[alphabet.LETTERS[code]] for code in pattern]
    size = math.prod(map(len, choices))
    if size > LARGEST_FAMILY:
        raise SufscanError(
            f"word {alphabet.decode(pattern)[:60]!r} stands for {size:,} plain words, and the most "
            f"is {LARGEST_FAMILY:,}; use fewer ambiguous letters"
        )
    letters, numbers = np.empty((size, len(pattern)), np.uint8), np.arange(size)
    for column, bases in enumerate(choices):
        numbers, chosen = np.divmod(numbers, len(bases))
        letters[:, column] = np.array([*map(alphabet.LETTERS.index, bases)])[chosen]
    return letters


def _as_keys(letters: Array) -> Array:
    return np.ascontiguousarray(letters).view(f"S{letters.shape[1]}").ravel()
