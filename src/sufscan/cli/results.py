"""Where a command's result goes: checked before the work, and written after it."""

from pathlib import Path
from typing import Any

from sufscan.runtime.errors import SufscanError


class Destination:
    """A command's -o, --format and --plot."""

    def __init__(
        self,
        inputs: list[str | None],
        output: str,
        format: str | None,
        *,
        plot: str | None = None,
        is_track: bool = False,
    ) -> None:
        from sufscan.io.writing import TABLE_FORMATS, TRACK_FORMATS, choose_format

        protect_inputs(inputs, [output, plot])
        self._output, self._plot = output, plot
        self._format = choose_format(output, format, TRACK_FORMATS if is_track else TABLE_FORMATS)
        if plot:
            import matplotlib

            from sufscan.plot.saving import figure_format

            matplotlib.use("agg")
            figure_format(plot)

    def write(self, result: Any, drawing: str | None = None) -> None:
        """Write the result, and draw it with the function of `sufscan.plot` named `drawing`."""
        from sufscan.io.writing import write

        write(result, self._output, format=self._format)
        if self._plot and drawing:
            from matplotlib import pyplot

            from sufscan import plot
            from sufscan.plot.saving import save_figure

            getattr(plot, drawing)(result)
            save_figure(pyplot.gcf(), self._plot)
            pyplot.close()


def protect_inputs(inputs: list[str | None], outputs: list[str | None]) -> None:
    """Raise if an output would replace an input, or another output."""
    taken = [Path(name).expanduser().resolve() for name in inputs if name and name != "-"]
    for name in outputs:
        if name and name != "-":
            path = Path(name).expanduser().resolve()
            if path in taken:
                raise SufscanError(f"{name} is already an input or output; choose another name")
            taken.append(path)
