"""The section that says what was read."""

import numpy as np
import polars as pl

from sufscan.pipeline.section import Job, Section, Table

_LISTED_RECORDS = 10


def genome_section(job: Job) -> Section:
    """Size and composition."""
    layout = job.index.genome.layout
    a, c, g, t = job.index.count(list("ACGT")).tolist()
    length, bases = int(layout.lengths.sum()), a + c + g + t
    gc = (c + g) / bases if bases else None
    count = len(layout.names)
    finding = f"{length:,} bases in {count:,} record{'s' * (count > 1)}"
    finding += f", {gc:.1%} G or C." if gc is not None else "."
    if length > bases:
        finding += f" Letters other than A, C, G and T ({length - bases:,}) are part of no word."
    records = layout.intervals(np.arange(count), layout.origins, layout.origins + layout.lengths)
    records = records.with_columns(length=pl.col("end") - pl.col("start"))
    longest = records.sort("length", descending=True, maintain_order=True).head(_LISTED_RECORDS)
    which = "The longest records" if count > _LISTED_RECORDS else "What was read"
    return Section(
        "genome",
        "Genome",
        finding,
        {"records": count, "length": length, "acgt": bases, "gc": gc},
        [Table(longest, f"{which}. All positions count from 0, and an end is not included.")],
        [job.write(records, "records.tsv", "every record, with its length")],
    )
