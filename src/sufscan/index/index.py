"""The index: the only supplier of word counts."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from sufscan.core import alphabet
from sufscan.core.genome import Genome
from sufscan.index import counting, locating, saving
from sufscan.index.queries import STRANDS, Words, is_one_word
from sufscan.index.text import Text
from sufscan.index.tree import WordTree, word_tree
from sufscan.io.archive import Archive
from sufscan.io.streams import PathLike
from sufscan.runtime.arrays import Array
from sufscan.runtime.errors import SufscanError, check_choice

if TYPE_CHECKING:
    import polars as pl


class Index:
    """Counts and sites of the words in a genome.

    An index builds what a question needs when it is first asked, and keeps it. Pass one index to
    several analyses and they share that work. Counts include overlaps, and no word runs over a
    record's end or a letter other than A, C, G and T.

    Examples
    --------
    >>> index = Index(Genome("ACGACGACGA"))
    >>> index.count("ACGA"), index.count(["CG", "TT"])
    (3, array([3, 0]))
    """

    def __init__(self, genome: Genome) -> None:
        if not isinstance(genome, Genome):
            raise SufscanError(
                f"expected a Genome, not a {type(genome).__name__}; "
                "make one with read(path) or Genome(sequence)"
            )
        self._start(lambda: genome, None)

    def _start(self, get_genome: Callable[[], Genome], archive: Archive | None) -> None:
        self._get_genome, self._archive = get_genome, archive
        self._texts: dict[bool, Text] = {}
        self._latest_tree: dict[tuple[int, bool], WordTree] = {}

    @classmethod
    def of(cls, source: "Genome | Index") -> "Index":
        """`source` itself if it is an index, and otherwise a new index of it."""
        return source if isinstance(source, Index) else cls(source)

    @classmethod
    def load(cls, path: PathLike) -> "Index":
        """Open a saved index. It is memory-mapped, and each part is checked when first used."""
        archive = Archive(path)
        index = cls.__new__(cls)
        index._start(lambda: saving.saved_genome(archive), archive)
        return index

    def save(self, path: PathLike) -> None:
        """Write the genome, its sorted suffixes and, if sorted, those of the reversed text."""
        texts = [self.text(), self.text(reverse=True)]
        saving.save(path, [text for text in texts if text.is_sorted or not text.reverse])

    @cached_property
    def genome(self) -> Genome:
        """The genome that is indexed."""
        return self._get_genome()

    def build(self, *, reverse: bool = False) -> "Index":
        """Sort the suffixes now, and return the index.

        With `reverse`, also sort the reversed text, which entropic profiles of long words use.
        """
        for text in map(self.text, (False, True) if reverse else (False,)):
            if not text.is_sorted:
                text.sort()
        return self

    @property
    def suffix_array(self) -> Array:
        """The start of every suffix that begins with a base, in sorted order. Read-only.

        Positions run through the records with one separator after each; `genome.layout.place`
        turns them into record coordinates. A suffix ends at the first break and sorts before any
        longer one that it begins. Equal suffixes are in order of position.

        Examples
        --------
        >>> index = Index(Genome("GATTACA"))
        >>> index.suffix_array.tolist(), index.lcp.tolist()
        ([6, 4, 1, 5, 0, 3, 2], [0, 1, 1, 0, 0, 0, 1])
        """
        return self._signed(self.text().positions)

    @property
    def lcp(self) -> Array:
        """The bases that each suffix of `suffix_array` shares with the one before. Read-only."""
        return self._signed(self.text().lcp)

    @overload
    def count(  # type: ignore[overload-overlap]
        self, words: str, *, strands: str = ..., circular: bool = ...
    ) -> int: ...
    @overload
    def count(self, words: Iterable[str], *, strands: str = ..., circular: bool = ...) -> Array: ...
    def count(
        self, words: str | Iterable[str], *, strands: str = "forward", circular: bool = False
    ) -> int | Array:
        """How often a word occurs, or an array of counts for a list of words.

        Parameters
        ----------
        words
            IUPAC letters, in either case.
        strands
            ``"forward"``, ``"reverse"`` or ``"both"``. A site that matches on both strands, as
            a palindrome's does, counts once.
        circular
            Also count words that cross each record's origin.
        """
        check_choice("strands", strands, STRANDS)
        parsed = Words.parse(words)
        located = np.arange(len(parsed)) if circular else parsed.ambiguous()
        counts = counting.count_plain(self.text(), parsed.without(located), strands)
        if len(located):
            patterns = [parsed[number] for number in located.tolist()]
            sites = locating.find_sites(self.text(), patterns, strands, circular)
            sizes = [len(found.starts) for found in sites]
            counts = np.insert(counts, located - np.arange(len(located)), sizes)
        return int(counts[0]) if is_one_word(words) else counts

    def locate(
        self, words: str | Iterable[str], *, strands: str = "both", circular: bool = False
    ) -> "pl.DataFrame":
        """Every site of a word, as a table of chrom, start, end and strand in genome order.

        A list of words adds a `word` column. The arguments are those of `count`. A site that
        matches on both strands is listed once, as ``+``. One that crosses the origin of a circular
        record ends past the record's length.

        Examples
        --------
        >>> Index(Genome("GATTACATC")).locate("GAY").rows()
        [('sequence', 0, 3, '+'), ('sequence', 6, 9, '-')]
        """
        import polars as pl

        check_choice("strands", strands, STRANDS)
        parsed = Words.parse(words)
        patterns = [parsed[number] for number in range(len(parsed))]
        sites = locating.find_sites(self.text(), patterns, strands, circular)
        positions = np.concatenate([np.empty(0, np.int64), *(found.starts for found in sites)])
        is_reverse = np.concatenate([np.empty(0, np.uint8), *(found.is_reverse for found in sites)])
        order = np.argsort(positions, kind="stable")
        owners = np.repeat(np.arange(len(sites)), [len(found.starts) for found in sites])[order]
        records, starts = self.genome.layout.place(positions[order])
        table = self.genome.layout.intervals(records, starts, starts + parsed.lengths[owners])
        columns = [pl.Series("strand", ["+", "-"]).gather(is_reverse[order])]
        if not is_one_word(words):
            spellings = pl.Series("word", list(map(alphabet.decode, patterns)), pl.String)
            columns.append(spellings.gather(owners))
        return table.hstack(columns)

    def starts(self, word: str) -> Array:
        """The flat positions of a word's sites on both strands. For the method packages."""
        return locating.find_sites(self.text(), [Words.parse(word)[0]], "both", False)[0].starts

    def text(self, reverse: bool = False) -> Text:
        """The tables and suffixes of one reading of the genome. For the method packages."""
        if reverse not in self._texts:
            stored = saving.saved_suffixes(self._archive, reverse) if self._archive else None
            self._texts.setdefault(reverse, Text(self.genome, reverse, stored))
        return self._texts[reverse]

    def tree(self, length: int, reverse: bool) -> WordTree:
        """The tree of words up to `length`; the latest is kept. For the method packages."""
        tree = self._latest_tree.get((length, reverse))
        if tree is None:
            self._latest_tree = {}
            tree = word_tree(self.text(reverse), length)
            self._latest_tree = {(length, reverse): tree}
        return tree

    def _signed(self, array: Array) -> Array:
        """Callers subtract positions, which unsigned numbers get wrong."""
        fits = array.dtype == np.uint32 and len(self.genome.codes) < 2**31
        return array.view(np.int32) if fits else array

    def __reduce__(self) -> tuple[Any, ...]:
        return (Index.load, (self._archive.path,)) if self._archive else (Index, (self.genome,))

    def __repr__(self) -> str:
        return f"<Index of {self.genome!r}, {'sorted' if self.text().is_sorted else 'not sorted'}>"
