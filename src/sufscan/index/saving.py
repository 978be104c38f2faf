"""What a saved index holds. `docs/formats.md` specifies the file."""

from collections.abc import Sequence

from sufscan.core.genome import Genome
from sufscan.core.layout import Layout
from sufscan.index.text import Reading, StoredArray, Text
from sufscan.io.archive import Archive, write_archive
from sufscan.io.streams import PathLike

_LAYOUT_ARRAYS = ("lengths", "origins", "full_lengths")


def save(path: PathLike, texts: Sequence[Text]) -> None:
    """Write the genome of `texts` and their suffixes."""
    genome = texts[0].genome
    arrays = {name: getattr(genome.layout, name) for name in _LAYOUT_ARRAYS}
    arrays["codes"] = genome.codes
    for text in texts:
        arrays[_key(text.reading, "positions")] = text.positions
        arrays[_key(text.reading, "lcp")] = text.lcp
    write_archive(path, {"names": genome.names}, arrays)


def saved_genome(archive: Archive) -> Genome:
    """The genome in a saved index."""
    layout = Layout(tuple(archive.header["names"]), *map(archive.array, _LAYOUT_ARRAYS))
    return Genome.from_codes(archive.array("codes"), layout)


def saved_suffixes(archive: Archive, reading: Reading) -> StoredArray | None:
    """The way to a text's saved arrays, if the file has them."""
    if _key(reading, "positions") not in archive.header["arrays"]:
        return None
    return lambda name: archive.array(_key(reading, name))


def _key(reading: Reading, name: str) -> str:
    return f"{reading.value}.{name}"
