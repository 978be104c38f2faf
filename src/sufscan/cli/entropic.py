"""Commands for entropic profiles."""

from typing import Any

import click

import sufscan as ss
from sufscan.cli import options
from sufscan.cli.calls import Call


@click.command()
@options.genome
@options.scale
@click.option(
    "--normalize",
    type=click.Choice(["z", "log", "max"]),
    default="z",
    help="Standard deviations from the mean, the log density, or density over its maximum.",
)
@options.anchor
@options.shape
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
@options.output(options.TRACKS)
@options.plot
@options.reading
def profile(best_scale: str | None, position: int | None, chrom: str | None, **given: Any) -> None:
    """Score how common the word at each position is."""
    call = Call(given, is_track=position is None)
    one_scale = call.pick("length", "phi", "normalize", "anchor")
    grid, shape = call.pick("lengths", "phis"), call.pick("bin", "view")
    if position is not None:
        options.refuse_given([*one_scale, *shape, "best_scale"], "with --position")
        call.write(ss.scale_surface(call.index(), position, chrom=chrom, **grid), "surface")
    elif best_scale:
        options.refuse_given([*one_scale, "chrom"], "with --best-scale")
        call.write(getattr(ss.best_scale(call.index(), **grid, **shape), best_scale), "profile")
    else:
        options.refuse_given([*grid, "chrom"], "without --best-scale or --position")
        call.write(ss.entropic_profile(call.index(), **one_scale, **shape), "profile")


@click.command()
@options.genome
@options.top
@options.grid("2-12")
@click.option("--mask-top", is_flag=True, help="Mask each motif before looking for the next.")
@options.output()
@options.plot
@options.reading
def motifs(**given: Any) -> None:
    """Rank the over- and under-represented words."""
    call = Call(given)
    call.write(ss.motifs(call.index(), **call.pick("top", "lengths", "phis", "mask_top")), "motifs")
