"""Commands that compare a genome with a background, and results with known features."""

from typing import Any

import click

import sufscan as ss
from sufscan.cli import options
from sufscan.cli.calls import Call

_MINING = ("theta_b", "theta_t", "eta", "strands", "power")


@click.command()
@options.genome
@click.argument("background")
@click.option("--hits", is_flag=True, help="List compositions; any option of theirs implies this.")
@click.option("--sweep", is_flag=True, help="Sum up each setting, scored against any --features.")
@click.option("--theta-b", type=options.Numbers(), help="The parts' ratio.  [default: automatic]")
@click.option("--theta-t", type=float, default=2.0, help="The whole word's ratio.")
@click.option("--eta", type=options.WholeNumbers(), help="Its least count.  [default: 2,3,4,6,8]")
@options.strands("both", "both", "forward", "complement")
@click.option("--power", type=int, default=1, help="Counts are divided by size to this power.")
@options.features
@options.beta
@options.output(options.INTERVALS)
@options.plot
@click.option("--circular", is_flag=True, help="Draw the map as a circle.")
@options.reading
def peculiar(hits: bool, sweep: bool, circular: bool, beta: float, **given: Any) -> None:
    """Find the regions that set GENOME apart from BACKGROUND."""
    from sufscan.pipeline.opening import open_index

    call = Call(given)
    settings = {name: given[name] for name in _MINING if options.is_given(name)}
    if sweep:
        options.refuse_given(["hits", "plot", "circular"], "with --sweep")
    else:
        options.refuse_given(["beta"], "without --sweep")
        options.refuse_given([] if given["plot"] else ["features", "circular"], "without --plot")
        for name in {"theta_b", "eta"} & set(settings):
            if len(settings[name]) != 1:
                raise click.UsageError(f"Several values of {name} need --sweep.")
            (settings[name],) = settings[name]
    features = call.features()
    genomes = call.index(), open_index(given["background"], mask=given["mask"])
    if sweep:
        call.write(ss.peculiar_sweep(*genomes, features=features, beta=beta, **settings))
        return
    mine = ss.peculiar_compositions if hits or settings else ss.peculiar_regions
    table = mine(*genomes, **settings)
    call.write(table)
    call.draw("genome_map", table, genomes[0].genome, features=features, circular=circular)


@click.command()
@click.argument("predicted")
@click.argument("features")
@options.genome
@click.option("--types", metavar="LIST", help="Keep only these FEATURES, as rRNA,tRNA.")
@click.option("--kind", help="Keep only this kind of PREDICTED, as conserved.")
@options.beta
@options.output()
@options.reading
def evaluate(kind: str | None, beta: float, **given: Any) -> None:
    """Score PREDICTED intervals against known FEATURES.

    Each is BED, GFF3, GenBank or one of our TSV tables.
    """
    call = Call(given)
    predicted, features = ss.read_features(given["predicted"], types=kind), call.features()
    assert features is not None
    call.write(ss.evaluate(predicted, features, call.index().genome, beta=beta))
