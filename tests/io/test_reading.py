import gzip
import io
import os
from unittest.mock import patch

import pyfaidx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sufscan as ss
from tests.support import INPUTS, random_dna, records

CLEAN = {"a": "ACGTTGCAGGATCC", "b": "GGCCAATT"}
SAME = [INPUTS / "clean.fa", *sorted((INPUTS / "same").iterdir())]


def contents(genome):
    return {name: genome.sequence(name) for name in genome.names}


def fasta(sequences, width=60, newline="\n"):
    lines = []
    for name, letters in sequences.items():
        lines += [f">{name} note", *(letters[i : i + width] for i in range(0, len(letters), width))]
    return newline.join([*lines, ""]).encode()


@pytest.mark.parametrize("block", [1, 5, 1 << 18])
@pytest.mark.parametrize("path", SAME, ids=lambda path: path.name)
def test_every_form_gives_the_clean_result(path, block):
    with patch("sufscan.io.streams.BLOCK", block):
        assert contents(ss.read(path)) == CLEAN
        assert contents(ss.read(io.BytesIO(path.read_bytes()))) == CLEAN
        assert [contents(one) for one in ss.read_records(path)] == [
            dict([item]) for item in CLEAN.items()
        ]
        assert contents(ss.read(path, region="a:5-10")) == {"a": "TGCAGG"}


@pytest.mark.parametrize("path", SAME, ids=lambda path: path.name)
def test_standard_input(path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    assert contents(ss.read("-")) == CLEAN


def test_streams_are_read_and_left_open():
    with (
        (INPUTS / "clean.fa").open() as text,
        gzip.open(INPUTS / "same/gzip.fa.gz", "rt") as packed,
    ):
        for stream in (text, packed, io.StringIO(fasta(CLEAN).decode())):
            assert contents(ss.read(stream)) == CLEAN
            assert not stream.closed


def test_content_decides_compression_not_the_name(tmp_path):
    (tmp_path / "unpacked.fa.gz").write_bytes(fasta(CLEAN))
    assert contents(ss.read(tmp_path / "unpacked.fa.gz")) == CLEAN


def test_files_joined_with_their_byte_order_marks():
    joined = b"".join(b"\xef\xbb\xbf" + fasta(dict([item])) for item in CLEAN.items())
    assert contents(ss.read(io.BytesIO(joined))) == CLEAN


def test_nothing_is_written_beside_the_input(tmp_path):
    (tmp_path / "g.fa").write_bytes(fasta(CLEAN))
    assert ss.read(tmp_path / "g.fa", region="b").sequence() == CLEAN["b"]
    assert [path.name for path in tmp_path.iterdir()] == ["g.fa"]


def test_what_is_kept():
    ambiguous = ss.read(INPUTS / "kept/ambiguous.fa")
    assert ambiguous.lengths == (13,)
    assert ss.Index(ambiguous).locate("ACGT")["start"].to_list() == [0, 9]
    assert ss.Index(ambiguous).count(["TA", "TN"]).tolist() == [0, 0]
    assert contents(ss.read(INPUTS / "kept/empty-records.fa")) == {"a": "", "b": "GGCC", "c": ""}
    assert ss.read(INPUTS / "kept/numeric-names.fa").names == ("1", "01", "1e3")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("duplicate-names.fa", "line 3: duplicate record name 'seq'"),
        ("empty.fa", "is empty"),
        ("glued-header.fa", "line 3: a '>' header is glued"),
        ("no-header.fa", "line 1: no '>' header"),
        ("protein.fa", "line 2: 'L' .* protein"),
        ("reads.fq", "line 1: .* FASTQ"),
        ("truncated.fa.gz", "truncated"),
    ],
)
def test_what_is_refused(name, cause, sufscan, tmp_path):
    with pytest.raises(ss.SufscanError, match=f"{name}.*{cause}"):
        ss.read(INPUTS / "refused" / name)
    for command, output in (("profile", "x.bedgraph"), ("scan", "new/out")):
        status, out, err = sufscan(command, INPUTS / "refused" / name, "-o", output)
        assert (status, out, len(err)) == (1, "", 1)
        assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("block", [3, 5000, 5001, 1 << 18])
def test_line_numbers_and_unwrapped_lines_across_blocks(newline, block):
    text = fasta({"a": random_dna(9990), "b": random_dna(20_000)}, 10**6, newline)
    with patch("sufscan.io.streams.BLOCK", block):
        assert ss.read(io.BytesIO(text)).lengths == (9990, 20_000)
        with pytest.raises(ss.SufscanError, match="line 5: '7'"):
            ss.read(io.BytesIO(text + b"AC7"))
        with pytest.raises(ss.SufscanError, match=r"line 4: .* glued"):
            ss.read(io.BytesIO(text.rstrip() + b">c\nA"))


@given(records(), st.integers(1, 70), st.sampled_from(["\n", "\r\n", "\r"]), st.integers(1, 90))
def test_round_trip(drawn, width, newline, block):
    sequences = {f"r{number}": letters for number, letters in enumerate(drawn)}
    with patch("sufscan.io.streams.BLOCK", block):
        genome = ss.read(io.BytesIO(fasta(sequences, width, newline)), mask=True)
    assert contents(genome) == contents(ss.Genome(sequences, mask=True))


@given(
    st.lists(st.sampled_from([*map(str.encode, ">>;\n\n\r \t\fACGTx1"), b"\xef\xbb\xbf", b"\xff"]))
)
def test_any_bytes_give_a_genome_or_a_clear_error(parts):
    outcomes = []
    for block in (2, 1 << 18):
        with patch("sufscan.io.streams.BLOCK", block):
            try:
                outcomes.append(contents(ss.read(io.BytesIO(b">r\n" + b"".join(parts)))))
            except ss.SufscanError as error:
                outcomes.append(str(error))
    assert outcomes[0] == outcomes[1]


@pytest.fixture
def indexed(tmp_path):
    sequences = {"chr1": random_dna(500, 1), "HLA:01": random_dna(301, 2).lower()}
    path = tmp_path / "g.fa"
    path.write_bytes(fasta(sequences))
    pyfaidx.Faidx(path).close()
    return path, sequences


@pytest.mark.parametrize("with_fai", [True, False])
@pytest.mark.parametrize(
    ("region", "name", "start", "end"),
    [
        ("chr1:61-120", "chr1", 60, 120),
        ("chr1:7-7", "chr1", 6, 7),
        ("chr1:450", "chr1", 449, 500),
        ("chr1:400-1,000", "chr1", 399, 500),
        ("HLA:01", "HLA:01", 0, 301),
        ("HLA:01:59-301", "HLA:01", 58, 301),
    ],
)
def test_regions(indexed, with_fai, region, name, start, end, monkeypatch):
    path, sequences = indexed
    if with_fai:
        monkeypatch.setattr("sufscan.io.streams.blocks", None)
    else:
        path.with_suffix(".fa.fai").unlink()
    genome = ss.read(path, region=region)
    assert contents(genome) == {name: sequences[name][start:end].upper()}
    assert ss.Index(genome).locate("N")["start"].to_list() == list(range(start, end))


@pytest.mark.parametrize(
    ("region", "message"),
    [("1:1-5", "'1'.*'chr1'"), ("chr1:0-5", "count from 1"), ("chr1:9-5", "first comes first"),
     ("chr1:501-600", "outside chr1:1-500")],
)  # fmt: skip
def test_bad_regions(indexed, region, message):
    with pytest.raises(ss.SufscanError, match=message):
        ss.read(indexed[0], region=region)


@pytest.mark.parametrize("age", [-1000, 1000])
@pytest.mark.parametrize("change", ["rewrapped", "swapped", "longer", "ragged"])
def test_a_stale_fai_never_gives_wrong_bases(indexed, age, change):
    path, sequences = indexed
    if change == "swapped":
        sequences = dict(reversed(sequences.items()))
    elif change == "longer":
        sequences["chr1"] += "ACGT" * 20
    text = fasta(sequences, 59 if change == "rewrapped" else 60)
    if change == "ragged":
        text = text[:70] + b"\n" + text[70:71] + text[72:]
    path.write_bytes(text)
    os.utime(path, (0, path.stat().st_mtime + age))
    for start, end in ((10, 62), (200, 300), (480, 560)):
        part = ss.read(path, region=f"chr1:{start + 1}-{end}")
        assert part.sequence() == sequences["chr1"][start:end]


def test_pyfaidx_objects(indexed):
    path, sequences = indexed
    with pyfaidx.Fasta(path) as whole:
        assert contents(ss.read(whole)) == contents(ss.Genome(sequences))
        assert ss.read(whole, region="HLA:01:1-4", mask=True).sequence() == "NNNN"
    with pyfaidx.Fasta(path, key_function=str.upper, filt_function="CHR1".__eq__) as chosen:
        assert contents(ss.read(chosen)) == {"CHR1": sequences["chr1"]}
        assert ss.read(chosen, region="CHR1:1-9").sequence() == sequences["chr1"][:9]


def test_examples():
    sizes = {"ecoli": 4_639_675, "hpylori": 1_652_982, "lambda": 48_502, "human": 210_155}
    assert {name: ss.read(f"example:{name}").lengths[0] for name in sizes} == sizes
    assert ss.read("example:human", mask=True).sequence().count("N") == 86_525
    with pytest.raises(ss.SufscanError, match="example:lambda"):
        ss.read("example:yeast")


def test_a_missing_file_or_a_folder(tmp_path):
    for path in (tmp_path / "absent.fa", tmp_path):
        with pytest.raises(ss.SufscanError, match=f"cannot read .*{path.name}"):
            ss.read(path)
