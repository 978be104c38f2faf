"""Kernels for tables of k-mers. A packed word has two bits a base, the last base lowest."""

from sufscan.runtime.arrays import Array
from sufscan.runtime.jit import choose, inline, kernel, prefetch, signed, unsigned


@inline
def _mirrored(word: int, length: int) -> int:
    """The reverse complement of a packed word."""
    bits = ~unsigned(word)
    for width, mask in (
        (2, 0x3333333333333333),
        (4, 0x0F0F0F0F0F0F0F0F),
        (8, 0x00FF00FF00FF00FF),
        (16, 0x0000FFFF0000FFFF),
        (32, 0x00000000FFFFFFFF),
    ):
        bits = bits >> unsigned(width) & unsigned(mask) | (bits & unsigned(mask)) << unsigned(width)
    return bits >> unsigned(64 - 2 * length)


@kernel
def list_table(
    table: Array, first: int, length: int, canonical: bool, least: int, words: Array, counts: Array
) -> int:
    """List the words from `first` on whose count is at least `least`. Return how many."""
    listed = 0
    for word in range(first, first + len(words)):
        count = signed(table[unsigned(word)])
        if canonical:
            mirror = signed(_mirrored(word, length))
            if mirror < word:
                continue
            count += signed(table[unsigned(mirror)]) if mirror > word else 0
        words[unsigned(listed)], counts[unsigned(listed)] = word, count
        listed += count >= least
    return listed


@kernel
def pack_words(codes: Array, length: int, canonical: bool, words: Array) -> int:
    """List every word of `length` in `codes`, packed. Return how many."""
    mask, top = ~unsigned(0) >> unsigned(64 - 2 * length), unsigned(2 * length - 2)
    word = mirror = unsigned(0)
    held = listed = 0
    for code in codes:
        word = (word << unsigned(2) | unsigned(code & 3)) & mask
        mirror = mirror >> unsigned(2) | unsigned(3 - (code & 3)) << top
        held = held + 1 if code < 4 else 0
        if held >= length:
            words[unsigned(listed)] = min(word, mirror) if canonical else word
            listed += 1
    return listed


@kernel
def count_runs(words: Array, least: int, counts: Array) -> int:
    """Squeeze sorted `words` to one of each that occurs `least` times. Return how many."""
    listed = run_start = 0
    for place in range(len(words)):
        word, is_last = words[place], place + 1 == len(words) or words[place + 1] != words[place]
        words[unsigned(listed)], counts[unsigned(listed)] = word, place + 1 - run_start
        listed += is_last & (place + 1 - run_start >= least)
        run_start = choose(is_last, place + 1, run_start)
    return listed


@kernel
def fold_strands(codes: Array, length: int, starts: Array, counts: Array) -> None:
    """For words counted in both strands' text: zero the uncanonical, and halve palindromes."""
    for number in range(len(starts)):
        if number + 16 < len(starts):
            prefetch(codes, starts[number + 16])
        left = signed(starts[number])
        right = left + length - 1
        while left < right and codes[left] + codes[right] == 3:
            left, right = left + 1, right - 1
        if left > right:
            counts[number] //= 2
        elif codes[left] + codes[right] > 3:
            counts[number] = 0


@kernel
def unpack(words: Array, letters: Array) -> None:
    """Write each packed word as a row of codes."""
    length = letters.shape[1]
    for row in range(len(words)):
        for offset in range(length):
            letters[row, offset] = words[row] >> unsigned(2 * (length - 1 - offset)) & unsigned(3)
