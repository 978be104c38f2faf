"""The file behind a saved index: a JSON header and checksummed arrays, read by memory map."""

import json
import mmap
import struct
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from sufscan.io.output import opened_output
from sufscan.io.streams import PathLike
from sufscan.runtime.arrays import Array
from sufscan.runtime.errors import SufscanError, file_errors
from sufscan.runtime.threads import map_threads, tiles

MAGIC = b"\x89SUFSCAN"
VERSION = 1
_PREAMBLE = struct.Struct("<8sIIQ")  # magic, version, header checksum, header size
_ALIGNMENT = 64
_CHECKED_BYTES = 1 << 20


def is_archive(path: Path) -> bool:
    """Whether `path` is meant as a saved index, by its name or by its first bytes."""
    if path.suffix == ".sufscan" or not path.is_file():
        return path.suffix == ".sufscan"
    with file_errors("read", path), path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def write_archive(path: PathLike, metadata: Mapping[str, Any], arrays: Mapping[str, Array]) -> None:
    """Write `arrays`, with `metadata` in the header."""
    entries, offset = {}, 0
    for name, array in arrays.items():
        entries[name] = {
            "dtype": array.dtype.str,
            "length": len(array),
            "offset": offset,
            "crc32": _checksums(array),
        }
        offset += _padded(array.nbytes)
    header = json.dumps({**metadata, "data_bytes": offset, "arrays": entries}).encode()
    header = header.ljust(_padded(_PREAMBLE.size + len(header)) - _PREAMBLE.size)
    with opened_output(path) as file:
        file.write(_PREAMBLE.pack(MAGIC, VERSION, zlib.crc32(header), len(header)) + header)
        for array in arrays.values():
            file.write(array.data)
            file.write(bytes(-array.nbytes % _ALIGNMENT))


class Archive:
    """An open file. Kernels do not check bounds, so no array is handed out unchecked."""

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path).expanduser().absolute()
        self._name = str(path)
        self._checked: dict[str, Array] = {}
        with file_errors("read", path), self.path.open("rb") as file:
            preamble = file.read(_PREAMBLE.size)
            if not preamble or not MAGIC.startswith(preamble[: len(MAGIC)]):
                raise SufscanError(f"{path} is not a sufscan index; make one with 'sufscan index'")
            self._bytes = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        if len(preamble) < _PREAMBLE.size:
            self._refuse("truncated")
        _, version, checksum, header_size = _PREAMBLE.unpack(preamble)
        if version > VERSION:
            raise SufscanError(
                f"{path} has the newer format version {version}, and this sufscan reads up to "
                f"{VERSION}; upgrade sufscan"
            )
        self._data_start = _PREAMBLE.size + header_size
        if len(self._bytes) < self._data_start:
            self._refuse("truncated")
        header = self._bytes[_PREAMBLE.size : self._data_start]
        if version < 1 or not header or zlib.crc32(header) != checksum:
            self._refuse("damaged")
        self.header: dict[str, Any] = json.loads(header)
        missing_bytes = self._data_start + self.header["data_bytes"] - len(self._bytes)
        if missing_bytes:
            self._refuse("truncated" if missing_bytes > 0 else "damaged")

    def array(self, name: str) -> Array:
        """A read-only array, whose checksums are verified the first time."""
        if name not in self._checked:
            entry = self.header["arrays"][name]
            start = self._data_start + entry["offset"]
            array = np.frombuffer(self._bytes, entry["dtype"], entry["length"], start)
            if _checksums(array) != entry["crc32"]:
                self._refuse("damaged")
            self._checked[name] = array
        return self._checked[name]

    def _refuse(self, state: str) -> NoReturn:
        raise SufscanError(f"{self._name} is {state}; copy it again or rebuild the index")


def _padded(size: int) -> int:
    return size + -size % _ALIGNMENT


def _checksums(array: Array) -> list[int]:
    data = array.view(np.uint8).data
    return map_threads(lambda block: zlib.crc32(data[block]), tiles(0, len(data), _CHECKED_BYTES))
