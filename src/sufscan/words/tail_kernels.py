"""Kernels for the smaller tail of a count's law, as a logarithm that does not underflow.

Each sums the probabilities from the observed count away from the mean.
"""

import math

from sufscan.runtime.arrays import Array
from sufscan.runtime.jit import inline, kernel

_NEGLIGIBLE = 1e-13
_HUGE = 1e100
_NEAR_POISSON = 0.005
"""A variance within this share of the mean gets the Poisson law."""


@inline
def _log_factorial(factorials: Array, number: float) -> float:
    return float(factorials[int(number)] if number < len(factorials) else math.lgamma(number + 1))


@inline
def _poisson(factorials: Array, count: int, mean: float) -> float:
    term, total, at = 1.0, 1.0, float(count)
    while term > _NEGLIGIBLE * total:
        if count > mean:
            at += 1
            term *= mean / at
        else:
            term *= at / mean
            at -= 1
        total += term
    return count * math.log(mean) - mean - _log_factorial(factorials, count) + math.log(total)


@inline
def _hypergeometric(
    factorials: Array, count: int, urn: float, marked: float, drawn: float
) -> float:
    # The other three cells of the two-by-two table whose first cell is the count.
    both, only_marked, only_drawn = float(count), marked - count, drawn - count
    neither = urn - marked - only_drawn
    log_point = -_log_factorial(factorials, urn)
    for margin in (marked, urn - marked, drawn, urn - drawn):
        log_point += _log_factorial(factorials, margin)
    for cell in (both, only_marked, only_drawn, neither):
        log_point -= _log_factorial(factorials, cell)
    if count * urn <= marked * drawn:
        both, neither, only_marked, only_drawn = only_marked, only_drawn, both, neither
    term, total, step = 1.0, 1.0, 0.0
    while term > _NEGLIGIBLE * total:
        term *= (
            (only_marked - step) * (only_drawn - step) / ((both + step + 1) * (neither + step + 1))
        )
        total += term
        step += 1
    return log_point + math.log(total)


@inline
def _compound_poisson(count: int, expected: Array, chances: Array, work: Array) -> float:
    """The tail of a family's count when its members come in clumps.

    `chances[i, j]` is the chance that member j follows member i in a clump. This is Panjer's
    recursion, with its sum over clump sizes carried in two vectors so that it takes linear time.
    """
    size = len(expected)
    entering, leaving, plain, weighted, new_plain, new_weighted = (
        work[0], work[1], work[2], work[3], work[4], work[5]
    )  # fmt: skip
    mean = log_scale = 0.0
    for member in range(size):
        entering[member], leaving[member] = expected[member], 1.0
        for other in range(size):
            entering[member] -= expected[other] * chances[other, member]
            leaving[member] -= chances[member, other]
        # Estimated chances can leave no way into or out of a clump, as in poly-A.
        entering[member], leaving[member] = max(entering[member], 0.0), max(leaving[member], 1e-4)
        plain[member] = weighted[member] = 0.0
        mean += expected[member]
        log_scale -= entering[member]

    is_upper, at, point, total = count > mean, 0, 1.0, 0.0
    while True:
        total += point if at >= count or not is_upper else 0.0
        if at >= count and (not is_upper or point <= _NEGLIGIBLE * total):
            return log_scale + math.log(total) if total > 0 else 0.0
        at += 1
        following = 0.0
        for member in range(size):
            carried_plain, carried_weighted = point * entering[member], 0.0
            for other in range(size):
                carried_plain += plain[other] * chances[other, member]
                carried_weighted += weighted[other] * chances[other, member]
            new_plain[member], new_weighted[member] = (
                carried_plain,
                carried_plain + carried_weighted,
            )
            following += new_weighted[member] * leaving[member]
        plain, new_plain, weighted, new_weighted = new_plain, plain, new_weighted, weighted
        point = following * (1 / at)
        if point > _HUGE or (0 < point < 1 / _HUGE and total == 0):
            for member in range(size):
                plain[member], weighted[member] = plain[member] / point, weighted[member] / point
            log_scale, total, point = log_scale + math.log(point), total / point, 1.0


@kernel
def given_margins(
    observed: Array,
    prefixes: Array,
    suffixes: Array,
    middles: Array,
    factorials: Array,
    log_tails: Array,
) -> None:
    """The tails of plain words at maximal order, where a count is hypergeometric.

    Prefixes and middles are counted only where a base follows them.
    """
    for word in range(len(observed)):
        count, urn, marked, drawn = observed[word], middles[word], prefixes[word], suffixes[word]
        is_fixed = min(marked, drawn) == 0 or max(marked, drawn) == urn
        log_tails[word] = (
            0.0
            if is_fixed
            else _hypergeometric(factorials, count, float(urn), float(marked), float(drawn))
        )


@kernel
def given_moments(
    observed: Array,
    expected: Array,
    variance: Array,
    factorials: Array,
    work: Array,
    log_tails: Array,
) -> None:
    """The tails of the laws that have each count's mean and variance.

    Self-overlap raises the variance, which calls for Poisson clumps of geometric size. Estimating
    the chain lowers it, which calls for a hypergeometric law.
    """
    clump_mean, clump_chance = work[6, :1], work[7:8, :1]
    for word in range(len(observed)):
        count, mean = observed[word], expected[word]
        if variance[word] <= 0 or mean <= 0:
            log_tails[word] = 0.0
        elif variance[word] > mean * (1 + _NEAR_POISSON):
            clump_mean[0], clump_chance[0, 0] = (
                mean,
                (variance[word] - mean) / (variance[word] + mean),
            )
            log_tails[word] = _compound_poisson(count, clump_mean, clump_chance, work)
        elif variance[word] >= mean * (1 - _NEAR_POISSON):
            log_tails[word] = _poisson(factorials, count, mean)
        else:
            # Equal margins, widened where the count would be impossible with them.
            margin = mean / (1 - math.sqrt(variance[word] / mean))
            margin = max(margin, count + 1, mean + math.sqrt(mean * max(mean - count, 0)) + 1)
            margin = float(math.ceil(margin))
            urn = float(max(round(margin * margin / mean), 2 * margin - count))
            is_vast = urn > 1e12  # the difference of its factorials would lose too many digits
            log_tails[word] = (
                _poisson(factorials, count, mean)
                if is_vast
                else _hypergeometric(factorials, count, urn, margin, margin)
            )


@inline
def _overlap(one: Array, other: Array, shift: int) -> bool:
    """Whether `other` can start `shift` letters into `one`."""
    offset = shift
    while offset < len(one) and one[offset] == other[offset - shift]:
        offset += 1
    return offset == len(one)


@inline
def _overlap_chances(letters: Array, counts: Array, contexts: Array, chances: Array) -> None:
    """The chance that the next member after word i is word j, overlapping it."""
    length, subwords = letters.shape[1], counts.shape[1]
    for one in range(len(letters)):
        for other in range(len(letters)):
            onward, chances[one, other] = 1.0, 0.0
            for shift in range(1, min(subwords, length - 1) + 1):
                onward *= counts[other, subwords - shift] / contexts[other, subwords - shift]
                is_next = _overlap(letters[one], letters[other], shift)
                for between in range(1, shift if is_next else 0):
                    for member in letters:
                        is_next = is_next and not (
                            _overlap(letters[one], member, between)
                            and _overlap(member, letters[other], shift - between)
                        )
                chances[one, other] += onward if is_next else 0.0


@kernel
def given_clumps(
    observed: Array,
    starts: Array,
    letters: Array,
    expected: Array,
    counts: Array,
    contexts: Array,
    work: Array,
    log_tails: Array,
    overlaps: Array,
) -> None:
    """The compound Poisson tails of families, and the mean chance that a member is overlapped."""
    for family in range(len(observed)):
        members = slice(starts[family], starts[family + 1])
        means, size = expected[members], starts[family + 1] - starts[family]
        chances = work[6 : 6 + size, :size]
        _overlap_chances(letters[members], counts[members], contexts[members], chances)
        overlapped = total = 0.0
        for one in range(size):
            total += means[one]
            for other in range(size):
                overlapped += means[one] * chances[one, other]
        if size:
            overlaps[family] = overlapped / total
            log_tails[family] = _compound_poisson(observed[family], means, chances, work)
