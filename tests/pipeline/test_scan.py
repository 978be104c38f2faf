import hashlib
import json
import re

import pytest

import sufscan as ss
from tests.support import INPUTS, random_dna, running


def snapshot(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_folder_holds_what_the_summary_and_report_say(tmp_path):
    source = tmp_path / "g.fa"
    source.write_text(">phage\n" + ss.read("example:lambda").sequence())
    summary = ss.scan(source, tmp_path / "out", length=6)
    files = snapshot(tmp_path / "out")
    assert summary == json.loads(files["summary.json"])
    assert sorted(summary["files"]) == sorted(files)
    assert (summary["version"], summary["parameters"]["length"]) == (ss.__version__, 6)
    assert summary["input"]["sha256"] == hashlib.sha256(source.read_bytes()).hexdigest()
    page = files["report.html"].decode()
    assert summary["results"]["motifs"]["over"][0]["word"] in page
    targets = {t for t in re.findall(r'(?:src|href)="(.*?)"', page) if t[:1] != "#"}
    assert {t for t in targets if not t.startswith("data:")} == set(files) - {"report.html"}


def test_the_same_bytes_on_any_number_of_threads(tmp_path):
    for threads in (1, 4):
        with running(threads=threads, tile=1 << 14):
            ss.scan("example:human", tmp_path / str(threads))
    assert snapshot(tmp_path / "1") == snapshot(tmp_path / "4")


@pytest.mark.parametrize("name", ["ambiguous.fa", "empty-records.fa", "numeric-names.fa"])
def test_tiny_genomes(tmp_path, name):
    summary = ss.scan(INPUTS / "kept" / name, tmp_path)
    assert summary["results"]["genome"]["length"] == sum(ss.read(INPUTS / "kept" / name).lengths)


def test_a_genome_without_bases(tmp_path):
    assert ss.scan(ss.Genome({"a": ""}), tmp_path)["results"]["genome"]["gc"] is None


def test_names_stay_text(tmp_path):
    ss.scan(ss.Genome({"<script>$_$:1-2": "GATTACA".join([*random_dna(200)])}), tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert "&lt;script&gt;" in page
    assert "<script" not in page


def test_a_second_scan_replaces_the_first_and_nothing_else(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert "top_motif.bed" in ss.scan("example:lambda", tmp_path)["files"]
    summary = ss.scan(ss.Genome("ACGT"), tmp_path)
    assert set(snapshot(tmp_path)) == {*summary["files"], "notes.txt"}
    assert "top_motif.bed" not in summary["files"]


@pytest.mark.parametrize("name", ["summary.json", "motifs.tsv"])
def test_someone_elses_file_is_not_replaced(tmp_path, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(ss.SufscanError, match=f"{name} exists"):
        ss.scan("example:lambda", tmp_path)
    assert snapshot(tmp_path) == {name: b"{}"}


def test_a_failed_scan_leaves_the_earlier_one(tmp_path):
    ss.scan(ss.Genome("ACGT"), tmp_path)
    before = snapshot(tmp_path)
    with pytest.raises(ss.SufscanError):
        ss.scan(INPUTS / "refused/protein.fa", tmp_path)
    assert snapshot(tmp_path) == before
