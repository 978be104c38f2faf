"""How far each word's count is from what a Markov chain expects."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from numbers import Number
from typing import TYPE_CHECKING, Literal

import numpy as np

from sufscan.core import alphabet
from sufscan.core.genome import Genome
from sufscan.index.index import Index
from sufscan.index.queries import Words
from sufscan.index.subwords import PHASES
from sufscan.runtime.arrays import Array
from sufscan.runtime.errors import SufscanError, check_choice, whole_number
from sufscan.runtime.memory import require_memory
from sufscan.runtime.threads import map_threads, tiles
from sufscan.words.families import Families
from sufscan.words.model import Columns, Model, Settings
from sufscan.words.ranking import ranked_table

if TYPE_CHECKING:
    import polars as pl

LONGEST_COMPLETE = 12
"""Up to this length a table lists the absent words too, unless `min_count` says otherwise."""
_LETTERS_AT_ONCE = 1 << 17


def word_stats(
    source: Genome | Index,
    words: int | str | Iterable[str],
    *,
    order: int | None = None,
    strands: str = "forward",
    min_count: int | None = None,
    top: int | None = None,
    tail: str = "calibrated",
    skew: bool = False,
    phase: int | Literal["all"] | None = None,
    model: str = "markov",
) -> "pl.DataFrame":
    """Rank words by how surprising their counts are under a Markov chain fitted to the genome.

    The expected count and variance are those of R'MES (Schbath and Hoebeke): they allow for a
    word's overlap with itself, and for the chain's being estimated from the same sequence.

    Parameters
    ----------
    words
        A length, for all words of it; or one or more words, which may hold IUPAC letters.
    order
        The chain keeps the counts of words of ``order + 1`` letters. The default is the maximal
        order, two less than a word's length, which asks what its parts do not explain.
    strands
        ``"forward"``, or ``"both"`` to take a word and its reverse complement together.
    min_count, top
        Keep only words this common, and only so many rows. Neither changes any q. By default,
        absent words are kept up to a length of 12.
    tail
        The law behind p: ``"calibrated"``, chosen for each word to match its mean and variance;
        ``"gaussian"``; or ``"compound-poisson"``, which adds R'MES's `overlap`, one-sided
        `log10_tail` and `score`.
    skew
        Add `reverse_count` and `skew`, the score of the word's count against it.
    phase
        For records of coding sequence: fit one chain for each codon position, and count the words
        whose last letter is at position 0, 1 or 2, or ``"all"``.
    model
        ``"bernoulli"`` takes every window as an independent trial for expected, variance and z.

    Returns
    -------
    A table of word, count, expected, variance, z, two-sided p, log10_p and Benjamini-Hochberg q,
    smallest p first.

    Examples
    --------
    >>> import sufscan as ss
    >>> genome = ss.read("example:ecoli").leading_strands(ori=3_923_499, ter=1_588_800)
    >>> chi = ss.word_stats(genome, "GCTGGTGG", order=1).row(0, named=True)
    >>> chi["count"], round(chi["expected"], 2), round(chi["z"], 2)
    (761, 85.06, 73.37)
    """
    settings = _checked(strands, tail, skew, phase, model)
    order = None if order is None else whole_number("order", order, 0)
    if settings.bernoulli and order:
        raise SufscanError("the Bernoulli model has no order; leave out one of the two")
    order = 0 if settings.bernoulli else order
    top = None if top is None else whole_number("top", top)
    least = None if min_count is None else whole_number("min_count", min_count, 0)
    index = Index.of(source)
    if isinstance(words, Number):
        length = whole_number("the length of the words", words, 2)
        return _all_words(index, length, _order(order, length), settings, least, top)
    parsed = Words.parse(words)  # type: ignore[arg-type]
    columns = _given_words(index, parsed, order, settings)

    def spell(rows: Array) -> "pl.Series":
        import polars as pl

        return pl.Series(alphabet.decode(parsed.codes).split(), dtype=pl.String).gather(rows)

    return ranked_table(columns, spell, len(parsed), tail, least or 0, top)


def _given_words(index: Index, words: Words, order: int | None, settings: Settings) -> Columns:
    """The unranked columns of a list of words. Plain ones of one length are measured together."""
    models = cache(lambda size: Model(index, size, _order(order, size), settings, len(words)))
    ambiguous = words.ambiguous()
    # N at either end of a word says nothing, and would only lower the maximal order.
    cores = {number: alphabet.decode(words[number]).strip("N") for number in ambiguous.tolist()}
    for number in (*cores, *np.argsort(words.lengths)[:1].tolist()):
        word = alphabet.decode(words[number])
        _order(order, len(word.strip("N")), word)

    parts: dict[str, list[Array]] = defaultdict(list)

    def add(numbers: Array, columns: Columns) -> None:
        for name, values in (columns | {"number": numbers}).items():
            parts[name].append(values)

    for number, core in cores.items():
        families = Families.of_pattern(Words.parse(core)[0], settings.both, settings.skew)
        cut = int(words.lengths[number]) - len(alphabet.decode(words[number]).rstrip("N"))
        add(np.array([number]), models(len(core)).measure(_phased(families, settings, cut)))
    plain = np.delete(np.arange(len(words)), ambiguous)
    for length in np.unique(words.lengths[plain]).tolist():
        numbers = plain[words.lengths[plain] == length]
        letters = words.codes[words.starts[numbers, None] + np.arange(length)]
        add(numbers, _plain_words(models(length), letters.__getitem__, len(numbers), None))
    if not parts:
        raise SufscanError("the list of words is empty; give at least one, or a length")
    places = np.argsort(np.concatenate(parts.pop("number")))
    return {name: np.concatenate(values)[places] for name, values in parts.items()}


def _all_words(
    index: Index, length: int, order: int, settings: Settings, least: int | None, top: int | None
) -> "pl.DataFrame":
    is_complete = least == 0 or length <= LONGEST_COMPLETE
    palindromes = 0 if length % 2 else 2**length
    tests = (4**length + palindromes) // 2 if settings.both else 4**length
    rows = tests if is_complete else min(tests, len(index.genome.codes))
    shown = min(rows, top or rows) if (least or 0) < 2 else 0
    require_memory(
        min(70 * rows + (40 + length) * shown, 10**30),
        f"a table of {'all' if is_complete else 'the'} words of {length}",
        "use shorter words or a list of them, or bound the table with min_count and top",
    )
    strands = "both" if settings.both else "forward"
    table = index.kmers(length, strands=strands, min_count=0 if is_complete else 1)
    model = Model(index, length, order, settings, len(table))
    columns = _plain_words(model, table.letters, len(table), table.counts)
    least = int(not is_complete) if least is None else least
    return ranked_table(columns, table.words, tests, settings.tail, least, top)


def _plain_words(
    model: Model, letters: Callable[[slice], Array], size: int, observed: Array | None
) -> Columns:
    settings = model.settings

    def measure(rows: slice) -> Columns:
        families = Families.of_words(letters(rows), settings.both, settings.skew)
        return model.measure(
            _phased(families, settings), None if observed is None else observed[rows]
        )

    first, *others = tiles(0, size, _LETTERS_AT_ONCE // model.length + 1) or [slice(0, 0)]
    head = measure(first)
    columns = {name: np.empty(size, values.dtype) for name, values in head.items()}

    def store(rows: slice, measured: Columns) -> None:
        for name, values in measured.items():
            columns[name][rows] = values

    store(first, head)
    map_threads(lambda rows: store(rows, measure(rows)), others, "Testing words")
    return columns


def _phased(families: Families, settings: Settings, cut: int = 0) -> Families:
    return families.labelled(settings.phases, cut) if settings.phases else families


def _order(order: int | None, length: int, word: str | None = None) -> int:
    what = f"words of {length}" if word is None else f"word {word[:60]!r}"
    if length < 2:
        raise SufscanError(f"{what} is too short; a model needs two letters, N at the ends aside")
    if order is not None and order > length - 2:
        raise SufscanError(f"order {order} is too high for {what}; the most is {length - 2}")
    return length - 2 if order is None else order


def _checked(strands: str, tail: str, skew: bool, phase: object, model: str) -> Settings:
    check_choice("strands", strands, ("forward", "both"))
    check_choice("tail", tail, ("calibrated", "gaussian", "compound-poisson"))
    check_choice("model", model, ("markov", "bernoulli"))
    if isinstance(phase, bool) or phase not in (None, "all", *range(PHASES)):
        raise SufscanError(f"phase must be 0, 1, 2 or 'all', not {phase!r}")
    if skew and strands == "both":
        raise SufscanError("skew compares the two strands, so strands must be 'forward'")
    if phase is not None and (tail == "compound-poisson" or model == "bernoulli"):
        raise SufscanError(
            "phase goes with neither the compound Poisson tail nor the Bernoulli model"
        )
    phases = tuple(each for each in range(PHASES) if phase in ("all", each))
    return Settings(strands == "both", skew, phases, model == "bernoulli", tail)
