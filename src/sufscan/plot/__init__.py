"""Figures. Each function draws on the matplotlib axes that it is given, or on new ones."""

from sufscan.plot.entropic import motifs, surface
from sufscan.plot.tracks import profile

__all__ = ["motifs", "profile", "surface"]
