"""Figures as files."""

import io
import warnings
from pathlib import PurePath

from matplotlib import rc_context
from matplotlib.figure import Figure

from sufscan.io import output
from sufscan.io.streams import PathLike
from sufscan.runtime.errors import SufscanError

# Without these, each file would carry the time at which it was made.
_METADATA = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def figure_format(path: PathLike) -> str:
    """The format in which `path` will be saved. Raises now what saving would raise later."""
    output.check_writable(path)
    format = PurePath(path).suffix.removeprefix(".").lower()
    if format not in _METADATA:
        raise SufscanError(f"cannot save the figure {path}; use one of .png, .svg, .pdf")
    return format


def figure_bytes(figure: Figure, format: str = "png") -> bytes:
    """The same bytes for the same figure."""
    buffer = io.BytesIO()
    with rc_context({"svg.hashsalt": "sufscan"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # a name in another script
        figure.savefig(buffer, format=format, dpi=130, metadata=_METADATA[format])
    return buffer.getvalue()


def save_figure(figure: Figure, path: PathLike) -> None:
    """Save a figure as PNG, SVG or PDF."""
    picture = figure_bytes(figure, figure_format(path))
    with output.opened_output(path) as file:
        file.write(picture)
