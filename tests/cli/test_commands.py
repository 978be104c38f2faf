from pathlib import Path

import pytest

import sufscan as ss
from tests.support import INPUTS

CLEAN = INPUTS / "clean.fa"


def test_count(sufscan):
    assert sufscan("count", CLEAN, "gg", "GGNT", "--strands", "both") == (
        0,
        "word\tcount\nGG\t4\nGGNT\t2\n",
        [],
    )


def test_word_lists_as_people_save_them(sufscan):
    Path("w.csv").write_bytes(b'\xef\xbb\xbfword,name\r\n# note\r\n"gg",x\r\n\r\n,\r\n TT 7\r\n')
    assert sufscan("count", CLEAN, "--words-file", "w.csv")[1] == "word\tcount\nGG\t2\nTT\t2\n"
    Path("w.csv").write_text("ACGT\nAC GT\n")
    assert "w.csv, line 2" in sufscan("count", CLEAN, "--words-file", "w.csv")[2][0]


def test_locate(sufscan):
    assert sufscan("locate", CLEAN, "CCAC", "--circular", "--format", "bed")[1] == (
        "a\t12\t16\tCCAC\t0\t+\n"
    )


@pytest.mark.parametrize(
    "command",
    [["count", "GATC"], ["locate", "GGATCC"], ["motifs", "--top", 3],
     ["profile", "--length", 14, "--bin", 5000], ["profile", "--region", "NC_001416.1:101-300"]],
)  # fmt: skip
def test_a_saved_index_stands_in_for_its_genome(sufscan, command):
    assert sufscan("index", "example:lambda", "-o", "any-name", "--threads", 1)[0] == 0
    name, *options = command
    status, out, _ = sufscan(name, "any-name", *options)
    assert (status, out) == sufscan(name, "example:lambda", *options)[:2]
    assert len(out.splitlines()) > 1


def test_the_papers_chi_site(sufscan):
    ecoli = ["profile", "example:ecoli", "--ori", 3923499, "--ter", 1588800]
    view = ["--view", "NC_000913.2:35840-35840"]
    assert sufscan(*ecoli, *view)[1].startswith("NC_000913.2\t35839\t35840\t8.036")
    assert sufscan(*ecoli, *view, "--best-scale", "length")[1].endswith("\t9.0\n")
    surface = sufscan(*ecoli, "--position", 35839, "--lengths", "8-9", "--phis", 5)[1]
    assert surface.splitlines()[2].startswith("9\t5.0\t8.080")


@pytest.mark.parametrize(
    "command",
    [
        ["profile"],
        ["profile", "--position", 99],
        ["motifs"],
        ["locate", "GATC"],
        ["kmers", "-k", 5],
        ["repeats"],
        ["repeats", "--min-length", 14],
        ["uniqueness"],
        ["words", "-k", 4],
        ["words", "-k", 4, "--min-count", 9999],
    ],
)
def test_plots(sufscan, command):
    assert (
        sufscan(command[0], "example:lambda", *command[1:], "-o", "x.tsv", "--plot", "x.png")[0]
        == 0
    )
    assert Path("x.png").read_bytes().startswith(b"\x89PNG")


def test_kmers_repeats_and_uniqueness(sufscan):
    assert sufscan("kmers", CLEAN, "-k", 2, "--min-count", 3)[1] == "word\tcount\n"
    assert sufscan("kmers", CLEAN, "-k", 1, "--strands", "both")[1] == "word\tcount\nA\t10\nC\t12\n"
    assert sufscan("kmers", CLEAN, "-k", 14, "--spectrum")[1] == "count\twords\n1\t1\n"
    Path("g.fa").write_text(">a\nGATTACACCTGTAATC\n")
    assert sufscan("repeats", "g.fa", "--min-length", 5, "--format", "bed")[1] == (
        "a\t0\t7\trepeat1\t0\t+\na\t9\t16\trepeat1\t0\t-\n"
    )
    assert sufscan("uniqueness", "g.fa", "--view", "a:9-9")[1] == "a\t8\t9\t2.0\n"


def test_words(sufscan):
    out = sufscan("words", "example:lambda", "-k", 4, "--order", 1, "--phase", 0, "--top", 2)[1]
    table = ss.word_stats(ss.read("example:lambda"), 4, order=1, phase=0, top=2)
    assert out == table.write_csv(separator="\t")
    assert (
        sufscan("words", "example:lambda", "gatc", "--skew")[1].splitlines()[1][:9] == "GATC\t116\t"
    )
    assert sufscan("words", CLEAN, "GATC", "-k", 4)[0] == sufscan("words", CLEAN)[0] == 2


def test_peculiar_and_evaluate(sufscan):
    pair, known = ["example:hpylori", "example:ecoli"], "example:hpylori-rna"
    drawn = ["--features", known, "--plot", "map.png", "--circular"]
    assert sufscan("peculiar", *pair, "-o", "regions.bed", *drawn)[0] == 0
    scores = sufscan("evaluate", "regions.bed", known, pair[0], "--kind", "conserved")[1]
    assert float(scores.splitlines()[1].split()[3]) > 0.9
    paper = ["--theta-b", 1.8, "--eta", 2, "--strands", "complement", "--power", 2]
    hits = sufscan("peculiar", *pair, *paper)[1].splitlines()
    swept = (
        sufscan("peculiar", *pair, *paper, "--sweep", "--features", known)[1]
        .splitlines()[1]
        .split()
    )
    assert (int(swept[2]), round(float(swept[-1]), 3)) == (len(hits) - 1, 0.481)
    assert sufscan("peculiar", *pair, "--eta", "2,3")[0] == 2


def test_scan_with_a_background(sufscan):
    options = [
        "--background",
        "example:ecoli",
        "--features",
        "example:hpylori-rna",
        "--types",
        "rRNA",
    ]
    assert sufscan("scan", "example:hpylori", "-o", "out", *options)[0] == 0
    page = Path("out/report.html").read_text()
    assert "conserved regions" in page
    assert "against example:ecoli" in page
    assert "conserved" in Path("out/peculiar_regions.bed").read_text()


def test_scan(sufscan):
    assert sufscan("scan", "example:lambda", "-o", "out/")[0] == 0
    assert ss.__version__ in Path("out/report.html").read_text()


@pytest.mark.parametrize("extension", ["bedgraph", "bw", "npz", "tsv", "csv", "parquet"])
def test_every_writer_copes_with_empty_records(sufscan, extension):
    source = INPUTS / "kept/empty-records.fa"
    assert sufscan("profile", source, "--length", 2, "--bin", 2, "-o", f"x.{extension}")[0] == 0
    assert Path(f"x.{extension}").exists()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["count", CLEAN], 2, "at least one word"),
        (["count", CLEAN, "AXA"], 1, "'X'"),
        (["profile", CLEAN, "--lengths", "3"], 2, "--lengths does not apply"),
        (["profile", CLEAN, "--length", "0"], 2, "--length"),
        (["profile", CLEAN, "--view", "1:1-5"], 1, "'a', 'b'"),
        (["profile", "absent.fa", "-o", "x.xlsx"], 1, "x.xlsx"),
        (["motifs", CLEAN, "--lengths", "a"], 2, "4-8,12"),
        (["motifs", CLEAN, "--plot", "x.gif"], 1, ".png"),
        (["motifs", CLEAN, "-o", "x.bed"], 1, "BED needs"),
        (["scan", CLEAN], 2, "--output"),
    ],
)
def test_a_mistake_gets_one_line_and_no_file(sufscan, arguments, status, message):
    found, out, (line,) = sufscan(*arguments)
    assert (found, out) == (status, "")
    assert message in line
    assert not list(Path().iterdir())


def test_the_input_is_never_the_output(sufscan):
    Path("g.fa").write_text(">a\nACGT\n")
    assert sufscan("index", "g.fa", "-o", "./g.fa")[0] == 1
    assert sufscan("count", "g.fa", "A", "-o", "g.fa", "--format", "tsv")[0] == 1
    assert Path("g.fa").read_text() == ">a\nACGT\n"
