"""Write files so that a failure leaves no half of one, and the earlier one intact."""

import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from sufscan.io.streams import PathLike
from sufscan.runtime.errors import SufscanError, file_errors


def is_stream(path: PathLike) -> bool:
    """Whether `path` is standard output, a device or a pipe, none of which may be replaced."""
    target = Path(path).expanduser()
    if path == "-" or target.absolute().parts[1:3] in (("dev", "stdout"), ("dev", "fd")):
        return True
    with file_errors("write", path):
        return target.exists() and not (target.is_file() or target.is_dir())


def check_writable(path: PathLike) -> None:
    """Raise for the mistakes in an output path that can be seen before any work is done."""
    target = Path(path).expanduser()
    with file_errors("write", path):
        if target.is_dir():
            raise SufscanError(f"cannot write {path}: it is a folder; give a file name")
        if not target.parent.is_dir():
            raise SufscanError(f"cannot write {path}: there is no folder {target.parent}")


def temporary_name(suffix: str = ".tmp") -> str:
    """A hidden name that no other writer has."""
    return f".sufscan-{secrets.token_hex(6)}{suffix}"


@contextmanager
def replacing(path: PathLike, suffix: str = ".tmp") -> Iterator[Path]:
    """Yield a temporary path, which takes the place of `path` if the block succeeds."""
    check_writable(path)
    with file_errors("write", path):
        target = Path(path).expanduser().resolve()
        temporary = target.with_name(temporary_name(suffix))
        temporary.touch(exist_ok=False)
        try:
            if target.exists():
                shutil.copymode(target, temporary)
            yield temporary
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


@contextmanager
def opened_output(path: PathLike) -> Iterator[BinaryIO]:
    """Open `path`, or standard output for "-", for writing bytes."""
    if path == "-":
        with file_errors("write", "standard output"):
            sys.stdout.flush()
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
    elif is_stream(path):
        with file_errors("write", path), Path(path).expanduser().open("ab") as file:
            yield file
    else:
        with replacing(path) as temporary, temporary.open("wb") as file:
            yield file
