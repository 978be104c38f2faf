"""The code in the README, the docs and the examples runs."""

import re
import runpy
import shlex
from pathlib import Path

import pytest
from matplotlib import pyplot

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return [
        pytest.param(code, id=f"{page.name}-{number}")
        for page in PAGES
        for number, code in enumerate(
            re.findall(f"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
        )
        if language == "python" or "example:" in code
    ]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    pyplot.close("all")


@pytest.mark.parametrize("code", blocks("python"))
def test_python(code):
    names = {}
    exec(code, names)
    assert names["ss"].__name__ == "sufscan"


@pytest.mark.parametrize("code", blocks("sh"))
def test_commands(code, sufscan):
    for line in code.splitlines():
        program, *arguments = shlex.split(line, comments=True)
        assert (program, sufscan(*arguments)[0]) == ("sufscan", 0)


@pytest.mark.parametrize("script", sorted((ROOT / "examples").glob("*.py")), ids=lambda p: p.name)
def test_examples(script, capsys, monkeypatch):
    monkeypatch.setattr("sys.argv", [script.name])
    runpy.run_path(str(script), run_name="__main__")
    assert capsys.readouterr().out
