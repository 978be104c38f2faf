"""Kernels for the direct-address tables of short words. `tables` describes the slots."""

from sufscan.runtime.arrays import Array
from sufscan.runtime.jit import inline, kernel, signed, unsigned


@inline
def _slot(word: int, held: int, length: int) -> int:
    """The slot of the top `held` letters of a word of `length`."""
    return ((1 << 2 * held) - 1) // 3 + (word >> 2 * (length - held))


@kernel
def slots_in_text(codes: Array, first: int, length: int, step: int, slots: Array) -> None:
    """The slot of the longest word, up to `length`, at each position from `first` on.

    With `step` 1 that is the word ending there, spelt backwards; with -1, the word starting there.
    """
    full_level, top_letter = _slot(0, length, length), 2 * length - 2
    offset = 0 if step > 0 else len(slots) - 1
    word = held = 0
    for distance in range(length - 1, 0, -1):
        position = first + offset - step * distance
        code = codes[position] if 0 <= position < len(codes) else 4
        word = word >> 2 | signed(code & 3) << top_letter
        held = held + 1 if code < 4 else 0
    text = codes[first:]
    for _ in range(len(slots)):
        code = text[unsigned(offset)]
        word = word >> 2 | signed(code & 3) << top_letter
        held += 1
        if code < 4 and held >= length:
            slots[unsigned(offset)] = full_level + word
        else:
            held = held if code < 4 else 0
            slots[unsigned(offset)] = _slot(word, held, length)
        offset += step


@kernel
def slots_of_words(codes: Array, starts: Array, length: int, slots: Array) -> None:
    """The slot of each word's first `length` letters. Words end at a separator."""
    for number in range(len(slots)):
        slot, start = 0, starts[number]
        for code in codes[start : min(start + length, starts[number + 1] - 1)]:
            slot = 4 * slot + 1 + (code & 3)
        slots[number] = slot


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
