"""The words that a caller asks about, checked and encoded in one array."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sufscan.core import alphabet
from sufscan.runtime.arrays import Array, frozen
from sufscan.runtime.errors import SufscanError

STRANDS = ("forward", "reverse", "both")

_ALLOWED = "".join(alphabet.IUPAC) + "U"
_ENCODING = bytes(
    alphabet.SEPARATOR if byte == 0 else code if chr(byte).upper() in _ALLOWED else alphabet.INVALID
    for byte, code in enumerate(alphabet.encoding())
)


@dataclass(frozen=True)
class Words:
    """Words of IUPAC letters, each followed by a separator."""

    codes: Array

    @classmethod
    def parse(cls, words: str | Iterable[str]) -> "Words":
        """Encode one word or many, in either case."""
        texts = _as_strings(words)
        encoded = "\0".join([*texts, ""]).encode("ascii", "replace").translate(_ENCODING)
        parsed = cls(np.frombuffer(encoded, np.uint8))
        if alphabet.INVALID in encoded or len(parsed) != len(texts) or not parsed.lengths.all():
            _refuse(texts)
        return parsed

    @cached_property
    def starts(self) -> Array:
        """Where each word starts, then the size of `codes`."""
        return frozen(np.append(0, np.flatnonzero(self.codes == alphabet.SEPARATOR) + 1))

    @cached_property
    def lengths(self) -> Array:
        """The number of letters in each word."""
        return np.diff(self.starts) - 1

    def ambiguous(self) -> Array:
        """The numbers of the words that hold a letter other than A, C, G and T."""
        if np.count_nonzero(self.codes >= alphabet.BASES) == len(self):
            return np.empty(0, np.int64)
        places = np.flatnonzero((self.codes >= alphabet.BASES) & (self.codes != alphabet.SEPARATOR))
        return np.unique(np.searchsorted(self.starts, places, "right") - 1)

    def without(self, numbers: Array) -> "Words":
        """The other words."""
        kept = np.ones(len(self), bool)
        kept[numbers] = False
        return (
            Words(frozen(self.codes[np.repeat(kept, self.lengths + 1)])) if len(numbers) else self
        )

    def mirrored(self) -> "Words":
        """The reverse complements, last word first."""
        return Words(frozen(np.roll(alphabet.reverse_complement_codes(self.codes), -1)))

    def __getitem__(self, number: int) -> Array:
        return self.codes[self.starts[number] : self.starts[number + 1] - 1]

    def __len__(self) -> int:
        return len(self.starts) - 1


def is_one_word(words: object) -> bool:
    """Whether `words` is a string or a Biopython sequence, rather than a collection of them."""
    return isinstance(words, str) or hasattr(words, "reverse_complement")


def _as_strings(words: str | Iterable[str]) -> list[str]:
    if is_one_word(words):
        return [str(words)]
    if isinstance(words, bytes) or not isinstance(words, Iterable):
        raise SufscanError(f"give a word as a string, or a list of them, not {words!r}")
    texts = words if isinstance(words, list) else list(words)
    return texts if set(map(type, texts)) <= {str} else [str(word) for word in texts]


def _refuse(texts: Sequence[str]) -> None:
    for word in texts:
        if not word:
            raise SufscanError("a word is empty; give at least one letter")
        if strangers := word.strip(_ALLOWED + _ALLOWED.lower()):
            raise SufscanError(
                f"word {word[:60]!r} holds {strangers[0]!r}; use the IUPAC letters {_ALLOWED}"
            )
