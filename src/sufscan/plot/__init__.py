"""Figures. Each function draws on the matplotlib axes that it is given, or on new ones."""

from sufscan.plot.entropic import motifs, surface
from sufscan.plot.maps import genome_map
from sufscan.plot.tracks import profile
from sufscan.plot.words import repeats, sites, spectrum, word_stats

__all__ = [
    "genome_map",
    "motifs",
    "profile",
    "repeats",
    "sites",
    "spectrum",
    "surface",
    "word_stats",
]
