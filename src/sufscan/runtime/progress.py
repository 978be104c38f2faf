"""Notices and progress bars on standard error. Silent unless the command line turns them on."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")

_shown = False
_said: set[str] = set()


@contextmanager
def shown() -> Iterator[None]:
    """Show notices, and progress if standard error is a terminal."""
    global _shown
    _shown = True
    try:
        yield
    finally:
        _shown = False


def say_once(message: str) -> None:
    """Print a notice, the first time only."""
    if _shown and message not in _said:
        from tqdm import tqdm

        _said.add(message)
        tqdm.write(f"sufscan: {message}", file=sys.stderr)


def steps(items: Iterable[Item], label: str | None, total: int | None = None) -> Iterable[Item]:
    """Pass `items` through, with a bar once they have taken half a second."""
    if not (_shown and label and sys.stderr.isatty()):
        return items
    from tqdm import tqdm

    layout = "{l_bar}{bar}| {elapsed}<{remaining}" if total else "{desc}: {elapsed}"
    return tqdm(items, label, total, leave=False, delay=0.5, bar_format=layout)
