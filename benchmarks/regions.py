"""How well peculiar regions match annotations, beside plain repeats. These are not timings."""

import polars as pl

import sufscan as ss
from benchmarks import inputs, measure

_ECOLI, _SUBTILIS = "NC_000913.2", "NC_000964.3"
_CASES = [
    ("*B. subtilis*", _SUBTILIS, _ECOLI, "RNA", "0.64"),
    ("*M. tuberculosis*", "NC_000962.3", _ECOLI, "transposon", "0.25"),
    ("*C. perfringens*", "CP000246.1", _ECOLI, "RNA", "0.88"),
    ("*H. influenzae*", "NC_000907.1", _ECOLI, "RNA", ""),
    ("*V. cholerae*", "AE003852.1+AE003853.1", _ECOLI, "RNA", ""),
    ("*H. pylori* CHC155", "AP026446.1", _ECOLI, "RNA", "0.46"),
    ("*H. pylori* G27", None, _ECOLI, "RNA", "0.46"),
    ("*E. coli*, against *B. subtilis*", _ECOLI, _SUBTILIS, "RNA", ""),
]


def _plain_repeats(genome: ss.Genome) -> pl.DataFrame:
    """The sites of the 30-mers that occur six times or more, on both strands."""
    index = ss.Index(genome)
    words = index.kmers(30, strands="both", min_count=6)["word"]
    return index.locate(words)


def run(folder: inputs.Folder) -> None:
    print(
        "\n| Target | Truth | Paper | Plain repeats | `peculiar_regions` | Its precision, recall |"
    )
    print("|---|---|--:|--:|--:|--:|")
    for name, accession, against, truth, paper in _CASES:
        paths = [inputs.data_file(f"{accession}.{kind}") for kind in ("fa.gz", "features.bed")]
        paths = paths if accession else ["example:hpylori", "example:hpylori-rna"]
        background = inputs.data_file(f"{against}.fa.gz")
        if not all([*paths, background]):
            continue
        target = ss.read(paths[0])
        features = ss.read_features(paths[1]).filter(pl.col("type").str.contains(truth))
        regions = ss.peculiar_regions(target, ss.read(background))
        chosen = regions.filter(kind="conserved" if truth == "RNA" else "specific")
        plain, ours = (
            ss.evaluate(each, features, target).row(0, named=True)
            for each in (_plain_repeats(target), chosen)
        )
        shares = f"{ours['precision']:.2f}, {ours['recall']:.2f}"
        measure.row(name, truth, paper, f"{plain['f']:.2f}", f"{ours['f']:.3f}", shares)
