"""Notices and progress bars on standard error. Silent unless the command line turns them on."""

import sys
from collections.abc import Callable, Iterable, Iterator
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


@contextmanager
def bar(label: str | None, total: int | None = None) -> Iterator[Callable[[], object]]:
    """Yield the function that counts a step. The bar appears after half a second."""
    if not (_shown and label and sys.stderr.isatty()):
        yield lambda: None
        return
    from tqdm import tqdm

    layout = "{l_bar}{bar}| {elapsed}<{remaining}" if total else "{desc}: {elapsed}"
    with tqdm(desc=label, total=total, leave=False, delay=0.5, bar_format=layout) as shown_bar:
        yield shown_bar.update


def steps(items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
    """Pass `items` through, with a `bar`."""
    with bar(label, total) as advance:
        for item in items:
            yield item
            advance()
