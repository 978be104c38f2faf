"""Errors, compilation, threads, progress and memory: what every other layer runs on."""
