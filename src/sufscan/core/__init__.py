"""Genomes, tracks and the alphabet."""
