"""Read a region through a FASTA file's `.fai`, but only when the file bears that index out."""

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from sufscan.core import alphabet
from sufscan.core.genome import Genome
from sufscan.core.layout import Layout, Region

_LONGEST_HEADER = 4096


def read_indexed(path: Path, region: str, mask: bool) -> Genome | None:
    """The region, or None if the file has no index that can be trusted for it."""
    record_index = _load(path)
    wanted = Region.parse(region, record_index)
    if wanted.name not in record_index:
        return None
    entry = record_index[wanted.name]
    with path.open("rb") as file:
        if not _frames_record(file, wanted.name, entry):
            return None
        start, end = wanted.within(0, entry.rlen)
        lines = _lines(file, entry, start, end)
    codes = lines.translate(alphabet.encoding(mask), alphabet.WHITESPACE)
    codes = codes[start % entry.lenc :][: end - start]
    if len(codes) != end - start or alphabet.INVALID in codes:
        return None
    return Genome.from_codes(
        np.frombuffer(codes + bytes([alphabet.SEPARATOR]), np.uint8),
        Layout.stretch(wanted.name, start, end, entry.rlen),
    )


def _load(path: Path) -> dict[str, Any]:
    """The entries of a `.fai` that is no older than the file. No index is ever written."""
    fai = path.with_name(path.name + ".fai")
    if not (path.is_file() and fai.is_file()) or fai.stat().st_mtime < path.stat().st_mtime:
        return {}
    import pyfaidx

    try:
        with pyfaidx.Faidx(path, build_index=False, rebuild=False) as index:
            return {name: entry for name, entry in index.index.items() if entry.lenc > 0}
    except Exception:  # whatever pyfaidx cannot use, the plain reader reads or refuses
        return {}


def _byte_of(entry: Any, base: int) -> int:
    return int(entry.offset + base // entry.lenc * entry.lenb + base % entry.lenc)


def _frames_record(file: BinaryIO, name: str, entry: Any) -> bool:
    """Whether the record's header ends, and its last base falls, just where the index says."""
    file.seek(max(0, entry.offset - _LONGEST_HEADER))
    before = file.read(min(entry.offset, _LONGEST_HEADER))
    if not before.endswith(b"\n") or before.splitlines()[-1].split()[:1] != [f">{name}".encode()]:
        return False
    file.seek(_byte_of(entry, entry.rlen - 1))
    last_base, after = file.read(1), file.read(_LONGEST_HEADER)
    return bool(last_base.strip()) and after.lstrip()[:1] in (b"", b">")


def _lines(file: BinaryIO, entry: Any, start: int, end: int) -> bytes:
    """The lines that hold [start, end), or nothing unless they have the indexed width."""
    first = start - start % entry.lenc
    last = min(entry.rlen, end + -end % entry.lenc) - 1
    file.seek(_byte_of(entry, first) - 1)
    text = file.read(_byte_of(entry, last) - _byte_of(entry, first) + 2)
    line_starts = text[:: entry.lenb]
    is_regular = (
        line_starts.count(b"\n") == text.count(b"\n") == (last - first) // entry.lenc + 1
        and len(text.translate(None, alphabet.WHITESPACE)) == last - first + 1
    )
    return text if is_regular else b""
