"""Whole jobs: opening an input and running every analysis on it."""
