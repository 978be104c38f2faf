"""Kernels for the direct-address tables of short words. `tables` describes the slots."""

import numpy as np

from sufscan.runtime.arrays import Array
from sufscan.runtime.jit import inline, kernel, unsigned

MARGIN = 16
"""The codes that `slots_in_text` needs on each side, and the longest word that it reads."""
_BLOCK = 512


@inline
def _slot(word: int, held: int, length: int) -> int:
    """The slot of the top `held` letters of a word of `length`."""
    return ((1 << 2 * held) - 1) // 3 + (word >> 2 * (length - held))


@inline
def _shifted(array: Array, first: int, gap: int) -> tuple[Array, Array, Array, Array]:
    return array[first:], array[first + gap :], array[first + 2 * gap :], array[first + 3 * gap :]


@kernel
def slots_in_text(codes: Array, length: int, step: int, quads: Array, slots: Array) -> None:
    """The slot of the longest word, up to `length`, at each code but those in the margins.

    With `step` 1 a word is read rightwards from its position, and with -1 leftwards. Words are
    put together from groups of four letters, in loops that compile to SIMD instructions; the few
    that meet a break are cut short afterwards.
    """
    a, b, c, d = _shifted(codes, 3, step)
    inner = quads[3:-3]
    for at in range(len(inner)):
        inner[at] = (a[at] & 3) << 6 | (b[at] & 3) << 4 | (c[at] & 3) << 2 | d[at] & 3
    a, b, c, d = _shifted(quads, MARGIN, 4 * step)
    full_level, surplus = _slot(0, length, length), 2 * (MARGIN - length) & 31
    for at in range(len(slots)):
        word = np.uint32(a[at] << 24 | b[at] << 16 | c[at] << 8 | d[at])
        slots[at] = full_level + np.uint32(word >> np.uint32(surplus))

    for first in range(0, len(codes), _BLOCK):
        block, seen = codes[first : first + _BLOCK], np.uint8(0)
        for offset in range(len(block)):
            seen = np.uint8(seen | block[offset])
        for offset in range(len(block) if seen >= 4 else 0):
            for held in range(length if block[offset] >= 4 else 0):
                place = first + offset - step * held
                if not 0 <= place < len(codes) or (held and codes[place] >= 4):
                    break
                if 0 <= place - MARGIN < len(slots):
                    slots[place - MARGIN] = _slot(slots[place - MARGIN] - full_level, held, length)


@kernel
def slots_of_words(codes: Array, starts: Array, length: int, slots: Array) -> None:
    """The slot of each word's first `length` letters. Words end at a separator."""
    for number in range(len(slots)):
        slot, start = 0, starts[number]
        for code in codes[start : min(start + length, starts[number + 1] - 1)]:
            slot = 4 * slot + 1 + (code & 3)
        slots[number] = slot


@kernel
def look_up_subwords(
    letters: Array, size: int, one: Array, other: Array, from_one: Array, from_other: Array
) -> None:
    """Look up the word of `size` at each offset in rows of `letters`, in two levels of tables.

    `other` may have a quarter of the words; it is then read without each word's last letter.
    """
    mask, dropped = (1 << 2 * size) - 1, 0 if len(other) == len(one) else 2
    for row in range(len(letters)):
        word = 0
        for offset in range(size - 1):
            word = word << 2 | letters[row, offset]
        for offset in range(from_one.shape[1]):
            word = (word << 2 | letters[row, unsigned(offset + size - 1)]) & mask
            from_one[row, offset] = one[unsigned(word)]
            from_other[row, offset] = other[unsigned(word >> dropped)]


@kernel
def add_children(counts: Array) -> None:
    """Add each word's count to that of its prefixes."""
    for slot in range((len(counts) - 1) // 4 - 1, -1, -1):
        children = counts[4 * slot + 1 : 4 * slot + 5]
        counts[slot] += children[0] + children[1] + children[2] + children[3]


@kernel
def first_ranks(counts: Array, ranks: Array) -> None:
    """The rank of the first sorted suffix that begins with each word."""
    ranks[0] = 0
    for slot in range((len(counts) - 1) // 4):
        end = ranks[slot] + counts[slot]
        for child in range(4 * slot + 4, 4 * slot, -1):
            end -= counts[child]
            ranks[child] = end
