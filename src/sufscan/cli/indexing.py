"""Commands that build and query an index."""

import sys
from collections.abc import Callable
from typing import Any

import click

from sufscan.cli import options
from sufscan.cli.calls import Call, protect_inputs


def _query(strands: str, formats: str) -> Callable[[options.Command], options.Command]:
    """The arguments and options of a question about given words."""
    return options.together(
        options.genome,
        options.words,
        options.strands(strands, "forward", "reverse", "both"),
        click.option("--circular", is_flag=True, help="Include words across each origin."),
        options.output(formats),
        options.reading,
    )


@click.command()
@options.genome
@click.option("-o", "--output", default="-", metavar="FILE", help="Write to this .sufscan file.")
@click.option("--reverse", is_flag=True, help="Also sort the reversed text, for long profiles.")
@options.reading
def index(source: str, output: str, reverse: bool, **reading: Any) -> None:
    """Sort a genome once and save the index."""
    from sufscan.io.output import check_writable
    from sufscan.pipeline.opening import open_index

    if output == "-" and sys.stdout.isatty():
        raise click.UsageError("An index is not text; give -o genome.sufscan.")
    protect_inputs([source], [output])
    check_writable(output)
    open_index(source, **reading).build(reverse=reverse).save(output)


@click.command()
@_query("forward", ".tsv, .csv or .parquet")
def count(strands: str, circular: bool, **given: Any) -> None:
    """Count WORDS, which may hold IUPAC letters."""
    import polars as pl

    call = Call(given)
    words = call.words()
    counts = call.index().count(words, strands=strands, circular=circular)
    call.write(pl.DataFrame({"word": pl.Series(words).str.to_uppercase(), "count": counts}))


@click.command()
@_query("both", ".tsv, .csv, .parquet or .bed")
def locate(strands: str, circular: bool, **given: Any) -> None:
    """List the sites of WORDS, which may hold IUPAC letters."""
    call = Call(given)
    words = call.words()
    call.write(call.index().locate(words, strands=strands, circular=circular))
