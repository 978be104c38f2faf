"""Open what a user names as input, and read it as decompressed blocks."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any, TypeAlias

from xopen import xopen

from sufscan.runtime import progress
from sufscan.runtime.errors import SufscanError, file_errors

PathLike: TypeAlias = str | os.PathLike[str]
Input: TypeAlias = PathLike | IO[Any]

BLOCK = 1 << 18
_EXAMPLES = Path(__file__).parent.parent / "data"
_EXAMPLE_PREFIX = "example:"


def file_of(source: Input) -> Path | None:
    """The file that `source` names, or None for a stream."""
    if source == "-" or not isinstance(source, str | os.PathLike):
        return None
    if isinstance(source, str) and source.startswith(_EXAMPLE_PREFIX):
        examples = {
            _EXAMPLE_PREFIX + path.name.partition(".")[0]: path
            for path in sorted(_EXAMPLES.iterdir())
            if path.suffix in (".gz", ".bed")
        }
        if source not in examples:
            raise SufscanError(f"there is no {source}; the examples are {', '.join(examples)}")
        return examples[source]
    return Path(source).expanduser()


def name_of(source: Input) -> str:
    """What to call `source` in a message."""
    if isinstance(source, str | os.PathLike):
        return "standard input" if source == "-" else os.fspath(source)
    name = getattr(source, "name", None)
    return name if isinstance(name, str) else "the stream"


def blocks(source: Input) -> Iterator[bytes]:
    """The bytes of `source`, decompressed if need be. A caller's stream is left open."""
    name = name_of(source)
    with file_errors("read", name), ExitStack() as cleanup:
        stream: Any = sys.stdin.buffer if source == "-" else source
        if path := file_of(source):
            stream = cleanup.enter_context(path.open("rb"))
        if not hasattr(stream, "read"):
            raise SufscanError(
                f"cannot read a {type(source).__name__}: give a path, '-', an open file or a "
                "pyfaidx.Fasta; Genome() takes sequences"
            )
        try:
            plain = cleanup.enter_context(xopen(io.BufferedReader(_Bytes(stream)), "rb", threads=0))
            yield from progress.steps(iter(lambda: plain.read(BLOCK), b""), "Reading")
        except UnicodeError as error:
            raise SufscanError(f"cannot read {name} as text; open it with mode 'rb'") from error
        except (OSError, MemoryError):
            raise
        except Exception as error:  # each decompressor has exceptions of its own
            raise SufscanError(
                f"{name} is truncated or damaged ({error}); download or copy it again"
            ) from error


class _Bytes(io.RawIOBase):
    """Any readable stream as bytes without a name, so that xopen goes by content alone."""

    def __init__(self, stream: IO[Any]) -> None:
        self._stream = stream
        self._unread = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._unread or self._stream.read(len(buffer))
        data = data.encode() if isinstance(data, str) else data
        data, self._unread = data[: len(buffer)], data[len(buffer) :]
        buffer[: len(data)] = data
        return len(data)
