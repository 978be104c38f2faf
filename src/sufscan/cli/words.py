"""The command for word statistics."""

from typing import Any

import click

import sufscan as ss
from sufscan.cli import options
from sufscan.cli.calls import Call


@click.command()
@options.genome
@options.words
@click.option("-k", "--length", type=int, help="Test all words of this length, in place of WORDS.")
@click.option("--order", type=int, help="The Markov order.  [default: the length less 2]")
@options.strands("forward", "forward", "both")
@click.option("--min-count", type=int, help="Keep words this common.  [default: 0 up to length 12]")
@click.option("--top", type=int, help="Keep only so many rows.")
@click.option(
    "--tail",
    type=click.Choice(["calibrated", "gaussian", "compound-poisson"]),
    default="calibrated",
    help="The law behind p.",
)
@click.option("--skew", is_flag=True, help="Compare each word with its reverse complement.")
@click.option(
    "--phase",
    type=click.Choice([0, 1, 2, "all"]),
    help="For coding sequence: the codon position of the word's last letter.",
)
@click.option("--model", type=click.Choice(["markov", "bernoulli"]), default="markov")
@options.output()
@options.plot
@options.reading
def words(length: int | None, **given: Any) -> None:
    """Rank WORDS, or all words of a length, against a Markov model."""
    if (length is None) != bool(given["words"] or given["words_file"]):
        raise click.UsageError("Give either --length or some words.")
    call = Call(given)
    wanted = call.words() if length is None else length
    settings = call.pick("order", "strands", "min_count", "top", "tail", "skew", "phase", "model")
    call.write(ss.word_stats(call.index(), wanted, **settings), "word_stats")
