"""Commands that build and query an index."""

import sys
from typing import Any

import click

from sufscan.cli import options
from sufscan.cli.results import Destination, protect_inputs

_words = click.argument("words", nargs=-1)
_words_file = click.option("--words-file", metavar="FILE", help="More words, one on each line.")
_circular = click.option("--circular", is_flag=True, help="Include words across each origin.")
_STRANDS = click.Choice(["forward", "reverse", "both"])
_STRANDS_HELP = "A site that matches on both counts once."


@click.command()
@options.genome
@click.option("-o", "--output", default="-", metavar="FILE", help="Write to this .sufscan file.")
@click.option("--reverse", is_flag=True, help="Also sort the reversed text, for long profiles.")
@options.reading
def index(source: str, output: str, reverse: bool, **reading: Any) -> None:
    """Sort a genome once and save the index."""
    from sufscan.io.output import check_writable

    if output == "-" and sys.stdout.isatty():
        raise click.UsageError("An index is not text; give -o genome.sufscan.")
    protect_inputs([source], [output])
    check_writable(output)
    options.open_source(source, reading).build(reverse=reverse).save(output)


@click.command()
@options.genome
@_words
@_words_file
@click.option("--strands", type=_STRANDS, default="forward", help=_STRANDS_HELP)
@_circular
@options.output(".tsv, .csv or .parquet")
@options.reading
def count(
    source: str,
    words: tuple[str, ...],
    words_file: str | None,
    strands: str,
    circular: bool,
    output: str,
    format: str | None,
    **reading: Any,
) -> None:
    """Count WORDS, which may hold IUPAC letters."""
    import polars as pl

    destination = Destination([source, words_file], output, format)
    wanted = _all_words(words, words_file)
    counts = options.open_source(source, reading).count(wanted, strands=strands, circular=circular)
    destination.write(pl.DataFrame({"word": pl.Series(wanted).str.to_uppercase(), "count": counts}))


@click.command()
@options.genome
@_words
@_words_file
@click.option("--strands", type=_STRANDS, default="both", help=_STRANDS_HELP)
@_circular
@options.output(".tsv, .csv, .parquet or .bed")
@options.reading
def locate(
    source: str,
    words: tuple[str, ...],
    words_file: str | None,
    strands: str,
    circular: bool,
    output: str,
    format: str | None,
    **reading: Any,
) -> None:
    """List the sites of WORDS, which may hold IUPAC letters."""
    destination = Destination([source, words_file], output, format)
    wanted = _all_words(words, words_file)
    index = options.open_source(source, reading)
    destination.write(index.locate(wanted, strands=strands, circular=circular))


def _all_words(words: tuple[str, ...], words_file: str | None) -> list[str]:
    from sufscan.io.word_lists import read_words

    if not words and not words_file:
        raise click.UsageError("Give at least one word, or --words-file.")
    return [*words, *(read_words(words_file) if words_file else ())]
