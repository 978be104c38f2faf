"""Tell motifs from the peaks that chance, or a shorter motif, would give anyway.

The profile is no test: among long words, any that occurs twice towers over the rest. So a peak
is held to a Poisson count from the genome's base composition.
"""

import math
from functools import cache

from sufscan.index.index import Index

_RISK = 0.025
"""The chance of a false motif that is taken at each length up to `_SHORT`."""
_SHORT = 4
_CAUTION = 3
"""Each further letter divides the risk by this, because long words outrank short ones."""
_SPECIFIC = 10
"""A word this many times above its expected count is a motif without its flanks."""


class Judge:
    """Weighs words of one genome; `sign` is 1 for an excess and -1 for a deficit."""

    def __init__(self, index: Index, sign: int) -> None:
        self._index, self._sign = index, sign
        stretches = index.genome.stretches
        self._windows = cache(stretches.windows)
        shares = index.count(list("ACGT")) / max(stretches.bases, 1)
        self._share: dict[str, float] = dict(zip("ACGT", shares.tolist(), strict=True))

    def merit(self, word: str, count: int) -> float:
        """By how many natural logarithms the count's p-value beats the bar for its length."""
        return self._margin(count, self.expected(word), len(word), self._clumping(word))

    def is_explained(self, word: str, count: int) -> bool:
        """Whether `word` is only a shorter, better motif with flanks."""
        spans = [(a, b) for a in range(len(word)) for b in range(a + 2, len(word) + 1)]
        spans = [(a, b) for a, b in spans if b - a < len(word)]
        merit = self.merit(word, count)
        core_counts = self._index.count([word[a:b] for a, b in spans]).tolist()
        for (start, end), core_count in zip(spans, core_counts, strict=True):
            core, flanks = word[start:end], word[:start] + word[end:]
            if self.merit(core, core_count) < merit:
                continue
            if core_count >= _SPECIFIC * self.expected(core):
                return True
            # Flanks are tried on every side of many cores, so they face a whole word's bar.
            if self._margin(count, core_count * self._chance(flanks), len(word)) <= 0:
                return True
        return False

    def _chance(self, letters: str) -> float:
        return math.prod(map(self._share.__getitem__, letters))

    def expected(self, word: str) -> float:
        """The count that base composition predicts."""
        windows: int = self._windows(len(word))
        return windows * self._chance(word)

    def _clumping(self, word: str) -> float:
        """The variance of the count over its mean, which a word's overlap with itself raises."""
        periods = (shift for shift in range(1, len(word)) if word.startswith(word[shift:]))
        return 1 + 2 * sum(self._chance(word[:shift]) for shift in periods)

    def _margin(self, count: int, expected: float, length: int, clumping: float = 1.0) -> float:
        if self._sign * (count - expected) <= 0 or expected <= 0:
            return -math.inf
        log_ratio = count * math.log(count / expected) if count else 0.0
        deviance = (log_ratio - count + expected) / clumping
        log_p = -deviance - 0.5 * math.log1p(4 * math.pi * deviance)  # the normal tail's first term
        log_trials = length * math.log(4) + max(0, length - _SHORT) * math.log(_CAUTION)
        return math.log(_RISK) - log_trials - log_p
