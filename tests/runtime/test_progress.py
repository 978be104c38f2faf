import sys
import time

import pytest

from sufscan.runtime import progress
from sufscan.runtime.threads import map_threads


@pytest.mark.parametrize("is_terminal", [True, False])
def test_long_work_shows_a_bar_on_a_terminal_only(capsys, monkeypatch, is_terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    with progress.shown():
        map_threads(time.sleep, [0.6, 0.0], "Sorting")
    assert ("Sorting" in capsys.readouterr().err) == is_terminal
