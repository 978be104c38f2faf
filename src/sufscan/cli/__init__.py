"""The command line. It imports nothing heavy until a command runs."""

from sufscan.cli.entry import main

__all__ = ["main"]
