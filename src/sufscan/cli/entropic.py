"""Commands for entropic profiles."""

from typing import Any

import click

import sufscan as ss
from sufscan.cli import options
from sufscan.cli.results import Destination


@click.command()
@options.genome
@options.scale
@click.option(
    "--normalize",
    type=click.Choice(["z", "log", "max"]),
    default="z",
    help="Standard deviations from the mean, the log density, or density over its maximum.",
)
@click.option(
    "--anchor",
    type=click.Choice(["end", "start"]),
    default="end",
    help="Score the words that end, or start, at each position.",
)
@click.option("--bin", type=options.POSITIVE, help="Give the mean of every so many bases.")
@click.option("--view", metavar="REGION", help="Give only this part of the genome's profile.")
@click.option(
    "--best-scale",
    type=click.Choice(["score", "length", "phi"]),
    help="Search --lengths and --phis at each position, and give this of the best.",
)
@click.option(
    "--position",
    type=int,
    help="Give a table of every one of --lengths and --phis at this position, 0-based.",
)
@click.option("--chrom", help="The record of --position, if there are several.")
@options.grid("1-10")
@options.output(".bedgraph, .bw, .npz, .tsv, .csv or .parquet")
@options.plot
@options.reading
def profile(source: str, output: str, format: str | None, plot: str | None, **given: Any) -> None:
    """Score how common the word at each position is."""
    one_scale, grid, shape = _take(given, "length phi normalize anchor", "lengths phis", "bin view")
    best, position, chrom = given.pop("best_scale"), given.pop("position"), given.pop("chrom")
    destination = Destination([source], output, format, plot=plot, is_track=position is None)
    if position is not None:
        options.refuse_given([*one_scale, *shape, "best_scale"], "with --position")
        index = options.open_source(source, given)
        destination.write(ss.scale_surface(index, position, chrom=chrom, **grid), "surface")
    elif best:
        options.refuse_given([*one_scale, "chrom"], "with --best-scale")
        tracks = ss.best_scale(options.open_source(source, given), **grid, **shape)
        destination.write(getattr(tracks, best), "profile")
    else:
        options.refuse_given([*grid, "chrom"], "without --best-scale or --position")
        track = ss.entropic_profile(options.open_source(source, given), **one_scale, **shape)
        destination.write(track, "profile")


@click.command()
@options.genome
@options.top
@options.grid("2-12")
@click.option("--mask-top", is_flag=True, help="Mask each motif before looking for the next.")
@options.output(".tsv, .csv or .parquet")
@options.plot
@options.reading
def motifs(source: str, output: str, format: str | None, plot: str | None, **given: Any) -> None:
    """Rank the over- and under-represented words."""
    (settings,) = _take(given, "top lengths phis mask_top")
    destination = Destination([source], output, format, plot=plot)
    destination.write(ss.motifs(options.open_source(source, given), **settings), "motifs")


def _take(given: dict[str, Any], *groups: str) -> list[dict[str, Any]]:
    """Move the options named in each group out of `given`."""
    return [{name: given.pop(name) for name in group.split()} for group in groups]
